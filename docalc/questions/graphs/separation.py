"""d-separation and paths, read off the graph."""

from collections.abc import Collection

from docalc.answers.separation import Paths, Separation
from docalc.graph import Graph
from docalc.graph.paths import disjoint, open_path, paths
from docalc.questions.graphs.listing import first

Names = Collection[str]


def separation(graph: Graph, x: Names, y: Names, given: Names = (), do: Names = ()) -> Separation:
    """Whether `given` d-separates two sets after the interventions, with an open path if it does not."""
    graph, fixed = _after(graph, x, y, given, do)
    path = open_path(graph, x, y, fixed)
    return Separation(holds=path is None, path=path, reason="" if path else "Every path is blocked.")


def paths_between(graph: Graph, x: Names, y: Names, given: Names = (), do: Names = ()) -> Paths:
    """The paths between two sets after the interventions, shortest first, up to the limit on lists."""
    cut, fixed = _after(graph, x, y, given, do)
    found, complete = first(paths(cut, x, y, fixed))
    return Paths(paths=found, complete=complete, graph=graph, given=tuple(given), do=tuple(do))


def _after(graph: Graph, x: Names, y: Names, given: Names, do: Names) -> tuple[Graph, set[str]]:
    """The cut graph, and what is held fixed in it. A variable at an end may be set, to ask about its effect."""
    disjoint(graph, x, y, given)
    return graph.cut(into=do) if do else graph, {*given, *do}.difference(set(do).intersection([*x, *y]))
