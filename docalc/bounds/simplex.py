"""An exact simplex method: the least c·x over all x ≥ 0 with Ax = b, and the proof that nothing is less.

It is the revised method in whole numbers. The inverse of the basis is kept times its determinant, so each pivot
ends in one exact division (Edmonds 1967). Programs over response types are very degenerate, so ties in the ratio
test are broken lexicographically, which rules out cycling (Dantzig, Orden & Wolfe 1955).
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from flint import fmpz_mat

from docalc import progress
from docalc.algebra.scalars import Rational
from docalc.network.factors import Array, objects, whole

# A wide program is priced this many columns at a time, and only until one of them improves it.
_BATCH = 256


class InfeasibleError(Exception):
    """No x ≥ 0 solves the equations."""


class Solution(NamedTuple):
    """`weights` are the entries of x that are not 0. `multipliers` are a y with yA ≤ c and y·b = `value`."""

    value: Fraction
    weights: dict[int, Fraction]
    multipliers: list[Fraction]


def matrix_of(array: Array) -> Any:
    """A two-dimensional array of whole numbers, for FLINT."""
    return fmpz_mat(*array.shape, array.ravel().tolist())


def independent_rows(array: Array) -> list[int]:
    """The rows that are no combination of earlier ones."""
    echelon, _, rank = matrix_of(array.T).rref()
    rows: list[int] = []
    for row in range(len(array)):
        if len(rows) < rank and echelon[len(rows), row]:
            rows.append(row)
    return rows


class Simplex:
    """A bounded polytope {x ≥ 0: Ax = b}, with A in whole numbers, and one of its vertices."""

    def __init__(self, matrix: Array, values: Sequence[Rational]) -> None:
        """Finds a first vertex, or raises InfeasibleError. Rows may be redundant."""
        self._matrix = matrix
        self._values, self._scale = whole(values)
        height, width = matrix.shape
        # Row i is basic variable i and its row of the inverse, times the determinant. At first each is artificial.
        signs = objects([-1 if value < 0 else 1 for value in values])
        self._tableau = matrix_of(np.column_stack([self._values * signs, np.diag(signs)]))
        self._determinant = 1
        self._basis = [width] * height
        self._allow(np.arange(width))
        self._farkas = self._descend(objects([0] * width + [1]))
        if self._farkas.dot(self._values):
            raise InfeasibleError
        # Columns of positive reduced cost are 0 in the whole polytope. Without them no artificial variable can rise.
        self._blocked = -self._farkas.dot(matrix)
        if self._blocked.any():
            self._allow(np.flatnonzero(self._blocked == 0))

    def _allow(self, columns: Array) -> None:
        batches = (columns[start : start + _BATCH] for start in range(0, len(columns), _BATCH))
        self._batches = [(batch, matrix_of(np.vstack([0 * batch, self._matrix[:, batch]]))) for batch in batches]

    def minimum(self, costs: Array) -> Solution:
        """The least c·x for whole costs c, starting from the vertex of the last call. Its proof has been checked."""
        duals = self._descend(np.append(costs, 0))
        x = {column: int(self._tableau[row, 0]) for row, column in enumerate(self._basis) if column < len(costs)}
        x_scale, y_scale = self._determinant * self._scale, self._determinant
        if (blocked := np.flatnonzero(self._blocked)).size:
            excess = duals.dot(self._matrix[:, blocked]) - y_scale * costs[blocked]
            duals = duals + max(0, *(excess // self._blocked[blocked] + 1)) * self._farkas
        self._certify(costs, x, duals)
        return Solution(
            Fraction(int(duals.dot(self._values)), x_scale),
            {column: Fraction(weight, x_scale) for column, weight in x.items() if weight},
            [Fraction(dual, y_scale) for dual in duals],
        )

    def _certify(self, costs: Array, x: dict[int, int], y: Array) -> None:
        """Weak duality: if x and y are both feasible and have the same value, both are optimal."""
        columns, weights = list(x), objects(list(x.values()))
        reached = self._matrix[:, columns].dot(weights)
        solves = (weights >= 0).all() and (reached == self._determinant * self._values).all()
        bounds = (y.dot(self._matrix) <= self._determinant * costs).all()
        if not (solves and bounds and costs[columns].dot(weights) == y.dot(self._values)):
            raise AssertionError("the simplex method's certificate does not hold")

    def _descend(self, costs: Array) -> Array:
        """Pivots until no column improves the cost, and gives the multipliers times the determinant."""
        prices = [matrix_of(costs[None, batch]) for batch, _ in self._batches]
        turn = 0
        for pivots in count(1):
            duals = matrix_of(costs[None, self._basis]) * self._tableau
            for _ in self._batches:
                turn = (turn + 1) % len(prices)
                batch, columns = self._batches[turn]
                reduced = (prices[turn] * self._determinant - duals * columns).entries()
                if (least := min(reduced)) < 0:
                    self._enter(int(batch[reduced.index(least)]))
                    break
            else:
                break
            if pivots % 50 == 0:
                progress.report(f"pivot {pivots:,} of a linear program")
        return objects(list(map(int, duals.entries()[1:])))

    def _enter(self, column: int) -> None:
        tableau, height = self._tableau, len(self._basis)
        direction = tableau * fmpz_mat(height + 1, 1, [0, *self._matrix[:, column]])
        leaving = self._leaving(direction.entries())
        pivot = direction[leaving, 0]
        row = fmpz_mat(1, height + 1, [tableau[leaving, place] for place in range(height + 1)])
        direction[leaving, 0] = pivot - self._determinant
        self._tableau = (tableau * pivot - direction * row) / self._determinant
        self._determinant, self._basis[leaving] = int(pivot), column

    def _leaving(self, direction: list[Any]) -> int:
        """The row that is lexicographically least when divided by its entry of the direction."""
        rows = [row for row, rate in enumerate(direction) if rate > 0]
        for place in count():
            if len(rows) == 1:
                break
            entries = {row: self._tableau[row, place] for row in rows}
            best = rows[0]
            for row in rows:
                if entries[row] * direction[best] < entries[best] * direction[row]:
                    best = row
            rows = [row for row in rows if entries[row] * direction[best] == entries[best] * direction[row]]
        return rows[0]
