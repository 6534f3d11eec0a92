"""A graph written in the language."""

from collections.abc import Collection, Iterable, Iterator

from docalc.graph.graph import Edge, Graph
from docalc.syntax.spelling import spell_name


def statements(graph: Graph, undirected: Collection[Edge] = ()) -> Iterator[str]:
    """Statements that make the graph. Arcs in `undirected` are written `A -- B`, which is only for reading."""
    directed = graph.without(undirected) if undirected else graph
    if alone := [v for v in graph.nodes if not (graph.parents(v) or graph.children(v) or graph.spouses(v))]:
        yield f"var {_spelled(alone)}"
    for node in graph.order:
        if children := directed.children(node):
            yield f"{spell_name(node)} -> {_spelled(graph.sorted(children))}"
    for sign, edges in (("--", undirected), ("<->", graph.bidirected)):
        yield from (f"{spell_name(a)} {sign} {spell_name(b)}" for a, b in edges)
    if graph.latent:
        yield f"latent {_spelled(graph.sorted(graph.latent))}"


def _spelled(names: Iterable[str]) -> str:
    return ", ".join(map(spell_name, names))
