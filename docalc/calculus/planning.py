"""Choosing moves so that the formula has few terms.

The standard move is complete, and takes polynomial time. For a goal with few ancestors, while the effort
allowed to a question lasts, other moves are tried beside it, and the plan with the fewest terms is kept.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from docalc import progress
from docalc.calculus.masks import Goal
from docalc.calculus.moves import Move, Moves
from docalc.limits import FORMULA_NAMES, PLANNING

# Trying the other moves on a goal with n ancestors takes an effort of about n squared.
_MOST_ANCESTORS = 20
_EFFORT = 10_000


class Plan(NamedTuple):
    """A move, with a plan for each of its factors. The formula has `terms` terms and `names` names."""

    terms: int
    names: int
    move: Move
    parts: Sequence[Plan] = ()


class Planner:
    """Finds and remembers the plans for the goals of one question."""

    def __init__(self, moves: Moves) -> None:
        self._moves = moves
        self._plans: dict[Goal, Plan] = {}
        self._open: set[Goal] = set()
        self._effort = _EFFORT

    def plan(self, goal: Goal) -> Plan | None:
        """The best plan found, if any. A move that leads back to a goal still open is of no use."""
        goal = self._moves.masks.reduced(goal)
        if goal not in self._plans and goal not in self._open:
            self._open.add(goal)
            if best := self._best(goal):
                self._plans[goal] = best
            self._open.remove(goal)
            PLANNING.check(len(self._plans) * len(self._moves.masks.nodes), "The search for the formula")
            progress.report(f"identifying: {len(self._plans)} terms so far")
        return self._plans.get(goal)

    def prefer(self, move: Move | None) -> None:
        """Makes this the move for its start, unless one with fewer terms is known."""
        if move and (plan := self._better(None, move)):
            goal = self._moves.masks.reduced(move.start)
            if plan.terms <= self._plans.get(goal, plan).terms:
                self._plans[goal] = plan

    def _best(self, goal: Goal) -> Plan | None:
        if known := self._moves.known(goal):
            return Plan(1, sum(known.start).bit_count(), known)
        best, tried = None, []
        for move in self._candidates(goal):
            if move and move not in tried:
                tried.append(move)
                best = self._better(best, move)
                if best and best.terms == 2:
                    break
        return best

    def _candidates(self, goal: Goal) -> Iterator[Move | None]:
        moves = self._moves
        yield moves.adjustment(goal)
        size = moves.masks.ancestors(goal.of | goal.given).bit_count()
        searching = size <= _MOST_ANCESTORS and self._effort > 0
        self._effort -= searching * size * size
        yield moves.standard(goal, moves.seen)
        if searching:
            yield moves.adjustment(moves.observed(goal))
            for seen in dict.fromkeys(moves.pruned(goal, backwards) for backwards in (False, True)):
                yield moves.standard(goal, seen)
                yield from moves.cuts(goal, seen)
                yield from moves.bisections(goal, seen)

    def _better(self, best: Plan | None, move: Move) -> Plan | None:
        """The plan for the move if it beats the best so far, and else that."""
        parts, terms, names = [], len(move.factors), 0
        for factor in move.factors:
            if (best and terms > best.terms) or not (part := self.plan(factor)):
                return best
            parts.append(part)
            terms, names = terms + part.terms - 1, names + part.names
            if not best:
                FORMULA_NAMES.check(names, "The formula so far")
        plan = Plan(terms, names, move, parts)
        return plan if not best or plan[:2] < best[:2] else best
