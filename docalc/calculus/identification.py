"""Can P(y | do(x), z) be had from the observed distribution, by what formula, and why?

The verdict takes only the descents of `moves`. The formula and its checked derivation are worked out when
they are first asked for.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from docalc.calculus.checker import check_derivation
from docalc.calculus.derivation import Derivation, formula_of
from docalc.calculus.masks import Goal, Masks, members
from docalc.calculus.moves import Descent, Moves
from docalc.calculus.planning import Plan, Planner
from docalc.calculus.steps import ProofStep
from docalc.errors import DocalcError, listed
from docalc.formula.tree import Formula, Name, Product, Sum, Term, substitute, summed, term, variables
from docalc.graph import Graph
from docalc.graph.adjustment import adjustment
from docalc.graph.frontdoor import front_doors
from docalc.limits import DERIVATION, NESTING
from docalc.syntax.spelling import spell_name

# Making a hedge minimal takes a descent for each of its nodes.
_HUGE_HEDGE = 400


class Hedge(NamedTuple):
    """Where identification sticks (Shpitser and Pearl 2006), in the latent projection.

    Hidden causes join all of `outer`, and by themselves all of `inner`, which bears on the outcome. The
    rest of `outer` holds an action, and has directed paths inside `outer` into `inner`.
    """

    inner: tuple[str, ...]
    outer: tuple[str, ...]


class Identification:
    """One question, put to the observed distribution. For any other sources, there is `fusion`."""

    def __init__(self, graph: Graph, question: Term) -> None:
        self.graph, self.question = graph, question
        self._masks = masks = Masks(graph, _distinct(question))
        observed = (1 << len(masks.nodes)) - 1 - masks.mask(graph.latent)
        self._moves = Moves(masks, Goal(observed, 0, 0))
        self._asked = masks.goal(question)
        self._goal = masks.reduced(self._asked)
        self._values = {Name(n.variable): n for n in question.names if n.primes or n.value is not None}

    @property
    def reduced(self) -> Term:
        """The question with no idle condition or action, and as many actions as rule 2 can make."""
        return substitute(self._masks.term(self._goal), self._values)

    @property
    def unseen(self) -> tuple[str, ...]:
        """The latent variables that the answer depends on."""
        return self._masks.variables(sum(self._goal) & ~self._moves.seen)

    @cached_property
    def hedge(self) -> Hedge | None:
        """The reason why there is no formula, if it is confounding. Unless it is huge, it can spare no node."""
        if not self._stuck:
            return None
        (inner, outer), seen = self._stuck, self._moves.seen
        for node in members(outer) if outer.bit_count() <= _HUGE_HEDGE else ():
            if outer & 1 << node:
                rest = outer & ~(1 << node)
                moves = Moves(self._masks, Goal(rest, 0, seen & ~rest))
                districts = self._masks.districts(self._moves.scope(self._goal) & (rest | ~seen), rest)
                inner, outer = _stuck((d, moves.descent(d, seen)) for d in districts) or (inner, outer)
        return Hedge(self._masks.variables(inner), self._masks.variables(outer))

    @cached_property
    def _stuck(self) -> tuple[int, int] | None:
        return _stuck(self._descents)

    @cached_property
    def _descents(self) -> list[tuple[int, Descent]]:
        return [] if self.unseen else list(self._moves.descents(self._goal, self._moves.seen))

    @property
    def identifiable(self) -> bool:
        """Whether there is a formula."""
        return not (self.unseen or self._stuck)

    @cached_property
    def formula(self) -> Formula | None:
        """In terms of what is observed. A free name that the question lacks may take any value."""
        if not self._plan:
            return None
        return substitute(formula_of(self._masks, self._plan), self._values, avoid=self.question.free)

    @cached_property
    def steps(self) -> tuple[ProofStep, ...]:
        """The derivation of the formula, replayed by the checker; none if it is the question itself."""
        if not self._plan or self.formula is None:
            return ()
        size = self._plan.terms * len(self._masks.nodes)
        DERIVATION.check(size, "The derivation", "For the formula alone, use identify.")
        derivation = Derivation(self._masks)
        derivation.conclude(self._asked, self._plan, self._values)
        check_derivation(self.graph, derivation.steps, self.question, self.formula)
        return tuple(derivation.steps)

    @cached_property
    def _plan(self) -> Plan | None:
        if not self.identifiable:
            return None
        depth = max((len(descent.scopes) for _, descent in self._descents), default=0)
        NESTING.check(depth, "The formula")
        planner = Planner(self._moves)
        plan = planner.plan(self._goal)
        if not plan or plan.terms == 1:
            return plan
        if self.question.given:
            # The conditions as they were asked about make for fewer steps than their reduced form.
            planner.prefer(self._moves.adjustment(self._asked))
        else:
            self._prefer_book_forms(planner, plan)
        return planner.plan(self._goal)

    def _prefer_book_forms(self, planner: Planner, plan: Plan) -> None:
        """Of formulas that are as short, takes a smallest adjustment, or else a front door."""
        goal, chain = self._goal, self._moves.chain
        x, y = self._masks.variables(goal.do), self._masks.variables(goal.of)
        # The planner finds a back-door set whenever one action has one, and for one outcome a single node is smallest.
        summed_over = plan.move.over.bit_count()
        in_doubt = len(x) > 1 if plan.terms > 2 else summed_over > 1 or (summed_over == 1 and len(y) > 1)
        if in_doubt and (covariates := next(adjustment(self.graph, x, y).smallest(), None)):
            planner.prefer(chain(goal, [self._masks.mask(covariates), goal.of]))
        if plan.terms > 2 and (door := self._masks.mask(next(front_doors(self.graph, x, y), ()))):
            planner.prefer(chain(Goal(goal.of, 0, door), [goal.do, goal.of]))
            planner.prefer(chain(goal, [door, goal.of]))


def _stuck(descents: Iterable[tuple[int, Descent]]) -> tuple[int, int] | None:
    """The first district whose descent does not arrive, and the set where it ends."""
    return next(((district, descent.district) for district, descent in descents if not descent.arrived), None)


def _distinct(question: Term) -> frozenset[str]:
    """The question's variables, each of which may stand once."""
    found = [name.variable for name in question.names]
    if not question.of:
        raise DocalcError("A probability needs a variable before the bar.")
    if len(set(found)) < len(found):
        twice = [spell_name(node) for node in dict.fromkeys(found) if found.count(node) > 1]
        raise DocalcError(f"A variable can stand only once in a term, but {listed(twice)} stands twice.")
    return frozenset(found)


def book_name(formula: Formula, question: Term) -> str | None:
    """What the books call a formula for this question, if they have a name for it."""
    y, asked = question.of, set(question.names)
    match formula:
        case Sum(z, Product((Term() as outcome, Term() as weight))):
            if weight.of == z and outcome.of == y and set(weight.given) <= set(question.given):
                return "adjustment formula" if set(outcome.given) - asked <= set(z) else None
        case Sum(m, Product((Term(_, x) as mediator, Sum(other)))) if mediator == Term(m, x):
            inner = summed(other, Product((term(y, m + other), Term(other))))
            if formula == Sum(m, Product((mediator, inner))) and variables(other) <= variables(x):
                return "front-door formula"
    return None
