"""The vertices of a polyhedron {y: yA ≤ c}, by the double description method (Motzkin and others 1953).

The polyhedron is the slice t = 1 of the cone {(y, t): tc - yA ≥ 0, t ≥ 0}. We start from a cone with as many
inequalities as dimensions, whose rays are known, and cut it by the others in turn. A cut keeps the rays on its
good side, and adds one between each two neighbouring rays that it parts.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from operator import mul
from typing import NamedTuple

import numpy as np

from docalc.bounds.simplex import independent_rows, matrix_of
from docalc.limits import Limit
from docalc.network.factors import Array, objects

RAYS = Limit("ray_steps", 3_000_000, "steps so far")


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
    rays = [
        _Ray(_reduced(list(map(int, row))), touched ^ 1 << i) for i, row in zip(first, inverse.tolist(), strict=True)
    ]
    steps = 0
    for index in (index for index in range(len(inequalities)) if index not in first):
        inequality = inequalities[index].tolist()
        sides = [(sum(map(mul, inequality, ray.direction)), ray) for ray in rays]
        inside, outside = [side for side in sides if side[0] > 0], [side for side in sides if side[0] < 0]
        steps += len(rays) * len(inequality) + len(inside) * len(outside)
        RAYS.check(steps, "The search for a formula", "With data, the bounds are found as numbers.")
        kept = [_Ray(ray.direction, ray.touches | (side == 0) << index) for side, ray in sides if side >= 0]
        rays = kept + [_Ray(new.direction, new.touches | 1 << index) for new in _between(inside, outside, rays)]
    return sorted(tuple(Fraction(y, t) for y in point) for (*point, t), _ in rays if t)


def _between(inside: list[tuple[int, _Ray]], outside: list[tuple[int, _Ray]], rays: list[_Ray]) -> Iterator[_Ray]:
    """Where the cut crosses the face of two neighbours: rays whose shared equalities no third one has."""
    least = len(rays[0].direction) - 2
    masks = [ray.touches for ray in rays]
    for above, one in inside:
        for below, other in outside:
            shared = one.touches & other.touches
            if shared.bit_count() >= least and _only_two_hold(masks, shared):
                pairs = zip(one.direction, other.direction, strict=True)
                yield _Ray(_reduced([above * b - below * a for a, b in pairs]), shared)


def _only_two_hold(masks: Sequence[int], shared: int) -> bool:
    holders = (mask for mask in masks if mask & shared == shared)
    return next(itertools.islice(holders, 2, None), None) is None


def _reduced(direction: Sequence[int]) -> tuple[int, ...]:
    divisor = math.gcd(*direction)
    return tuple(entry // divisor for entry in direction)
