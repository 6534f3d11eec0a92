"""Working back from the goal: it is split until each part follows from one source.

Q[D] is the product of its districts' factors, and each may come from another source. For experiments that see all
variables, and for populations that differ at marked nodes, that is complete: it is general identification (Lee,
Correa and Bareinboim 2019), of which surrogate experiments and transport are cases. For sources that see only
some variables there is also the chain rule, across the variables that two sources share.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_

from docalc.calculus.fusion.sources import Pinned, Pins, Source, composed, pins_on
from docalc.calculus.masks import Goal, Masks
from docalc.calculus.moves import Move, Moves, quotient

# How many goals of one question the chain rule is tried on.
_EFFORT = 60


class Splitter(Moves):
    """Finds and remembers the plans for the goals of one question."""

    def __init__(self, masks: Masks, sources: Sequence[Source]) -> None:
        super().__init__(masks, Goal(reduce(or_, (source.goal.of for source in sources)), 0, 0))
        self._sources = sources
        self._plans: dict[tuple[Goal, Pins], Pinned | None] = {}
        self._effort = _EFFORT

    def plan(self, goal: Goal, at: Pins) -> Pinned | None:
        """The shortest plan found for the goal at these values. A goal that is still open has none."""
        goal = self.masks.reduced(goal)
        key = goal, pins_on(self.masks, goal, at)
        if key not in self._plans:
            self._plans[key] = None
            self._plans[key] = self._best(*key)
        return self._plans[key]

    def _best(self, goal: Goal, at: Pins) -> Pinned | None:
        best = min(filter(None, (source.plan(goal, at) for source in self._sources)), key=_length, default=None)
        if (best and best.terms <= 2) or goal.of & ~self.seen:
            return best
        for move in filter(None, self._candidates(goal, at, is_solved=bool(best))):
            parts = []
            for factor in move.factors:
                if not (part := self.plan(factor, at)):
                    break
                parts.append(part)
            else:
                best = min(filter(None, (best, composed(move, parts, at))), key=_length)
                if best.terms == 2:
                    break
        return best

    def _candidates(self, goal: Goal, at: Pins, is_solved: bool) -> Iterator[Move | None]:
        if not is_solved and not goal.given:
            yield self._by_source(goal, at)
        if self._effort:
            self._effort -= 1
            yield from self._bridges(goal)
        if not is_solved and goal.given:
            yield quotient(goal)

    def _by_source(self, goal: Goal, at: Pins) -> Move | None:
        """Q[D] as a product, in which the districts that one source gives stay together."""
        masks, seen, scope = self.masks, self.seen | goal.do, self.scope(goal)
        factors = {d: masks.reduced(Goal(d, 0, (goal.do | scope & seen) & ~d)) for d in masks.districts(scope, seen)}
        if len(factors) < 2:
            return None
        covers = [sum(d for d, factor in factors.items() if source.plan(factor, at)) for source in self._sources]
        groups, left = [], scope & seen
        while group := max((cover & left for cover in covers), key=int.bit_count):
            groups.append(group)
            left &= ~group
        groups += [district for district in factors if district & left]
        return self._product(goal, groups if len(groups) > 1 else list(factors), seen)

    def _bridges(self, goal: Goal) -> Iterator[Move | None]:
        """The chain rule, with the outcomes of one source last, and before them what another source sees of it."""
        above = self.masks.ancestors(goal.of | goal.given, goal.do & ~self.seen) & ~goal.given & ~goal.do
        above |= self.masks.ancestors(goal.do) & ~goal.given & ~goal.do
        splits: dict[tuple[int, int], None] = {}
        for source in self._sources:
            last = goal.of & source.goal.of
            for other in (*(other.goal.of for other in self._sources), self.seen) if last else ():
                shared = source.moves.seen & other & above & ~goal.of
                for first in shared & ~self.masks.descendants(goal.do, -1), shared:
                    splits[first | goal.of & ~last, last] = None
        return (self.chain(goal, blocks) for blocks in splits if all(blocks))


def _length(plan: Pinned) -> tuple[int, int]:
    return plan.terms, plan.names
