"""Pictures of the graph, alone or with what a question does to it."""

from collections.abc import Collection, Mapping

from docalc.answers.pictures import Drawing
from docalc.errors import DocalcError
from docalc.formats.diagram import Figure
from docalc.graph import Graph
from docalc.network.network import Network
from docalc.questions.graphs.separation import paths_between

Names = Collection[str]


def drawing(
    graph: Graph,
    given: Names = (),
    do: Names = (),
    between: tuple[Names, Names] | None = None,
    positions: Mapping[str, tuple[float, float]] | None = None,
) -> Drawing:
    """The graph with what is observed and what is done and, if two sets are named, the paths between them."""
    if not graph.nodes:
        raise DocalcError("The model is empty, so there is nothing to draw. State some arcs first: A -> B.")
    found = paths_between(graph, *between, given, do) if between else None
    paths = found.paths if found else ()
    notes = [f"Only the {len(paths):,} shortest paths are marked."] if found and not found.complete else []
    notes += ["There is no path between them."] if found and not paths else []
    diagram = Figure(graph, graph.sorted(given), graph.sorted(do), paths, dict(positions or {}))
    return Drawing(diagram=diagram, notes=tuple(notes))


def model_drawing(network: Network, given: Names, do: Names, between: tuple[Names, Names] | None) -> Drawing:
    """Any model can be drawn, but paths are conclusions from its graph."""
    return drawing(network.graph if between else network.stated_graph, given, do, between, network.positions)
