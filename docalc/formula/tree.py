"""Formulas as the books print them: whole numbers, terms P(y | do(x), z), sums, products and ratios.

A `Name` stands for one value of a variable. As in Pearl's front-door formula, primes tell apart two values
of one variable, and a sum binds the names that it runs over. Build formulas with `term`, `summed`, `product`
and `ratio`, which leave out what changes nothing, so that equal-looking formulas are equal.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple, TypeAlias, overload


class Name(NamedTuple):
    """Some value of a variable (x, x', x''), or the value with a given label (X=1)."""

    variable: str
    primes: int = 0
    value: str | None = None


@dataclass(frozen=True)
class Term:
    """P(of | do(do), given). Each part is sorted, and no variable stands twice."""

    of: tuple[Name, ...]
    given: tuple[Name, ...] = ()
    do: tuple[Name, ...] = ()

    @property
    def names(self) -> tuple[Name, ...]:
        """Every name in the term, fixed or not."""
        return self.of + self.do + self.given

    @cached_property
    def free(self) -> frozenset[Name]:
        return frozenset(name for name in self.names if name.value is None)


@dataclass(frozen=True)
class Sum:
    """The sum of a formula over every value of some names."""

    over: tuple[Name, ...]
    of: Formula

    @cached_property
    def free(self) -> frozenset[Name]:
        return free_names(self.of).difference(self.over)


@dataclass(frozen=True)
class Product:
    """Two or more factors, none of them a product or 1."""

    of: tuple[Formula, ...]

    @cached_property
    def free(self) -> frozenset[Name]:
        return frozenset().union(*map(free_names, self.of))


@dataclass(frozen=True)
class Ratio:
    """One formula divided by another."""

    numerator: Formula
    denominator: Formula

    @cached_property
    def free(self) -> frozenset[Name]:
        return free_names(self.numerator) | free_names(self.denominator)


Formula: TypeAlias = int | Term | Sum | Product | Ratio
Names: TypeAlias = Iterable[Name | str]


def _sorted(names: Names) -> tuple[Name, ...]:
    return tuple(sorted([Name(name) if isinstance(name, str) else name for name in names], key=itemgetter(0, 1)))


def term(of: Names, given: Names = (), do: Names = ()) -> Term:
    """P(of | do(do), given), where a string is the unprimed name of that variable."""
    return Term(_sorted(of), _sorted(given), _sorted(do))


def summed(over: Names, of: Formula) -> Formula:
    """The sum over some names, which may be none; a sum of a sum is one sum."""
    names = _sorted(over)
    if not names or of == 0:
        return of
    if isinstance(of, Sum) and set(names).isdisjoint(of.over):
        return Sum(_sorted(names + of.over), of.of)
    return Sum(names, of)


def factors(formula: Formula) -> tuple[Formula, ...]:
    """What a formula is the product of: nothing if it is 1, and itself if it is no product."""
    if isinstance(formula, Product):
        return formula.of
    return () if formula == 1 else (formula,)


def product(of: Iterable[Formula]) -> Formula:
    """The product, with its factors in the order given."""
    flat = tuple(factor for formula in of for factor in factors(formula))
    if any(isinstance(factor, int) and not factor for factor in flat):
        return 0
    return Product(flat) if len(flat) > 1 else flat[0] if flat else 1


def ratio(numerator: Formula, denominator: Formula) -> Formula:
    """The quotient; nothing is cancelled."""
    return numerator if denominator == 1 else Ratio(numerator, denominator)


def variables(names: Iterable[Name]) -> frozenset[str]:
    """The variables that the names are values of."""
    return frozenset([name.variable for name in names])


def free_names(formula: Formula) -> frozenset[Name]:
    """The names that are neither fixed nor bound by a sum: the formula is a function of these."""
    return frozenset() if isinstance(formula, int) else formula.free


def parts(formula: Formula) -> tuple[Formula, ...]:
    """The formulas directly inside a formula."""
    match formula:
        case Sum():
            return (formula.of,)
        case Product():
            return formula.of
        case Ratio():
            return formula.numerator, formula.denominator
    return ()


def map_parts(change: Callable[[Formula], Formula], formula: Formula) -> Formula:
    """The formula with each of its `parts` changed."""
    match formula:
        case Sum():
            return summed(formula.over, change(formula.of))
        case Product():
            return product(map(change, formula.of))
        case Ratio():
            return ratio(change(formula.numerator), change(formula.denominator))
    return formula


def map_terms(change: Callable[[Term], Formula], formula: Formula) -> Formula:
    """The formula with each of its terms changed."""
    if isinstance(formula, Term):
        return change(formula)
    return map_parts(lambda part: map_terms(change, part), formula)


def terms(formula: Formula) -> Iterator[Term]:
    """Every P(...) in a formula, from left to right."""
    pending = [formula]
    while pending:
        part = pending.pop()
        if isinstance(part, Term):
            yield part
        pending += reversed(parts(part))


def fresh(variable: str, taken: Collection[Name]) -> Name:
    """The name of the variable with the fewest primes that is not taken."""
    name = Name(variable)
    while name in taken:
        name = Name(variable, name.primes + 1)
    return name


@overload
def substitute(formula: Term, new: Mapping[Name, Name], avoid: Iterable[Name] = ()) -> Term: ...
@overload
def substitute(formula: Formula, new: Mapping[Name, Name], avoid: Iterable[Name] = ()) -> Formula: ...
def substitute(formula: Formula, new: Mapping[Name, Name], avoid: Iterable[Name] = ()) -> Formula:
    """The formula with free names replaced, all at once and without capture.

    Each sum is renamed to the fewest primes that set its names apart from the free names, from those of the
    sums around it, and from `avoid`. So `substitute(formula, {})` tidies the primes.
    """
    taken = {new.get(name, name) for name in free_names(formula)}.union(avoid)
    return _renamed(formula, new, taken)


def primed(formula: Formula, beside: Collection[Name]) -> Formula:
    """The formula as it is written beside some names: where one is X=1, a sum runs over x', as it would beside x."""
    if all(name.value is None for name in beside):
        return formula
    return substitute(formula, {}, avoid=(Name(name.variable, name.primes) for name in beside))


def _renamed(formula: Formula, new: Mapping[Name, Name], taken: set[Name]) -> Formula:
    if isinstance(formula, Term):
        if new.keys().isdisjoint(formula.free):
            return formula
        lists = formula.of, formula.given, formula.do
        return term(*([new.get(name, name) for name in part] for part in lists))
    if not isinstance(formula, Sum):
        return map_parts(lambda part: _renamed(part, new, taken), formula)
    inner, bound = dict(new), []
    for name in formula.over:
        bound.append(fresh(name.variable, taken))
        taken.add(bound[-1])
        inner.pop(name, None)
        if bound[-1] != name:
            inner[name] = bound[-1]
    body = _renamed(formula.of, inner, taken)
    taken.difference_update(bound)
    return summed(bound, body)
