"""Quantities at evenly spaced values of one unknown, for a plot."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from fractions import Fraction
from itertools import islice

from docalc import progress
from docalc.algebra.scalars import Rational, Scalar, approximately, plain, sign, substitute, unknowns
from docalc.answers.what_if import Curve, Plot
from docalc.errors import DocalcError, UndefinedError, listed
from docalc.formats.charts import MARKS
from docalc.network.expressions import Expr
from docalc.network.network import Network
from docalc.questions.probability import labelled
from docalc.questions.what_if.validity import Guarded, Range, entries_in, the_only_parameter
from docalc.questions.what_if.variation import Unknown, freed, require_known
from docalc.syntax.spelling import spell_name, spell_value

_INTERVALS = 120
_GAPS = "There is no value where a condition is impossible, a divisor is 0 or a row is invalid."

ReadLabelled = Callable[[], Sequence[tuple[str, Expr]]]


def plot(network: Network, read: ReadLabelled, unknown: Unknown | None, within: Range) -> Plot:
    """A curve for each quantity, or for each row of a table, with gaps where the model gives it no value."""
    with freed(network, unknown) if unknown else nullcontext() as named:
        quantities, evaluator = read(), Guarded(network)
        functions = list(islice((own for pair in quantities for own in _functions(evaluator, *pair)), len(MARKS) + 1))
        if not 0 < len(functions) <= len(MARKS):
            raise DocalcError(f"A plot holds from 1 to {len(MARKS)} curves, and each row of a table is one.")
        values = [value for _, value, _ in functions]
        free = named or the_only_parameter(values, "plot(P(a | b), p)")
        if named:
            require_known(network, named, *(quantity for _, quantity in quantities))
        entries = entries_in(network, free.name)
    if others := [name for name in unknowns(values) if name != free.name]:
        raise DocalcError(f"This also depends on {listed(others, most=6)}. Give values with `where`.")
    low, high = within
    points = tuple(plain(low + (high - low) * Fraction(step, _INTERVALS)) for step in range(_INTERVALS + 1))
    curves = tuple(
        Curve(label, tuple(_height(value, divisors, entries, {free.name: point}) for point in points))
        for label, value, divisors in functions
    )
    heights = [height for curve in curves for height in curve.heights]
    if all(height is None for height in heights):
        raise DocalcError(f"There is nothing to plot: at no {free.text} in this range does the model give a value.")
    gaps = [_GAPS] if None in heights else []
    return Plot(unknown=free.text, points=points, curves=curves, notes=(*evaluator.notes, *gaps))


def _functions(evaluator: Guarded, text: str, quantity: Expr) -> Iterator[tuple[str, Scalar, list[Scalar]]]:
    """The label, the closed form and the divisors of each of a quantity's rows."""
    for cell in evaluator.cells(quantity):
        evaluator.divisors = {}
        value, row = evaluator.result(quantity, cell), labelled(cell)
        at = ", ".join(f"{spell_name(name)}={spell_value(label)}" for name, label in row.items())
        yield f"{text} for {at}" if at else text, value, list(evaluator.divisors)


def _height(value: Scalar, divisors: list[Scalar], entries: list[Scalar], at: dict[str, Rational]) -> Rational | None:
    progress.report("working out the curve")
    try:
        if any(sign(substitute(entry, at)) == -1 for entry in entries):
            return None
        return None if any(substitute(d, at) == 0 for d in divisors) else approximately(substitute(value, at))
    except UndefinedError:
        return None
