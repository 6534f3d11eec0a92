"""Formulas for counterfactuals and policies.

A quantity is written in simple probabilities, each of these in terms of interventions, and each such term, unless
experiments give it, in terms of what is observed.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

from docalc.answers.counterfactuals import Combination, CounterfactualEstimand
from docalc.answers.identification import Equation, Estimand, Obstacle
from docalc.calculus.counterfactuals import ClashError, factorized, policy_name, tidied
from docalc.calculus.identification import Identification
from docalc.errors import DocalcError
from docalc.formula.letters import Letters
from docalc.formula.text import text
from docalc.formula.tree import Formula, Name, Term, map_terms, terms, variables
from docalc.network.expressions import Chance, Expr, Op, Summation, Where, chances_in, free_slots, walk
from docalc.network.network import Network
from docalc.network.writing import Writer
from docalc.questions.conjunctions import in_simple_terms, map_chances
from docalc.questions.formulas import letters_in, term_of
from docalc.questions.identification import justified

_POINTER = "bounds(...) gives its range."


def identify_counterfactual(network: Network, quantity: Expr, experiments: bool, steps: bool) -> Estimand:
    """The formula for a quantity in the observed distribution or, with `experiments`, in all interventional ones."""
    if any(isinstance(part, Where) for part in walk(quantity)):
        raise DocalcError("A formula reads the graph alone, so `where` cannot stand inside it.")
    simple = map_chances(partial(in_simple_terms, network), quantity)
    letters, writer = letters_in(network), Writer(network, short=False)
    parts = {chance: _estimand(network, chance, letters, experiments, steps) for chance in chances_in(simple)}
    if isinstance(simple, Chance):
        return parts[simple] if simple == quantity else replace(parts[simple], asked=writer.write(quantity))
    lacking = [chance for chance in chances_in(simple) if not parts[chance].identifiable]
    verdict = None if lacking else True
    if len(lacking) == 1 and _moves_with_each_part(quantity):
        verdict = parts[lacking[0]].identifiable
    return Combination(
        asked=writer.write(quantity),
        identifiable=verdict,
        arithmetic=writer.write(simple),
        parts=tuple(parts.values()),
        written_out=None if lacking else _FormulaWriter(network, parts).write(simple),
        notes=("What is unknown in its parts may cancel.",) * (verdict is None),
    )


def _moves_with_each_part(quantity: Expr) -> bool:
    """Whether it is a sum, difference or ratio of its probabilities, so that it changes if just one of them does."""
    if isinstance(quantity, Op):
        return quantity.operator in ("+", "neg", "/") and all(map(_moves_with_each_part, quantity.operands))
    return not isinstance(quantity, Summation)


def _estimand(
    network: Network, chance: Chance, letters: Letters, experiments: bool, steps: bool
) -> CounterfactualEstimand:
    graph, policies = network.graph, [policy_name(network, policy) for policy in chance.policies]
    named = frozenset([*(Name(slot.variable, slot.primes) for slot in free_slots(chance)), *map(Name, policies)])
    letters = {**letters, **{policy: policy for policy in policies}}
    plain = term_of(network, chance)
    asked = plain or Writer(network, short=False).write(chance)
    answer = partial(CounterfactualEstimand, asked=asked, named=named, find_letters=lambda: letters)
    try:
        factorization = plain or factorized(network, chance)
    except ClashError as error:
        # A policy's own numbers may keep the two situations from ever arising together.
        verdict = None if policies else False
        return answer(identifiable=verdict, find_obstacle=partial(Obstacle, (error.message, _POINTER)))
    found = {t: Identification(graph, t) for t in terms(factorization) if variables(t.do).isdisjoint(policies)}
    formulas = {t: _from_experiments(each) if experiments else each.formula for t, each in found.items()}
    if lacking := [t for t, formula in formulas.items() if formula is None]:
        source = "experiments on observed variables" if experiments else "observation"
        reason = f"{text(lacking[0], letters)} is not identifiable from {source}."
        obstacle = partial(Obstacle, (reason, _POINTER), found[lacking[0]].hedge)
        return answer(identifiable=False, factorization=factorization, find_obstacle=obstacle)
    formula = tidied(map_terms(lambda t: formulas.get(t) or t, factorization), named)
    lines = _lines(each for t, each in found.items() if formulas[t] == each.formula) if steps else None
    return answer(identifiable=True, formula=formula, factorization=factorization, steps=lines)


def _from_experiments(found: Identification) -> Formula | None:
    """One observed term if that will do, and else the experiment, which cannot set or show a latent."""
    if found.identifiable and isinstance(found.formula, Term):
        return found.formula
    candidates = (found.question, found.reduced)
    return next((t for t in candidates if found.graph.latent.isdisjoint(variables(t.names))), None)


def _lines(identifications: Iterable[Identification]) -> tuple[Equation, ...]:
    """The derivations of several terms, numbered as one."""
    lines: list[Equation] = []
    for found in identifications:
        own = justified(found.graph, found.steps)
        lines += [line._replace(uses=tuple(used + len(lines) for used in line.uses)) for line in own]
    return tuple(lines)


class _FormulaWriter(Writer):
    """Writes each simple probability as its formula."""

    def __init__(self, network: Network, parts: Mapping[Chance, Estimand]) -> None:
        super().__init__(network, short=False)
        self._parts = parts

    def chance(self, chance: Chance) -> str:
        formula, letters = self._parts[chance].formula, self._parts[chance].letters
        assert formula is not None
        return text(formula, letters) if isinstance(formula, Term | int) else f"({text(formula, letters)})"
