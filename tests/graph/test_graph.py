from itertools import combinations, pairwise

import pytest

from docalc.errors import DocalcError
from docalc.graph import Graph
from tests.graph.oracle import every_path, graph_of, random_ends, random_graphs, separated, some


def test_nodes_keep_their_first_mention_and_the_order_is_stable():
    graph = Graph([("C", "A"), ("C", "A"), ("B", "D")], [("E", "A"), ("A", "E")], nodes=["A", "B"])
    assert graph.nodes == ("A", "B", "C", "D", "E")
    assert graph.order == ("B", "C", "A", "D", "E")
    assert (graph.arcs, graph.bidirected) == ((("C", "A"), ("B", "D")), (("E", "A"),))
    assert (graph.parents("A"), graph.children("B"), graph.spouses("A")) == (("C",), ("D",), ("E",))


def test_a_cycle_is_spelled_out():
    with pytest.raises(DocalcError, match=r"cycle: A -> B -> C -> A\. .*C\[t-1\] -> A\[t\]"):
        graph_of("R->A A->B C->Z B->C C->A")


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda graph: graph.parents("Rian"), "no node Rian. Did you mean Rain"),
        (lambda graph: graph.d_separated("Rain", "wet"), "Did you mean Wet"),
        (lambda graph: graph.parents(["Rain"]), "is a string"),
        (lambda graph: graph.ancestors(3), "a name or several"),
        (lambda _: Graph(["AB"]), "pairs of names"),
        (lambda _: Graph([(1, 2)]), "is a string"),
        (lambda _: graph_of("A<->A"), "to itself"),
        (lambda _: graph_of("A->A"), "A -> A"),
    ],
)
def test_bad_input_is_refused(ask, message):
    with pytest.raises(DocalcError, match=message):
        ask(graph_of("Rain->Wet"))


def test_relatives_stop_and_stay_within():
    graph = graph_of("A->B B->C C->D A<->C C<->D")
    assert graph.ancestors("D", stop="B") == graph.ancestors("D", within=["B", "C"]) == {"B", "C", "D"}
    assert graph.descendants("B") == {"B", "C", "D"}
    assert graph.districts() == [{"A", "C", "D"}, {"B"}]
    assert graph.districts(within={"A", "D"}) == [{"A"}, {"D"}]
    assert graph.subgraph({"A", "B", "C"}) == graph_of("A->B B->C C<->A")
    assert graph.cut(into="C", out_of="A") == Graph([("C", "D")], nodes=graph.nodes)


def test_separation_agrees_with_every_path_of_the_cut_graph():
    for graph, rng in random_graphs(2000):
        x, y, rest = random_ends(graph, rng)
        given, into, out_of = some(rest, rng), some(graph.nodes, rng, 0.1), some(graph.nodes, rng, 0.1)
        expected = separated(graph.cut(into, out_of), x, y, given)
        assert graph.d_separated(x, y, given, into=into, out_of=out_of) == expected


def test_a_given_node_is_separated_from_all_and_no_other_from_itself():
    graph = graph_of("A->B")
    assert graph.d_separated("A", "B", "A")
    assert graph.d_separated("A", "A", "A")
    assert not graph.d_separated("A", "A")


def test_projection_turns_hidden_paths_into_edges():
    for graph, _ in random_graphs(200):
        arcs, bidirected = [], []
        observed = [node for node in graph.order if node not in graph.latent]
        for a, b in combinations(observed, 2):
            for nodes, arrows in every_path(graph, {a}, {b}):
                collides = any(one[-1] + other[0] == "><" for one, other in pairwise(arrows))
                if graph.latent.issuperset(nodes[1:-1]) and not collides:
                    (arcs if arrows[0] == "->" else bidirected).append((a, b))
        assert graph.projection() == Graph(arcs, bidirected, nodes=observed)


def test_a_long_chain_needs_no_recursion():
    names = [f"V{index}" for index in range(10_000)]
    graph = Graph(pairwise(names), latent=names[1:-1])
    assert not graph.d_separated("V0", "V9999")
    assert graph.projection().arcs == (("V0", "V9999"),)
