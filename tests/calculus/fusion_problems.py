"""Random problems of data fusion, and a blind search that tells which of the small ones the rules can solve."""

from itertools import combinations

from docalc.calculus.rules import rewrites
from docalc.formula.tree import Name, term
from docalc.graph import Graph


def random_graph(rng, size, hidden, density=2.4):
    nodes = [f"V{index}" for index in range(size)]
    pairs = list(combinations(nodes, 2))
    arcs = [pair for pair in pairs if rng.random() < density / size]
    return Graph(arcs, rng.sample(pairs, rng.randint(0, hidden)), nodes=nodes)


def random_term(rng, nodes, shares, fixed=0.0):
    """Each node is an outcome, a condition, an action or absent, in these shares. Conditions may have a value."""
    while True:
        roles = dict(zip(nodes, rng.choices(range(4), shares, k=len(nodes)), strict=True))
        of, given, do = ([node for node in nodes if roles[node] == role] for role in range(3))
        if of:
            valued = (
                [Name(v, value=rng.choice("011") if rng.random() < fixed else None) for v in p] for p in (given, do)
            )
            return term(of, *valued)


def random_problem(rng, size, fixed=0.0):
    """A graph, a question, and sources that each see only some of its nodes."""
    graph = random_graph(rng, size, hidden=3)
    sources = [random_term(rng, graph.nodes, (6, 1, 1, 2), fixed) for _ in range(rng.randint(1, 4))]
    return graph, random_term(rng, graph.nodes, (2, 0.6, 2, size), fixed), list(dict.fromkeys(sources))


def derivable(graph, sources):
    """Every term that the rules, sums, conditioning and the chain rule give, from sources without values."""
    known, waiting = set(sources), list(sources)
    for one in waiting:
        new = [end for end, condition in rewrites(graph, one) if end not in known and condition.holds(graph)]
        for name in one.of if len(one.of) > 1 else ():
            rest = set(one.of) - {name}
            new += [term(rest, one.given, one.do), term(rest, {*one.given, name}, one.do)]
        for other in waiting:
            for first, second in ((one, other), (other, one)) if other.do == one.do else ():
                if set(second.given) == {*first.of, *first.given}:
                    new.append(term(first.of + second.of, first.given, first.do))
        waiting += [end for end in dict.fromkeys(new) if end not in known]
        known.update(new)
    return known


def experiments_problem(rng, size, markers):
    """Observation of all nodes, and three experiments that see all the others. Markers set those in other places."""
    inner = random_graph(rng, size, hidden=size, density=6 if size > 10 else 3)
    nodes, places = inner.nodes, [f"T{index}" for index in range(markers)]
    arcs = [(place, node) for place in places for node in rng.sample(nodes, 1 + size // 25)]
    graph = Graph([*inner.arcs, *arcs], inner.bidirected, nodes=[*nodes, *places])
    causes = sorted(inner.ancestors(nodes[-1]) - {nodes[-1]}) or nodes[:-1]
    actions = rng.sample(causes, min(len(causes), rng.randint(1, 2)))
    here = [Name(place, value="0") for place in places]
    sources = [term(nodes, here)]
    for index in range(3):
        do = {rng.choice(actions), *rng.sample(nodes[:-1], rng.randint(0, 1 + size // 10))}
        do = do - set(actions) or do if rng.random() < 0.5 else do
        there = [Name(place, value=str(int(place == f"T{index}"))) for place in places]
        sources.append(term(set(nodes) - do, there, do))
    return graph, term(nodes[-1:], here, actions), sources
