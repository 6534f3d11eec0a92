import random
from decimal import Context, Decimal
from fractions import Fraction

import pytest

from docalc.algebra.printing import decimal_text


@pytest.mark.parametrize("size", [1, 7, 40, 300])
def test_a_decimal_is_the_whole_fraction_rounded(size):
    draw = random.Random(size)
    for _ in range(300):
        bottom = draw.choice([1, 2 ** draw.randint(1, 30), draw.randint(1, 10**size)])
        value = Fraction(draw.randint(-(10**size), 10**size), bottom)
        rounded = Context(prec=6).divide(value.numerator, value.denominator)
        text, is_all = decimal_text(value)
        assert (Decimal(text), is_all) == (rounded, rounded == value)


def test_a_far_digit_breaks_a_tie():
    tie = Fraction("0.1234565")
    assert decimal_text(tie)[0] == "0.123456"
    assert decimal_text(tie + Fraction(1, 10**5000))[0] == "0.123457"
