"""The formula for a simple counterfactual or a policy.

It is written in terms of interventions, and each such term, unless experiments give it, in terms of what is observed.
"""

from collections.abc import Iterable
from functools import partial

from docalc.answers.identification import Equation, Estimand, Obstacle
from docalc.calculus.counterfactuals import ClashError, factorized, policy_name, tidied
from docalc.calculus.identification import Identification
from docalc.formula.letters import Letters
from docalc.formula.text import text
from docalc.formula.tree import Formula, Name, Term, free_names, map_terms, primed, terms, variables
from docalc.network.expressions import Chance, free_slots
from docalc.network.network import Network
from docalc.network.writing import Writer
from docalc.questions.do_calculus.estimands import justified
from docalc.questions.do_calculus.formulas import term_of

_POINTER = "bounds(...) gives its range."


def counterfactual_estimand(
    network: Network, chance: Chance, letters: Letters, experiments: bool, steps: bool
) -> Estimand:
    """The formula in the observed distribution or, with `experiments`, in all interventional ones."""
    graph, policies = network.graph, [policy_name(network, policy) for policy in chance.policies]
    named = frozenset([*(Name(slot.variable, slot.primes) for slot in free_slots(chance)), *map(Name, policies)])
    letters = {**letters, **{policy: policy for policy in policies}}
    plain = term_of(network, chance)
    asked = plain or Writer(network, short=False).write(chance)
    answer = partial(Estimand, asked=asked, find_letters=lambda: letters)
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
    formula = primed(formula, [*named, *(n for t in terms(factorization) for n in t.names if n.value is not None)])
    lines = _lines(each for t, each in found.items() if formulas[t] == each.formula) if steps else None
    arbitrary = free_names(formula) - named
    return answer(identifiable=True, formula=formula, arbitrary=arbitrary, factorization=factorization, steps=lines)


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
