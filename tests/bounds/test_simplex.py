"""The simplex method and the double description method, against trying every basis."""

import itertools
import random
from fractions import Fraction

import pytest
from flint import fmpq_mat

from docalc.bounds.simplex import InfeasibleError, Simplex, independent_rows, matrix_of
from docalc.bounds.vertices import vertices
from docalc.network.factors import objects


def random_program(rng):
    """Small entries and a repeated row make it degenerate. The first row bounds it."""
    width = rng.randint(3, 7)
    rows = [[1] * width, *([rng.randint(-1, 2) for _ in range(width)] for _ in range(rng.randint(1, 3)))]
    values = [1, *(Fraction(rng.randint(-1, 3), 3) for _ in rows[1:])]
    return objects([*rows, rows[-1]]), [*values, values[-1]], objects([rng.randint(-3, 3) for _ in range(width)])


def solved(square, sides):
    matrix = matrix_of(square)
    if not matrix.det():
        return None
    solution = fmpq_mat(matrix).solve(fmpq_mat(len(sides), 1, [str(side) for side in sides]))
    return objects([Fraction(str(entry)) for entry in solution.entries()])


def costs_at_every_vertex(matrix, values, costs):
    rows = independent_rows(matrix)
    for basis in map(list, itertools.combinations(range(len(costs)), len(rows))):
        x = solved(matrix[rows][:, basis], [values[row] for row in rows])
        if x is not None and min(x) >= 0 and list(matrix[:, basis] @ x) == values:
            yield costs[basis] @ x


def test_the_minimum_is_that_of_the_best_vertex_and_comes_with_its_proof():
    rng, feasible = random.Random(0), 0
    for _ in range(200):
        matrix, values, costs = random_program(rng)
        if not (found := list(costs_at_every_vertex(matrix, values, costs))):
            with pytest.raises(InfeasibleError):
                Simplex(matrix, values)
            continue
        feasible += 1
        simplex = Simplex(matrix, values)
        for sign, expected in ((1, min(found)), (-1, -max(found))):
            value, _, multipliers = simplex.minimum(sign * costs)
            assert value == expected == objects(multipliers) @ objects(values)
            assert (objects(multipliers) @ matrix <= sign * costs).all()
    assert 50 < feasible < 200


def test_a_wide_program_is_priced_in_batches():
    costs = objects([(column - 700) ** 2 for column in range(1000)])
    solution = Simplex(objects([[1] * 1000, list(range(1000))]), [1, Fraction(21, 2)]).minimum(costs)
    assert solution.weights == {10: Fraction(1, 2), 11: Fraction(1, 2)}


def test_the_vertices_are_the_feasible_corners():
    rng = random.Random(1)
    for _ in range(100):
        matrix, _, costs = random_program(rng)
        matrix = matrix[independent_rows(matrix)]
        bases = map(list, itertools.combinations(range(len(costs)), len(matrix)))
        corners = (solved(matrix[:, basis].T, costs[basis]) for basis in bases)
        expected = {tuple(y) for y in corners if y is not None and (y @ matrix <= costs).all()}
        assert vertices(matrix, costs) == sorted(expected)
