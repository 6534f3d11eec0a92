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
from docalc.graph.graph import Edge
from docalc.limits import WITNESS_CELLS
from docalc.network.expressions import Const, Expr, Op, Var, operation
from docalc.network.mechanisms import Bernoulli, Equation
from docalc.network.network import Network

_FAIR, _RARE = Bernoulli(Const(Fraction(1, 2))), Bernoulli(Const(Fraction(1, 10)))
# How many of the other edges each further try for a conditional question puts to use.
_SHARES = (1, *[0.5, 0.8] * 8)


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
    yield _Parities(graph, hedge, list(carrying.items())).pair()
    rng = random.Random(0)
    for share in _SHARES if question.given else ():
        arcs = [arc for arc in scope.arcs if rng.random() < share and arc not in carrying.items()]
        causes = [edge for edge in scope.bidirected if rng.random() < share]
        yield _Parities(graph, hedge, list(carrying.items()), arcs, causes).pair()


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
    """The two models, whose second bits run along the `carrying` arcs.

    Further `arcs` and hidden `causes` are added in to the second bits, and from outside the hedge to the parity of S.
    """

    def __init__(
        self,
        graph: Graph,
        hedge: Hedge,
        carrying: Sequence[Edge],
        arcs: Sequence[Edge] = (),
        causes: Sequence[Edge] = (),
    ) -> None:
        self.inner, self.outer = inner, outer = hedge
        self.forest = _forest(inner, graph.parents, outer)
        tree = _forest(inner[:1], graph.spouses, inner) + _forest(inner, graph.spouses, outer)
        graph, fair = with_causes(graph, tree, "U")
        self.fair = dict(zip(fair, tree, strict=True))
        graph, shared = with_causes(graph, causes, "W")
        added = [*arcs, *((cause, node) for cause, edge in zip(shared, causes, strict=True) for node in edge)]
        self.flips = [(tail, head) for tail, head in added if head in inner and tail not in outer]
        self.carrying = [*carrying, *(arc for arc in added if arc not in self.flips)]
        tails = {tail for tail, _ in (*self.carrying, *self.flips)}.difference(inner, shared)
        carriers = graph.sorted(tails.union(head for _, head in self.carrying))
        self.graph, (flip, *noises) = with_causes(graph, [(node,) for node in (inner[0], *carriers)], "N")
        self.flips.append((flip, inner[0]))
        self.noises = dict(zip(carriers, noises, strict=True))
        self.rare = {flip, *noises, *shared}
        self.involved = graph.sorted({*outer, *carriers})
        self.two_bits = set(outer).intersection(carriers)

    def pair(self) -> Pair:
        WITNESS_CELLS.check(2 ** (len(self.involved) + len(self.two_bits)), "A witness to verify")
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
                    network.define(node, _RARE if node in self.rare else _FAIR)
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
        for tail, head in self.flips:
            inputs[head].append(Var(tail))
        return inputs

    def _second_bits(self) -> dict[str, list[Expr]]:
        inputs: dict[str, list[Expr]] = {node: [] for node in self.noises}
        for tail, head in self.carrying:
            if tail in self.inner:
                inputs[head].append(self._first(tail))
            if tail not in self.inner or tail in self.two_bits:
                inputs[head].append(self._second(tail))
        return {node: [*bits, Var(self.noises[node])] for node, bits in inputs.items()}

    def _first(self, node: str) -> Expr:
        return Op("in", (Var(node), Const(frozenset({1, 3})))) if node in self.two_bits else Var(node)

    def _second(self, node: str) -> Expr:
        return Op(">=", (Var(node), Const(2))) if node in self.two_bits else Var(node)


def mirror_pairs(graph: Graph, latent: str) -> Iterator[Pair]:
    """A few random models, each with a copy in which the two values of a latent variable are exchanged."""
    observed = graph.sorted(set(graph.nodes) - graph.latent)
    WITNESS_CELLS.check(2 ** len(observed), "A witness to verify")
    full, rng = with_causes(graph, graph.bidirected, "U")[0], random.Random(0)
    for grain in 10, 100, 1000:
        first, second = (outline(full, dict.fromkeys(full.nodes, numbered(2))) for _ in range(2))
        for node in full.order:
            first.define(node, table := random_table(first, node, rng, grain))
            second.define(node, mirrored(table, latent))
        yield Pair(first, second, observed)
