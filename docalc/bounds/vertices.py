"""The vertices of a polyhedron {y: yA ≤ c}, by the double description method (Motzkin and others 1953).

The polyhedron is the slice t = 1 of the cone {(y, t): tc - yA ≥ 0, t ≥ 0}. We start from a cone with as many
inequalities as dimensions, whose rays are known, and cut it by the others in turn. A cut keeps the rays on its
good side, and adds one between each two neighbouring rays that it parts.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from operator import mul
from typing import NamedTuple

import numpy as np

from docalc.bounds.simplex import independent_rows, matrix_of
from docalc.limits import RAYS
from docalc.network.factors import Array, objects


class _Ray(NamedTuple):
    """A direction, and a bit for each inequality so far that it meets with equality."""

    direction: tuple[int, ...]
    touches: int


def vertices(matrix: Array, costs: Array) -> list[tuple[Fraction, ...]]:
    """Every vertex, in order. The matrix's rows must be independent."""
    inequalities = np.vstack([objects([0] * len(matrix) + [1]), np.column_stack([-matrix.T, costs])])
    first = independent_rows(inequalities)
    inverse, _ = matrix_of(inequalities[first]).inv().transpose().numer_denom()
    touched = sum(1 << index for index in first)
    directions = (_reduced(list(map(int, row))) for row in inverse.tolist())
    rays = [_Ray(direction, touched ^ 1 << index) for index, direction in zip(first, directions, strict=True)]
    steps = 0
    for index in (index for index in range(len(inequalities)) if index not in first):
        inequality = inequalities[index].tolist()
        sides = [(sum(map(mul, inequality, ray.direction)), ray) for ray in rays]
        inside, outside = [side for side in sides if side[0] > 0], [side for side in sides if side[0] < 0]
        _require_few(steps := steps + len(rays) * len(inequality) + len(inside) * len(outside))
        near = [(a, b) for a in inside for b in outside if (a[1].touches & b[1].touches).bit_count() >= len(matrix) - 1]
        _require_few(steps := steps + len(near) * len(rays))
        kept = [_Ray(ray.direction, ray.touches | (side == 0) << index) for side, ray in sides if side >= 0]
        rays = kept + [_between(*a, *b, index) for a, b in near if _are_neighbours(a[1], b[1], rays)]
    return sorted(tuple(Fraction(y, t) for y in point) for (*point, t), _ in rays if t)


def _require_few(steps: int) -> None:
    RAYS.check(steps, "The search for a formula", "With data, the bounds are found as numbers.")


def _are_neighbours(one: _Ray, other: _Ray, rays: Sequence[_Ray]) -> bool:
    """Whether no third ray has all the equalities that two share."""
    shared = one.touches & other.touches
    return sum(ray.touches & shared == shared for ray in rays) == 2


def _between(above: int, one: _Ray, below: int, other: _Ray, cut: int) -> _Ray:
    """The ray on a cut between two that are above and below it by these amounts."""
    direction = [above * b - below * a for a, b in zip(one.direction, other.direction, strict=True)]
    return _Ray(_reduced(direction), one.touches & other.touches | 1 << cut)


def _reduced(direction: Sequence[int]) -> tuple[int, ...]:
    divisor = math.gcd(*direction)
    return tuple(entry // divisor for entry in direction)
