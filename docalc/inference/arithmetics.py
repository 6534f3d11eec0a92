"""What the weights are made of while a plan runs: whole numbers, polynomials, or named steps."""

from collections.abc import Callable, Collection, Hashable, Sequence
from fractions import Fraction
from operator import attrgetter
from typing import Any, TypeVar

from docalc.algebra.scalars import Scalar, plain
from docalc.inference.elimination import product
from docalc.inference.planning import tuned
from docalc.inference.plans import Plan
from docalc.network.factors import Factor

Result = TypeVar("Result")

# Below this many multiplications, no other form of number repays its setting up.
_LARGE_PLAN = 20_000
_IS_SYMBOLIC = attrgetter("symbolic")


class Arithmetic:
    """Whole numbers, with one division at the end. Subclasses handle large plans, and parameters."""

    def __init__(self, factors: Sequence[Factor], plan: Plan) -> None:
        plan.require_affordable()
        self.factors, self.plan = factors, plan

    def multiply(self, first: Factor, second: Factor | None, dropped: Collection[Hashable]) -> Factor:
        """One move of the plan."""
        return product(first, second, dropped)

    def quotient(self, numerator: Any, denominator: Any) -> Scalar:
        """One weight over another, or over a scale, in lowest terms."""
        return plain(Fraction(int(numerator), int(denominator)))


def in_best_arithmetic(factors: Sequence[Factor], plan: Plan, run: Callable[[Arithmetic], Result]) -> Result:
    """Runs a computation in the arithmetic that gives the most explicit result at a bearable cost."""
    is_numeric = not any(map(_IS_SYMBOLIC, factors))
    plan = tuned(factors, plan, modular=is_numeric)
    if is_numeric:
        if plan.cost < _LARGE_PLAN:
            return run(Arithmetic(factors, plan))
        from docalc.inference.large import LargeArithmetic

        return run(LargeArithmetic(factors, plan))
    from docalc.algebra.ring import TooManyTermsError
    from docalc.inference.symbolic import NamedSteps, Polynomials

    for complements in (True, False):
        try:
            return run(Polynomials(factors, plan, complements))
        except TooManyTermsError:
            continue
    return run(NamedSteps(factors, plan))
