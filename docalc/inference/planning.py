"""Chooses the order in which factors are multiplied, without touching a weight.

The trees that hang off a problem are folded in first, which needs no search. The rest is eliminated greedily.
Only a costly plan is improved on, for as long as planning stays small beside the work that it may save.
"""

import random
from collections.abc import Hashable, Sequence
from heapq import heappop, heappush

from docalc.inference.orders import Near, least_fill_first, smallest_first
from docalc.inference.plans import Move, Plan, costed
from docalc.network.factors import Factor

_MOST_ROUNDS = 24
_MOST_PLANNED_TABLES = 15_000
# A further round starts from nothing and seldom wins, so it must be this many times smaller than the work.
_LONG_ODDS = 150

_Table = tuple[int, int, set[int]]
"""A table's cells, its number and its scope."""


def tuned(factors: Sequence[Factor], plan: Plan, modular: bool) -> Plan:
    """The plan, regrouped if that is worth the time. `modular` is whether it may run on residues."""
    if not plan.repays(1) or plan.is_hopeless():
        return plan
    from docalc.inference.regrouping import regrouped

    return regrouped(factors, plan, modular)


class Planner:
    """Plans the product of some factors, summed over all but the kept variables."""

    def __init__(self, factors: Sequence[Factor], keep: Sequence[Hashable]) -> None:
        numbers: dict[Hashable, int] = {}
        sizes: list[int] = []
        holders: list[set[int]] = []
        tables: dict[int, _Table] = {}
        for place, factor in enumerate(factors):
            scope: set[int] = set()
            for variable in factor.scope:
                if variable in numbers:
                    holders[number := numbers[variable]].add(place)
                else:
                    numbers[variable] = number = len(sizes)
                    sizes.append(factor.shape[len(scope)])
                    holders.append({place})
                scope.add(number)
            tables[place] = factor.weights.size, place, scope
        self._factors, self._names, self._sizes = factors, list(numbers), sizes
        self._keep = {numbers[variable] for variable in keep if variable in numbers}
        self._opening = self._fold_trees(tables, holders)
        self._tables, self._holders = tables.values(), list(map(len, holders))

    def quick(self) -> Plan:
        """A plan by the cheap rule, which serves most questions."""
        # Two tables meet in one move, whatever the order.
        return self._scheduled(smallest_first(self._near(), self._sizes, self._keep) if len(self._tables) > 2 else [])

    def improved(self, plan: Plan) -> Plan:
        """The cheapest of this plan and, if it is costly, of some by min-fill."""
        if not plan.repays(1):
            return plan
        draw, best = random.Random(0), plan
        for spent in range(min(_MOST_ROUNDS, 1 + _MOST_PLANNED_TABLES // len(self._tables))):
            rival = self._scheduled(least_fill_first(self._near(), self._sizes, self._keep, draw if spent else None))
            best = rival if rival.effort < best.effort else best
            if (spent and best.is_hopeless()) or (best.is_affordable() and not best.repays(_LONG_ODDS * (1 + spent))):
                break
        return best

    def _fold_trees(self, tables: dict[int, _Table], holders: list[set[int]]) -> list[Move]:
        """Sums out each variable that one table has, besides any vectors of its own. That makes no table larger.

        A result takes the place of the larger operand, in `tables` and among the `holders` of each variable.
        """
        sizes, names, keep, start = self._sizes, self._names, self._keep, len(tables)
        moves: list[Move] = []
        for v, places in enumerate(holders):
            if len(places) == 1 and v not in keep:
                cells, number, scope = tables[place := places.pop()]
                scope.remove(v)
                tables[place] = cells // sizes[v], start + len(moves), scope
                moves.append((number, None, (names[v],), cells, cells // sizes[v]))
        resting: dict[int, int] = {}
        waiting = [place for place, table in tables.items() if len(table[2]) == 1]
        for place in waiting:
            if not (table := tables.get(place)) or not table[2]:
                continue
            size, number, (v,) = table
            places = holders[v]
            if len(places) > 2 or v in keep:
                other, resting[v] = resting.get(v), place
                if other is None:
                    continue
                places.remove(other)
                moves.append((tables.pop(other)[1], number, (), size, size))
                tables[place] = size, (number := start + len(moves) - 1), table[2]
            if len(places) == 2 and v not in keep:
                del tables[place]
                places.remove(place)
                cells, second, scope = tables[place := places.pop()]
                scope.remove(v)
                tables[place] = cells // size, start + len(moves), scope
                moves.append((number, second, (names[v],), cells, cells // size))
                if len(scope) == 1:
                    waiting.append(place)
        return moves

    def _near(self) -> Near:
        near: Near = {}
        for _, _, scope in self._tables:
            for v in scope:
                if v in near:
                    near[v] |= scope
                else:
                    near[v] = set(scope)
        return near

    def _scheduled(self, order: list[int]) -> Plan:
        """Turns an order into moves.

        A table waits in the bucket of its first variable, where the smallest two are multiplied first. A variable
        is summed out as soon as one table alone has it.
        """
        sizes, names, keep, last = self._sizes, self._names, self._keep, len(order)
        places = [last] * len(sizes)
        for place, v in enumerate(order):
            places[v] = place
        place_of = places.__getitem__
        holders, moves, start = self._holders.copy(), self._opening.copy(), len(self._factors)
        buckets: list[list[_Table]] = [[] for _ in range(last + 1)]
        for table in self._tables:
            heappush(buckets[min(map(place_of, table[2])) if table[2] else last], table)
        for bucket in buckets:
            while len(bucket) > 1:
                (cost, first, scope), (cells, second, other) = heappop(bucket), heappop(bucket)
                met, scope, cost = scope & other, scope | other, cost * cells
                dropped, addends = [], 1
                for v in met:
                    cost //= sizes[v]
                    holders[v] -= 1
                    if holders[v] == 1 and v not in keep:
                        dropped.append(names[v])
                        scope.remove(v)
                        addends *= sizes[v]
                table = cost // addends, start + len(moves), scope
                heappush(buckets[min(map(place_of, scope)) if scope else last], table)
                moves.append((first, second, dropped, cost, table[0]))
        cells = self._factors[0].weights.size
        return costed(self._factors, moves or [(0, None, (), cells, cells)])
