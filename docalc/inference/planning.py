"""Chooses the order in which factors are multiplied, and costs it, without touching a weight.

Variables are eliminated greedily. The cheap rule, smallest table first, serves most questions. Where its plan
is costly, weighted min-fill (Kjærulff 1990) is tried too, with ties broken at random, for as long as planning
stays small beside the work that it may save.
"""

import math
import random
from collections.abc import Hashable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import accumulate
from typing import Any, NamedTuple

from docalc.limits import CELLS, OPERATIONS
from docalc.network.factors import Factor

# What one round of min-fill costs for each variable, counted in multiplications.
_PLANNING_COST = 800
_MOST_ROUNDS = 24
_MOST_PLANNED_VARIABLES = 15_000
_MOST_NEIGHBOURS = 40
# A product costs the more, the longer its two numbers are; one word is the least that a number takes.
_WORD = 64
_BITS_PER_EFFORT = 250_000


class Move(NamedTuple):
    """Multiply two factors, or take one if `second` is None, and sum the `dropped` variables out.

    Factors are numbered in the order given, and each move's result takes the next number.
    """

    first: int
    second: int | None
    dropped: frozenset[Hashable]
    cost: int


class Plan(NamedTuple):
    """Moves whose last result is the answer, their multiplications, and their largest table.

    `effort` counts a multiplication of long numbers as several.
    """

    moves: list[Move]
    cost: int
    largest: int
    effort: int

    def require_affordable(self, slowness: int = 1) -> None:
        """Refuses a plan that is past the limits."""
        advice = "Observe more variables, or ask about fewer at once."
        CELLS.check(self.largest, "This exact computation", advice)
        OPERATIONS.check(self.effort * slowness, "This exact computation", advice)

    def repays(self, rounds: float) -> bool:
        """Whether the plan is costly enough to be worth the time of so many rounds of min-fill."""
        return self.effort > rounds * _PLANNING_COST * len(self.moves)


class Planner:
    """Plans the product of some factors. Variables are numbered, so that no choice depends on a hash."""

    def __init__(self, factors: Sequence[Factor], keep: Sequence[Hashable]) -> None:
        numbers: dict[Hashable, int] = {}
        self._sizes: list[int] = []
        self._holders: list[int] = []
        self._near: list[set[int]] = []
        self._scopes: list[set[int]] = []
        sizes, holders, near = self._sizes, self._holders, self._near
        for factor in factors:
            scope: set[int] = set()
            for variable in factor.scope:
                if (number := numbers.get(variable)) is None:
                    numbers[variable] = number = len(sizes)
                    sizes.append(factor.weights.shape[len(scope)])
                    holders.append(0)
                    near.append(set())
                scope.add(number)
            for member in scope:
                holders[member] += 1
                near[member] |= scope
            self._scopes.append(scope)
        self._factors = factors
        self._names = list(numbers)
        self._free = [variable not in keep for variable in numbers]

    def quick(self) -> Plan:
        """A plan that sums out all but the kept variables."""
        return self._scheduled(self._smallest_first())

    def improved(self, plan: Plan) -> Plan:
        """The cheapest of this plan and, if it is costly, of some by min-fill."""
        if not plan.repays(1):
            return plan
        draw, count = random.Random(0), len(self._scopes)
        for spent in range(min(_MOST_ROUNDS, 1 + _MOST_PLANNED_VARIABLES // count)):
            hopeless = spent > 1 and plan.cost > 1000 * OPERATIONS.most
            if hopeless or not plan.repays(1 + 3 * spent):
                break
            rival = self._scheduled(self._least_fill_first(draw if spent else None))
            plan = rival if rival.effort < plan.effort else plan
        return plan

    def _in_turn(self, waiting: list[Any], scores: Sequence[Any], near: list[set[int]]) -> Iterator[int]:
        """The free variable of least score, again and again. A score is a tuple that ends in its variable.

        A variable is its own neighbour until its turn. The caller then joins its neighbours, and pushes their new
        scores onto the heap `waiting`.
        """
        free = self._free.copy()
        while waiting:
            score = heappop(waiting)
            if free[v := score[-1]] and score is scores[v]:
                if len(near[v]) > _MOST_NEIGHBOURS:
                    # No limit allows a table this wide. What is left goes into one, for the cost to show that.
                    return
                free[v] = False
                near[v].remove(v)
                yield v

    def _smallest_first(self) -> list[int]:
        """Next goes the variable that leaves the smallest table."""
        near, sizes, order = list(map(set, self._near)), self._sizes, []
        size = sizes.__getitem__
        scores = [(math.prod(map(size, others)) // sizes[v], v) for v, others in enumerate(near)]
        waiting = sorted(scores)
        for v in self._in_turn(waiting, scores, near):
            order.append(v)
            others = near[v]
            for u in others:
                own, cells = near[u], scores[u][0] // sizes[v]
                own.remove(v)
                if not others <= own:
                    cells *= math.prod(map(size, others - own))
                    own |= others
                scores[u] = cells, u
                heappush(waiting, scores[u])
        return order

    def _least_fill_first(self, draw: random.Random | None) -> list[int]:
        """Next goes the variable that joins the fewest pairs of values that were apart."""
        near, size, order = list(map(set, self._near)), self._sizes.__getitem__, []
        luck = [draw.uniform(1, 2) if draw else 1 for _ in near]
        # With a bit for each value, counting the values of some variables is counting bits.
        widths = [min(count, _WORD) for count in self._sizes]
        bits = [((1 << width) - 1) << (end - width) for width, end in zip(widths, accumulate(widths), strict=True)]
        masks = [sum(map(bits.__getitem__, others)) for others in near]

        def score(v: int) -> tuple[float, float, int]:
            others, own, fill = near[v], masks[v], 0
            if len(others) > _MOST_NEIGHBOURS:
                return math.inf, len(others), v
            for u in others:
                fill += widths[u] * (own & ~masks[u]).bit_count()
            return fill * luck[v], math.prod(map(size, others)) * luck[v], v

        scores = list(map(score, range(len(near))))
        waiting = sorted(scores)
        for v in self._in_turn(waiting, scores, near):
            order.append(v)
            others = near[v]
            touched = set(others)
            for u in others:
                for other in others - near[u]:
                    touched |= near[u] & near[other]
                    near[u].add(other)
                    near[other].add(u)
                near[u].remove(v)
                masks[u] = (masks[u] | masks[v]) ^ bits[v]
            for u in touched - {v}:
                scores[u] = score(u)
                heappush(waiting, scores[u])
        return order

    def _scheduled(self, order: list[int]) -> Plan:
        """Turns an order into moves.

        A factor waits in the bucket of its first variable, where the smallest two are multiplied first. A variable
        is summed out as soon as one factor alone has it.
        """
        sizes, names, free, last = self._sizes, self._names, self._free, len(order)
        places = [last] * len(sizes)
        for place, variable in enumerate(order):
            places[variable] = place
        place_of = places.__getitem__
        holders = self._holders.copy()
        # What waits is a table's cells, its number, its scope, and the bits of its longest weight.
        buckets: list[list[tuple[int, int, set[int], int]]] = [[] for _ in range(last + 1)]
        for number, (factor, scope) in enumerate(zip(self._factors, self._scopes, strict=True)):
            table = factor.weights.size, number, scope, factor.scale.bit_length()
            heappush(buckets[min(map(place_of, scope)) if scope else last], table)
        moves: list[Move] = []
        total = largest = effort = 0
        for place, bucket in enumerate(buckets):
            while len(bucket) > 1 or (bucket and (place < last or not moves)):
                cost, first, scope, bits = heappop(bucket)
                if bucket:
                    cells, second, other, more_bits = heappop(bucket)
                    met, scope, cost = scope & other, scope | other, cost * cells
                    for variable in met:
                        cost //= sizes[variable]
                        holders[variable] -= 1
                else:
                    second, more_bits, met, scope = None, 0, set(order[place : place + 1]), set(scope)
                dropped, cells = [], cost
                for variable in met:
                    if holders[variable] == 1 and free[variable]:
                        dropped.append(names[variable])
                        scope.remove(variable)
                        cells //= sizes[variable]
                table = cells, len(self._scopes) + len(moves), scope, bits + more_bits
                heappush(buckets[min(map(place_of, scope)) if scope else last], table)
                moves.append(Move(first, second, frozenset(dropped), cost))
                total += cost
                effort += cost * (1 + (bits + _WORD) * (more_bits + _WORD) // _BITS_PER_EFFORT)
                largest = cells if cells > largest else largest
        return Plan(moves, total, largest, effort)
