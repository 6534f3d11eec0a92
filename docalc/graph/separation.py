"""The yes-or-no test of d-separation, which looks at ancestors only.

X and Y are d-separated by Z exactly when nothing joins them among the ancestors of X, Y and Z, once
the arcs out of Z are gone and directions are forgotten (Darwiche, Modeling and Reasoning with Bayesian
Networks, 2009, chapter 4). So give X one colour, Y another and each node of Z its own, let all colours
climb together, latest node first, and merge those that meet. Stop when X's meets Y's, or when one of the
two has nowhere left to go.

Most pairs that are connected simply have a common ancestor. One climber from each side, both heading
for the same root, finds that without looking left or right, so they go first.
"""

from collections.abc import Mapping, Sequence
from heapq import heappop, heappush

Neighbours = Mapping[str, tuple[str, ...]]
Set = frozenset[str]
_X, _Y = 0, 1


class SeparationTest:
    """The test for one graph, whose nodes come in topological `order`."""

    def __init__(self, order: Sequence[str], parents: Neighbours, spouses: Neighbours) -> None:
        self._order, self._spouses = order, spouses
        self._rank = {node: rank for rank, node in enumerate(order)}
        self._parents: dict[str, list[str]] = {}
        # For each node, the first root above it and the arcs to climb. Its parents are sorted by that.
        way_up: dict[str, tuple[int, int]] = {}
        for rank, node in enumerate(order):
            self._parents[node] = above = sorted(parents[node], key=way_up.__getitem__)
            root, climb = way_up[above[0]] if above else (rank, -1)
            way_up[node] = root, climb + 1

    def separated(self, x: Set, y: Set, given: Set, into: Set, out_of: Set) -> bool:
        """Whether `given` separates `x` from `y`, without arrowheads at `into` and arcs from `out_of`."""
        if not (given.isdisjoint(x) and given.isdisjoint(y)):
            x, y = x - given, y - given
        if not (x and y):
            return True
        if not x.isdisjoint(y):
            return False
        closed = given | out_of if out_of else given
        return not (self._climbers_meet(x, y, into, closed) or self._colours_meet(x, y, given, into, closed))

    def _climbers_meet(self, x: Set, y: Set, into: Set, closed: Set) -> bool:
        parents, rank = self._parents, self._rank
        lower, upper = next(iter(x)), next(iter(y))
        while lower != upper:
            if rank[lower] < rank[upper]:
                lower, upper = upper, lower
            if lower in into:
                return False
            for parent in parents[lower]:
                if parent not in closed:
                    lower = parent
                    break
            else:
                return False
        return True

    def _colours_meet(self, x: Set, y: Set, given: Set, into: Set, closed: Set) -> bool:
        rank = self._rank
        colours = dict.fromkeys(x, _X) | dict.fromkeys(y, _Y)
        # A colour can meet no other once the climb has passed the earliest node that it touches.
        merged, earliest = [_X, _Y], [min(map(rank.__getitem__, x)), min(map(rank.__getitem__, y))]
        for node in given:
            colours[node] = len(merged)
            merged.append(len(merged))
            earliest.append(rank[node])
        waiting = sorted([-rank[node] for node in colours])
        while waiting and earliest[_X] <= (now := -heappop(waiting)) >= earliest[_Y]:
            if (node := self._order[now]) in into:
                continue
            colour = _root(merged, colours[node])
            touched = [parent for parent in self._parents[node] if parent not in closed]
            for parent in touched:
                if parent not in colours:
                    colours[parent] = colour
                    heappush(waiting, -rank[parent])
            if spouses := self._spouses[node]:
                touched += [spouse for spouse in spouses if spouse not in into]
            for neighbour in touched:
                if (other := colours.get(neighbour, colour)) != colour:
                    colour, other = sorted((colour, _root(merged, other)))
                    if colour == _X and other == _Y:
                        return True
                    merged[other] = colour
                    earliest[colour] = min(earliest[colour], earliest[other])
                if rank[neighbour] < earliest[colour]:
                    earliest[colour] = rank[neighbour]
        return False


def _root(merged: list[int], colour: int) -> int:
    """The colour into which this one has been merged."""
    while (lower := merged[colour]) != colour:
        merged[colour] = colour = merged[lower]
    return colour
