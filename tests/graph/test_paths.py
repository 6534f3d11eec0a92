from itertools import combinations, islice, pairwise

import pytest

from docalc.errors import DocalcError
from docalc.graph import Graph
from docalc.graph.paths import open_path, paths
from tests.graph.oracle import every_path, graph_of, is_open, random_ends, random_graphs, some


def test_paths_are_all_found_shortest_first_and_the_open_one_is_among_them():
    for graph, rng in random_graphs(400):
        x, y, rest = random_ends(graph, rng)
        given = some(rest, rng)
        expected = [path for path in every_path(graph, x, y) if y.isdisjoint(path[0][:-1])]
        found = list(paths(graph, x, y, given))
        assert sorted((path.nodes, path.arrows) for path in found) == sorted(expected)
        assert all(len(a.nodes) <= len(b.nodes) for a, b in pairwise(found))
        assert all(path.open == is_open(graph, (path.nodes, path.arrows), given) for path in found)
        opened = [path for path in found if path.open]
        reason = open_path(graph, x, y, given)
        assert reason in opened and len(reason.nodes) == len(opened[0].nodes) if opened else reason is None


def test_a_path_explains_itself():
    graph = graph_of("X->N K->N K->Y N->R X<->Y X->dog-out dog-out->Y")
    confounded, causal, collider = paths(graph, "X", "Y", {"R", "dog-out"})
    assert (str(confounded), confounded.kind, confounded.open) == ("X <-> Y", "back-door", True)
    assert (str(causal), causal.kind) == ('X -> "dog-out" -> Y', "causal")
    assert causal.reason == 'chain "dog-out" is observed, so it blocks'
    assert (str(collider), collider.kind) == ("X -> N <- K -> Y", "neither")
    assert [junction.kind for junction in collider.junctions] == ["collider", "fork"]
    assert collider.reason == "collider N is opened by its observed descendant R"


def test_the_first_paths_come_without_the_rest():
    names = [f"V{index}" for index in range(40)]
    assert len(list(islice(paths(Graph(combinations(names, 2)), "V0", "V39"), 100))) == 100
    dead_end = Graph([*combinations(names, 2), ("X", "V0"), ("V0", "Y")])
    assert [str(path) for path in paths(dead_end, "X", "Y")] == ["X -> V0 -> Y"]


def test_a_long_chain_has_one_path():
    graph = Graph(pairwise(f"V{index}" for index in range(10_000)))
    assert list(paths(graph, "V0", "V9999")) == [open_path(graph, "V0", "V9999")]


def test_the_ends_must_differ():
    with pytest.raises(DocalcError, match="A has two roles"):
        paths(graph_of("A->B"), "A", {"A", "B"})
