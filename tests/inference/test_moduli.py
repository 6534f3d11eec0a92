import math
import random

import numpy as np
import pytest

from docalc.inference.moduli import MOST_BITS, count_primes, modular_product, moduli
from docalc.network.factors import objects

LENGTHS = [1, 15, 16, 17, 63, 64, 65, 176, 1_000, 6_000, MOST_BITS]


def numbers_of(bits):
    draw = random.Random(bits)
    return objects([0, 1, 2**bits - 1, 2 ** (bits - 1), *(draw.getrandbits(bits) for _ in range(70))])


def test_the_moduli_are_distinct_primes():
    primes = moduli(count_primes(MOST_BITS)).primes.astype(int)
    assert len(set(primes.flat)) == count_primes(MOST_BITS)
    assert (primes % np.arange(2, math.isqrt(primes.max()) + 1)).all()


def test_every_length_gets_enough_primes():
    longest = {count_primes(bits): bits for bits in range(1, MOST_BITS + 1)}
    for count, bits in longest.items():
        assert math.prod(map(int, moduli(count).primes.flat)) > 8 * 2**bits


@pytest.mark.parametrize("bits", LENGTHS)
def test_numbers_come_back_from_their_residues(bits):
    numbers, basis = numbers_of(bits), moduli(count_primes(bits))
    residues = basis.residues(numbers, bits)
    assert not ((numbers - residues.astype(int)) % basis.primes.astype(int)).any()
    assert basis.numbers(residues).tolist() == numbers.tolist()


@pytest.mark.parametrize(("bits", "more"), [(1, 30), (15, 200), (176, 177), (1_000, 6_000), (20_000, MOST_BITS)])
def test_residues_extend_to_more_primes(bits, more):
    numbers, wider = numbers_of(bits), moduli(count_primes(more))
    extended = wider.extended(moduli(count_primes(bits)).residues(numbers, bits))
    assert wider.numbers(extended).tolist() == numbers.tolist()


@pytest.mark.parametrize("depth", [1, 255, 256, 257, 3_000])
def test_the_largest_residues_are_never_rounded(depth):
    primes = moduli(8).primes[:, :, None]
    # Odd products, all of one sign, would lose their last bit as soon as a sum passed 2^53.
    largest = (primes // 2 - 1) // 2 * 2 + 1
    left, right = np.tile(largest, (1, 2, depth)), np.tile(largest, (1, depth, 2))
    found = modular_product(left, right, primes)[:, 0, 0]
    for residue, factor, prime in zip(found, largest.flat, primes.flat, strict=True):
        assert (int(residue) - depth * int(factor) ** 2) % int(prime) == 0
        assert abs(residue) <= prime / 2 + 1
