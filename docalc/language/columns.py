"""Turns the columns of a file or a frame into variables, and its rows into a dataset."""

import math
import operator
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from docalc.algebra.scalars import Scalar, divide
from docalc.errors import DocalcError, listed, suggestion
from docalc.formats.cases import Cases, Column
from docalc.formats.rows import TOLERANCE
from docalc.limits import VALUES
from docalc.network.data import Dataset
from docalc.network.domains import BOOLEAN, Domain, Value
from docalc.network.network import Network
from docalc.syntax.spelling import spell_name

WEIGHTS = ("count", "n", "freq", "probability")
_LIKE_WEIGHTS = ("counts", "frequency", "weight", "weights", "prob", "proportion", "percent", "total", "cases")
_MISSING = re.compile(r"|#?n/?a|<na>|nan|null|[?.]|#[a-z/0]+[!?]", re.IGNORECASE)
_COUNT = re.compile(r"[0-9][0-9.,]*%?")
_SELECT = 'To read some columns only, write data(X, Y from "file.csv").'


class Heading(NamedTuple):
    """What a table is of. `fixed` labels the conditions that have one value, and so no column."""

    of: Sequence[str] = ()
    given: Sequence[str] = ()
    do: Sequence[str] = ()
    fixed: Mapping[str, str] = {}

    @property
    def columns(self) -> list[str]:
        """The variables that vary."""
        return [name for name in (*self.of, *self.given, *self.do) if name not in self.fixed]


def dataset(network: Network, heading: Heading, columns: Mapping[str, ArrayLike], weights: Sequence[Scalar]) -> Dataset:
    """The dataset with these columns of states, all of them for known variables."""
    names = [*heading.of, *heading.given, *heading.do]
    if twice := [name for name in dict.fromkeys(names) if names.count(name) > 1]:
        raise DocalcError(f"{listed(twice)} stands twice in this table.")
    if latent := [name for name in names if name in network.latent]:
        raise DocalcError(f"{listed(latent)} is latent, so it cannot be in the data.")
    fixed = {name: network.domain(name).state(label, name) for name, label in heading.fixed.items()}
    rows = np.empty((len(weights), len(names)), np.int32, order="F")
    for index, name in enumerate(names):
        rows[:, index] = fixed[name] if name in fixed else columns[name]
    return Dataset(tuple(heading.of), tuple(heading.given), tuple(heading.do), rows, weights, fixed)


def add(network: Network, table: Dataset) -> None:
    """Adds a table to the model, in place of an earlier one of the same distribution."""
    table.check(network)
    key = (*map(frozenset, (table.of, table.given, table.do)), frozenset(table.fixed.items()))
    replaces = key in network.data
    network.add_data(key, table)
    if table.parameters and table.has_open_counts(network):
        network.notify(f"The cells of {table.heading(network)} are read as counts, and so are divided by their sum.")
    if replaces:
        network.notify(f"This replaces the earlier {table.heading(network)}.")


def add_cases(network: Network, cases: Cases, heading: Heading) -> None:
    """Adds the cases as data. If the heading names nothing before the bar, that is all the other columns."""
    if not cases.repeats:
        raise DocalcError("These data have a header, but no rows under it.")
    for notice in cases.notices:
        network.notify(notice)
    conditions = [_column(cases, name) for name in heading._replace(of=()).columns]
    chosen = [_column(cases, name) for name in heading.of]
    others = [column for column in cases.columns if not any(column is taken for taken in chosen + conditions)]
    weight = _weight_column(network, others)
    if not weight and others:
        _require_no_counts(network, cases, others)
    chosen = chosen or _variable_columns(network, cases, [column for column in others if column is not weight])
    states = {}
    for column in chosen + conditions:
        name = network.find(column.name) or network.add(column.name)
        if name in states:
            raise DocalcError(f"Two columns are named {name}. Give each a name of its own.")
        states[name] = _states(network, cases, column, name)
    of, given, do = ([network.known(n) for n in part] for part in ([c.name for c in chosen], heading.given, heading.do))
    table = dataset(network, Heading(of, given, do, heading.fixed), states, _weights(cases, weight))
    add(network, _rescaled(network, table) if weight else table)


def _column(cases: Cases, name: str) -> Column:
    names = [column.name for column in cases.columns]
    alike = [column for column in cases.columns if column.name == name]
    alike = alike or [column for column in cases.columns if column.name.casefold() == name.casefold()]
    if len(alike) != 1:
        hint = suggestion(name, names) * (not alike) or f" The columns are {listed(names)}."
        raise DocalcError(f"There is {'more than one' if alike else 'no'} column {name}.{hint}")
    return alike[0]


def _weight_column(network: Network, columns: Sequence[Column]) -> Column | None:
    """The column of weights. One that has the very name of a variable is that variable."""
    found = [c for c in columns if c.name.casefold() in WEIGHTS and c.name not in network.variables]
    if len(found) > 1:
        raise DocalcError(
            f"The columns {listed(column.name for column in found)} could each hold the weights. Keep one, "
            f"or declare the other as a variable first: var {found[1].name}."
        )
    if found and found[0].name == "N":
        network.notify("The column N is read as counts. If it is a variable, write var N first.")
    for name in () if found else (column.name for column in columns):
        if name.casefold() in _LIKE_WEIGHTS and not network.alike(name):
            network.notify(f"The column {name} is read as a variable. Weights are named {listed(WEIGHTS, 'or')}.")
    return found[0] if found else None


def _require_no_counts(network: Network, cases: Cases, columns: Sequence[Column]) -> None:
    """Refuses a table that lists each combination once beside a number: as cases, it would be uniform."""
    if max(cases.repeats) > 1 or len(cases.repeats) < 2:
        return
    for column in columns:
        is_suspect = column is cases.columns[-1] or column.name.casefold() in _LIKE_WEIGHTS
        rest = [other for other in cases.columns if other is not column and other.name]
        combinations = math.prod(len(other.labels) for other in rest)
        if not (is_suspect and rest and combinations <= 2 * len(cases.repeats)) or network.alike(column.name):
            continue
        is_numeric = all(_COUNT.fullmatch(label) for label in column.labels) and not set(column.labels) <= {"0", "1"}
        if is_numeric and len(set(zip(*(other.codes.tolist() for other in rest), strict=True))) == len(cases.repeats):
            raise DocalcError(
                f"The column {column.name} could hold counts or be a variable. For counts, name it "
                f"{listed(WEIGHTS, 'or')}. For a variable, declare it first: var {spell_name(column.name)}."
            )


def _variable_columns(network: Network, cases: Cases, columns: Sequence[Column]) -> list[Column]:
    """The columns that have names. pandas and R write the rows' numbers in a first column without one."""
    for column in columns:
        if not column.name and any(column.labels):
            if column is not cases.columns[0] or len(column.labels) < len(cases.repeats):
                raise DocalcError(f"A column has values but no name in the header. Name it. {_SELECT}")
            network.notify("The first column has no name, so it is taken to number the rows and is left out.")
        elif column.name and not any(column.labels):
            network.notify(f"The column {column.name} is empty, and is left out.")
    named = [column for column in columns if column.name and any(column.labels)]
    if not named:
        raise DocalcError("These data have no column for a variable.")
    if all(Domain([column.name]).is_numeric and not network.alike(column.name) for column in named):
        raise DocalcError(f"The first row holds {listed(c.name for c in named)}, but it must name the columns.")
    return named


def _states(network: Network, cases: Cases, column: Column, name: str) -> NDArray[np.int32]:
    """The state in each row. A variable that nothing has given values yet takes those of its column."""
    VALUES.check(len(column.labels), f"The column {name}", _SELECT)
    labels = [cases.numeral(label) for label in column.labels]
    is_open = not network.variables[name].declared and all(name not in d.variables for d in network.data.values())
    for code, label in enumerate(labels):
        if (fault := _fault(label)) and (is_open or network.domain(name).find(label) is None):
            mend = f"Remove such rows, or declare it as a value: var {spell_name(name)} in {{...}}. {_SELECT}"
            raise cases.refusal(column, code, f"{fault}. {mend}")
    if is_open:
        _declare(network, name, labels)
    domain, states = network.domain(name), []
    for code, label in enumerate(labels):
        try:
            states.append(domain.state(label, name))
        except DocalcError as error:
            mend = "All its values can be declared with var, before any data."
            raise cases.refusal(column, code, f"{error.message} {mend}") from None
    return np.array(states, np.int32).take(column.codes)


def _declare(network: Network, name: str, labels: Sequence[str]) -> None:
    """Gives a variable the values of its column, and tells of what may be a slip."""
    network.declare(name, domain := _domain_of(labels))
    words = [value for value in domain.values if isinstance(value, str)]
    if 0 < len(words) < len(domain):
        network.notify(f"The column {name} has numbers, and also {listed(words)}. Each is a value of its own.")
    if not domain.is_boolean and (others := sorted(set(labels).difference(domain.labels))):
        first = domain.labels[domain.state(others[0], name)]
        network.notify(
            f"In the column {name}, spellings such as {first} and {others[0]} are read as one value. "
            f"To keep them apart, declare the values first: var {spell_name(name)} in {{...}}."
        )


def _fault(label: str) -> str | None:
    """Why a label is unlikely to be meant as a value."""
    if _MISSING.fullmatch(label):
        return f"a value is missing{f' ({label})' * bool(label)}"
    return f"{label} looks like the sum of other rows" if label.casefold() in ("total", "grand total") else None


def _domain_of(labels: Sequence[str]) -> Domain:
    """The labels' values, numbers rising and then words. Those that differ only in spelling are one value."""
    spellings: dict[Value, str] = {}
    for label in sorted(labels):
        spellings.setdefault(Domain([label.casefold()]).values[0], label)
    truths = [BOOLEAN.find(label) for label in spellings.values()]
    if None not in truths:
        pair = Domain(sorted(spellings.values(), key=lambda label: BOOLEAN.state(label, "")))
        return pair if pair.is_boolean else Domain("01") if pair.is_numeric else BOOLEAN
    return Domain(spellings[value] for value in Domain.of_values(spellings).values)


def _weights(cases: Cases, column: Column | None) -> Sequence[Scalar]:
    if not column:
        return cases.repeats
    numbers = []
    for code, label in enumerate(column.labels):
        try:
            numbers.append(cases.weight(label, is_count=column.name.casefold() != "probability"))
        except DocalcError as error:
            raise cases.refusal(column, code, error.message) from None
    return list(map(operator.mul, map(numbers.__getitem__, column.codes.tolist()), cases.repeats))


def _rescaled(network: Network, table: Dataset) -> Dataset:
    """Probabilities that were rounded, so that they sum nearly to 1, divided by their sum."""
    sums = table.margin(table.given + table.do, {})
    if not 0 < max((abs(Fraction(found) - 1) for found in sums.values()), default=0) <= TOLERANCE:
        return table
    network.notify("The probabilities in these data sum nearly to 1, so they were divided by their sum.")
    strata = map(tuple, table.rows[:, len(table.of) :].tolist())
    return replace(table, weights=[divide(w, sums.get(s, 1)) for w, s in zip(table.weights, strata, strict=True)])
