"""Small random graphs, and the criteria as the books define them, path by path."""

import random
from itertools import chain, combinations

from docalc.graph import Graph


def graph_of(text, latent=()):
    """A graph from text such as `A->B B<->C`."""
    edges = text.split()
    arcs = [tuple(edge.split("->")) for edge in edges if "<" not in edge]
    return Graph(arcs, [tuple(edge.split("<->")) for edge in edges if "<" in edge], latent=latent)


def random_graphs(count, most=7, hidden=True):
    """Graphs whose names are not in topological order, each with the generator that drew it."""
    for seed in range(count):
        rng = random.Random(seed)
        nodes = list("ABCDEFGHIJKL"[: rng.randint(4, most)])
        pairs = list(combinations(rng.sample(nodes, len(nodes)), 2))
        density, confounding = rng.uniform(0.2, 0.55), rng.choice([0, 0.1, 0.2]) * hidden
        arcs = [pair for pair in pairs if rng.random() < density]
        bidirected = [pair for pair in pairs if rng.random() < confounding]
        latent = [node for node in nodes[2:] if rng.random() < 0.15 * hidden]
        yield Graph(arcs, bidirected, nodes=nodes, latent=latent), rng


def random_ends(graph, rng):
    """Two disjoint sets of observed nodes, mostly single and mostly in causal order, and all other nodes."""
    observed = [node for node in graph.order if node not in graph.latent]
    ends = rng.sample(observed, min(len(observed), rng.choice([2, 2, 2, 3, 4])))
    if rng.random() < 0.8:
        ends.sort(key=graph.order.index)
    split = rng.randrange(1, len(ends))
    return set(ends[:split]), set(ends[split:]), [node for node in graph.nodes if node not in ends]


def some(nodes, rng, chance=0.3):
    return {node for node in nodes if rng.random() < chance}


def subsets(nodes):
    nodes = sorted(nodes)
    return map(frozenset, chain(*(combinations(nodes, size) for size in range(len(nodes) + 1))))


def minimal(sets):
    return [one for one in sets if not any(other < one for other in sets)]


def same_sets(got, expected):
    """Whether the lists agree but for order, so that a repeat is a fault."""
    return sorted(map(sorted, got)) == sorted(map(sorted, expected))


def every_path(graph, x, y):
    """Each path with only its first node in `x` and its last in `y`, as (nodes, arrows)."""
    edges = [(a, "->", b) for a, b in graph.arcs] + [(b, "<-", a) for a, b in graph.arcs]
    edges += [(a, "<->", b) for pair in graph.bidirected for a, b in (pair, pair[::-1])]
    walks = [((source,), ()) for source in x]
    for nodes, arrows in walks:
        for a, arrow, b in edges:
            if a == nodes[-1] and b not in nodes and b not in x:
                walks.append(((*nodes, b), (*arrows, arrow)))
    return [(nodes, arrows) for nodes, arrows in walks if nodes[-1] in y]


def is_open(graph, path, given):
    nodes, arrows = path
    return all(
        graph.descendants(node) & set(given) if before[-1] == ">" and after[0] == "<" else node not in given
        for before, node, after in zip(arrows, nodes[1:], arrows[1:], strict=False)
    )


def is_causal(path):
    return set(path[1]) == {"->"}


def separated(graph, x, y, given):
    return not any(is_open(graph, path, given) for path in every_path(graph, x, y))


def confounded_graphs(count):
    for graph, rng in random_graphs(count, most=6, hidden=False):
        chain = list(zip(graph.order, graph.order[1:], strict=False))
        apart = [pair for pair in combinations(graph.order, 2) if pair not in chain]
        yield Graph([*chain, *graph.arcs[:1]], rng.sample(apart, rng.randint(1, 3)))


def elementary(graph):
    observed = set(graph.nodes) - graph.latent
    pairs = map(frozenset, combinations(observed, 2))
    return {(pair, z) for pair in pairs for z in subsets(observed - pair) if graph.d_separated(*pair, z)}
