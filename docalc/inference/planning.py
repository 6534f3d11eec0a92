"""Chooses the order in which factors are multiplied, and costs it, without touching a weight.

Variables are eliminated greedily. The cheap rule, smallest table first, serves most questions. Where its plan
is costly, weighted min-fill (Kjærulff 1990) is tried too, with ties broken at random, for as long as planning
stays small beside the work that it may save.
"""

import heapq
import math
import random
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from docalc.limits import CELLS, OPERATIONS

Scope = Sequence[Hashable]

# What one round of min-fill costs for each variable, counted in multiplications.
_PLANNING_COST = 600
_MOST_ROUNDS = 24
_MOST_PLANNED_VARIABLES = 15_000
_MOST_NEIGHBOURS = 40


class Move(NamedTuple):
    """Multiply two factors, or take one if `second` is None, and sum the `dropped` variables out.

    Factors are numbered in the order given, and each move's result takes the next number.
    """

    first: int
    second: int | None
    dropped: frozenset[Hashable]
    cost: int


class Plan(NamedTuple):
    """Moves whose last result is the answer, with their multiplications and their largest table."""

    moves: list[Move]
    cost: int
    largest: int

    def require_affordable(self, slowness: int = 1) -> None:
        """Refuses a plan that is past the limits."""
        advice = "Observe more variables, or ask about fewer at once."
        CELLS.check(self.largest, "This exact computation", advice)
        OPERATIONS.check(self.cost * slowness, "This exact computation", advice)


def quick_plan(scopes: Sequence[Scope], sizes: Mapping[Hashable, int], keep: Scope) -> Plan:
    """A plan that sums out all but the kept variables."""
    return _scheduled(scopes, sizes, keep, _Graph(scopes, sizes, keep).smallest_first())


def is_costly(plan: Plan) -> bool:
    """Whether more thought is likely to pay."""
    return plan.cost > _PLANNING_COST * len(plan.moves)


def improved(plan: Plan, scopes: Sequence[Scope], sizes: Mapping[Hashable, int], keep: Scope) -> Plan:
    """The cheapest of this plan and of some by min-fill."""
    draw = random.Random(0)
    for spent in range(min(_MOST_ROUNDS, 1 + _MOST_PLANNED_VARIABLES // len(scopes))):
        hopeless = spent > 1 and plan.cost > 1000 * OPERATIONS.most
        if hopeless or plan.cost < (1 + 4 * spent) * _PLANNING_COST * len(scopes):
            break
        order = _Graph(scopes, sizes, keep).least_fill_first(draw if spent else None)
        plan = min(plan, _scheduled(scopes, sizes, keep, order), key=lambda other: other.cost)
    return plan


class _Graph:
    """Which variables share a factor. They are numbered, so that no choice depends on a hash."""

    def __init__(self, scopes: Sequence[Scope], sizes: Mapping[Hashable, int], keep: Scope) -> None:
        numbers: dict[Hashable, int] = {}
        self.near: list[set[int]] = []
        for scope in scopes:
            members = [numbers.setdefault(variable, len(numbers)) for variable in scope]
            self.near += [set() for _ in range(len(numbers) - len(self.near))]
            for member in members:
                self.near[member].update(members)
        for member, near in enumerate(self.near):
            near.remove(member)
        self.names = list(numbers)
        self.sizes = [sizes[variable] for variable in numbers]
        self.free = [variable not in keep for variable in numbers]

    def smallest_first(self) -> list[Hashable]:
        near, free, size = self.near, self.free, self.sizes.__getitem__
        cells = [math.prod(map(size, others)) for others in near]
        waiting = sorted((cells[v], v) for v in range(len(near)) if free[v])
        order = []
        while waiting:
            score, v = heapq.heappop(waiting)
            if not free[v] or score != cells[v]:
                continue
            free[v] = False
            order.append(self.names[v])
            if len(near[v]) > _MOST_NEIGHBOURS:
                break
            for u in near[v]:
                added = near[v] - near[u]
                added.remove(u)
                near[u].remove(v)
                cells[u] //= size(v)
                if added:
                    near[u] |= added
                    cells[u] *= math.prod(map(size, added))
                heapq.heappush(waiting, (cells[u], u))
        return order

    def least_fill_first(self, draw: random.Random | None) -> list[Hashable]:
        near, free, size = self.near, self.free, self.sizes.__getitem__
        luck = [draw.uniform(1, 2) if draw else 1 for _ in near]

        def score(v: int) -> tuple[float, float, int]:
            others = near[v]
            if len(others) > _MOST_NEIGHBOURS:
                return math.inf, len(others), v
            fill = sum(size(u) * (sum(map(size, others - near[u])) - size(u)) for u in others)
            return fill * luck[v], math.prod(map(size, others)) * luck[v], v

        scores = list(map(score, range(len(near))))
        waiting = sorted(scores)
        order = []
        while waiting:
            entry = heapq.heappop(waiting)
            v = entry[2]
            if not free[v] or entry != scores[v]:
                continue
            free[v] = False
            order.append(self.names[v])
            if len(near[v]) > _MOST_NEIGHBOURS:
                break
            touched = set(near[v])
            for u in near[v]:
                near[u].remove(v)
            for u in near[v]:
                for other in near[v] - near[u] - {u}:
                    touched |= near[u] & near[other]
                    near[u].add(other)
                    near[other].add(u)
            for u in touched:
                scores[u] = score(u)
                heapq.heappush(waiting, scores[u])
        return order


def _scheduled(scopes: Sequence[Scope], sizes: Mapping[Hashable, int], keep: Scope, order: Scope) -> Plan:
    """Turns an order of variables into moves. A variable is summed out as soon as one factor alone has it."""
    size = sizes.__getitem__
    members = [set(scope) for scope in scopes]
    cells = [math.prod(map(size, scope)) for scope in scopes]
    holders: dict[Hashable, set[int]] = {variable: {-1} for variable in keep}
    for number, scope in enumerate(scopes):
        for variable in scope:
            holders.setdefault(variable, set()).add(number)
    moves: list[Move] = []
    alive = set(range(len(scopes)))

    def join(first: int, second: int | None) -> int:
        union = members[first] if second is None else members[first] | members[second]
        result, dropped = len(members), []
        for variable in union:
            holding = holders[variable]
            holding.discard(first)
            holding.discard(second)
            if holding:
                holding.add(result)
            else:
                dropped.append(variable)
        cost = math.prod(map(size, union))
        moves.append(Move(first, second, frozenset(dropped), cost))
        members.append(union.difference(dropped))
        cells.append(cost // math.prod(map(size, dropped)))
        alive.difference_update((first, second))
        alive.add(result)
        return result

    def join_all(numbers: set[int]) -> None:
        waiting = sorted((cells[number], number) for number in numbers)
        if len(waiting) == 1:
            join(waiting[0][1], None)
        while len(waiting) > 1:
            result = join(heapq.heappop(waiting)[1], heapq.heappop(waiting)[1])
            heapq.heappush(waiting, (cells[result], result))

    for variable in order:
        if holders[variable]:
            join_all(holders[variable])
    if len(alive) > 1 or not moves:
        join_all(alive)
    return Plan(moves, sum(move.cost for move in moves), max(cells[len(scopes) :]))
