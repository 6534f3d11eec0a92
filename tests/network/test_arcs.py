import random
from itertools import pairwise

import pytest

from docalc.errors import DocalcError
from docalc.network.arcs import Arcs, reached
from docalc.network.journal import Journal


def with_nodes(names):
    arcs = Arcs(Journal())
    for name in names:
        arcs.add_node(name)
    return arcs


def is_ranked(arcs):
    return all(arcs.rank[parent] < arcs.rank[child] for child in arcs.parents for parent in arcs.parents[child])


@pytest.mark.parametrize("seed", range(20))
def test_just_the_arcs_that_close_a_cycle_are_refused(seed):
    draw, names = random.Random(seed), [f"N{i}" for i in range(25)]
    arcs = with_nodes(names)
    for _ in range(120):
        parent, child = draw.choices(names, k=2)
        if parent in reached([child], arcs.children.__getitem__):
            with pytest.raises(DocalcError, match="cycle"):
                arcs.add(parent, child, stated=True)
        else:
            arcs.add(parent, child, stated=True)
        assert is_ranked(arcs)


def test_there_is_always_room_between_two_ranks():
    names = [f"N{i}" for i in range(400)]
    arcs = with_nodes(names)
    arcs.add("N0", "N1", stated=True)
    for later, name in pairwise(names[1:]):
        arcs.add("N0", name, stated=True)
        arcs.add(name, later, stated=True)
    assert is_ranked(arcs)
