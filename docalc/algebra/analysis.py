"""Derivatives and limits of closed forms in one parameter, and roots in terms of the other parameters."""

from typing import Any

import sympy
from sympy import Expr

from docalc.algebra import symbols
from docalc.algebra.printing import written
from docalc.algebra.ring import Ring, TooManyTermsError
from docalc.algebra.scalars import Scalar, divide, is_rational, is_zero, lowest_terms, parameters, plain, substitute
from docalc.errors import DocalcError, UndefinedError
from docalc.limits import LIMIT_SIZE

_CORNERED = (sympy.Abs, sympy.Min, sympy.Max, sympy.floor)
# Factoring takes many seconds on polynomials much longer than this.
_MOST_FACTORED_TERMS = 500


def _symbol_in(value: Scalar, name: str) -> Expr | None:
    """The parameter or the unstated entry of this name, if the value has it."""
    found = () if is_rational(value) else symbols.parameter_symbols(value)
    return next((symbol for symbol in found if symbol.name == name), None)


def _require_smooth(value: Any, symbol: Expr) -> None:
    if any(symbol in part.free_symbols for part in value.atoms(*_CORNERED)):
        raise DocalcError(
            "abs, min, max and floor have corners or jumps, so they cannot stand here around the parameter. "
            "Ask about the part inside, or use plot(...)."
        )


def derivative(value: Scalar, name: str) -> Scalar:
    """The derivative by the named parameter, in lowest terms."""
    if (symbol := _symbol_in(value, name)) is None:
        return 0
    _require_smooth(value, symbol)
    return lowest_terms(symbols.derivative(value, symbol))


def infinity(point: Any) -> Expr:
    """What `inf` or `-inf` stands for."""
    signs = {sympy.Symbol("inf"): sympy.oo, -sympy.Symbol("inf"): -sympy.oo}
    if point not in signs:
        raise DocalcError("inf stands alone or after a minus sign.")
    return signs[point]


def limit(value: Any, name: str, point: Scalar) -> Scalar:
    """The limit of a value in lowest terms. 0 and 1 are approached from between them; the point may be infinite."""
    if (symbol := _symbol_in(value, name)) is None:
        return value
    _require_smooth(value, symbol)
    is_ratio = not symbols.steps_in(value) and value.is_rational_function(symbol)
    if point in (sympy.oo, -sympy.oo):
        if is_ratio:
            return limit(lowest_terms(substitute(value, {name: 1 / symbol})), name, 0)
    elif not any(symbol in part.exp.free_symbols for part in value.atoms(sympy.Pow)):
        try:
            return lowest_terms(substitute(value, {name: point}))
        except UndefinedError:
            if is_ratio and not is_zero(substitute(value.as_numer_denom()[0], {name: point})):
                raise _unbounded() from None
    return _by_series(value, symbol, point)


def _unbounded() -> UndefinedError:
    return UndefinedError("There is no limit: the quantity grows without bound.")


def _by_series(value: Scalar, symbol: Expr, point: Scalar) -> Scalar:
    """sympy's limit, which is safe on small formulas only."""
    if symbols.steps_in(value):
        raise DocalcError(
            "This formula is too large to expand, so its limit is not known. Give some parameters values."
        )
    LIMIT_SIZE.check(sympy.count_ops(value), "This limit", "Give some parameters values.")
    side = {0: "+", 1: "-", sympy.oo: "-", -sympy.oo: "+"}.get(point, "+-")
    try:
        found = sympy.limit(value, symbol, sympy.S.One * point, side)
    except (ValueError, NotImplementedError, TypeError):
        found = sympy.nan
    if found.has(sympy.oo, -sympy.oo, sympy.zoo) and not found.free_symbols:
        raise _unbounded()
    if found.has(sympy.nan, sympy.Limit, sympy.oo, -sympy.oo, sympy.zoo, sympy.I, sympy.sign, sympy.AccumBounds):
        raise DocalcError(f"No limit of {written(value)} was found. It may depend on the side or on other parameters.")
    return lowest_terms(plain(found))


def linear_roots(value: Scalar, name: str) -> list[Scalar] | None:
    """Where a value in lowest terms is 0, if each factor of its numerator is at most linear in the parameter."""
    try:
        ring = Ring([value], complements=False)
        top, _ = ring.fraction(value)
    except TooManyTermsError:
        return None
    holders = [place for place, part in enumerate(ring.generators) if name in parameters(part)]
    if len(holders) != 1 or not ring.generators[holders[0]].is_Symbol or symbols.steps_in(value):
        return None
    if len(top) > _MOST_FACTORED_TERMS:
        return None
    (place,), roots = holders, []
    for factor, _ in top.factor()[1]:
        if factor.degrees()[place] > 1:
            return None
        if not (slope := factor.derivative(place)).is_zero():
            rest = factor - slope * ring.context.gens()[place]
            roots.append(lowest_terms(divide(plain(ring.expression(-rest)), plain(ring.expression(slope)))))
    return roots
