"""Random models as text, each with its meaning as plain Python, so that enumeration can be the oracle."""

import itertools
import math
import operator
from fractions import Fraction

POINT = {"p": Fraction(2, 7), "q": Fraction(3, 11)}
CONNECTIVES = {"and": operator.and_, "or": operator.or_, "xor": operator.xor, "implies": lambda a, b: b or not a}
RELATIONS = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, ">=": operator.ge}


class RandomModel:
    """Variables V0, V1, ... with values 0, 1 or 0, 1, 2. `laws[name](world)` is the variable's row."""

    def __init__(self, draw, count, symbols=False):
        self.draw, self.symbols = draw, symbols
        self.sizes, self.laws, self.lines = {}, {}, []
        for name in (f"V{i}" for i in range(count)):
            parents = draw.sample(sorted(self.sizes), draw.randint(0, min(3, len(self.sizes))))
            kind = (
                draw.choice([self.rows, self.rows, self.cases, self.equation, self.noisy_or]) if parents else self.rows
            )
            self.sizes[name] = draw.choice([2, 3]) if kind == self.rows else 2
            self.lines += [f"var {name} in 0..{self.sizes[name] - 1}", *(f"{parent} -> {name}" for parent in parents)]
            self.laws[name] = kind(name, parents)

    @property
    def text(self):
        return "\n".join(self.lines)

    def chance(self):
        if self.symbols and self.draw.random() < 0.4:
            text = self.draw.choice(["p", "q", "1 - p", "p*q", "p/(p + q)"])
            p, q = POINT.values()
            return f"({text})", {"p": p, "q": q, "1 - p": 1 - p, "p*q": p * q, "p/(p + q)": p / (p + q)}[text]
        value = Fraction(self.draw.randint(0, 5), 5)
        return f"({value})", value

    def rows(self, name, parents):
        table = {}
        for values in itertools.product(*(range(self.sizes[parent]) for parent in parents)):
            (a, first), (b, share) = self.chance(), self.chance()
            if self.sizes[name] == 2:
                texts, table[values] = [a, f"1 - {a}"], [first, 1 - first]
            else:
                texts = [a, f"(1 - {a})*{b}", f"(1 - {a})*(1 - {b})"]
                table[values] = [first, (1 - first) * share, (1 - first) * (1 - share)]
            given = ", ".join(f"{parent}={value}" for parent, value in zip(parents, values, strict=True))
            self.lines.append(f"P({name}{' | ' * bool(given)}{given}) = [{', '.join(texts)}]")
        return lambda world: table[tuple(world[parent] for parent in parents)]

    def cases(self, name, parents):
        (text, holds), (a, then), (b, otherwise) = self.event(parents), self.chance(), self.chance()
        worlds = (
            dict(zip(parents, w, strict=True)) for w in itertools.product(*(range(self.sizes[p]) for p in parents))
        )
        self.lines += [f"P({name}=1 | otherwise) = {b}", *[f"P({name}=1 | {text}) = {a}"] * any(map(holds, worlds))]
        return lambda world: [1 - then, then] if holds(world) else [1 - otherwise, otherwise]

    def equation(self, name, parents):
        text, holds = self.event(parents)
        self.lines.append(f"{name} := {text}")
        return lambda world: [int(not holds(world)), int(holds(world))]

    def noisy_or(self, name, parents):
        causes = [(self.event(parents, 0), self.chance()) for _ in range(self.draw.choice([2, 6]))]
        leak_text, leak = self.chance()
        self.lines.append(f"{name} ~ noisy_or({leak_text}, {', '.join(f'{e[0]}: {c[0]}' for e, c in causes)})")

        def row(world):
            miss = (1 - leak) * math.prod(1 - strength for (_, holds), (_, strength) in causes if holds(world))
            return [miss, 1 - miss]

        return row

    def event(self, names, depth=2):
        """An event's text, and its truth in a world."""
        draw = self.draw
        if depth == 0 or draw.random() < 0.25:
            name, other, sign = draw.choice(names), draw.choice(names), draw.choice(sorted(RELATIONS))
            if other != name and draw.random() < 0.3:
                return f"{name} + {other} {sign} 2", lambda world: RELATIONS[sign](world[name] + world[other], 2)
            value = draw.randrange(self.sizes[name])
            return f"{name} {sign} {value}", lambda world: RELATIONS[sign](world[name], value)
        (left, first), (right, second) = self.event(names, depth - 1), self.event(names, depth - 1)
        word, denied = draw.choice(sorted(CONNECTIVES)), draw.random() < 0.2
        text = f"{'not ' * denied}(({left}) {word} ({right}))"
        return text, lambda world: bool(CONNECTIVES[word](first(world), second(world))) != denied

    def worlds(self, do):
        """Every world of positive probability after the interventions, with that probability."""
        worlds = [({}, Fraction(1))]
        for name, size in self.sizes.items():
            worlds = [
                (world | {name: value}, weight * chance)
                for world, weight in worlds
                for value, chance in enumerate(
                    [v == do[name] for v in range(size)] if name in do else self.laws[name](world)
                )
                if chance
            ]
        return worlds

    def mean(self, term, given, do):
        """E[term | do, given], or None if the condition is impossible."""
        fitting = [(world, weight) for world, weight in self.worlds(do) if all(holds(world) for holds in given)]
        whole = sum(weight for _, weight in fitting)
        return sum(term(world) * weight for world, weight in fitting) / whole if whole else None
