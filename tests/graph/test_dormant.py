from itertools import combinations

from docalc.graph.dormant import dormant_independencies
from tests.graph.oracle import confounded_graphs, graph_of, subsets


def separable(graph, a, b):
    return any(graph.d_separated(a, b, z) for z in subsets(set(graph.nodes) - {a, b}))


def densely_connected(graph, reachable, a, b):
    """Evans's (2018) condition for a pair to have no equality constraint at all."""

    def closure(*nodes):
        return set(graph.nodes) - max((fixed for fixed in reachable if fixed.isdisjoint(nodes)), key=len)

    feeds = any(one in graph.parents(node) for one, other in [(a, b), (b, a)] for node in closure(other))
    return feeds or len(graph.districts(closure(a, b))) == 1


def fixings(graph):
    """The sets that can be fixed one node at a time, each without a descendant in its own district."""
    found = [frozenset()]
    for fixed in found:
        cut = graph.cut(into=fixed)
        for node in set(graph.nodes) - fixed:
            if cut.descendants(node) & cut.district(node) == {node} and fixed | {node} not in found:
                found.append(fixed | {node})
    return found


def test_the_pairs_are_those_that_only_fixing_separates():
    count = 0
    for graph in confounded_graphs(250):
        reachable = fixings(graph)
        expected = [
            {a, b}
            for a, b in combinations(graph.nodes, 2)
            if not separable(graph, a, b) and not densely_connected(graph, reachable, a, b)
        ]
        found = [{dormant.node, dormant.other} for dormant in dormant_independencies(graph)]
        assert sorted(map(sorted, found)) == sorted(map(sorted, expected))
        count += len(found)
    assert count > 30


def test_vermas_own_graph():
    assert list(dormant_independencies(graph_of("A->B B->C C->D B<->D"))) == [("D", "A", {"B", "D"}, {"D"})]
