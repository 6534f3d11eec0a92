import itertools
import sys

import numpy as np
import pytest

from docalc.inference import sparse


@pytest.mark.parametrize("seed", range(20))
def test_skipping_zeros_changes_no_product(seed, monkeypatch):
    monkeypatch.setattr(sparse, "_CHUNK", 40)
    draw = np.random.default_rng(seed)
    batches, rows, depth, columns = draw.integers(1, 7, 4)
    left, right = (
        (draw.integers(1, 9, shape) * (draw.random(shape) < seed / 20)).astype(object) * 10**30
        for shape in ((batches, rows, depth), (batches, depth, columns))
    )
    assert sparse.sifted_product(left, right).tolist() == (left @ right).tolist()


@pytest.mark.parametrize("shape", [(1, 3, 1, 3), (1, 3, 2, 3), (2, 3, 2, 3)])
@pytest.mark.parametrize("countdown", range(1, 9))
def test_an_interrupted_product_frees_nothing_twice(shape, countdown):
    calls = itertools.count(1)

    class Weight:
        def __mul__(self, other):
            if next(calls) == countdown:
                raise KeyboardInterrupt
            return self

        def __add__(self, other):
            return self

        __radd__ = __add__

    weight, (batches, rows, depth, columns) = Weight(), shape
    left, right = np.full((batches, rows, depth), weight), np.full((batches, depth, columns), weight)
    before = sys.getrefcount(weight)
    # Some versions of numpy wrap the exception, if the weights are written in Python.
    with pytest.raises((KeyboardInterrupt, SystemError)):
        sparse.sifted_product(left, right)
    assert sys.getrefcount(weight) >= before
