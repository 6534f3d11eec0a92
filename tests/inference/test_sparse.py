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
