from itertools import islice

from docalc.graph import Graph
from docalc.graph.separators import SeparationTask, markov_blanket
from tests.graph.oracle import minimal, random_ends, random_graphs, same_sets, some, subsets


def test_each_list_agrees_with_trying_every_subset():
    for graph, rng in random_graphs(700, most=9):
        x, y, rest = random_ends(graph, rng)
        graph = graph.without(arc for arc in graph.arcs if (x | y).issuperset(arc))
        using = some(rest, rng, 0.08)
        avoiding = some(rest, rng, 0.08) - using
        candidates = subsets(set(rest) - avoiding - graph.latent)
        valid = [z for z in candidates if using <= z and graph.d_separated(x, y, z)]
        task = SeparationTask.of(graph, x, y, using, avoiding)
        assert same_sets(task.all(), valid)
        assert same_sets(task.minimal(), minimal(valid))
        assert same_sets(task.smallest(), [z for z in valid if len(z) == len(valid[0])])


def test_sets_come_one_by_one_from_a_huge_family():
    routes = [[("X", f"A{index}"), (f"A{index}", f"B{index}"), (f"B{index}", "Y")] for index in range(40)]
    task = SeparationTask.of(Graph(arc for route in routes for arc in route), "X", "Y")
    for family in task.minimal(), task.smallest(), task.all():
        assert len(set(islice(family, 10))) == 10


def test_the_blanket_is_the_least_set_that_screens_off_the_rest():
    for graph, rng in random_graphs(200):
        x, _, _ = random_ends(graph, rng)
        others = set(graph.nodes) - graph.latent - x
        assert minimal([z for z in subsets(others) if graph.d_separated(x, others - z, z)]) == [
            markov_blanket(graph, x)
        ]
