"""The range of a quantity that the model does not determine."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from docalc.algebra.scalars import Rational, Scalar
from docalc.answers.base import Answer
from docalc.answers.values import as_sympy

if TYPE_CHECKING:
    from sympy import Expr


class Certificate(NamedTuple):
    """Why one end is what it is.

    `types` are response types with the chances that reach it. `constant` plus the `multiples` of some equations'
    left sides is a sum that no response type lets the quantity pass, and the right sides make that sum the bound.
    For a quotient the sum bounds numerator - bound * denominator, and comes to 0.
    """

    end: str
    types: tuple[tuple[str, Rational], ...]
    constant: Rational
    multiples: tuple[tuple[Rational, str, Scalar], ...]


@dataclass(frozen=True, kw_only=True, repr=False)
class Bounds(Answer):
    """Every fitting model gives the quantity a value between the ends. If `tight`, no narrower range does that.

    `exact_lower` and `exact_upper` are ints or Fractions if they can be, and None if they are infinite.
    """

    quantity: str
    exact_lower: Scalar | None
    exact_upper: Scalar | None
    tight: bool
    certificates: tuple[Certificate, ...] = ()

    @property
    def lower(self) -> Expr:
        """The lower end in sympy: a number, a formula with Max, or -oo."""
        return _end(self.exact_lower, -1)

    @property
    def upper(self) -> Expr:
        """The upper end in sympy: a number, a formula with Min, or oo."""
        return _end(self.exact_upper, 1)


def _end(value: Scalar | None, side: int) -> Expr:
    from sympy import oo

    return side * oo if value is None else as_sympy(value)
