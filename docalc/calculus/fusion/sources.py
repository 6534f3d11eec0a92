"""The known distributions, and plans that hold only at the values which a source fixes.

The rules of the do-calculus do not look at values, so the prover works on sets of variables. What it gets from
P(X, Y | S=1) is still true at S=1 alone. Each plan therefore carries its `pins`: it may not be used at another
value of a pinned variable, nor inside a sum over it. A pin is gone once the rules have dropped its variable.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from docalc.calculus.derivation import Derivation
from docalc.calculus.masks import Goal, Masks, members
from docalc.calculus.moves import Move, Moves
from docalc.calculus.planning import Plan, Planner
from docalc.formula.tree import Formula, Name, Term, term, variables

Pins: TypeAlias = frozenset[Name]


def fixed(names: Iterable[Name]) -> Pins:
    """The names that have a value."""
    return frozenset(name for name in names if name.value is not None)


def unfixed(source: Term) -> Term:
    """The term for all values of its variables."""
    return term(*map(variables, (source.of, source.given, source.do)))


def gives(source: Term, wanted: Term) -> bool:
    """Whether a term can be read off a source by summing and conditioning."""
    return (
        variables(wanted.do) == variables(source.do)
        and variables(source.given) <= variables(wanted.given) <= variables(source.of + source.given)
        and variables(wanted.of) <= variables(source.of)
        and fixed(source.names) <= set(wanted.names)
    )


def pins_on(masks: Masks, goal: Goal, pins: Pins) -> Pins:
    """Those of the pins whose variables stand in the goal."""
    return frozenset(name for name in pins if masks.mask([name.variable]) & sum(goal)) if pins else pins


class Pinned(Plan):
    """A plan for the values in `pins`, which are those of variables in the start of its move."""

    pins: Pins


def pinned(plan: Plan, pins: Pins) -> Pinned:
    """The plan, marked as good for these values only."""
    marked = Pinned(*plan)
    marked.pins = pins
    return marked


def composed(move: Move, parts: Sequence[Plan], pins: Pins) -> Pinned:
    """The plan that makes a move, and has these plans for its factors."""
    return pinned(Plan(sum(part.terms for part in parts), sum(part.names for part in parts), move, parts), pins)


class Source:
    """One known distribution, with all that follows from it alone."""

    def __init__(self, masks: Masks, known: Term) -> None:
        self.goal = masks.goal(known)
        self.pins = fixed(known.names)
        self.moves = Moves(masks, self.goal)
        self._planner = Planner(self.moves)

    def _bears_on(self, goal: Goal) -> bool:
        """Whether the source has the goal's variables, and sets none that the goal needs to see arise."""
        moves = self.moves
        return not (goal.of & ~self.goal.of or sum(goal) & ~moves.seen or moves.scope(goal) & self.goal.do)

    def read(self, goal: Goal) -> Pinned | None:
        """The plan of one term, if the three rules alone lead from a reduced goal to this source."""
        move = self.moves.known(goal) if self._bears_on(goal) else None
        return move and pinned(Plan(1, sum(move.start).bit_count(), move), self.pins)

    def plan(self, goal: Goal, at: Pins) -> Pinned | None:
        """A plan for a reduced goal at these values, by the algorithm for a single distribution."""
        if not self._bears_on(goal) or not pins_on(self.moves.masks, goal, self.pins) <= at:
            return None
        if not self.goal.given and not is_within_reach(self.moves, goal):
            return None
        plan = self._planner.plan(goal)
        return plan and pinned(plan, self.pins)


def is_within_reach(moves: Moves, goal: Goal) -> bool:
    """Tian's test: the source sets nothing that the goal needs to see arise, and every descent arrives."""
    return not moves.scope(goal) & moves.source.do and all(d.arrived for _, d in moves.descents(goal, moves.seen))


class PinnedDerivation(Derivation):
    """Writes each part of a derivation at the values that its plan is good for."""

    _pins: Pins = frozenset()

    def _derive(self, goal: Goal, plan: Plan) -> tuple[list[int], Formula]:
        masks, pins = self._masks, plan.pins if isinstance(plan, Pinned) else self._pins
        outer, reduced = masks.names, masks.reduced(goal)
        kept = {name.variable: name for name in (*masks.named(sum(reduced)), *pins)}
        inner = [kept.get(node) or Name(node) for node in masks.nodes]
        # To get from S=0 to S=1, the rules must first drop S.
        way = reduced if any(inner[node] != outer[node] for node in members(sum(goal))) else goal
        dropping, before = self._rewrite(goal, way), self._pins
        masks.names, self._pins = inner, pins
        uses, formula = super()._derive(way, plan)
        masks.names, self._pins = outer, before
        return dropping + uses, formula
