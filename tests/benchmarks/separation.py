"""d-separation against CIfly, which is written in Rust, and the cost of listing adjustment sets.

Both sides get their graph, and CIfly its rule table, ready-made. A query has one node on each side and
up to five given, all drawn at random. Most such pairs are connected, which ends our test early, so
separated pairs (a node and an earlier one, given the node's parents) are timed too.
"""

import random
from itertools import islice

from docalc.graph import Graph
from docalc.graph.adjustment import adjustment
from tests.benchmarks.harness import Row, mean_row, timed

RULES = """
EDGES --> <--
SETS X, Z
START <-- AT X
OUTPUT ...

--> | <-- | current in Z
... | ... | current not in Z
"""
QUERIES = {20: 2000, 1000: 200, 50_000: 20}


def random_arcs(size, deep, rng):
    """One to three parents a node: any earlier nodes or, in a deep graph, some of the last ten."""
    earlier = [range(max(0, head - 10) if deep else 0, head) for head in range(size)]
    return [(tail, head) for head in range(size) for tail in rng.sample(earlier[head], min(head, rng.randint(1, 3)))]


def names(nodes):
    return {f"V{node}" for node in nodes}


def graph_of(arcs):
    return Graph((f"V{tail}", f"V{head}") for tail, head in arcs)


def any_query(size, _graph, rng):
    return rng.sample(range(size), 2 + rng.randint(0, 5))


def separated_query(size, graph, rng):
    while True:
        y, x = sorted(rng.sample(range(size), 2))
        parents = [int(name[1:]) for name in graph.parents(f"V{x}")]
        if y not in parents:
            return [x, y, *parents]


def separation_row(size, deep, draw, rng):
    import ciflypy

    arcs = random_arcs(size, deep, rng)
    graph = graph_of(arcs)
    queries = [draw(size, graph, rng) for _ in range(QUERIES[size])]
    named = [(names([x]), names([y]), names(given)) for x, y, *given in queries]
    rules = ciflypy.Ruletable(RULES, table_as_string=True)
    peer, numbered = ciflypy.Graph({"-->": arcs}, rules), [({"X": [x], "Z": z}, y) for x, y, *z in queries]
    ours, answers = timed(lambda: [graph.d_separated(*query) for query in named])
    theirs, expected = timed(lambda: [y not in ciflypy.reach(peer, sets, rules) for sets, y in numbered])
    assert answers == expected
    work = f"d-separation, {size:,} nodes, {'deep' if deep else 'shallow'}"
    return Row(work, ours / len(queries), "ciflypy", theirs / len(queries))


def adjustment_row(deep, rng):
    """Ten sets for a late exposure and outcome, beside the time of 1,000 separation tests in that graph."""
    graph = graph_of(random_arcs(1000, deep, rng))

    def first_ten(x, y):
        return list(islice(adjustment(graph, x, y).minimal(), 10))

    pairs = (sorted(rng.sample(graph.order[500:], 2), key=graph.order.index) for _ in range(1000))
    x, y = next(pair for pair in pairs if len(first_ten(*pair)) == 10)
    ours, _ = timed(lambda: first_ten(x, y))
    queries = [[f"V{node}" for node in any_query(1000, graph, rng)] for _ in range(1000)]
    tests, _ = timed(lambda: [graph.d_separated(a, b, given) for a, b, *given in queries])
    work = f"ten minimal adjustment sets, 1,000 nodes, {'deep' if deep else 'shallow'}"
    return Row(work, ours, "1,000 of our separation tests", tests)


def run(seed):
    rng = random.Random(seed)
    shapes = [(size, deep) for size in QUERIES for deep in (False, True)]
    rows = [separation_row(*shape, any_query, rng) for shape in shapes]
    yield from rows
    yield mean_row("d-separation, geometric mean", rows)
    rows = [separation_row(*shape, separated_query, rng) for shape in shapes]
    yield mean_row("d-separation, separated pairs only, geometric mean", rows)
    yield from (adjustment_row(deep, rng) for deep in (False, True))
