"""`identify` and `derive` against the `causaleffect` package, on random graphs of 10 to 200 nodes."""

import random
from functools import partial
from itertools import combinations

from docalc import Graph, derive, identify
from tests.benchmarks.harness import Row, mean_row, timed

SIZES = (10, 20, 50, 100, 200)
QUESTIONS = 12
REACH = 8


def random_question(rng, size):
    """A connected graph with two arcs a node and a `<->` for every third, a late node, and an ancestor of it."""
    nodes = [f"V{index}" for index in range(size)]
    arcs = [
        (parent, node)
        for index, node in enumerate(nodes)
        for parent in rng.sample(nodes[max(0, index - REACH) : index], min(index, 2))
    ]
    near = [(nodes[a], nodes[b]) for a, b in combinations(range(size), 2) if b - a <= REACH]
    graph = Graph(arcs, rng.sample(near, size // 3))
    return graph, nodes[-1], rng.choice(graph.sorted(graph.ancestors(nodes[-1]) - {nodes[-1]}))


def run(seed):
    import causaleffect

    rng, rows = random.Random(seed), []
    for size in SIZES:
        identified, derived = [], []
        for _ in range(QUESTIONS):
            graph, y, x = random_question(rng, size)
            edges = [f"{a}->{b}" for a, b in graph.arcs] + [f"{a}<->{b}" for a, b in graph.bidirected]
            their_work = partial(causaleffect.ID, {y}, {x}, causaleffect.createGraph(edges))
            theirs, their_answer = timed(their_work, repeats=3 if size < 100 else 1)
            ours, answer = timed(partial(identify, graph, y, do=x))
            assert answer.identifiable == (answer.formula is not None) == their_answer.identifiable
            identified.append(Row("", ours, "causaleffect", theirs))
            if size == 100 and answer.identifiable:
                derived.append(Row("", timed(partial(derive, graph, y, do=x))[0], "causaleffect", theirs))
        rows.append(mean_row(f"identify, {size} nodes", identified))
        yield rows[-1]
        if derived:
            yield mean_row(f"derive, {size} nodes, against the bare formula", derived)
    yield mean_row("identify, 10 to 200 nodes", rows)
