"""The part of a graph that can carry a dependence between two d-connected nodes.

It is an open path, with a directed path from each collider down to a given node. If these do not cross,
a model in which each node is a noisy parity of its parents there makes the ends dependent, which shows
that d-separation misses no independence (Geiger & Pearl 1990; Meek 1995).
"""

from itertools import pairwise

from docalc.graph.graph import Edge, Graph, Nodes
from docalc.graph.paths import Path, directed_path, open_path
from docalc.graph.separation import Set


def carrier(dag: Graph, x: Nodes, y: Nodes, given: Nodes) -> tuple[Path, Graph] | None:
    """An open path, and a tree of arcs that holds it and keeps it open. The graph has no `<->`."""
    given = dag.node_set(given)
    if (path := open_path(dag, x, y, given)) is None:
        return None
    ends = path.nodes[0], path.nodes[-1]
    tree = Graph(_arcs_of(dag, path, given), nodes=dag.nodes)
    if len({node for arc in tree.arcs for node in arc}) <= len(tree.arcs):
        for arc in tree.arcs:
            if not (thinner := tree.without([arc])).d_separated(*ends, given):
                tree = thinner
        path = open_path(tree, *ends, given)
        assert path
    return path, tree


def _arcs_of(dag: Graph, path: Path, given: Set) -> list[Edge]:
    steps = zip(pairwise(path.nodes), path.arrows, strict=True)
    arcs = [(a, b) if arrow == "->" else (b, a) for (a, b), arrow in steps]
    for junction in path.junctions:
        if junction.kind == "collider" and (descent := directed_path(dag, junction.node, given)):
            arcs.extend(pairwise(descent.nodes))
    return arcs
