"""Dormant independencies: pairs that no set separates, but an intervention that can be identified does.

Write Q[S] for the distribution of S when all else is set by `do`. From Q[T] the data give Q[S] for each
district S of T, and from Q[S] they give Q[T'] for each T' that holds its own ancestors in S (Tian & Pearl
2002). Narrow the graph around a pair in this way. If the pair comes apart, the formula for Q[T'] mentions
one of them and yet cannot depend on it, which is a Verma constraint (Verma & Pearl 1990).
"""

from collections.abc import Iterator
from typing import NamedTuple

from docalc.graph.graph import Graph
from docalc.graph.independencies import pillow
from docalc.graph.separation import Set


class Dormant(NamedTuple):
    """In Q[district], summed down to `kept`, `node` is independent of `other` given the rest."""

    node: str
    other: str
    district: Set
    kept: Set


def dormant_independencies(graph: Graph) -> Iterator[Dormant]:
    """One for each such pair of observed nodes. Its sets are those of `graph.projection()`."""
    graph = graph.projection()
    for index, node in enumerate(graph.order):
        if graph.spouses(node):
            near = pillow(graph, node, frozenset(graph.order[: index + 1]))
            for other in graph.sorted(near.difference(graph.parents(node), graph.spouses(node))):
                if found := _narrowed(graph, node, other):
                    yield found


def _narrowed(graph: Graph, node: str, other: str) -> Dormant | None:
    kept = frozenset(graph.ancestors({node, other}))
    found = None
    while other in pillow(graph, node, kept):
        district = graph.district(node, within=kept)
        narrower = frozenset(graph.ancestors(district & {node, other}, within=district))
        if narrower == kept:
            return None
        kept = narrower
        found = Dormant(node, other, district, kept)
    return found
