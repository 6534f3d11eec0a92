from docalc.graph.adjustment import adjustment, adjustment_faults, back_door_fault, optimal_set
from tests.graph.oracle import every_path, graph_of, is_causal, is_open, random_ends, random_graphs, same_sets, subsets


def test_the_criterion_agrees_with_its_definition_on_every_subset():
    for graph, rng in random_graphs(250):
        x, y, rest = random_ends(graph, rng)
        every = every_path(graph, x, y)
        on_causal = {node for path in every if is_causal(path) for node in path[0][1:]}
        forbidden = graph.cut(into=x).descendants(on_causal)
        back_doors = [path for one in x for path in every_path(graph, {one}, y) if path[1][0] != "->"]
        valid = []
        for z in subsets(set(rest) - graph.latent):
            left_open = [path for path in every if not is_causal(path) and is_open(graph, path, z)]
            faults = adjustment_faults(graph, x, y, z)
            assert bool(faults) == bool(left_open or z & forbidden)
            for fault in faults:
                path = fault.path.nodes, fault.path.arrows
                if fault.node:
                    assert is_causal(path) and path in every and fault.via in path[0]
                    assert fault.node in z & graph.descendants(fault.via)
                else:
                    assert path in left_open
            valid += [] if faults else [z]
            fails = z & graph.descendants(x) or any(is_open(graph, path, z) for path in back_doors)
            assert bool(back_door_fault(graph, x, y, z)) == bool(fails)
        assert same_sets(adjustment(graph, x, y).all(), valid)


def test_the_direct_effect_needs_every_other_path_blocked():
    for graph, _ in random_graphs(150):
        others = [path for path in every_path(graph, {"A"}, {"B"}) if path[1] != ("->",)]
        candidates = subsets(set(graph.nodes) - graph.latent - graph.descendants("B") - {"A"})
        valid = [z for z in candidates if not any(is_open(graph, path, z) for path in others)]
        assert same_sets(adjustment(graph, "A", "B", direct=True).all(), valid)


def test_the_optimal_set_tells_more_of_the_outcome_and_less_of_the_exposure_than_any_rival():
    kinds = set()
    for graph, rng in random_graphs(600, most=8):
        x, y, _ = random_ends(graph, rng)
        task = adjustment(graph, x, y)
        if (found := optimal_set(graph, task)) is None:
            assert not list(task.all())
            continue
        best, of_all = found
        kinds.add(of_all)
        assert not adjustment_faults(graph, x, y, best)
        for rival in task.all() if of_all else task.minimal():
            assert graph.d_separated(y, rival - best, x | best)
            assert graph.d_separated(x, best - rival, rival)
    assert kinds == {True, False}


def test_the_optimal_set_need_not_be_minimal():
    graph = graph_of("I->X Z->X Z->Y X->M M->Y W->M")
    assert optimal_set(graph, adjustment(graph, "X", "Y")) == ({"Z", "W"}, True)
