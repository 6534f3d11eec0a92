"""Arithmetic with the numbers put in, for as long as a reader can follow it."""

from collections.abc import Iterable, Sequence

from docalc.algebra.printing import written
from docalc.algebra.scalars import Scalar, digits, is_rational
from docalc.answers.explanation import Chain

MOST_ROWS = 16
_LONGEST_NUMBER = 24
_LONGEST_FORMULA = 160
LONGEST_WORKING = 110


def is_readable(value: Scalar) -> bool:
    """Whether a value fits into a line. A long fraction does, as its decimal."""
    if is_rational(value):
        return True
    from docalc.algebra.symbols import steps_in

    return not steps_in(value) and len(written(value)) <= _LONGEST_FORMULA


def sum_of_products(terms: Iterable[Sequence[Scalar]]) -> str | None:
    """`0.5 * 0.9 + 0.5 * 0.2`, or None if that is too long."""
    text = ""
    for factors in terms:
        if not all(map(is_short, factors)):
            return None
        text += " + " * bool(text) + " * ".join(bracketed(written(factor), len(factors) > 1) for factor in factors)
        if len(text) > LONGEST_WORKING:
            return None
    return text or "0"


def is_short(value: Scalar) -> bool:
    """Whether a value can stand exactly inside some arithmetic."""
    return (
        digits(value) < _LONGEST_NUMBER
        and is_readable(value)
        and (not is_rational(value) or len(written(value)) < _LONGEST_NUMBER)
    )


def bracketed(text: str, is_operand: bool = True) -> str:
    """An operand, in brackets if it is a sum or negative."""
    return f"({text})" if is_operand and (" + " in text or " - " in text or text[0] == "-") else text


def row(labels: Iterable[str], last: str | Chain) -> tuple[str | Chain, ...]:
    """A row of a step's table."""
    cells: list[str | Chain] = list(labels)
    return (*cells, last)


def chain(*texts: str | None, value: Scalar) -> Chain:
    """Those of the texts that there are, and the value if it can be shown."""
    return Chain(tuple(filter(None, texts)), value if is_readable(value) else None)
