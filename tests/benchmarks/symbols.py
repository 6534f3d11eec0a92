"""Filtering in a hidden Markov chain with five parameters, beside the forward recursion in plain sympy."""

import random

import sympy

import docalc
from tests.benchmarks.harness import Row, timed

STEPS = 8
CHAIN = f"""
P(x[0]) = p
for t in 1..{STEPS} {{
  P(x[t] | x[t-1]) = a;  P(x[t] | not x[t-1]) = b
  P(y[t] | x[t]) = c;    P(y[t] | not x[t]) = d
}}"""


def _ours(model, seen):
    sympy.core.cache.clear_cache()
    return model.probability({f"X[{STEPS}]": True}, {f"Y[{t}]": y for t, y in enumerate(seen, 1)}).value


def _plain_sympy(seen):
    sympy.core.cache.clear_cache()
    p, a, b, c, d = sympy.symbols("p a b c d")
    on, off = p, 1 - p
    for y in seen:
        on, off = on * a + off * b, on * (1 - a) + off * (1 - b)
        on, off = (on * c, off * d) if y else (on * (1 - c), off * (1 - d))
    return sympy.cancel(on / (on + off))


def run(seed):
    draw = random.Random(seed)
    seen = [draw.random() < 0.5 for _ in range(STEPS)]
    models = [docalc.Model(CHAIN) for _ in range(3)]
    ours, formula = timed(lambda: _ours(models.pop(), seen))
    theirs, expanded = timed(lambda: _plain_sympy(seen), 1)
    point = {symbol: sympy.Rational(draw.randrange(1, 97), 97) for symbol in sympy.symbols("p a b c d")}
    assert formula.xreplace(point) == expanded.xreplace(point)
    yield Row(f"{STEPS}-step symbolic chain", ours, "sympy cancel", theirs)
