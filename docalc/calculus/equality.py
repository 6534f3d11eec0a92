"""Proofs that two formulas are equal in every model of a graph. Finding none proves nothing."""

from collections.abc import Callable, Iterator

from docalc.calculus.identification import Identification
from docalc.calculus.normal_form import normal_form
from docalc.calculus.rules import Condition, condition
from docalc.formula.tree import (
    Formula,
    Name,
    Term,
    map_terms,
    product,
    ratio,
    substitute,
    summed,
    term,
    terms,
    variables,
)
from docalc.graph import Graph


def by_rules(graph: Graph, left: Formula, right: Formula) -> list[Condition] | None:
    """The rules that, each used on one term, leave only the laws of probability between the sides."""
    ours, theirs = (list(dict.fromkeys(terms(side))) for side in (left, right))
    used: dict[Term, tuple[Term, Condition]] = {}
    if normal_form(left) == normal_form(right):
        return []
    for start in (one for one in ours if one not in theirs):
        for end in (one for one in theirs if one not in ours):
            if (needed := condition(graph, start, end)) and needed.holds(graph):
                used.setdefault(start, (end, needed))
    rewritten = map_terms(lambda one: used[one][0] if one in used else one, left)
    return [needed for _, needed in used.values()] if normal_form(rewritten) == normal_form(right) else None


def by_normal_forms(graph: Graph, left: Formula, right: Formula) -> bool:
    """Whether the sides have one normal form once their terms are all reduced, identified or factorised."""
    pairs = ((map_terms(rewrite, left), map_terms(rewrite, right)) for rewrite in _rewritings(graph))
    return any(normal_form(one) == normal_form(other) for one, other in pairs)


def _rewritings(graph: Graph) -> Iterator[Callable[[Term], Formula]]:
    def reduced(one: Term) -> Term:
        return Identification(graph, one).reduced

    def identified(one: Term) -> Formula:
        return Identification(graph, one).formula or reduced(one)

    yield reduced
    yield identified
    yield lambda one: _factorised(graph, one)
    yield lambda one: map_terms(lambda inner: _factorised(graph, inner), identified(one))


def _factorised(graph: Graph, one: Term) -> Formula:
    return ratio(_joint(graph, one.of + one.given, one.do), _joint(graph, one.given, one.do))


def _joint(graph: Graph, of: tuple[Name, ...], do: tuple[Name, ...]) -> Formula:
    """P(of | do) as a sum of the product of Q[district] over the districts of its ancestors (Tian and Pearl 2002)."""
    scope = graph.ancestors(variables(of), stop=variables(do)) - variables(do)
    factors = [term(district, do=graph.parents_outside(district)) for district in graph.districts(scope)]
    return substitute(summed(scope - variables(of), product(factors)), {Name(n.variable): n for n in of + do})
