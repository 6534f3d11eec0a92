"""Two models that no observation tells apart, and that disagree on an effect (after Shpitser and Pearl 2006).

Put a fair hidden bit on each `<->` of a tree that spans the hedge's inner set S and then the rest of it. In the
first model each node is the parity of its bits and of its parents in a forest that is directed into S; in the second,
S ignores all that is outside it. In both, every bit counts twice in the parity of S, which is therefore even but for
one node's noise, and all else is uniform. An action cuts some bits off, and so makes that parity a fair coin, in the
first model only. A second, noisy bit in the nodes below carries the parity to the outcome.
"""

import random
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from docalc.calculus.identification import Hedge
from docalc.calculus.models import mirrored, numbered, outline, random_table, with_causes
from docalc.formula.tree import Term, variables
from docalc.graph import Graph
from docalc.network.expressions import Const, Expr, Op, Var, operation
from docalc.network.mechanisms import Bernoulli, Equation
from docalc.network.network import Network

_FAIR, _RARE = Bernoulli(Const(Fraction(1, 2))), Bernoulli(Const(Fraction(1, 10)))
_CONDITIONAL_TRIES = 12

Edge = tuple[str, str]


class Pair(NamedTuple):
    """Two models of one graph. The observed nodes that are not `involved` are fair coins in both."""

    first: Network
    second: Network
    involved: tuple[str, ...]


def hedge_pairs(graph: Graph, question: Term, hedge: Hedge) -> Iterator[Pair]:
    """Pairs for a reduced question in a graph without latents. Without a condition, the first is a witness.

    With one, the parity may end up in the condition alone. The later pairs tie that to the outcome.
    """
    ends, actions = variables(question.of + question.given), variables(question.do)
    scope = graph.subgraph(graph.ancestors(ends, stop=actions) - actions)
    towards_ends = dict(_forest(graph.sorted(ends), scope.parents, scope.nodes))
    carrying: dict[str, str] = {}
    for node in hedge.inner:
        while node in towards_ends and node not in carrying:
            carrying[node] = towards_ends[node]
            node = carrying[node]
    yield _Parities(graph, hedge, list(carrying.items()), []).pair()
    rng = random.Random(0)
    for attempt in range(_CONDITIONAL_TRIES if question.given else 0):
        arcs, causes = (
            [e for e in edges if not attempt or rng.random() < 0.6] for edges in (scope.arcs, scope.bidirected)
        )
        yield _Parities(graph, hedge, list(dict.fromkeys([*carrying.items(), *arcs])), causes).pair()


def _forest(roots: Sequence[str], beside: Callable[[str], Iterable[str]], within: Collection[str]) -> list[Edge]:
    """For each other node that a search from the roots finds, the node that it was found from."""
    found, queue, left = [], list(roots), set(within).difference(roots)
    for node in queue:
        for other in beside(node):
            if other in left:
                left.remove(other)
                found.append((other, node))
                queue.append(other)
    return found


class _Parities:
    """The two models, with second bits that run along the `carrying` arcs and have the `shared` hidden causes."""

    def __init__(self, graph: Graph, hedge: Hedge, carrying: Sequence[Edge], shared: Sequence[Edge]) -> None:
        self.inner, self.outer = inner, outer = hedge
        self.carrying = carrying
        self.forest = _forest(inner, graph.parents, outer)
        tree = _forest(inner[:1], graph.spouses, inner) + _forest(inner, graph.spouses, outer)
        touched = {node for edge in shared for node in edge}.union(head for _, head in carrying)
        carriers = graph.sorted(touched.union(tail for tail, _ in carrying if tail not in inner))
        self.involved = graph.sorted({*outer, *carriers})
        self.two_bits = set(outer).intersection(carriers)
        graph, fair = with_causes(graph, tree, "U")
        rare = [inner[:1], *((node,) for node in carriers), *shared]
        self.graph, (self.flip, *noises) = with_causes(graph, rare, "N")
        self.fair = dict(zip(fair, tree, strict=True))
        self.noises = dict(zip(noises, rare[1:], strict=True))

    def pair(self) -> Pair:
        return Pair(self._model(listening=True), self._model(listening=False), self.involved)

    def _model(self, listening: bool) -> Network:
        network = outline(self.graph, {node: numbered(4 if node in self.two_bits else 2) for node in self.graph.nodes})
        inputs = self._first_bits(listening), self._second_bits()
        for node in self.graph.order:
            match [operation("xor", *bits[node]) for bits in inputs if node in bits]:
                case [only]:
                    network.define(node, Equation(only))
                case [first, second]:
                    network.define(node, Equation(Op("+", (first, Op("*", (Const(2), second))))))
                case _:
                    network.define(node, _RARE if node == self.flip or node in self.noises else _FAIR)
        return network

    def _first_bits(self, listening: bool) -> dict[str, list[Expr]]:
        """What each node of the hedge is the parity of. Only if `listening` does S read anything from outside."""
        inputs: dict[str, list[Expr]] = {node: [] for node in self.outer}
        edges = [(self._first(parent), child, parent) for parent, child in self.forest]
        for cause, (a, b) in self.fair.items():
            edges += [(Var(cause), a, b), (Var(cause), b, a)]
        for bit, node, other in edges:
            if listening or node not in self.inner or other in self.inner:
                inputs[node].append(bit)
        inputs[self.inner[0]].append(Var(self.flip))
        return inputs

    def _second_bits(self) -> dict[str, list[Expr]]:
        inputs: dict[str, list[Expr]] = {}
        for noise, nodes in self.noises.items():
            for node in nodes:
                inputs.setdefault(node, []).append(Var(noise))
        for tail, head in self.carrying:
            inputs[head] += [self._first(tail)] * (tail in self.inner) + [self._second(tail)] * (tail in inputs)
        return inputs

    def _first(self, node: str) -> Expr:
        return Op("in", (Var(node), Const(frozenset({1, 3})))) if node in self.two_bits else Var(node)

    def _second(self, node: str) -> Expr:
        return Op(">=", (Var(node), Const(2))) if node in self.two_bits else Var(node)


def mirror_pair(graph: Graph, latent: str) -> Pair:
    """A random model, and the same with the two values of a latent variable exchanged."""
    full, rng = with_causes(graph, graph.bidirected, "U")[0], random.Random(0)
    first, second = (outline(full, dict.fromkeys(full.nodes, numbered(2))) for _ in range(2))
    for node in full.order:
        first.define(node, table := random_table(first, node, rng, 100))
        second.define(node, mirrored(table, latent))
    return Pair(first, second, graph.sorted(set(graph.nodes) - graph.latent))
