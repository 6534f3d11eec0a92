"""Counterfactuals and policies on data: each is factorized into interventions, which the data then give."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, product
from math import prod

from docalc.algebra.scalars import Scalar, is_zero, lowest_terms
from docalc.calculus.counterfactuals import ClashError, factorized, policy_name
from docalc.errors import DocalcError, UndefinedError
from docalc.formula.text import text
from docalc.formula.tree import Formula, Name, Term, free_names, map_terms, substitute, variables
from docalc.inference.posterior import distribution
from docalc.inference.problem import Problem
from docalc.limits import ROWS
from docalc.network.data import States
from docalc.network.expressions import Chance, Policy, Var, filled
from docalc.network.network import Network
from docalc.network.writing import Writer
from docalc.questions.conjunctions import in_simple_terms
from docalc.questions.counterfactuals import UndeterminedError
from docalc.questions.evaluation import Evaluator, Slots
from docalc.questions.plug_in import Spread, Tables
from docalc.questions.reading import NotInDataError, reading


def counterfactual_on_data(evaluator: Evaluator, chance: Chance, slots: Slots) -> Scalar:
    """A probability or mean with subscripts or policies, whose `do` is plain settings."""
    network, asked = evaluator.network, filled(chance, slots)
    assert isinstance(asked, Chance)
    question = Writer(network).write(asked)
    if not network.graph.arcs and not network.graph.bidirected:
        raise NotInDataError(f"Data alone do not say what causes what. {question} needs a graph: state its arcs.")
    if asked.given:
        _require_possible(evaluator, asked)
    simple = in_simple_terms(network, asked)
    try:
        if isinstance(simple, Chance):
            return _by_formula(evaluator, simple, noted=not slots)
        return evaluator.result(simple, {})
    except (ClashError, NotInDataError, UndeterminedError) as error:
        from docalc.questions.bounds import determined_value

        # With data at the edge of what is possible, the bounds can meet although no formula exists.
        if (value := determined_value(network, asked)) is not None:
            evaluator.note(f"No formula gives {question} in general, but on these data its bounds meet.")
            return value
        cause = error.__cause__ or error
        pointer = "" if "bounds(" in str(cause) else f" For its range, ask bounds({question})."
        raise UndeterminedError(f"No formula gives {question} from the data. {cause}{pointer}") from cause


def _require_possible(evaluator: Evaluator, chance: Chance) -> None:
    """Refuses a condition that the data give probability 0, which might otherwise cancel unseen."""
    condition = Chance(chance.given, (), chance.do, chance.policies)
    mass: Scalar = 1
    with suppress(DocalcError):
        quiet = evaluator.kept("without notes", lambda: Evaluator(evaluator.network))
        mass = quiet.value(condition, {})
    if is_zero(mass):
        given = Writer(evaluator.network).listing(chance.given)
        raise UndefinedError(f"The condition is impossible: in the data, {given} has probability 0.")


def formula_on_data(evaluator: Evaluator, chance: Chance) -> tuple[Tables, Formula, Formula]:
    """For a simple probability without slots: the tables, its factorization, and its formula in those tables."""
    network = evaluator.network
    policies = {policy_name(network, policy): policy for policy in chance.policies}
    tables = evaluator.kept(("tables", *policies), lambda: _TablesAndPolicies(network, policies))

    def from_tables(term: Term) -> Formula:
        if not variables(term.do).isdisjoint(policies):
            return term
        unprimed = {name: Name(name.variable) for name in term.free}
        general = substitute(term, unprimed)
        formula, notes = evaluator.kept(("reading", general), lambda: reading(tables, general))
        for note in notes:
            evaluator.note(note)
        return substitute(formula, {plain: name for name, plain in unprimed.items()})

    factorization = factorized(network, chance)
    return tables, factorization, map_terms(from_tables, factorization)


def _by_formula(evaluator: Evaluator, chance: Chance, noted: bool) -> Scalar:
    network = evaluator.network
    policies = [policy_name(network, policy) for policy in chance.policies]
    tables, factorization, formula = formula_on_data(evaluator, chance)
    if noted:
        written = text(factorization, {policy: policy for policy in policies})
        evaluator.note(f"By factorization: {Writer(network).write(chance)} = {written}.")
    value = _first_defined(tables, formula, policies)
    for conflict in tables.conflicts:
        evaluator.note(conflict)
    return lowest_terms(value)


class _TablesAndPolicies(Tables):
    """The data, and for each policy the table P(x | do(policy), parents)."""

    def __init__(self, network: Network, policies: dict[str, Policy]) -> None:
        super().__init__(network)
        self._policies = policies

    def _read(self, wanted: Term) -> dict[States, Spread]:
        if not (policy := wanted.do and self._policies.get(wanted.do[0].variable)):
            return super()._read(wanted)
        parents = [name.variable for name in wanted.given]
        return {(*row, 0): spread for row, spread in _rows(self.network, policy, parents).items()}


def _rows(network: Network, policy: Policy, parents: Sequence[str]) -> dict[States, Spread]:
    """What a policy does, for each combination of its parents' states."""
    sizes, states = [len(network.domain(parent)) for parent in parents], network.domain(policy.variable).states
    ROWS.check(prod(sizes), "The table of this policy")
    factors = policy.mechanism.factors(policy.variable, network)
    rows: dict[States, Spread] = {}
    for row in product(*map(range, sizes)):
        problem = Problem(network.locate)
        problem.factors += factors
        problem.allowed |= {parent: [state] for parent, state in zip(parents, row, strict=True)}
        chances = distribution(problem, [problem.axis_of(Var(policy.variable))])
        rows[row] = {(states[value],): chance for (value,), chance in chances.items() if chance != 0}
    return rows


def _first_defined(tables: Tables, formula: Formula, policies: Sequence[str]) -> Scalar:
    """The formula's value, at the first choice of its arbitrary names for which the data have cases."""
    regimes = dict.fromkeys(map(Name, policies), 0)
    arbitrary = sorted(free_names(formula).difference(regimes))
    choices = product(*(range(len(tables.network.domain(name.variable))) for name in arbitrary))
    errors = []
    for choice in islice(choices, ROWS.most):
        try:
            return tables.value(formula, regimes | dict(zip(arbitrary, choice, strict=True)))
        except UndefinedError as error:
            errors.append(error)
    raise errors[0]
