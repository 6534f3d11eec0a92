"""The one elimination routine. It runs a plan on arrays of any objects that add and multiply."""

from collections.abc import Callable, Collection, Hashable, Sequence

import numpy as np

from docalc import progress
from docalc.inference.planning import Plan
from docalc.inference.sparse import sifted_product
from docalc.network.factors import Array, Factor

Multiply = Callable[[Factor, Factor | None, Collection[Hashable]], Factor]

# A move with fewer multiplications than this is over before anyone could read a report of it.
_WORTH_REPORTING = 100_000
# With fewer than this, looking for zeros takes longer than multiplying by them.
_WORTH_SIFTING = 4_000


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
    own, other = first.scope, second.scope
    if len(own) == 1 and own[0] in other and len(dropped) == (own[0] in dropped):
        return _vector_product(first, second, bool(dropped))
    # Axes of both factors are a batch of matrices, or else, if summed out, the matrices' inner dimension.
    batch, inner, rows, other_batch, other_inner = [], [], [], [], []
    batches = depth = 1
    for axis, size in enumerate(first.weights.shape):
        if (variable := own[axis]) not in other:
            rows.append(axis)
        elif variable in dropped:
            inner.append(axis)
            other_inner.append(other.index(variable))
            depth *= size
        else:
            batch.append(axis)
            other_batch.append(other.index(variable))
            batches *= size
    if len(inner) < len(dropped) and (alone := (set(own) ^ set(other)).intersection(dropped)):
        return product(_summed(first, alone), _summed(second, alone), dropped)
    outer, columns = batch + rows, []
    scope = list(map(own.__getitem__, outer))
    for axis, variable in enumerate(other):
        if variable not in own:
            columns.append(axis)
            scope.append(variable)
    left, right = first.weights.transpose(outer + inner), second.weights.transpose(other_batch + other_inner + columns)
    shape = left.shape[: len(outer)] + right.shape[right.ndim - len(columns) :]
    left, right = left.reshape(batches, -1, depth), right.reshape(batches, depth, -1)
    weights = left @ right if left.size * right.shape[2] < _WORTH_SIFTING else sifted_product(left, right)
    return Factor(scope, weights.reshape(shape), first.scale * second.scale, first.symbolic or second.symbolic)


def _vector_product(vector: Factor, table: Factor, is_summed: bool) -> Factor:
    """Most moves are of this kind, and are over before the general case has lined its axes up."""
    scope = list(table.scope)
    axis = scope.index(vector.scope[0])
    scope[axis], scope[-1] = scope[-1], scope[axis]
    weights = table.weights.swapaxes(axis, -1)
    if is_summed:
        scope.pop()
        weights = (weights @ vector.weights[:, None])[..., 0]
    else:
        weights = weights * vector.weights
    return Factor(scope, weights, vector.scale * table.scale, vector.symbolic or table.symbolic)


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
