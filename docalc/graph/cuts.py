"""The smallest separator, as a minimum cut of the moral graph (Acid & de Campos 1996).

In the moral graph a district and its parents are all neighbours. A hub for each district stands for
those edges, so the network stays as small as the graph. Each node is an entrance and an exit, joined by
a pipe that carries one unit if the node may be cut; augmenting paths then find the cut.
"""

from collections import defaultdict

from docalc.graph.graph import Graph
from docalc.graph.separation import Set

Place = tuple[str, str | int]
Pipes = dict[Place, dict[Place, int]]
_SOURCE, _SINK = ("source", 0), ("sink", 0)


def smallest_cut(graph: Graph, x: Set, y: Set, gone: Set, allowed: Set, most: int) -> Set | None:
    """The smallest allowed cut nearest to `x`, with `gone` cut already; None if it has over `most` nodes."""
    room = _network(graph, x, y, gone, allowed, unlimited=most + 1)
    for _ in range(most + 1):
        before = _flooded(room)
        if _SINK not in before:
            return frozenset(v for v in allowed - gone if ("in", v) in before and ("out", v) not in before)
        place: Place = _SINK
        while place != _SOURCE:
            room[before[place]][place] -= 1
            room[place][before[place]] = room[place].get(before[place], 0) + 1
            place = before[place]
    return None


def _network(graph: Graph, x: Set, y: Set, gone: Set, allowed: Set, unlimited: int) -> Pipes:
    room: Pipes = defaultdict(dict)
    for index, district in enumerate(graph.districts()):
        for node in district.union(*map(graph.parents, district)) - gone:
            room["out", node]["hub", index] = room["hub", index]["in", node] = unlimited
            room["in", node]["out", node] = 1 if node in allowed else unlimited
    room[_SOURCE] = {("out", node): unlimited for node in x}
    for node in y:
        room["in", node][_SINK] = unlimited
    return room


def _flooded(room: Pipes) -> dict[Place, Place]:
    """The places that more flow can reach, each with the place before it."""
    before: dict[Place, Place] = {_SOURCE: _SOURCE}
    queue: list[Place] = [_SOURCE]
    for place in queue:
        for onward, spare in room[place].items():
            if spare and onward not in before:
                before[onward] = place
                queue.append(onward)
        if _SINK in before:
            break
    return before
