"""Random structural models whose noise can be enumerated, and the text that tells docalc what they show."""

import itertools
from collections import defaultdict
from fractions import Fraction
from math import prod


class RandomModel:
    """Each variable is a random function of its parents, its own noise and the hidden causes that reach it."""

    def __init__(self, rng, parents, hidden=(), sizes=None, monotone=False):
        """`parents` is in causal order, and `hidden` lists the variables of each hidden cause."""
        self.parents, self.hidden = parents, hidden
        self.sizes = dict.fromkeys(parents, 2) | (sizes or {})
        alone = [name for name in parents if not any(name in names for names in hidden)]
        self.reach = [*hidden, *alone]
        self.noise = [_distribution(rng, rng.randint(3, 6) if len(names) > 1 else 4) for names in self.reach]
        self.functions = {}
        for name, own in parents.items():
            settings = list(self.settings(own))
            for noise in itertools.product(*(range(len(self.noise[i])) for i in self._causes(name))):
                values = [rng.randrange(self.sizes[name]) if own else sum(noise) % self.sizes[name] for _ in settings]
                self.functions[name, noise] = dict(zip(settings, sorted(values) if monotone else values, strict=True))

    def _causes(self, name):
        return [index for index, names in enumerate(self.reach) if name in names]

    def settings(self, names):
        return itertools.product(*(range(self.sizes[name]) for name in names))

    def units(self):
        """Each unit's chance, and a function from interventions to the values of all variables."""
        for noise in itertools.product(*(range(len(chances)) for chances in self.noise)):

            def world(noise=noise, **do):
                values = {}
                for name, own in self.parents.items():
                    function = self.functions[name, tuple(noise[i] for i in self._causes(name))]
                    values[name] = do.get(name, function[tuple(values[parent] for parent in own)])
                return values

            yield prod(chances[value] for chances, value in zip(self.noise, noise, strict=True)), world

    def mean(self, term, given=lambda world: True):
        """E[term | given], or None if the condition is impossible."""
        units = [(chance, world) for chance, world in self.units() if given(world)]
        return sum(chance * term(world) for chance, world in units) / sum(c for c, _ in units) if units else None

    def graph(self):
        lines = [f"var {name} in 0..{size - 1}" for name, size in self.sizes.items()]
        lines += [f"{parent} -> {name}" for name, own in self.parents.items() for parent in own]
        lines += [f"{a} <-> {b}" for names in self.hidden for a, b in itertools.combinations(names, 2)]
        return "\n".join(lines) + "\n"

    def data(self, of, given="", do=""):
        """A data statement in counts. Variables have one letter, so a string lists them."""
        cells = defaultdict(int)
        for setting in self.settings(do):
            for chance, world in self.units():
                values = world(**dict(zip(do, setting, strict=True)))
                cells[tuple(values[name] for name in of + given + do)] += chance
        scale = prod(sum(chances).denominator * prod({c.denominator for c in chances}) for chances in self.noise)
        conditions = ", ".join([*given, *(f"do({name})" for name in do)])
        rows = "; ".join(f"{', '.join(map(str, cell))}: {chance * scale}" for cell, chance in cells.items())
        return f"data({', '.join(of)}{' | ' * bool(conditions)}{conditions}) {{ {rows} }}\n"

    def tables(self):
        """The table of each variable, for a model without hidden causes."""
        lines = []
        for name, own in self.parents.items():
            (chances,) = (self.noise[index] for index in self._causes(name))
            for setting in self.settings(own):
                row = [0] * self.sizes[name]
                for noise, chance in enumerate(chances):
                    row[self.functions[name, (noise,)][setting]] += chance
                condition = ", ".join(f"{parent}={value}" for parent, value in zip(own, setting, strict=True))
                lines.append(f"P({name}{' | ' * bool(own)}{condition}) = [{', '.join(map(str, row))}]")
        return "\n".join(lines) + "\n"


def _distribution(rng, size):
    weights = [rng.randint(1, 9) for _ in range(size)]
    return [Fraction(weight, sum(weights)) for weight in weights]
