"""Long whole numbers as their residues modulo many small primes.

A number below the primes' product is fixed by its residues, which add and multiply apart from one another. They
are kept so small that every sum and product of them is a whole number below 2^53. A float holds such a number
exactly, so BLAS does the work and nothing is ever rounded. The FFLAS library multiplies in the same way.

An array of residues has a first axis for the primes, and each residue is the one nearest to 0.
"""

import math
from functools import cache, cached_property, lru_cache

import numpy as np

from docalc.network.factors import Array, objects

PRIME_BITS = 23
_MOST_PRIMES = 1024
# A product of two residues is at most about 2^44, so this many can be added at once.
_MOST_ADDENDS = 256
_DIGIT_BITS = 16
# `extended` needs its numbers to lie well below the product of the primes, each of which is a little under 2^23.
_SPARE_BITS = 8

MOST_BITS = _MOST_PRIMES * PRIME_BITS - _SPARE_BITS
CELLS_AT_ONCE = 64_000
"""Work on this many floats stays in the processor's cache."""


@cache
def _primes() -> Array:
    """The largest primes that are small enough, largest first."""
    top = 1 << PRIME_BITS
    is_prime = np.ones(20 * _MOST_PRIMES, dtype=bool)
    for divisor in (2, *range(3, math.isqrt(top) + 1, 2)):
        is_prime[top % divisor :: divisor] = False
    return (top - is_prime.nonzero()[0][:_MOST_PRIMES]).astype(float)


def reduced(numbers: Array, primes: Array) -> Array:
    """The residues of whole floats."""
    nearest: Array = numbers * (1 / primes)
    np.rint(nearest, out=nearest)
    nearest *= primes
    return np.subtract(numbers, nearest, out=nearest)


def modular_product(left: Array, right: Array, primes: Array) -> Array:
    """The residues of `left @ right`."""
    left, right = left.astype(float, copy=False), right.astype(float, copy=False)
    if left.shape[-1] == 1:
        return reduced(left * right, primes)
    total = reduced(left[..., :_MOST_ADDENDS] @ right[..., :_MOST_ADDENDS, :], primes)
    for start in range(_MOST_ADDENDS, left.shape[-1], _MOST_ADDENDS):
        part = slice(start, start + _MOST_ADDENDS)
        total = reduced(total + left[..., part] @ right[..., part, :], primes)
    return total


def count_primes(bits: int) -> int:
    """Enough primes for numbers of this length. The count is rounded up, so that few moves change it."""
    count = math.ceil((bits + _SPARE_BITS) / PRIME_BITS)
    step = 1 << max(0, count.bit_length() - 3)
    return step * math.ceil(count / step)


def _digits(numbers: Array, bits: int) -> Array:
    """A row of digits for each number, lowest first."""
    if bits <= 64:
        return numbers.astype("<u8").view("<u2").reshape(len(numbers), -1)[:, : math.ceil(bits / _DIGIT_BITS)]
    length = 2 * math.ceil(bits / _DIGIT_BITS)
    text = b"".join([number.to_bytes(length, "little") for number in numbers.tolist()])
    return np.frombuffer(text, "<u2").reshape(len(numbers), -1)


class Moduli:
    """The first so many primes, and the ways between whole numbers that are not negative and their residues."""

    def __init__(self, count: int) -> None:
        assert count <= _MOST_PRIMES
        self.primes = _primes()[:count, None]
        self._product = math.prod(map(int, self.primes.flat))

    @cached_property
    def _place_values(self) -> Array:
        """The residues of what 1 is worth at each place in a row of digits."""
        values, next_value = np.ones_like(self.primes), np.full_like(self.primes, 1 << _DIGIT_BITS)
        while values.shape[1] * _DIGIT_BITS < self._product.bit_length():
            values = np.hstack([values, reduced(values * next_value, self.primes)])
            next_value = reduced(next_value * next_value, self.primes)
        return values

    @cached_property
    def _cofactors(self) -> Array:
        """For each prime, the product of the others."""
        return objects([self._product // int(prime) for prime in self.primes.flat])

    @cached_property
    def _cofactor_digits(self) -> Array:
        return _digits(self._cofactors, self._product.bit_length()).astype(float)

    @cached_property
    def _inverses(self) -> Array:
        pairs = zip(self._cofactors, map(int, self.primes.flat), strict=True)
        return np.array([[pow(cofactor, -1, prime)] for cofactor, prime in pairs], dtype=float)

    def _shares(self, residues: Array) -> Array:
        """Multiples of the cofactors that add up to each number, but for a multiple of all the primes."""
        return reduced(residues * self._inverses, self.primes)

    def _parts(self, cells: int) -> list[slice]:
        """A row of numbers, cut so that the residues of each part stay in the cache."""
        step = max(64, CELLS_AT_ONCE // len(self.primes))
        return [slice(start, start + step) for start in range(0, cells, step)]

    def _empty(self, cells: int) -> Array:
        return np.empty((len(self.primes), cells), dtype=np.float32)

    def residues(self, numbers: Array, bits: int) -> Array:
        """The residues of a row of numbers that are at most so long."""
        residues = self._empty(len(numbers))
        for part in self._parts(len(numbers)):
            digits = _digits(numbers[part], bits).astype(float)
            residues[:, part] = reduced(self._place_values[:, : digits.shape[1]] @ digits.T, self.primes)
        return residues

    def numbers(self, residues: Array) -> Array:
        """The row of numbers that have these residues, by the Chinese remainder theorem."""
        numbers = np.zeros(residues.shape[1], dtype=object)
        for part in self._parts(len(numbers)):
            digits = ((self._shares(residues[:, part]) + self.primes).T @ self._cofactor_digits).astype("<u8")
            # These digits have overgrown their places, but every fourth one has room for 64 bits.
            for place in range(min(4, digits.shape[1])):
                rows, shift = np.ascontiguousarray(digits[:, place::4]), place * _DIGIT_BITS
                words = rows.view(f"V{rows[0].nbytes}").ravel().tolist()
                numbers[part] += objects([int.from_bytes(word, "little") << shift for word in words])
        remainders: Array = numbers % self._product
        return remainders

    def extended(self, residues: Array) -> Array:
        """The residues of numbers that are known by those for fewer primes."""
        known = len(residues)
        if known >= len(self.primes):
            return residues[: len(self.primes)]
        fewer, bridge = moduli(known), _bridge(known, len(self.primes))
        result = self._empty(residues.shape[1])
        result[:known] = residues
        for part in self._parts(residues.shape[1]):
            shares = fewer._shares(residues[:, part])
            # Over the primes' product the shares add up to a whole number, and the number itself, which is near 0.
            excess = np.rint((1 / fewer.primes.T) @ shares)
            result[known:, part] = modular_product(bridge, np.vstack([shares, -excess]), self.primes[known:])
        return result


@cache
def moduli(count: int) -> Moduli:
    """The first so many primes."""
    return Moduli(count)


@lru_cache(maxsize=128)
def _bridge(known: int, count: int) -> Array:
    """The cofactors of the known primes and their product, modulo the further primes."""
    fewer = moduli(known)
    numbers = objects([*fewer._cofactors, fewer._product])
    return moduli(count).residues(numbers, fewer._product.bit_length())[known:].astype(float)
