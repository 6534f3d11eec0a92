import random
from fractions import Fraction

import pytest

from docalc.errors import DocalcError
from docalc.formats import peers
from tests.formats.samples import C_ROWS, PLAIN_WORDS, marginal, meaning, random_network, read, rows
from tests.formats.test_bif import LABELLED

GRAPH = "dag { X [exposure] M [adjusted] Y [outcome] U [latent] X -> M -> Y; U -> M; X <-> Y }"


def test_networkx_sees_a_hidden_cause_as_a_node():
    networkx = pytest.importorskip("networkx")
    graph = peers.to_networkx(read(GRAPH))
    assert not networkx.is_d_separator(graph, "X", "Y", {"M", "U"})
    assert peers.from_networkx(graph) == read(GRAPH)


def test_networkx_marks_and_refusals():
    networkx = pytest.importorskip("networkx")
    graph = networkx.MultiDiGraph([(1, 2), (1, 2, {"bidirected": True})])
    assert peers.from_networkx(graph) == read("dag { 1 -> 2; 1 <-> 2 }")
    for bad, words in [
        (networkx.Graph([(1, 2)]), "undirected"),
        (networkx.DiGraph([(1, 2), (2, 1)]), "cycle"),
        (networkx.DiGraph([(1, "1")]), "both written"),
        ([(1, 2)], "type list"),
    ]:
        with pytest.raises(DocalcError, match=words):
            peers.from_networkx(bad)


def test_pgmpy_round_trips():
    inference = pytest.importorskip("pgmpy.inference")
    assert meaning(peers.from_pgmpy(peers.to_pgmpy(read(LABELLED)))) == meaning(read(LABELLED))
    assert peers.from_pgmpy(peers.to_pgmpy(read(GRAPH))) == read(GRAPH)
    network = random_network(random.Random(1), PLAIN_WORDS)
    engine = inference.VariableElimination(peers.to_pgmpy(network))
    for name in network.values:
        assert list(engine.query([name]).values) == pytest.approx(list(marginal(network, name).values()))


def test_pgmpy_tables_may_order_a_parents_states_differently():
    discrete = pytest.importorskip("pgmpy.factors.discrete")
    model = pytest.importorskip("pgmpy.models").DiscreteBayesianNetwork([("A", "B")])
    states = {"B": [0, 1], "A": ["n", "y"]}
    model.add_cpds(
        discrete.TabularCPD("A", 2, [[0.1], [0.9]], state_names={"A": ["y", "n"]}),
        discrete.TabularCPD("B", 2, [[0.3, 1], [0.7, 0]], ["A"], [2], state_names=states),
    )
    assert rows(peers.from_pgmpy(model), "B") == [[1, 0], [Fraction(3, 10), Fraction(7, 10)]]


def test_a_pgmpy_admg():
    graph = pytest.importorskip("pgmpy.base").ADMG([("X", "Y")], [("X", "Y")])
    assert peers.from_pgmpy(graph) == read("dag { X -> Y; X <-> Y }")


def test_pyagrum():
    network = pytest.importorskip("pyagrum").fastBN("A{a0|a1}->C{c0|c1}<-B{b0|b1|b2}")
    for index, row in enumerate(C_ROWS):
        network.cpt("C")[{"A": index // 3, "B": index % 3}] = [float(entry) for entry in row]
    contents = peers.from_pyagrum(network)
    assert (contents.tables["C"].parents, contents.values["B"]) == (("A", "B"), ("b0", "b1", "b2"))
    assert rows(contents, "C") == C_ROWS
