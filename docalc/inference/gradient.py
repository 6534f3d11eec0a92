"""The derivative of a posterior mean by every entry of every table, from one backward pass.

A posterior is N/D, both linear in each entry, so its derivative is (N' - (N/D) D') / D. That is the backward
pass seeded with each value's distance from the mean.
"""

from fractions import Fraction

import numpy as np

from docalc.inference.backward import backward, forward
from docalc.inference.elimination import aligned, product
from docalc.inference.problem import Axis, Problem
from docalc.inference.reduction import Allowed, connected, planned, restricted
from docalc.network.factors import Array, Factor, objects


def gradient(problem: Problem, axis: Axis) -> dict[Factor, Array]:
    """For each factor that matters, the derivatives of the mean of the axis by its entries, each taken alone.

    The evidence must be possible. States of chance 0 stay in, since an entry that is 0 has a derivative too.
    """
    (key, values), allowed = axis, problem.allowed
    tied, _ = connected(problem.factors, allowed, [key])
    if not tied:
        return {}
    factors = [restricted(factor, allowed) for factor in tied]
    plan = planned(factors, [key])
    plan.require_affordable(3)
    tables = forward(factors, plan, product)
    result = tables[-1]
    left = objects([values[state] for state in allowed.get(key) or range(len(values))])
    whole = result.weights.sum()
    seed = Factor.of([key], left * whole - (left * result.weights).sum())
    slopes = {}
    for number, outside in backward(tables, plan, product, seed, range(len(tied))):
        unit = Fraction(result.scale, outside.scale * whole**2)
        slopes[tied[number]] = _unrestricted(outside, tied[number], allowed, unit)
    return slopes


def _unrestricted(part: Factor, factor: Factor, allowed: Allowed, unit: Fraction) -> Array:
    """A derivative in the shape of its factor, with 0 in the states that the evidence rules out."""
    states = [allowed.get(key) or range(size) for key, size in zip(factor.scope, factor.weights.shape, strict=True)]
    weights = aligned(part, [key for key in factor.scope if key in part.scope])
    shape = [len(own) if key in part.scope else 1 for key, own in zip(factor.scope, states, strict=True)]
    full = np.zeros(factor.weights.shape, dtype=object)
    full[np.ix_(*states)] = weights.reshape(shape) * unit
    return full
