"""Probabilities and means on data: the distribution behind a question is identified, and then evaluated."""

import math
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import Any, NamedTuple

from docalc.algebra.printing import written
from docalc.algebra.scalars import Scalar, divide, is_zero, lowest_terms, plain, total
from docalc.calculus.fusion.sources import fixed
from docalc.errors import UndefinedError
from docalc.formula.tree import Formula, Name, Term, free_names, term, variables
from docalc.network.data import described
from docalc.network.expressions import (
    OPERATIONS,
    Chance,
    Const,
    Expr,
    Mean,
    Op,
    Var,
    conjuncts,
    filled,
    is_counterfactual,
    setting,
    variables_in,
)
from docalc.network.network import Network
from docalc.network.writing import Writer
from docalc.questions.evaluation import Evaluator, Slots
from docalc.questions.interventions import states
from docalc.questions.plug_in import EmptyStratumError, Spread, Tables
from docalc.questions.reading import NotInDataError, equation, reading

# How many choices of a formula's arbitrary values are tried, and how many are compared with the one that is used.
_TRIED, _COMPARED = 1_000, 20


class Question(NamedTuple):
    """A probability or mean as one distribution, `asked`, at some states, and what is left to do with it.

    The variables in `loose` range, since they stand in the `conditions` or `targets` that fix no one value.
    """

    asked: Term
    at: dict[str, int]
    loose: tuple[str, ...]
    conditions: list[Expr]
    targets: list[Expr]


def value_on_data(evaluator: Evaluator, chance: Chance, slots: Slots) -> Scalar:
    """One probability or mean, whose `do` is plain settings."""
    if chance.policies or is_counterfactual(chance):
        from docalc.questions.counterfactual_data import counterfactual_on_data

        return counterfactual_on_data(evaluator, chance, slots)
    concrete = filled(chance, slots)
    assert isinstance(concrete, Chance)
    value, notes = _value(evaluator, concrete)
    for note in (*notes, *tables_of(evaluator).conflicts):
        evaluator.note(note)
    return value


def tables_of(evaluator: Evaluator) -> Tables:
    """The data, with what has been summed for this question so far."""
    return evaluator.kept("tables", lambda: Tables(evaluator.network))


def question_of(tables: Tables, chance: Chance) -> Question:
    """The least distribution that gives a chance without slots. Only the values that tables fix are written in it."""
    network = tables.network
    do = states(network, chance.do)
    given, conditions = _settled(network, chance.given, do)
    # Under a condition that ranges, the answer is a quotient whose denominator needs all values of the targets.
    is_plain = not conditions and not isinstance(chance, Mean)
    of, targets = _settled(network, chance.of, do | given) if is_plain else ({}, list(chance.of))
    at = do | given | of
    loose = tuple(name for name in variables_in(*conditions, *targets) if name not in at)
    marked = variables(name for source in tables.known for name in fixed(source.names))
    pinned = {Name(name): state for name, state in (do | given).items() if name in marked}
    return Question(tables.valued(term([*of, *loose], given, do), pinned), at, loose, conditions, targets)


def _settled(network: Network, events: Iterable[Expr], known: Container[str]) -> tuple[dict[str, int], list[Expr]]:
    """The states that the events give to variables not yet known, and the events that do anything else."""
    settled: dict[str, int] = {}
    rest = []
    for event in conjuncts(events):
        names = variables_in(event)
        is_new = len(names) == 1 and names[0] not in known and names[0] not in settled
        if is_new and len(fitting := _fitting(network, event, names[0])) == 1:
            settled[names[0]] = fitting[0]
        else:
            rest.append(event)
    return settled, rest


def _fitting(network: Network, event: Expr, name: str) -> list[int]:
    """The states of an event's one variable that make it true."""
    domain = network.domain(name)
    if (pair := setting(event)) and isinstance(pair[1], Const) and pair[1].value in domain.states:
        return [domain.states[pair[1].value]]
    return [state for state, value in enumerate(domain.values) if _worked_out(event, {name: value})]


def _worked_out(expr: Expr, values: Mapping[str, Any]) -> Any:
    """An event or a term, with a value for each of its variables."""
    match expr:
        case Var(name):
            return values[name]
        case Op("if", (condition, then, otherwise)):
            return _worked_out(then if _worked_out(condition, values) else otherwise, values)
        case Op(operator, operands):
            return OPERATIONS[operator](*(_worked_out(operand, values) for operand in operands))
    assert isinstance(expr, Const)
    return expr.value


def _value(evaluator: Evaluator, chance: Chance) -> tuple[Scalar, Sequence[str]]:
    """The value of a chance without slots, and the notes on it."""
    tables = tables_of(evaluator)
    question = question_of(tables, chance)
    asked = question.asked
    if asked.given and not (asked.of and tables.has(asked)):
        # The formula may lack a condition that has no bearing on the target. It must be possible all the same.
        with suppress(NotInDataError, EmptyStratumError):
            if is_zero(_value(evaluator, Chance(chance.given, do=chance.do))[0]):
                raise _impossible(tables.network, chance)
    formula, notes = evaluator.kept(("reading", asked), lambda: reading(tables, asked))
    values = _values(tables, chance, question, formula)
    choice, value = next(values)
    for other, second in islice(values, _COMPARED):
        if not is_zero(second - value):
            disagreement = (
                f"The data contradict the graph, which implies that the formula has the same value for {choice} "
                f"as for {other}. The first is used; they give {written(value)} and {written(second)}."
            )
            return value, (*notes, disagreement)
    return value, notes


def _values(tables: Tables, chance: Chance, question: Question, formula: Formula) -> Iterator[tuple[str, Scalar]]:
    """The value for each choice of the formula's arbitrary names at which it is defined. There is at least one."""
    network, undefined, is_defined = tables.network, None, False
    arbitrary = sorted(free_names(formula) - question.asked.free)
    for choice in islice(product(*(range(len(network.domain(name.variable))) for name in arbitrary)), _TRIED):
        at = {Name(name): state for name, state in question.at.items()} | dict(zip(arbitrary, choice, strict=True))
        try:
            cells = tables.spread(formula, list(map(Name, question.loose)), at)
        except UndefinedError as error:
            undefined = undefined or error
            continue
        is_defined = True
        yield described(network, (name.variable for name in arbitrary), choice), _mean(network, chance, question, cells)
    if undefined and not is_defined:
        if formula == question.asked:
            raise undefined if chance.do else _impossible(network, chance)
        raise type(undefined)(f"{undefined.message} It is needed for {equation(question.asked, formula)}.")


def _mean(network: Network, chance: Chance, question: Question, cells: Spread) -> Scalar:
    """The mean of the targets' product, under the conditions, from the distribution of the loose variables."""
    above, below = [], []
    for cell, weight in cells.items():
        at = question.at | dict(zip(question.loose, cell, strict=True))
        values = {name: network.domain(name).values[state] for name, state in at.items()}
        if all(_worked_out(condition, values) for condition in question.conditions):
            below.append(weight)
            above.append(weight * math.prod(plain(_worked_out(target, values)) for target in question.targets))
    if not question.conditions:
        return lowest_terms(total(above))
    if is_zero(total(below)):
        raise _impossible(network, chance)
    return lowest_terms(divide(total(above), total(below)))


def _impossible(network: Network, chance: Chance) -> UndefinedError:
    writer = Writer(network)
    after = f" after do({writer.listing(chance.do)})" if chance.do else ""
    given = writer.listing(conjuncts(chance.given))
    return UndefinedError(f"The condition is impossible: in the data, {given} has probability 0{after}.")
