"""Proofs that no formula exists. Failing to find one is never such a proof.

The sources are first made stronger: each experiment sees all variables, at all values, without selection. Then
the question is identifiable just if each district's factor follows from one source (Lee, Correa and Bareinboim
2019; Kivva, Mokhtarian, Etesami and Kiyavash 2022; with conditions, Kivva, Etesami and Kiyavash 2023) whose
population is not marked as different at that district (Lee, Correa and Bareinboim 2020). What the stronger sources
do not determine, the real ones do not either.
"""

from collections.abc import Sequence
from typing import NamedTuple

from docalc.calculus.fusion.sources import fixed, is_within_reach
from docalc.calculus.masks import Goal, Masks
from docalc.calculus.moves import Moves
from docalc.formula.tree import Term, variables
from docalc.graph import Graph


class Gap(NamedTuple):
    """What the question needs and no source has: variables that are `absent` from all, or the factor Q[district]."""

    absent: tuple[str, ...] = ()
    district: tuple[str, ...] = ()


def gap(graph: Graph, masks: Masks, question: Term, sources: Sequence[Term]) -> Gap | None:
    """The reason why the sources do not determine the question, if the complete method finds one."""
    seen = masks.mask(variables(name for source in sources for name in source.names))
    markers = _markers(graph, question, sources)
    asked, held = masks.goal(question), masks.mask(markers)
    if absent := sum(masks.reduced(asked)) & ~seen:
        return Gap(absent=masks.variables(absent))
    goal = masks.reduced(Goal(asked.of, asked.given & ~held, asked.do | held))
    stronger = [Moves(masks, Goal(seen & ~do, 0, do)) for do in (masks.goal(source).do | held for source in sources)]
    foreign = [markers & variables(fixed(source.given) - set(question.given)) for source in sources]
    differing = [masks.mask({child for marker in own for child in graph.children(marker)}) for own in foreign]
    for district in masks.districts(stronger[0].scope(goal), seen):
        factor = masks.reduced(Goal(district, 0, seen & ~district))
        usable = (moves for moves, other in zip(stronger, differing, strict=True) if not other & district)
        if not any(is_within_reach(moves, factor) for moves in usable):
            return Gap(district=masks.variables(district))
    return None


def _markers(graph: Graph, question: Term, sources: Sequence[Term]) -> frozenset[str]:
    """The nodes that tell populations apart: they have no cause, and stand only as conditions with a value.

    If the question names a population, each source must say which it is from. Otherwise it could be a mixture.
    """
    every = (question, *sources)
    marked = variables(name for source in sources for name in fixed(source.given))
    varying = variables(n for term in every for n in term.names if n.value is None or n not in term.given)
    mixed = {node for source in sources for node in variables(question.given) - variables(source.given)}
    return frozenset(node for node in marked - varying - mixed if not graph.parents(node) and not graph.spouses(node))
