"""The truth lies within the bounds, tight ends are attained, and formulas agree with numbers."""

import random
import re
from itertools import product
from math import prod

import pytest

from docalc import Model
from docalc.errors import UndefinedError
from tests.bounds.oracle import RandomModel


def y(world, x):
    return world(X=x)["Y"]


def has(**values):
    return lambda world: values.items() <= world().items()


SEEDS = 3
QUESTIONS = {
    "P(Y=1 | do(X=1))": (lambda w: y(w, 1) == 1, has()),
    "E[Y | do(X=1)] - E[Y | do(X=0)]": (lambda w: y(w, 1) - y(w, 0), has()),
    "E[Y_{X=1} | X=1] - E[Y_{X=0} | X=1]": (lambda w: y(w, 1) - y(w, 0), has(X=1)),
    "P(Y_{X=0}=0 | X=1, Y=1)": (lambda w: y(w, 0) == 0, has(X=1, Y=1)),
    "P(Y_{X=1} > Y_{X=0})": (lambda w: y(w, 1) > y(w, 0), has()),
    "P(Y_{X=1}=1 | Y_{X=0}=0)": (lambda w: y(w, 1) == 1, lambda w: y(w, 0) == 0),
}
PAIR = {"X": "", "Y": "X"}
INSTRUMENT = {"Z": "", "X": "Z", "Y": "X"}
COVARIATE = {"Z": "", "X": "Z", "Y": "ZX"}
CHAIN = {"X": "", "M": "X", "Y": "M"}
MEDIATION = {"X": "", "M": "X", "Y": "XM"}
# Parents, hidden causes, sizes, the data's columns (none for tables), and whether every question is linear.
DESIGNS = {
    "observation": (PAIR, ["XY"], {"X": 3, "Y": 3}, [("XY",)], True),
    "experiment": (PAIR, ["XY"], {"Y": 3}, [("Y", "", "X")], True),
    "both": (PAIR, ["XY"], {}, [("XY",), ("Y", "", "X")], True),
    "conditional": (PAIR, ["XY"], {}, [("Y", "X")], True),
    "instrument": (INSTRUMENT, ["XY"], {}, [("ZXY",)], True),
    "three arms": (INSTRUMENT, ["XY"], {"Z": 3}, [("ZXY",)], True),
    "arms of unknown size": (INSTRUMENT, ["XY"], {}, [("XY", "Z")], False),
    "two margins": (INSTRUMENT, ["XY"], {}, [("ZX",), ("Y", "Z")], True),
    "covariate": (COVARIATE, ["XY"], {}, [("ZXY",), ("Y", "", "X")], True),
    "one district": (COVARIATE, ["ZXY"], {}, [("ZXY",)], True),
    "two hidden causes": (INSTRUMENT, ["ZX", "XY"], {}, [("ZXY",)], False),
    "unmeasured covariate": (COVARIATE, [], {}, [("XY",)], False),
    "selection": ({**PAIR, "S": "Y"}, [], {}, [("XY", "S")], False),
    "front door": (CHAIN, ["XY"], {}, [("XMY",)], False),
    "tables": (COVARIATE, [], {"Y": 3}, [], True),
    "chain of tables": (CHAIN, [], {}, [], False),
    "mediation": (MEDIATION, [], {}, [], False),
}


def stated(design, seed, monotone=False):
    parents, hidden, sizes, columns, _ = DESIGNS[design]
    truth = RandomModel(random.Random(seed), parents, hidden, sizes, monotone)
    return truth, Model(truth.graph() + ("".join(truth.data(*own) for own in columns) or truth.tables()))


def assert_within(bounds, value):
    assert bounds.exact_lower is None or bounds.exact_lower <= value
    assert bounds.exact_upper is None or value <= bounds.exact_upper


@pytest.mark.parametrize("design", DESIGNS)
def test_the_truth_lies_within_the_bounds(design):
    for seed in range(SEEDS):
        truth, model = stated(design, seed)
        for question, meaning in QUESTIONS.items():
            if (value := truth.mean(*meaning)) is not None:
                bounds = model.ask(f"bounds({question})")
                assert_within(bounds, value)
                assert bounds.tight or not DESIGNS[design][-1]


@pytest.mark.parametrize("design", ["observation", "both", "instrument", "covariate", "tables", "chain of tables"])
def test_the_truth_lies_within_the_bounds_of_a_monotone_model(design):
    for seed in range(SEEDS):
        truth, model = stated(design, seed, monotone=True)
        for question, meaning in QUESTIONS.items():
            if (value := truth.mean(*meaning)) is not None:
                assert_within(model.ask(f"bounds({question}, monotone(X -> Y))"), value)


@pytest.mark.parametrize("design", ["observation", "instrument", "mediation"])
def test_arithmetic_that_is_not_linear_holds_the_truth(design):
    for seed in range(SEEDS):
        truth, model = stated(design, seed)
        a, b = (truth.mean(lambda w, x=x: y(w, x) == 1) for x in (1, 0))
        for text in (
            "a / b",
            "a * b",
            "(a - b) / (a + b)",
            "a / (a - b)",
            "a / b - b / a",
            "a * (1 - b) / (b * (b - 2))",
        ):
            if a and b and a != b:
                question = text.replace("a", "P(Y_{X=1}=1)").replace("b", "P(Y_{X=0}=1)")
                assert_within(model.ask(f"bounds({question})"), eval(text, {"a": a, "b": b}))


def test_a_nested_counterfactual_holds_the_truth():
    for seed in range(SEEDS):
        truth = RandomModel(random.Random(seed), MEDIATION, ["MY"])
        bounds = Model(truth.graph() + truth.data("XMY")).ask("bounds(E[Y_{X=1, M_{X=0}}] - E[Y_{X=0}])")
        assert bounds.tight
        assert_within(bounds, truth.mean(lambda w: w(X=1, M=w(X=0)["M"])["Y"] - y(w, 0)))


class Witness(RandomModel):
    """The structural model in which X and Y respond as some types say, and Z is as in the true model."""

    def __init__(self, truth, types):
        self.__dict__ = dict(truth.__dict__)
        self.types = types
        self.arms = [truth.mean(has(Z=z)) for z in range(truth.sizes["Z"])] if "Z" in truth.sizes else [1]

    def units(self):
        for (cells, chance), (z, arm) in product(self.types, enumerate(self.arms)):

            def world(cells=cells, z=z, **do):
                values = {"Z": z}
                for name in "XY":
                    setting = tuple(values[parent] for parent in self.parents[name])
                    values[name] = do.get(name, cells.get((name, setting), 0))
                return values

            yield chance * arm, world


def data_cells(truth, columns):
    """The event of each cell of the data."""
    for of, given, do in ((*own, "", "")[:3] for own in columns):
        for setting, cell in product(truth.settings(do), truth.settings(of + given)):
            done, seen = dict(zip(do, setting, strict=True)), dict(zip(of + given, cell, strict=True))
            yield lambda world, done=done, seen=seen: seen.items() <= world(**done).items()


def _cells(text):
    found = re.findall(r"(\w)(?:_\{(.*?)\})?=(\d)", text)
    return {(name, tuple(map(int, re.findall(r"\d", setting)))): int(value) for name, setting, value in found}


@pytest.mark.parametrize("design", ["observation", "both", "instrument", "three arms"])
def test_a_tight_end_is_attained_by_a_model_with_the_same_data(design):
    attained = 0
    for seed, (question, meaning) in product(range(SEEDS), QUESTIONS.items()):
        truth, model = stated(design, seed)
        if truth.mean(*meaning) is None:
            continue
        bounds = model.ask(f"bounds({question}, certificate)")
        for certificate in bounds.certificates if bounds.exact_lower != bounds.exact_upper else ():
            if sum(chance for _, chance in certificate.types) > 1:
                continue  # The cells fell into several groups, which Witness does not join.
            witness = Witness(truth, [(_cells(text), chance) for text, chance in certificate.types])
            assert witness.mean(*meaning) == getattr(bounds, f"exact_{certificate.end}")
            assert all(witness.mean(shows) == truth.mean(shows) for shows in data_cells(truth, DESIGNS[design][3]))
            attained += 1
    assert attained >= SEEDS


def test_tight_bounds_across_two_tables_are_the_extremes_over_their_couplings():
    for seed in range(3 * SEEDS):
        truth, model = stated("chain of tables", seed)
        m, ys = ([truth.mean(lambda w, v=v, p=p, c=c: w(**{p: v})[c]) for v in (0, 1)] for p, c in ("XM", "MY"))
        corners = [
            prod((m[1] - both_m, ys[1] - both_y)) + prod((m[0] - both_m, ys[0] - both_y))
            for both_m, both_y in product(*((max(0, sum(own) - 1), min(own)) for own in (m, ys)))
        ]
        bounds = model.ask("bounds(P(Y_{X=1}=1, Y_{X=0}=0))")
        assert (bounds.exact_lower, bounds.exact_upper, bounds.tight) == (min(corners), max(corners), True)


@pytest.mark.parametrize(
    ("design", "sources", "assumed"),
    [
        ("observation", "", ""),
        ("both", " from experiments", ""),
        ("experiment", " from P(Y | do(X))", ""),
        ("instrument", "", ""),
        ("instrument", "", ", monotone(Z -> X)"),
        ("front door", "", ""),
        ("tables", "", ""),
    ],
)
def test_formulas_come_to_the_numbers(design, sources, assumed):
    compared = 0
    cases = [stated(design, seed, monotone=bool(assumed)) for seed in range(SEEDS)]
    for question, meaning in list(QUESTIONS.items())[: 2 if design in ("experiment", "front door") else 5]:
        formulas = Model(cases[0][0].graph()).ask(f"bounds({question}{assumed}{sources})")
        for truth, model in cases:
            try:
                symbols = formulas.lower.free_symbols | formulas.upper.free_symbols
                values = {symbol: model.ask(symbol.name).value for symbol in symbols}
                numbers = model.ask(f"bounds({question}{assumed})")
            except UndefinedError:
                continue
            lower, upper = formulas.lower.xreplace(values), formulas.upper.xreplace(values)
            assert lower <= truth.mean(*meaning) <= upper
            assert not formulas.tight or (lower, upper) == (numbers.lower, numbers.upper)
            compared += formulas.tight
    assert compared


def range_over_all_types(truth, columns, term, given):
    """The range by the textbook program in floats, with every pair of response functions for X and Y."""
    highspy = pytest.importorskip("highspy")
    cells = [(name, setting) for name in "XY" for setting in truth.settings(truth.parents[name])]
    types = [dict(zip(cells, states, strict=True)) for states in truth.settings(name for name, _ in cells)]
    solver = highspy.Highs()
    solver.silent()
    chances = [solver.addVariable() for _ in types]
    witnesses = [Witness(truth, [(own, 1)]) for own in types]

    def mean(function):
        return sum(float(own.mean(function)) * chance for own, chance in zip(witnesses, chances, strict=True))

    solver.addConstr(sum(chances) == 1)
    for shows in data_cells(truth, columns):
        solver.addConstr(mean(shows) == float(truth.mean(shows)))
    for optimise in (solver.minimize, solver.maximize):
        optimise(mean(lambda world: term(world) * given(world)))
        yield solver.getObjectiveValue() / truth.mean(given)


@pytest.mark.parametrize("design", ["both", "instrument", "two margins", "covariate"])
def test_tight_bounds_are_those_of_the_program_over_all_types(design):
    for seed, (question, meaning) in enumerate(list(QUESTIONS.items())[: 5 if design != "two margins" else 3]):
        truth, model = stated(design, seed)
        if truth.mean(*meaning) is not None:
            bounds = model.ask(f"bounds({question})")
            expected = list(range_over_all_types(truth, DESIGNS[design][3], *meaning))
            assert [bounds.exact_lower, bounds.exact_upper] == pytest.approx(expected)
