"""What the weights are made of while a plan runs: whole numbers, polynomials, or named steps."""

from collections.abc import Callable, Collection, Hashable, Sequence
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np

from docalc.algebra.scalars import Scalar, plain
from docalc.inference.elimination import product
from docalc.inference.planning import Plan
from docalc.network.factors import Factor

Result = TypeVar("Result")

# Past this length FLINT's integers beat Python's, once a plan is long enough to repay their import.
_MOST_PYTHON_BITS = 2_500
_WORTH_IMPORTING = 100_000


class Arithmetic:
    """Whole numbers, with one division at the end. The subclasses in `symbolic` handle parameters."""

    def __init__(self, factors: Sequence[Factor], plan: Plan) -> None:
        plan.require_affordable()
        self.factors = factors
        self._is_long = plan.cost > _WORTH_IMPORTING

    def multiply(self, first: Factor, second: Factor | None, dropped: Collection[Hashable]) -> Factor:
        """One move of the plan."""
        if second and self._is_long and first.scale.bit_length() + second.scale.bit_length() > _MOST_PYTHON_BITS:
            first, second = _in_flint(first), _in_flint(second)
        return product(first, second, dropped)

    def quotient(self, numerator: Any, denominator: Any) -> Scalar:
        """One weight over another, or over a scale, in lowest terms."""
        return plain(Fraction(int(numerator), int(denominator)))


def _in_flint(factor: Factor) -> Factor:
    from flint import fmpz

    if not isinstance(factor.scale, int):
        return factor
    weights = np.frompyfunc(fmpz, 1, 1)(factor.weights.ravel()).reshape(factor.weights.shape)
    return Factor(factor.scope, weights, fmpz(factor.scale))


def in_best_arithmetic(factors: Sequence[Factor], plan: Plan, run: Callable[[Arithmetic], Result]) -> Result:
    """Runs a computation in the arithmetic that gives the most explicit result at a bearable cost."""
    if not any(factor.symbolic for factor in factors):
        return run(Arithmetic(factors, plan))
    from docalc.algebra.ring import TooManyTermsError
    from docalc.inference.symbolic import NamedSteps, Polynomials

    for complements in (True, False):
        try:
            return run(Polynomials(factors, plan, complements))
        except TooManyTermsError:
            continue
    return run(NamedSteps(factors, plan))
