"""The yes-or-no test of d-separation, which looks at ancestors only.

X and Y are d-separated by Z exactly when nothing joins them among the ancestors of X, Y and Z, once
the arcs out of Z are gone and directions are forgotten (Darwiche, Modeling and Reasoning with Bayesian
Networks, 2009, chapter 4). So give X one colour, Y another and each node of Z its own, let all colours
climb together, merge those that meet, and stop as soon as X's meets Y's.
"""

from collections.abc import Mapping, Sequence

_X, _Y = 0, 1


def separated(
    parents: Mapping[str, Sequence[str]],
    spouses: Mapping[str, Sequence[str]],
    x: frozenset[str],
    y: frozenset[str],
    given: frozenset[str],
    into: frozenset[str],
    out_of: frozenset[str],
) -> bool:
    """Whether `given` separates `x` from `y`, without arrowheads at `into` and arcs from `out_of`."""
    colours = dict.fromkeys(x, _X)
    for node in y:
        if node in x and node not in given:
            return False
        colours[node] = _Y
    merged = [_X, _Y]
    for node in given:
        colours[node] = colour = len(merged)
        merged.append(colour)
    closed = given | out_of if out_of else given
    queue = list(colours)
    for node in queue:
        if node in into:
            continue
        colour = colours[node]
        for parent in parents[node]:
            if parent not in colours:
                if parent not in closed:
                    colours[parent] = colour
                    queue.append(parent)
            elif (met := colours[parent]) != colour and parent not in closed and _merge(merged, colour, met):
                return False
        for spouse in spouses[node]:
            if spouse in colours and spouse not in into and _merge(merged, colour, colours[spouse]):
                return False
    return True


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
