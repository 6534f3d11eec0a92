"""Derivatives and limits of a quantity, by a parameter or an entry that has been set free."""

from collections.abc import Callable
from dataclasses import replace

from docalc.algebra import analysis
from docalc.algebra.scalars import Scalar, lowest_terms, parameters, substitute
from docalc.answers.values import Table, Value
from docalc.errors import DocalcError, UndefinedError
from docalc.network.expressions import Expr
from docalc.network.network import Network
from docalc.questions.probability import evaluate
from docalc.questions.what_if.variation import Free, Unknown, freed, require_known

Read = Callable[[], Expr]
"""Reads the quantity. This is put off until the unknown is free, as reading fills in parameters' values."""


def derivative(network: Network, read: Read, unknown: Unknown) -> Value | Table:
    """The derivative, at the value that the unknown has, if it has one."""

    def slope(value: Scalar, free: Free) -> Scalar:
        if free.was is None:
            raise DocalcError(f"{free.text} differs from row to row. Give every parent a value.")
        return lowest_terms(substitute(analysis.derivative(value, free.name), {free.name: free.was}))

    # Cancelling may hide that the quantity has no value here.
    here = evaluate(network, read())
    slopes = _changed(network, read, unknown, slope)
    if isinstance(slopes, Value) or isinstance(here, Value):
        return slopes
    pairs = zip(here.rows, slopes.rows, strict=True)
    return replace(slopes, rows=tuple(row if row.exact is None else slope for row, slope in pairs))


def limit(network: Network, read: Read, unknown: Unknown, point: Scalar) -> Value | Table:
    """The value that the quantity nears as the unknown nears a point, where `inf` is infinity."""
    if "inf" in parameters(point) and "inf" not in network.parameters:
        point = analysis.infinity(point)
    if isinstance(unknown, str) and unknown in parameters(point):
        raise DocalcError(f"The point that {unknown} nears cannot itself depend on {unknown}.")
    return _changed(network, read, unknown, lambda value, free: analysis.limit(value, free.name, point))


def _changed(network: Network, read: Read, unknown: Unknown, change: Callable[[Scalar, Free], Scalar]) -> Value | Table:
    """The quantity as a function of the unknown, with `change` applied to its value or to each row's."""
    with freed(network, unknown) as free:
        answer = evaluate(network, quantity := read())
        require_known(network, free, quantity)
    if isinstance(answer, Value):
        return replace(answer, exact=change(answer.exact, free))

    def in_row(value: Scalar | None) -> Scalar | None:
        try:
            return None if value is None else change(value, free)
        except UndefinedError:
            return None

    rows = tuple(row._replace(exact=in_row(row.exact)) for row in answer.rows)
    return replace(answer, rows=rows, is_probability=False)
