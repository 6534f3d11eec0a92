"""Replays a derivation. It knows the three rules and the laws of probability, and nothing of the prover."""

from collections.abc import Mapping, Sequence

from docalc import progress
from docalc.calculus.normal_form import normal_form
from docalc.calculus.rules import condition
from docalc.calculus.steps import RULES, ProofStep
from docalc.errors import DocalcError
from docalc.formula.text import text
from docalc.formula.tree import Formula, Name, Term, map_parts, substitute, terms, variables
from docalc.graph import Graph


class ProofError(DocalcError):
    """A derivation does not hold up. From docalc's own prover, that is a fault in docalc."""


def check_derivation(graph: Graph, steps: Sequence[ProofStep], question: Term, formula: Formula) -> None:
    """Refuses unless each step follows, and the last says that the question equals the formula."""
    for position, step in enumerate(steps):
        progress.report(f"checking step {position + 1:,} of {len(steps):,}")
        if not _follows(graph, step, steps, position):
            equation = f"{text(step.left)} = {text(step.right)}"
            raise ProofError(f"Step {position + 1}, {equation}, does not follow by {step.rule}.")
    if (steps[-1][:2] if steps else (question, question)) != (question, formula):
        raise ProofError(f"The steps do not end in {text(question)} = {text(formula)}.")


def _follows(graph: Graph, step: ProofStep, steps: Sequence[ProofStep], position: int) -> bool:
    left, right, rule, uses = step
    if any(len(variables(term.names)) < len(term.names) for term in (left, *terms(right))):
        return False
    if rule in RULES:
        needed = condition(graph, left, right) if isinstance(right, Term) else None
        return needed is not None and rule == RULES[needed.rule - 1] and needed.holds(graph)
    if not all(0 <= used < position for used in uses):
        return False
    general = steps[uses[0]].left if uses else left
    values = {Name(name.variable): name for name in left.names if Name(name.variable) in general.free}
    known = _rewritten(general, {steps[used].left: steps[used].right for used in uses})
    return substitute(general, values) == left and normal_form(substitute(known, values)) == normal_form(right)


def _rewritten(formula: Formula, equations: Mapping[Term, Formula], done: tuple[Term, ...] = ()) -> Formula:
    """The formula with equals put for equals. They are so at all values, so no sum can get in the way."""
    if isinstance(formula, Term) and formula in equations and formula not in done:
        return _rewritten(equations[formula], equations, (*done, formula))
    return map_parts(lambda part: _rewritten(part, equations, done), formula)
