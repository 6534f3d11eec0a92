"""Arcs that are added one at a time and never close a cycle.

Each node keeps a rank above those of its parents. A new arc that runs against the ranks reorders only the nodes
between its ends (Pearce and Kelly 2006).
"""

import itertools
from collections.abc import Callable, Iterable
from typing import TypeVar

from docalc.errors import DocalcError
from docalc.network.journal import Journal

Node = TypeVar("Node")


class Arcs:
    """`parents[child][parent]` is True if that arc was stated, and False if a definition implies it."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._ranks = itertools.count(1)
        self.parents: dict[str, dict[str, bool]] = {}
        self.children: dict[str, dict[str, bool]] = {}
        self.rank: dict[str, int] = {}

    def add_node(self, name: str) -> None:
        """Adds a node without arcs."""
        self._journal.put(self.parents, name, {})
        self._journal.put(self.children, name, {})
        self._journal.put(self.rank, name, next(self._ranks))

    def add(self, parent: str, child: str, stated: bool) -> None:
        """Adds an arc, or marks an implied one as stated."""
        if self.rank[parent] >= self.rank[child]:
            self._reorder(parent, child)
        self._journal.put(self.parents[child], parent, stated)
        self._journal.put(self.children[parent], child, stated)

    def remove(self, parent: str, child: str) -> None:
        """Removes an arc."""
        self._journal.remove(self.parents[child], parent)
        self._journal.remove(self.children[parent], child)

    def _reorder(self, parent: str, child: str) -> None:
        rank = self.rank
        if parent != child and not self.parents[parent]:
            self._journal.put(rank, parent, -next(self._ranks))
        elif parent != child and not self.children[child]:
            self._journal.put(rank, child, next(self._ranks))
        else:
            below = self._between(child, self.children, child, parent)
            if parent in below:
                raise _cycle(parent, below)
            above = self._between(parent, self.parents, child, parent)
            moved = sorted(above, key=rank.__getitem__) + sorted(below, key=rank.__getitem__)
            for name, place in zip(moved, sorted(rank[name] for name in moved), strict=True):
                self._journal.put(rank, name, place)

    def _between(self, start: str, steps: dict[str, dict[str, bool]], low: str, high: str) -> dict[str, str | None]:
        """What can be reached within two nodes' ranks, each node with the one before it."""
        before: dict[str, str | None] = {start: None}
        waiting = [start]
        for name in waiting:
            for other in steps[name]:
                if other not in before and self.rank[low] <= self.rank[other] <= self.rank[high]:
                    before[other] = name
                    waiting.append(other)
        return before


def reached(start: Iterable[Node], beside: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """The nodes at the start, and all that steps to a node `beside` lead to, nearest first."""
    found = list(dict.fromkeys(start))
    seen = set(found)
    for node in found:
        for other in beside(node):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def _cycle(parent: str, before: dict[str, str | None]) -> DocalcError:
    from docalc.graph.graph import CycleError

    names = [parent]
    while (earlier := before[names[-1]]) is not None:
        names.append(earlier)
    return CycleError([parent, *reversed(names[1:])])
