"""Covariate adjustment: the sets Z for which P(y | do(x)) is the sum over z of P(y | x, z) P(z).

The adjustment criterion is sound and complete (Shpitser, VanderWeele & Robins 2010): Z holds no node on a
causal path from X to Y, nor a descendant of one, and blocks every other path. Those are the separators
of X and Y once the first arc of each causal path is gone (van der Zander, Liśkiewicz & Textor 2019).
Pearl's back-door criterion asks for more: no descendant of X at all.
"""

from dataclasses import dataclass, replace

from docalc.graph.graph import Graph, Nodes
from docalc.graph.paths import Path, classify, directed_path, disjoint, open_path
from docalc.graph.separation import Set
from docalc.graph.separators import SeparationTask


def causal_nodes(graph: Graph, x: Set, y: Set) -> Set:
    """The nodes after the first on causal paths from `x` to `y` that do not come back to `x`."""
    return frozenset(graph.descendants(x) & graph.ancestors(y, stop=x)) - x


def adjustment(
    graph: Graph, x: Nodes, y: Nodes, using: Nodes = (), avoiding: Nodes = (), *, direct: bool = False
) -> SeparationTask:
    """The task whose separators are the valid adjustment sets.

    For the `direct` effect they are those of Pearl's single-door criterion: no descendant of `y`, and
    every path blocked but the arc itself.
    """
    task = SeparationTask.of(graph, x, y, using, avoiding)
    after = task.y if direct else causal_nodes(graph, task.x, task.y)
    first_arcs = [(tail, head) for tail in task.x for head in graph.children(tail) if head in after]
    forbidden = graph.descendants(after, stop=task.x)
    return replace(task, graph=graph.without(first_arcs), allowed=task.allowed - forbidden)


def optimal_set(graph: Graph, task: SeparationTask) -> tuple[Set, bool] | None:
    """The valid set that gives the most precise estimate, and whether it beats all or only minimal sets.

    The best of all is the parents of the causal nodes (Henckel, Perković & Maathuis 2022). Where those
    cannot be used there may be no best, but the minimal set nearest to the outcome beats the other
    minimal ones (Smucler, Sapienza & Rotnitzky 2022).
    """
    if (nearest := task.reversed().nearest()) is None:
        return None
    observed = graph.with_latent(graph.latent - task.x - task.y).projection()
    causal = causal_nodes(observed, task.x, task.y)
    parents = frozenset[str]().union(*map(observed.parents, causal)) - causal - task.x
    confounded = any(not causal.issuperset(observed.spouses(node)) for node in causal)
    if task.y <= causal and not confounded and task.required <= parents <= task.allowed:
        return parents, True
    return nearest, False


@dataclass(frozen=True)
class Fault:
    """What is wrong with a set: a `node` that may not be in it, or else a path that it leaves open.

    With a node, `path` is a causal path, and `via` the node on it that it is or descends from.
    """

    path: Path
    node: str | None = None
    via: str | None = None


def adjustment_faults(graph: Graph, x: Nodes, y: Nodes, given: Nodes, *, direct: bool = False) -> list[Fault]:
    """Why the set fails the adjustment criterion: its first forbidden node, and a path left open."""
    x, y, given = disjoint(graph, x, y, given)
    task = adjustment(graph, x, y, direct=direct)
    after = y if direct else causal_nodes(graph, x, y)
    faults = []
    if forbidden := graph.sorted(given & graph.descendants(after, stop=x)):
        descent = directed_path(graph, after, forbidden, avoiding=x)
        assert descent
        via = descent.nodes[0]
        faults.append(Fault(descent if direct else _causal_path_through(graph, x, via, y), descent.nodes[-1], via))
    if path := open_path(task.graph, x, y, given):
        faults.append(Fault(path))
    return faults


def _causal_path_through(graph: Graph, x: Set, node: str, y: Set) -> Path:
    before, after = directed_path(graph, x, node), directed_path(graph, node, y, avoiding=x)
    assert before and after
    return classify([("->", name) for name in before.nodes + after.nodes[1:]], {})


def back_door_fault(graph: Graph, x: Nodes, y: Nodes, given: Nodes) -> Fault | None:
    """Why the set fails Pearl's back-door criterion, which each exposure must meet by itself."""
    x, y, given = disjoint(graph, x, y, given)
    if descent := directed_path(graph, x, given):
        return Fault(descent, descent.nodes[-1], descent.nodes[0])
    for exposure in graph.sorted(x):
        if not graph.d_separated(exposure, y, given, out_of=exposure):
            path = open_path(graph.cut(out_of=exposure), exposure, y, given)
            assert path
            return Fault(path)
    return None
