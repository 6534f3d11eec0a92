import random

import pytest

from docalc.inference import modular
from docalc.inference.elimination import aligned, product
from docalc.inference.moduli import MOST_BITS
from docalc.network.factors import Factor, objects
from tests.inference.random_factors import SIZES, by_enumeration, drawn


@pytest.mark.parametrize("multiply", [product, modular.residue_product])
@pytest.mark.parametrize("seed", range(60))
def test_products_agree_with_enumeration(seed, multiply, monkeypatch):
    monkeypatch.setattr(modular, "CELLS_AT_ONCE", 100)
    draw = random.Random(seed)
    a, b, c = (drawn(draw, draw.choice([1, 20, 64, 65, 700])) for _ in range(3))
    dropped = {variable for variable in SIZES if draw.random() < 0.5}
    inner = multiply(a, b, dropped.difference(c.scope))
    result = multiply(*draw.sample([inner, c], 2), dropped)
    kept = sorted({*a.scope, *b.scope, *c.scope} - dropped)
    assert aligned(result, kept).ravel().tolist() == by_enumeration([a, b, c], kept)
    assert result.scale == a.scale * b.scale * c.scale


@pytest.mark.parametrize("excess", [-3, 0, 3, 500])
def test_numbers_at_and_past_the_reach_of_residues(excess):
    long = Factor("a", objects([2 ** (MOST_BITS + excess - 1) - 1, 5]))
    assert modular.residue_product(long, Factor("a", objects([1, 1])), {"a"}).weights == long.weights.sum()
