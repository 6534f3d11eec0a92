"""The one elimination routine. It runs a plan on arrays of any objects that add and multiply."""

import math
from collections.abc import Callable, Collection, Hashable, Sequence

import numpy as np

from docalc import progress
from docalc.inference.planning import Plan
from docalc.network.factors import Array, Factor

Multiply = Callable[[Factor, Factor | None, Collection[Hashable]], Factor]

# A move with fewer multiplications than this is over before anyone could read a report of it.
_WORTH_REPORTING = 100_000


def eliminate(factors: Sequence[Factor], plan: Plan, multiply: Multiply) -> Factor:
    """The product of the factors, summed over all variables that the plan does not keep."""
    made = dict(enumerate(factors))
    done = 0
    for number, (first, second, dropped, cost) in enumerate(plan.moves, len(factors)):
        if cost > _WORTH_REPORTING:
            progress.report(f"summing out variables: {100 * done // plan.cost}%")
        done += cost
        made[number] = multiply(made.pop(first), None if second is None else made.pop(second), dropped)
    return made.popitem()[1]


def product(first: Factor, second: Factor | None, dropped: Collection[Hashable]) -> Factor:
    """The product of two factors, or the one factor, with some variables summed out."""
    if second is None:
        return _summed(first, dropped)
    shared = [variable for variable in first.scope if variable in second.scope]
    inner = [variable for variable in shared if variable in dropped]
    if len(inner) < len(dropped):
        alone = set(dropped).difference(inner)
        first, second = _summed(first, alone), _summed(second, alone)
    batch = [variable for variable in shared if variable not in dropped]
    rows = [variable for variable in first.scope if variable not in shared]
    columns = [variable for variable in second.scope if variable not in shared]
    left, right = aligned(first, batch + rows + inner), aligned(second, batch + inner + columns)
    outer, last = left.shape[: len(batch) + len(rows)], right.shape[len(batch) + len(inner) :]
    batches, depth = math.prod(outer[: len(batch)]), math.prod(left.shape[len(outer) :])
    weights = left.reshape(batches, -1, depth) @ right.reshape(batches, depth, -1)
    scale, symbolic = first.scale * second.scale, first.symbolic or second.symbolic
    return Factor(batch + rows + columns, weights.reshape(outer + last), scale, symbolic)


def aligned(factor: Factor, scope: Sequence[Hashable]) -> Array:
    """The weights with their axes in this order."""
    return factor.weights.transpose(list(map(factor.scope.index, scope)))


def _summed(factor: Factor, dropped: Collection[Hashable]) -> Factor:
    axes = tuple(axis for axis, variable in enumerate(factor.scope) if variable in dropped)
    if not axes:
        return factor
    weights = np.add.reduce(factor.weights, axes, dtype=factor.weights.dtype, keepdims=True).squeeze(axes)
    kept = [variable for variable in factor.scope if variable not in dropped]
    return Factor(kept, weights, factor.scale, factor.symbolic)
