"""Counterfactuals and policies on data: each becomes arithmetic over interventions, which the data then answer."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from docalc.algebra.scalars import Scalar, is_zero
from docalc.calculus.counterfactuals import ClashError, factorized, policy_name
from docalc.errors import DocalcError, UndefinedError
from docalc.formula.tree import Formula, Name, Product, Ratio, Sum, Term, parts
from docalc.inference.posterior import probability
from docalc.inference.problem import Axis, Problem
from docalc.network.expressions import (
    Chance,
    Const,
    Expr,
    Op,
    Policy,
    Slot,
    Summation,
    equals,
    filled,
    is_counterfactual,
    variables_in,
)
from docalc.network.network import Network
from docalc.network.writing import Writer
from docalc.questions.conjunctions import in_simple_terms, map_chances
from docalc.questions.counterfactuals import UndeterminedError
from docalc.questions.evaluation import Evaluator, Slots
from docalc.questions.reading import NotInDataError


def counterfactual_on_data(evaluator: Evaluator, chance: Chance, slots: Slots) -> Scalar:
    """A probability or mean with subscripts or policies, whose `do` is plain settings."""
    network, asked = evaluator.network, filled(chance, slots)
    assert isinstance(asked, Chance)
    if _is_entry_of_policy(asked):
        return _entry(evaluator, asked.policies[0], asked)
    if asked.given:
        _require_possible(evaluator, asked)
    try:
        return _identified(evaluator, asked)
    except (ClashError, NotInDataError) as error:
        from docalc.questions.bounds import determined_value

        # With data at the edge of what is possible, the bounds can meet although no formula exists.
        if (value := determined_value(network, asked)) is not None:
            evaluator.note("No formula gives this in general, but on these data its bounds meet.")
            return value
        text = Writer(network).write(asked)
        pointer = "" if "bounds(" in error.message else f" For its range, ask bounds({text})."
        raise UndeterminedError(f"No formula gives {text} from the data. {error.message}{pointer}") from None


def _identified(evaluator: Evaluator, chance: Chance) -> Scalar:
    network = evaluator.network
    policies = {policy_name(network, policy): policy for policy in chance.policies}
    simple = in_simple_terms(network, chance)
    quantity = map_chances(lambda part: _quantity(network, factorized(network, part), policies), simple)
    return evaluator.result(quantity, next(evaluator.cells(quantity)))


def _require_possible(evaluator: Evaluator, chance: Chance) -> None:
    """Refuses a condition that the data give probability 0, which might otherwise cancel unseen."""
    mass: Scalar = 1
    with suppress(DocalcError):
        condition = Chance(chance.given, (), chance.do, chance.policies)
        mass = evaluator.kept(("condition", condition), lambda: _identified(evaluator, condition))
    if is_zero(mass):
        given = Writer(evaluator.network).listing(chance.given)
        raise UndefinedError(f"The condition is impossible: {given} has probability 0.")


def _quantity(network: Network, formula: Formula, policies: Mapping[str, Policy]) -> Expr:
    """A factorization as a quantity. A policy's table is the policy's effect when its parents are set."""

    def slot(name: Name) -> Slot:
        return Slot(name.variable, network.domain(name.variable), name.primes)

    def events(names: Sequence[Name]) -> tuple[Expr, ...]:
        return tuple(equals(name.variable, slot(name) if name.value is None else value(name)) for name in names)

    def value(name: Name) -> Scalar:
        domain = network.domain(name.variable)
        return domain.values[domain.state(str(name.value), name.variable)]

    match formula:
        case Term(of, given, (Name(policy),)) if policy in policies:
            return Chance(events(of), (), events(given), (policies[policy],))
        case Term(of, given, do):
            return Chance(events(of), events(given), events(do))
        case Sum(over, of):
            return Summation(tuple(map(slot, over)), _quantity(network, of, policies))
        case Product() | Ratio():
            operands = tuple(_quantity(network, part, policies) for part in parts(formula))
            return Op("*" if isinstance(formula, Product) else "/", operands)
    return Const(formula)


def _is_entry_of_policy(chance: Chance) -> bool:
    """Whether it asks only what one policy does when all that the policy reads is set."""
    if type(chance) is not Chance or len(chance.policies) != 1 or chance.given or is_counterfactual(chance):
        return False
    name, done = chance.policies[0].variable, set(variables_in(*chance.do))
    reads = chance.policies[0].mechanism.mentions(name)
    return variables_in(*chance.of) == (name,) and name not in done and done.issuperset(reads)


def _entry(evaluator: Evaluator, policy: Policy, chance: Chance) -> Scalar:
    network = evaluator.network
    key = ("policy", policy_name(network, policy))
    factors = evaluator.kept(key, lambda: policy.mechanism.factors(policy.variable, network))

    def pose(terms: Sequence[Expr], given: Sequence[Expr]) -> tuple[Problem, list[Axis]]:
        problem = Problem(network.locate)
        problem.factors += factors
        problem.require(given)
        return problem, [problem.axis_of(term) for term in terms]

    return probability(pose, chance.of, chance.do)
