"""Whole numbers in a large plan. Each move is made in the form of number that is expected to be quickest."""

import math
from collections.abc import Collection, Hashable

import numpy as np

from docalc.inference import timing
from docalc.inference.arithmetics import Arithmetic
from docalc.inference.elimination import product
from docalc.inference.modular import Residues, residue_product
from docalc.inference.moduli import MOST_BITS, count_primes
from docalc.network.factors import Factor

# The small moves that follow one on residues are slow too, until the way back is paid for.
_ENTRY_TIME = 400_000
_SIFTING_TIME = 10
_WORTH_ESTIMATING = 1_000


class LargeArithmetic(Arithmetic):
    """Python's integers, residues where tables are large and dense, and FLINT's past the length that residues reach."""

    def multiply(self, first: Factor, second: Factor | None, dropped: Collection[Hashable]) -> Factor:
        if second is None:
            return product(first, second, dropped)
        sizes = dict(zip(first.scope + second.scope, first.shape + second.shape, strict=True))
        operations, bits = math.prod(sizes.values()), _bits(first) + _bits(second)
        if bits + operations.bit_length() > MOST_BITS or not type(first.scale) is type(second.scale) is int:
            return product(_in_flint(first), _in_flint(second), dropped)
        if operations >= _WORTH_ESTIMATING or Residues in (type(first), type(second)):
            cells = math.prod(size for variable, size in sizes.items() if variable not in dropped)
            if _is_quicker_on_residues(first, second, operations, cells, count_primes(bits)):
                return residue_product(first, second, dropped)
        return product(first, second, dropped)


def _bits(factor: Factor) -> int:
    return (factor.bound if isinstance(factor, Residues) else factor.scale).bit_length()


def _is_quicker_on_residues(first: Factor, second: Factor, operations: int, cells: int, primes: int) -> bool:
    modular = timing.modular_time(operations, math.prod(first.shape) + math.prod(second.shape), cells, primes)
    plain, numbers = 0.0, []
    for factor in (first, second):
        if isinstance(factor, Residues):
            modular += timing.extending_time(math.prod(factor.shape), len(factor.residues), primes)
            plain += timing.time_to_numbers(math.prod(factor.shape), len(factor.residues))
        else:
            modular += timing.time_to_residues(factor.weights.size, _bits(factor), primes)
            numbers.append(factor.weights)
    if len(numbers) == 2:
        modular += _ENTRY_TIME
    dense = operations * timing.multiplying_time(_bits(first), _bits(second))
    if modular > plain + dense:
        return False
    density = math.prod(np.count_nonzero(weights) / weights.size for weights in numbers)
    return modular < plain + _SIFTING_TIME * operations + density * dense


def _in_flint(factor: Factor) -> Factor:
    from flint import fmpz

    if not isinstance(factor.scale, int):
        return factor
    weights = np.frompyfunc(fmpz, 1, 1)(factor.weights.ravel()).reshape(factor.shape)
    return Factor(factor.scope, weights, fmpz(factor.scale))
