from docalc.graph import Graph
from docalc.graph.frontdoor import front_doors
from tests.graph.oracle import graph_of, minimal, random_ends, random_graphs, same_sets, some, subsets


def is_front_door(graph, x, y, z):
    return (
        y.isdisjoint(graph.descendants(x, stop=z))
        and graph.d_separated(x, z, out_of=x)
        and graph.d_separated(z, y, x, out_of=z)
    )


def test_front_doors_agree_with_trying_every_subset():
    several = 0
    for graph, rng in random_graphs(1500, most=9):
        x, y, rest = random_ends(graph, rng)
        if rng.random() < 0.7:
            x, y, rest = {graph.order[0]}, {graph.order[-1]}, graph.order[1:-1]
        graph = graph.without(arc for arc in graph.arcs if (x | y).issuperset(arc))
        using = some(rest, rng, 0.04)
        valid = [z for z in subsets(set(rest) - graph.latent) if using <= z and is_front_door(graph, x, y, z)]
        assert same_sets(front_doors(graph, x, y, using), minimal(valid))
        several += len(minimal(valid)) > 1
    assert several > 20


def test_a_row_of_diamonds_has_few_sets_and_takes_few_tries():
    arcs = [arc for i in range(30) for side in "AB" for arc in [(f"M{i}", f"{side}{i}"), (f"{side}{i}", f"M{i + 1}")]]
    assert len(list(front_doors(Graph(arcs, [("M0", "M30")]), "M0", "M30"))) == 30 + 29


def test_many_parallel_paths_need_one_member_each():
    graph = graph_of("X<->Y " + " ".join(f"X->A{i} A{i}->B{i} B{i}->Y" for i in range(6)))
    found = list(front_doors(graph, "X", "Y"))
    assert len(set(found)) == len(found) == 2**6 and {len(door) for door in found} == {6}
