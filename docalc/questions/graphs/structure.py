"""What can be read straight off a graph: relatives, districts, the factorisation, and graphs made from it."""

from collections.abc import Callable, Iterable, Iterator

from docalc.answers.structure import Diagram, Districts, Equivalence, EquivalenceClass, Factorisation, Relatives
from docalc.errors import DocalcError
from docalc.formula.tree import Term, product, summed, term
from docalc.graph import Graph, Nodes
from docalc.graph.equivalence import equivalent_dags, reversible_arcs, telling_apart
from docalc.graph.independencies import pillow
from docalc.graph.paths import open_path
from docalc.graph.separation import Set
from docalc.graph.separators import markov_blanket
from docalc.network.network import Network
from docalc.questions.do_calculus.formulas import letters_in
from docalc.questions.graphs.listing import first


def _next_to(nodes: Set, beside: Callable[[str], Iterable[str]]) -> set[str]:
    return {neighbour for node in nodes for neighbour in beside(node)}


RELATIONS: dict[str, Callable[[Graph, Set], Iterable[str]]] = {
    "parents": lambda graph, nodes: _next_to(nodes, graph.parents),
    "children": lambda graph, nodes: _next_to(nodes, graph.children),
    "ancestors": lambda graph, nodes: graph.ancestors(_next_to(nodes, graph.parents)),
    "descendants": lambda graph, nodes: graph.descendants(_next_to(nodes, graph.children)),
    "blanket": markov_blanket,
}


def relatives(graph: Graph, relation: str, nodes: Nodes) -> Relatives:
    """The variables in one of the `RELATIONS` to any of these. None is its own ancestor or descendant."""
    notes = ["Among the observed variables."] * bool(relation == "blanket" and graph.latent)
    return Relatives(variables=graph.sorted(RELATIONS[relation](graph, graph.node_set(nodes))), notes=tuple(notes))


def districts(graph: Graph) -> Districts:
    """The districts (c-components) of the observed variables."""
    return Districts(sets=tuple(map(graph.sorted, graph.projection().districts())))


def factorisation(network: Network, do: Nodes = ()) -> Factorisation:
    """The observed variables' distribution after `do`, as a product."""
    graph = network.graph
    do = graph.node_set(do)
    rest = frozenset(graph.nodes) - do
    if not (observed := rest - graph.latent):
        raise DocalcError("There is no observed variable left to have a distribution.")
    factors = list(_factors(graph, do))
    notes = ["A factor with do belongs to a district that shares a hidden cause with what is set."]
    return Factorisation(
        joint=term(observed, do=do),
        formula=summed(rest - observed, product(factors)),
        letters=letters_in(network),
        notes=tuple(notes * any(factor.do for factor in factors)),
    )


def _factors(graph: Graph, do: Set) -> Iterator[Term]:
    """Each variable given its pillow, which is its parents unless it has a `<->` (Tian & Pearl 2002).

    That fails in a district where something is set, whose remaining parts are factors with `do`.
    """
    disturbed = graph.district(do)
    parts = {graph.sorted(part)[0]: part for part in graph.districts(within=disturbed - do)}
    for index, node in enumerate(graph.order):
        if part := parts.get(node):
            yield term(part, do=graph.parents_outside(part))
        elif node not in disturbed:
            given = pillow(graph, node, frozenset(graph.order[: index + 1])) if graph.spouses(node) else None
            yield term([node], given or graph.parents(node))


def cut(graph: Graph, into: Nodes = (), out_of: Nodes = ()) -> Diagram:
    """The graph without the arrowheads at `into` and the arcs from `out_of`."""
    return Diagram(graph=graph.cut(into, out_of))


def projection(graph: Graph, onto: Nodes = ()) -> Diagram:
    """The latent projection onto some variables, by default the observed ones."""
    return Diagram(graph=graph.projection(graph.node_set(onto)))


def cpdag(graph: Graph) -> Diagram:
    """The graph with no direction on the arcs that observation cannot orient."""
    return Diagram(graph=graph.projection(), undirected=reversible_arcs(graph))


def equivalents(graph: Graph) -> EquivalenceClass:
    """The DAGs that observation cannot tell from this one, itself first."""
    members, complete = first(equivalent_dags(graph), weight=1 + len(graph.nodes) // 100)
    return EquivalenceClass(members=members, complete=complete)


def equivalent(one: Graph, other: Graph) -> Equivalence:
    """Whether two DAGs are Markov equivalent, with an independence that tells them apart if they are not."""
    if (difference := telling_apart(one, other)) is None:
        reason = "They have the same adjacencies and the same v-structures, so observation cannot tell them apart."
        return Equivalence(holds=True, reason=reason)
    independence, by_first = difference
    path = open_path(other if by_first else one, *independence)
    return Equivalence(holds=False, independence=independence, implied_by_first=by_first, path=path)
