"""Formulas and derivations for a probability from the graph alone, and questions about single rules."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import partial

from docalc.answers.base import Answer
from docalc.answers.identification import Equation, Estimand, Obstacle, Rewrites, RuleVerdict
from docalc.calculus import rules
from docalc.calculus.identification import Identification, book_name
from docalc.calculus.steps import RULES, Step
from docalc.errors import DocalcError, LimitError, listed
from docalc.formula.letters import Letters, letters_for
from docalc.formula.text import text
from docalc.formula.tree import Formula, Name, Term, free_names, map_terms, substitute, term, terms, variables
from docalc.graph import Graph
from docalc.graph.paths import open_path
from docalc.network.expressions import (
    Chance,
    Expr,
    chances_in,
    conjuncts,
    free_slots,
    is_counterfactual,
    setting,
    variables_in,
)
from docalc.network.network import Network
from docalc.questions.formulas import formula_of, graph_notes, letters_in, term_of
from docalc.questions.interventions import ways
from docalc.questions.witnesses import obstacle
from docalc.syntax.spelling import spell_name


def estimand(graph: Graph, question: Term, steps: bool, letters: Callable[[], Letters] | None = None) -> Estimand:
    """The formula for a term in the observed distribution, with its derivation if `steps`, or why there is none."""
    found = Identification(graph, question)
    answer = partial(Estimand, asked=question, find_letters=letters or partial(letters_for, graph.nodes))
    if not found.identifiable:
        return answer(identifiable=False, find_obstacle=partial(obstacle, found))
    try:
        formula = found.formula
    except LimitError as error:
        return answer(identifiable=True, find_obstacle=partial(Obstacle, (error.message,)))
    assert formula is not None
    lines = justified(graph, found.steps) if steps else None
    return answer(identifiable=True, formula=formula, name=book_name(formula, question), steps=lines)


def justified(graph: Graph, steps: Iterable[Step]) -> tuple[Equation, ...]:
    """Checked steps as numbered lines, each rule with the independence that licenses it."""
    return tuple(
        Equation(left, right, rule, rules.condition(graph, left, right))
        if rule in RULES and isinstance(right, Term)
        else Equation(left, right, rule, uses=tuple(sorted({used + 1 for used in uses})))
        for left, right, rule, uses in steps
    )


def identify(network: Network, quantity: Expr, steps: bool = False) -> Estimand:
    """The formula for a probability. For a mean, a compound event or a contrast, that of the distribution behind it."""
    graph, letters, notes = network.graph, letters_in(network), graph_notes(network, quantity)
    asked = formula_of(network, quantity)
    if isinstance(asked, Term):
        return replace(estimand(graph, asked, steps, lambda: letters), notes=notes)
    if not steps and asked and (formula := _term_by_term(graph, asked)):
        return Estimand(asked=asked, identifiable=True, formula=formula, find_letters=lambda: letters, notes=notes)
    answer = estimand(graph, _distribution_behind(network, quantity, letters), steps, lambda: letters)
    return replace(answer, notes=(*notes, "What you asked is worked out from this distribution and the observed one."))


def _term_by_term(graph: Graph, asked: Formula) -> Formula | None:
    """The formula for a sum, product or ratio of terms, if each of them has one."""
    found = {one: formula for one in terms(asked) if (formula := Identification(graph, one).formula)}
    if not found or not found.keys() >= set(terms(asked)):
        return None
    return substitute(map_terms(found.__getitem__, asked), {}, avoid=free_names(asked))


def _distribution_behind(network: Network, quantity: Expr, letters: Letters) -> Term:
    """The one distribution that the quantity needs, besides any that are observed."""
    chances = chances_in(quantity)
    for chance in chances:
        # This refuses what cannot be done.
        ways(network, [event for event in chance.do if not free_slots(event)])
    found = list(dict.fromkeys(map(distribution_of, chances)))
    if not found:
        raise DocalcError("A probability is needed here, as in identify(P(y | do(x))).")
    unknown = [one for one in found if one.do or not variables(one.names).isdisjoint(network.latent)] or found
    if len(unknown) > 1:
        each = listed(f"identify({text(one, letters)})" for one in unknown)
        raise DocalcError(f"This rests on several distributions, each with its own formula at best. Ask {each}.")
    return unknown[0]


def distribution_of(chance: Chance) -> Term:
    """The least term that gives the probability or mean. A condition that is no one value joins the outcome."""
    do, of = set(variables_in(*chance.do)), set(variables_in(*chance.of))
    given = set(variables_in(*chance.given))
    of.update(variables_in(*(event for event in conjuncts(chance.given) if not setting(event))))
    if twice := do & (of | given):
        raise DocalcError(f"{listed(map(spell_name, sorted(twice)))} is set by do, so it cannot be observed as well.")
    return term(of, given - of, do)


def formula_for(network: Network, quantity: Expr) -> Answer:
    """What can be said of a quantity that rests on a hidden cause whose numbers are not stated."""
    answer = identify_any(network, quantity)
    note = "There is no number, since the answer rests on a hidden cause whose numbers are not stated."
    return replace(answer, notes=(*answer.notes, note))


def identify_any(network: Network, quantity: Expr, steps: bool = False, experiments: bool = False) -> Answer:
    """`identify`, also for counterfactuals and policies, and with all experiments as known."""
    chances = chances_in(quantity)
    if not experiments and not any(chance.policies or is_counterfactual(chance) for chance in chances):
        return identify(network, quantity, steps)
    from docalc.questions.counterfactual_formulas import identify_counterfactual

    return identify_counterfactual(network, quantity, experiments, steps)


def rule(network: Network, number: int, chance: Expr, changed: Collection[str]) -> RuleVerdict:
    """Whether a rule can delete, insert or exchange these variables in a term."""
    graph, start = network.graph, _plain_term(network, chance)
    end = _changed(start, number, graph.node_set(changed))
    condition = rules.condition(graph, start, end)
    assert condition
    path = open_path(graph.cut(condition.into, condition.out_of), condition.of, condition.changed, condition.given)
    equation = Equation(start, end, RULES[number - 1], condition)
    return RuleVerdict(holds=path is None, equation=equation, letters=letters_in(network), path=path)


def _changed(start: Term, number: int, changed: frozenset[str]) -> Term:
    """The other side of the rule."""
    given, do = set(start.given), set(start.do)
    names = {name.variable: name for name in start.names}
    moved = {names.get(variable, Name(variable)) for variable in changed}
    is_new = changed.isdisjoint(names)
    if moved and number == 1 and (is_new or moved <= given):
        return term(start.of, given ^ moved, do)
    if moved and number == 2 and (moved <= given or moved <= do):
        return term(start.of, given ^ moved, do ^ moved)
    if moved and number == 3 and (is_new or moved <= do):
        return term(start.of, given, do ^ moved)
    raise DocalcError(
        {
            1: "Rule 1 deletes or inserts observations. Name variables that the term observes, or that it lacks.",
            2: "Rule 2 exchanges actions and observations. Name variables that the term sets, or that it observes.",
            3: "Rule 3 deletes or inserts actions. Name variables that the term sets, or that it lacks.",
        }.get(number, "The rules are 1, 2 and 3.")
    )


def rewrites(network: Network, chance: Expr) -> Rewrites:
    """All that the three rules allow to be done to a term, one variable at a time."""
    graph, start = network.graph, _plain_term(network, chance)
    allowed = [(end, condition) for end, condition in rules.rewrites(graph, start) if condition.holds(graph)]
    allowed.sort(key=lambda pair: pair[1].rule)
    equations = tuple(Equation(start, end, RULES[condition.rule - 1], condition) for end, condition in allowed)
    return Rewrites(equations=equations, letters=letters_in(network))


def _plain_term(network: Network, chance: Expr) -> Term:
    if not isinstance(chance, Chance) or not (found := term_of(network, chance)):
        raise DocalcError("The rules apply to one term that names each of its variables once, such as P(y | do(x), z).")
    return found
