from itertools import permutations

import pytest

from docalc.errors import DocalcError
from docalc.graph import Graph
from docalc.graph.equivalence import equivalent_dags, reversible_arcs, telling_apart
from tests.graph.oracle import elementary, graph_of, random_graphs


def test_a_class_is_the_orientations_with_the_same_independencies():
    for graph, _ in random_graphs(60, most=5, hidden=False):
        orientations = {
            Graph((sorted(arc, key=order.index) for arc in graph.arcs), nodes=graph.nodes)
            for order in permutations(graph.nodes)
        }
        implied = elementary(graph)
        members = {other for other in orientations if elementary(other) == implied}
        found = list(equivalent_dags(graph))
        assert len(found) == len(members) and set(found) == members
        for other in [*orientations, graph.without(graph.arcs[:1])]:
            difference = telling_apart(graph, other)
            assert (difference is None) == (other in members)
            if difference:
                statement, in_first = difference
                assert (graph.d_separated(*statement), other.d_separated(*statement)) == (
                    in_first,
                    not in_first,
                )


def test_the_reversible_arcs_are_those_that_some_member_lacks():
    for graph, _ in random_graphs(150, hidden=False):
        lacking = {arc for member in equivalent_dags(graph) for arc in set(graph.arcs) - set(member.arcs)}
        assert set(reversible_arcs(graph)) == lacking


def test_hidden_causes_and_other_variables_are_refused():
    with pytest.raises(DocalcError, match="A and B have one"):
        reversible_arcs(graph_of("U->A U->B", latent="U"))
    with pytest.raises(DocalcError, match="only one has B and C"):
        telling_apart(graph_of("A->B"), graph_of("A->C"))
