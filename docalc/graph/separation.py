"""The yes-or-no test of d-separation, which looks at ancestors only.

X and Y are d-separated by Z exactly when nothing joins them among the ancestors of X, Y and Z, once
the arcs out of Z are gone and directions are forgotten (Darwiche, Modeling and Reasoning with Bayesian
Networks, 2009, chapter 4). So give X one colour, Y another and each node of Z its own, let all colours
climb together, merge those that meet, and stop as soon as X's meets Y's.

Most pairs that are connected simply have a common ancestor. One climber from each side, both heading
for the same root, finds that without looking left or right, so they go first.
"""

from collections.abc import Mapping, Sequence

Neighbours = Mapping[str, tuple[str, ...]]
Set = frozenset[str]
_X, _Y = 0, 1


class SeparationTest:
    """The test for one graph, whose nodes come in topological `order`."""

    def __init__(self, order: Sequence[str], parents: Neighbours, spouses: Neighbours) -> None:
        self._spouses = spouses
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
        if not x.isdisjoint(y):
            return True
        parents, spouses = self._parents, self._spouses
        colours = dict.fromkeys(x, _X) | dict.fromkeys(y, _Y)
        merged = [_X, _Y]
        for node in given:
            colours[node] = colour = len(merged)
            merged.append(colour)
        queue = list(colours)
        for node in queue:
            if node in into:
                continue
            colour = colours[node]
            for parent in parents[node]:
                if parent in closed:
                    continue
                if parent not in colours:
                    colours[parent] = colour
                    queue.append(parent)
                elif colours[parent] != colour and _merge(merged, colour, colours[parent]):
                    return True
            for spouse in spouses[node]:
                if spouse in colours and spouse not in into and _merge(merged, colour, colours[spouse]):
                    return True
        return False


def _merge(merged: list[int], a: int, b: int) -> bool:
    """Merges two colours into the lower one, and says whether they were those of X and Y."""
    while (lower := merged[a]) != a:
        merged[a] = a = merged[lower]
    while (lower := merged[b]) != b:
        merged[b] = b = merged[lower]
    if a > b:
        a, b = b, a
    merged[b] = a
    return a == _X and b == _Y
