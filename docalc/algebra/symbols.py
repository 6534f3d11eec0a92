"""The symbols that docalc makes, unstated entries and named steps, and what must see through a step."""

import random
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import sympy
from sympy import Expr
from sympy.core.evalf import PrecisionExhausted

from docalc.algebra.scalars import FUNCTIONS, Scalar, is_rational, number, plain, power, product, total
from docalc.errors import UndefinedError


class Entry(sympy.Symbol):  # type: ignore[misc]
    """An entry that was never stated. Its name is the entry itself, `P(b | a)`."""

    __slots__ = ()


class Step(sympy.Dummy):  # type: ignore[misc]
    """A name for a part of a formula that is too large to expand. `subs` and `diff` look inside it."""

    definition: Expr

    @staticmethod
    def naming(value: Scalar) -> Scalar:
        """A new step that stands for the value, unless the value is as short as a name."""
        expression: Any = value
        if is_rational(value) or expression.is_Atom or is_complement(expression):
            return plain(value)
        step = Step("s")
        step.definition = value
        return step

    @property
    def free_symbols(self) -> set[Expr]:
        """The parameters behind the step."""
        return parameter_symbols(self)

    def _eval_subs(self, old: Expr, new: Expr) -> Expr:
        return sympy.S.One * _through_steps(self, lambda part, done: part.xreplace(done | {old: new}))

    def _eval_derivative(self, symbol: Expr) -> Expr:
        return sympy.S.One * derivative(self, symbol)

    # An atom's own version gives 0 without asking `_eval_derivative`.
    _eval_derivative_n_times = sympy.Basic._eval_derivative_n_times


def is_complement(expression: Expr) -> bool:
    """Whether this is the rest of a row, such as `1 - p - q`."""
    if not expression.is_Add:
        return False
    constant, terms = expression.as_coeff_add()
    return bool(constant > 0) and all(term.as_coeff_Mul()[0] < 0 for term in terms)


def steps_in(*values: Scalar) -> list[Step]:
    """The steps that the values rest on, each after those that it uses."""
    found: set[Step] = set()
    waiting: list[Any] = [value for value in values if not is_rational(value)]
    while waiting:
        new = waiting.pop().atoms(Step) - found
        found |= new
        waiting += [step.definition for step in new]
    return sorted(found, key=lambda step: step.dummy_index)


def parameter_symbols(*expressions: Expr) -> set[Expr]:
    """The parameters and unstated entries in some expressions and in their steps."""
    parts = (*expressions, *(step.definition for step in steps_in(*expressions)))
    return {symbol for part in parts for symbol in part.atoms(sympy.Symbol) if not isinstance(symbol, Step)}


def _through_steps(expression: Expr, change: Callable[[Expr, dict[Expr, Scalar]], Scalar]) -> Scalar:
    """Changes each step in turn and then the expression; `change` also gets what the earlier steps became."""
    done: dict[Expr, Scalar] = {}

    def changed(part: Expr) -> Scalar:
        return plain(change(part, {step: done[step] for step in part.atoms(Step)}))

    for step in steps_in(expression):
        done[step] = Step.naming(changed(step.definition))
    return changed(expression)


def derivative(expression: Expr, symbol: Expr) -> Scalar:
    """The derivative, by the chain rule through the steps."""

    def slope(part: Expr, slopes: dict[Expr, Scalar]) -> Scalar:
        masks = {step: sympy.Dummy() for step in slopes}
        masked = part.xreplace(masks)
        chained = (masked.diff(masks[step]) * slopes[step] for step in slopes)
        return sympy.Add(masked.diff(symbol), *chained).xreplace({m: s for s, m in masks.items()})

    return _through_steps(expression, slope)


def substituted(expression: Expr, values: Mapping[str, Scalar]) -> Scalar:
    """Replaces parameters with docalc's own arithmetic, which refuses a division by 0 or a vast power."""
    return _through_steps(expression, lambda part, done: _rebuilt(part, values, done))


def _rebuilt(part: Expr, values: Mapping[str, Scalar], done: dict[Expr, Scalar]) -> Scalar:
    if part not in done:
        arguments = [_rebuilt(argument, values, done) for argument in part.args]
        if part.is_Atom:
            done[part] = values.get(part.name, part) if part.is_Symbol else plain(part)
        elif part.is_Add:
            done[part] = total(arguments)
        elif part.is_Mul:
            done[part] = product(arguments)
        else:
            function = power if part.is_Pow else FUNCTIONS.get(part.func.__name__.lower(), part.func)
            done[part] = plain(function(*arguments))
    return done[part]


def vanishes(expression: Expr) -> bool:
    """Whether the expression is known to be 0. Samples all but decide that, unless it is defined in pieces."""
    return is_zero_in_samples(expression) and not _has_pieces(expression)


def _has_pieces(expression: Expr) -> bool:
    parts = (expression, *(step.definition for step in steps_in(expression)))
    roots = [power for part in parts for power in part.atoms(sympy.Pow) if power.exp.is_Rational and power.exp.q > 1]
    corners = [call for part in parts for call in part.atoms(sympy.Abs, sympy.Min, sympy.Max, sympy.floor)]
    return any(piece.free_symbols for piece in (*roots, *corners))


def is_zero_in_samples(expression: Expr) -> bool:
    """Whether the expression is 0 at random points between 0 and 1."""
    if expression.is_Atom and not isinstance(expression, Step):
        return bool(expression == 0)
    names = sorted(symbol.name for symbol in expression.free_symbols)
    draw = random.Random(0)
    for _ in range(8 if names else 1):
        point = {name: Fraction(draw.randrange(1, 2**40), 2**40) for name in names}
        try:
            value: Any = substituted(expression, point)
        except UndefinedError:
            return False
        if value != 0 if is_rational(value) else _is_measurable(value):
            return False
    return True


def _is_measurable(constant: Expr) -> bool:
    """Whether a constant such as exp(2) - 7 can be told from 0."""
    try:
        return bool(numerically(constant, 15, strict=True) != 0)
    except PrecisionExhausted:
        return False


def numerically(constant: Expr, precision: int, strict: bool = False) -> Expr:
    """A constant as a sympy Float, for showing or for its sign."""
    spare = precision + 60
    inside = _through_steps(constant, lambda part, done: _rounded(part.xreplace(done), spare, part is constant))
    return (sympy.S.One * inside).evalf(precision, strict=strict, maxn=2000)


def _rounded(part: Expr, precision: int, outermost: bool) -> Scalar:
    part = sympy.S.One * part
    return part if outermost else sympy.Rational(part.evalf(precision))


def without_floats(expression: Expr) -> Expr:
    """A user's sympy expression with exact decimals, and with symbols that are known by name alone."""
    floats = {value: number(repr(float(value))) for value in expression.atoms(sympy.Float)}
    symbols = {s: sympy.Symbol(s.name) for s in expression.atoms(sympy.Symbol) if type(s) is sympy.Symbol}
    return sympy.S.One * expression.xreplace(floats | symbols)
