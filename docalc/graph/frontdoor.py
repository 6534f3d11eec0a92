"""Front-door sets (Pearl, Causality, 2009, section 3.3.2).

Z is one if it lies on every causal path from X to Y, no back-door path from X to Z is open, and X blocks
every back-door path from Z to Y. Grow a region up from Y until allowed nodes wall it in. A node below the
region, or below a `<->` at it, has a back door to Y, so it cannot be wall and the region grows over it.
The wall is a front-door set unless the region reaches X (after Wienöbst, van der Zander & Liśkiewicz 2024).
"""

from collections.abc import Iterator

from docalc.graph.graph import Graph, Nodes
from docalc.graph.search import passing, reachable
from docalc.graph.separation import Set
from docalc.graph.separators import SeparationTask, incomparable_sets
from docalc.limits import FRONT_DOORS


def front_doors(graph: Graph, x: Nodes, y: Nodes, using: Nodes = (), avoiding: Nodes = ()) -> Iterator[Set]:
    """Every front-door set that holds `using`, avoids `avoiding` and can spare no other member."""
    task = SeparationTask.of(graph, x, y, using, avoiding)
    allowed = task.allowed - behind_back_doors(graph, task.x)
    after_x = graph.descendants(task.x) | task.required
    spend = FRONT_DOORS.tally("The search for front-door sets", "Rule variables out with avoiding.")

    def wall(within: Set, kept: Set) -> Set | None:
        found = _wall(graph, task.x, task.y, within, kept)
        return None if found is None else found | task.required

    def find(kept: Set, barred: Set) -> Set | None:
        if (found := wall(allowed - barred, kept)) is None:
            return None
        # Most members that no causal path meets can be spared, and one search drops them all.
        if not found <= after_x and (smaller := wall(found & after_x, task.required)) is not None:
            found = smaller
        for node in graph.sorted(found - task.required - _alone_on_a_path(graph, task.x, task.y, found)):
            if node in found and (smaller := wall(found - {node}, task.required)) is not None:
                found = smaller
        if not kept <= found:
            spend(len(graph.nodes))
        return found

    return incomparable_sets(graph, find, task.required)


def behind_back_doors(graph: Graph, x: Set) -> set[str]:
    """The nodes to which a back-door path from `x` is open."""
    return reachable(graph.cut(out_of=x), x, passing(blockers=(), colliders=()))


def _alone_on_a_path(graph: Graph, x: Set, y: Set, wall: Set) -> set[str]:
    """The members of a wall that some causal path meets alone, so that none of them can be spared."""
    return graph.descendants(x, stop=wall) & graph.ancestors(y, stop=wall) & wall


def _wall(graph: Graph, x: Set, y: Set, allowed: Set, kept: Set) -> Set | None:
    """The allowed front-door set nearest to `y`, unless no allowed one can hold `kept`."""
    region, wall, spoilt = list(y), set[str](), set[str]()
    inside = set(y)
    for node in region:
        below = [node, *graph.spouses(node)]
        for lower in below:
            if lower not in spoilt and lower not in x:
                spoilt.add(lower)
                below.extend(graph.children(lower))
        for candidate in (*graph.parents(node), *wall.intersection(below)):
            if candidate in x:
                return None
            if candidate in allowed and candidate not in spoilt:
                wall.add(candidate)
            elif candidate not in inside:
                inside.add(candidate)
                region.append(candidate)
    return frozenset(wall - inside) if kept <= allowed and spoilt.isdisjoint(kept) else None
