"""Random models of a graph, on which formulas are evaluated by plain enumeration, modulo a prime.

An identity between formulas is one between polynomials in the tables' entries, so it holds for random
residues too, and a false one fails for nearly all of them.
"""

import random
from functools import cache
from itertools import combinations, product
from math import prod

from docalc.calculus.identification import Identification
from docalc.formula.tree import Product, Ratio, Sum, Term, free_names, term, terms
from docalc.graph import Graph

PRIME = 2**61 - 1


class RandomModel:
    """Each node has two values, 0 and 1, and each `<->` is a hidden node."""

    def __init__(self, graph, seed=0):
        self.rng = random.Random(seed)
        self.parents = {node: list(graph.parents(node)) for node in graph.order}
        for pair in graph.bidirected:
            self.parents[pair] = []
            for end in pair:
                self.parents[end].append(pair)
        self.nodes, self.hidden = list(graph.order), list(graph.bidirected)
        self.chance = cache(lambda node, row: self.rng.randrange(PRIME))
        self.mass, self.factor = cache(self._mass), cache(self._factor)

    def _factor(self, free, world):
        """The probability that the free nodes have their values in this world, when the others are set."""
        hidden = [pair for pair in self.hidden if not free.isdisjoint(pair)]
        total = 0
        for bits in product((0, 1), repeat=len(hidden)):
            at = dict(zip([*self.nodes, *hidden], world + bits, strict=True))
            chances = {v: self.chance(v, tuple(at[p] for p in self.parents[v])) for v in [*free, *hidden]}
            total += prod(chance if at[v] else 1 - chance for v, chance in chances.items())
        return total % PRIME

    def _mass(self, event, do):
        at, free = dict(event + do), frozenset(self.nodes).difference(dict(do))
        worlds = product(*([at[node]] if node in at else (0, 1) for node in self.nodes))
        return sum(self.factor(free, world) for world in worlds) % PRIME

    def value(self, formula, at):
        match formula:
            case Term(of, given, do):
                of, given, do = (
                    tuple((n.variable, at[n] if n.value is None else int(n.value)) for n in part)
                    for part in (of, given, do)
                )
                return self.mass(of + given, do) * pow(self.mass(given, do), -1, PRIME) % PRIME
            case Sum(over, of):
                cases = product((0, 1), repeat=len(over))
                return sum(self.value(of, at | dict(zip(over, case, strict=True))) for case in cases) % PRIME
            case Product(of):
                return prod(self.value(factor, at) for factor in of) % PRIME
            case Ratio(above, below):
                return self.value(above, at) * pow(self.value(below, at), -1, PRIME) % PRIME
        return formula

    def agree(self, left, right):
        """Whether two formulas are equal, at two random choices of their free names."""
        names = sorted(free_names(left) | free_names(right))
        points = [{name: self.rng.randrange(2) for name in names} for _ in range(2)]
        return all(self.value(left, at) == self.value(right, at) for at in points)


def random_question(rng, size, most_hidden=4, latent=0.1):
    """A graph, with a question about the effect on its last node, and perhaps on others and given others."""
    nodes = rng.sample([f"V{index}" for index in range(size)], size)
    pairs = list(combinations(nodes, 2))
    others = rng.sample(nodes[:-1], size - 1)
    of, do, given = [nodes[-1]], [others.pop()], []
    for part in of, do, given:
        if others and rng.random() < 0.3:
            part.append(others.pop())
    graph = Graph(
        [pair for pair in pairs if rng.random() < 2.4 / size],
        rng.sample(pairs, rng.randint(1, most_hidden)),
        nodes=sorted(nodes),
        latent=[node for node in others if rng.random() < latent],
    )
    return graph, term(of, given, do)


def identifiable_by_the_book(graph, question):
    """Shpitser and Pearl's IDC, with Tian's test for each district, on explicit graphs."""
    graph = graph.projection()
    y, z, x = ({name.variable for name in part} for part in (question.of, question.given, question.do))
    for node in sorted(z):
        if graph.d_separated(y, node, (x | z) - {node}, into=x, out_of=node):
            x, z = x | {node}, z - {node}
    for inner in graph.districts(graph.ancestors(y | z, stop=x) - x):
        outer = set(graph.nodes)
        while outer != inner:
            smaller = next(d for d in graph.districts(graph.ancestors(inner, within=outer)) if d & inner)
            if smaller == outer:
                return False
            outer = smaller
    return True


def hard_questions(count, sizes, fewest_terms):
    """Identifiable questions whose formulas are long enough to need more than an adjustment."""
    rng = random.Random(0)
    while count:
        size = rng.choice(sizes)
        found = Identification(*random_question(rng, size, most_hidden=size if size < 7 else size + 3))
        if found.formula and len(list(terms(found.formula))) >= fewest_terms:
            count -= 1
            yield found
