"""Probabilities as polynomials in the chances of response patterns.

A *cell* is one variable under one setting of its parents: the potential outcome Y_{X=1}. A *pattern* says that
some cells of one district hold some states. Districts are independent, so the chance of a *term*, which has a
pattern for each of some districts, is the product of their chances.
"""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from docalc.algebra.scalars import Rational

States: TypeAlias = tuple[int, ...]
Cell: TypeAlias = tuple[str, States]
Pattern: TypeAlias = tuple[tuple[Cell, int], ...]
Term: TypeAlias = tuple[Pattern, ...]
Polynomial: TypeAlias = dict[Term, Rational]
"""Patterns and terms are sorted, and no coefficient is 0."""

ONE: Polynomial = {(): 1}


def collected(terms: Iterable[tuple[Term, Rational]]) -> Polynomial:
    """The sum of terms with coefficients."""
    sums: Polynomial = {}
    for term, coefficient in terms:
        sums[term] = sums[term] + coefficient if term in sums else coefficient
    return {term: coefficient for term, coefficient in sums.items() if coefficient}


def combination(*parts: tuple[Rational, Polynomial]) -> Polynomial:
    """The sum of multiples of polynomials."""
    return collected((term, multiple * own) for multiple, part in parts for term, own in part.items())


def multiplied(left: Polynomial, right: Polynomial) -> Polynomial:
    """The product."""
    return collected((tuple(sorted(a + b)), x * y) for a, x in left.items() for b, y in right.items())


def cancelled(top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
    """A quotient without the patterns that all its terms share."""
    for pattern in next(iter(bottom), ()):
        if all(pattern in term for term in (*top, *bottom)):
            top, bottom = ({_without(term, pattern): c for term, c in side.items()} for side in (top, bottom))
    return top, bottom


def _without(term: Term, pattern: Pattern) -> Term:
    place = term.index(pattern)
    return term[:place] + term[place + 1 :]


def is_constant(polynomial: Polynomial) -> bool:
    """Whether no pattern occurs."""
    return not any(polynomial)


def is_linear(polynomial: Polynomial) -> bool:
    """Whether no term joins two districts."""
    return all(len(term) <= 1 for term in polynomial)


def cells_in(terms: Iterable[Term]) -> Iterator[Cell]:
    """Each cell of the terms, as often as it occurs."""
    return (cell for term in terms for pattern in term for cell, _ in pattern)
