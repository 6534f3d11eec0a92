"""Questions about single rules of the do-calculus."""

from collections.abc import Collection

from docalc.answers.identification import Equation, Rewrites, RuleVerdict
from docalc.calculus import rules
from docalc.calculus.steps import RULES
from docalc.errors import DocalcError
from docalc.formula.tree import Name, Term, term
from docalc.graph.paths import open_path
from docalc.limits import REWRITES
from docalc.network.expressions import Chance, Expr
from docalc.network.network import Network
from docalc.questions.do_calculus.formulas import letters_in, term_of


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
    REWRITES.check(2 * len(graph.nodes) ** 2, "The search for rewrites", "Ask about one variable with rule(...).")
    allowed = [(end, condition) for end, condition in rules.rewrites(graph, start) if condition.holds(graph)]
    allowed.sort(key=lambda pair: pair[1].rule)
    equations = tuple(Equation(start, end, RULES[condition.rule - 1], condition) for end, condition in allowed)
    return Rewrites(equations=equations, letters=letters_in(network))


def _plain_term(network: Network, chance: Expr) -> Term:
    if not isinstance(chance, Chance) or not (found := term_of(network, chance)):
        raise DocalcError("The rules apply to one term that names each of its variables once, such as P(y | do(x), z).")
    return found
