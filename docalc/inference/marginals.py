"""Every variable's distribution, from one elimination and one pass back over it."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from docalc.algebra.scalars import Scalar
from docalc.inference.arithmetics import Arithmetic, in_best_arithmetic
from docalc.inference.backward import backward, forward
from docalc.inference.planning import Plan
from docalc.inference.posterior import Pose
from docalc.inference.reduction import Allowed, ImpossibleError, prepared
from docalc.network.expressions import Expr, Var
from docalc.network.factors import Factor

Marginal = dict[int, Scalar]
"""The chance of each state. Some of chance 0 are left out."""


def marginals(pose: Pose, names: Sequence[str], given: Sequence[Expr]) -> dict[Hashable, Marginal]:
    """Each named variable's distribution under the evidence. Raises ImpossibleError if that has probability 0."""
    problem, _ = pose([Var(name) for name in names], given)
    factors, plan, allowed = prepared(problem.factors, problem.allowed, (), relative=False)
    return in_best_arithmetic(factors, plan, lambda arithmetic: _read_off(arithmetic, plan, allowed, names))


def _read_off(arithmetic: Arithmetic, plan: Plan, allowed: Allowed, names: Sequence[str]) -> dict[Hashable, Marginal]:
    tables = forward(arithmetic.factors, plan, arithmetic.multiply)
    if (whole := tables[-1].weights[()]) == 0:
        raise ImpossibleError
    found: dict[Hashable, Marginal] = {name: {allowed[name][0]: 1} for name in names if len(allowed.get(name, ())) == 1}
    homes = _homes(tables, plan, set(names))
    for number, outside in backward(tables, plan, arithmetic.multiply, Factor((), np.array(1, dtype=object)), homes):
        table = tables[number]
        for name in homes[number]:
            weights = arithmetic.multiply(table, outside, set(table.scope) - {name}).weights
            states = allowed.get(name) or range(len(weights))
            found[name] = {state: arithmetic.quotient(w, whole) for state, w in zip(states, weights, strict=True)}
    return found


def _homes(tables: Sequence[Factor], plan: Plan, names: set[Hashable]) -> Mapping[int, list[Hashable]]:
    """The table to read each variable from: the smaller of those that hold it when it is summed out."""
    homes: dict[int, list[Hashable]] = {}
    for first, second, dropped, _ in plan.moves:
        for name in dropped & names:
            holders = (number for number in (first, second) if number is not None and name in tables[number].scope)
            homes.setdefault(min(holders, key=lambda number: tables[number].weights.size), []).append(name)
    return homes
