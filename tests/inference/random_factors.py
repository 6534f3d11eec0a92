"""Random factors, and their sums of products by plain enumeration."""

import itertools
import math

from docalc.network.factors import Factor, objects

SIZES = {"a": 2, "b": 3, "c": 1, "d": 4, "e": 2}


def drawn(draw, bits):
    scope = draw.sample(sorted(SIZES), draw.randint(0, 4))
    shape = [SIZES[variable] for variable in scope]
    weights = [draw.choice([0, 2**bits - 1, draw.getrandbits(bits)]) for _ in range(math.prod(shape))]
    return Factor(scope, objects(weights).reshape(shape), scale=draw.randint(1, 9))


def by_enumeration(factors, kept):
    names = sorted({variable for factor in factors for variable in factor.scope})
    sums = dict.fromkeys(itertools.product(*(range(SIZES[variable]) for variable in kept)), 0)
    for states in itertools.product(*(range(SIZES[variable]) for variable in names)):
        at = dict(zip(names, states, strict=True))
        sums[tuple(map(at.get, kept))] += math.prod(f.weights[tuple(map(at.get, f.scope))] for f in factors)
    return list(sums.values())
