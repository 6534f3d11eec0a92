"""How a distribution is had from a model's tables.

Without `do` the tables are read as they are, joined if need be by the laws of probability alone. The graph is
used only where that is not enough.
"""

from collections import defaultdict
from itertools import combinations
from math import prod
from typing import NamedTuple

from docalc.calculus.fusion.identification import Fusion
from docalc.calculus.fusion.sources import unfixed
from docalc.errors import DocalcError, listed
from docalc.formula.text import text
from docalc.formula.tree import Formula, Name, Term, free_names, variables
from docalc.graph import Graph
from docalc.questions.fusion import fused
from docalc.questions.misfit import misfit
from docalc.questions.plug_in import Tables
from docalc.syntax.spelling import spell_name


class NotInDataError(DocalcError):
    """The data and the graph do not determine the question, or no way was found in which they do."""


class Reading(NamedTuple):
    """A formula in the tables, and what an answer that uses it should say."""

    formula: Formula
    notes: tuple[str, ...] = ()


def reading(tables: Tables, asked: Term) -> Reading:
    """The formula for a distribution, or a refusal that says why there is none."""
    if not asked.of or tables.has(asked):
        return Reading(asked if asked.of else 1)
    sources = _sources(tables)
    observed = [source for source in sources if not source.do]
    if not asked.do and len(observed) > 1 and variables(asked.names) <= tables.variables:
        # Where hidden causes join all nodes, no rule applies, and the laws of probability are all that is left.
        nodes = sorted(tables.variables)
        if formula := Fusion(Graph((), combinations(nodes, 2), nodes=nodes), asked, observed).formula:
            return Reading(formula, (f"By the laws of probability: {equation(asked, formula)}.",))
    return _by_graph(tables, asked, sources)


def _sources(tables: Tables) -> list[Term]:
    """What the tables are of. Tables for each value of a condition make one for all its values."""
    alike: dict[tuple[Term, frozenset[Name]], list[Term]] = defaultdict(list)
    for source in tables.sources:
        general = unfixed(source)
        alike[general, general.free - source.free].append(source)
    found = []
    for (general, marked), group in alike.items():
        is_whole = len(group) == prod(len(tables.network.domain(name.variable)) for name in marked)
        found += [general] if is_whole else group
    return found


def _by_graph(tables: Tables, asked: Term, sources: list[Term]) -> Reading:
    graph, question = tables.network.graph, text(asked, {})
    absent = [spell_name(name) for name in sorted(variables(asked.names) - tables.variables)]
    lacking = f"The data do not have {listed(absent)}." if absent else f"No table gives {question} as it stands."
    if not graph.arcs and not graph.bidirected:
        cause = "Data alone do not say what causes what." if asked.do and not absent else lacking
        raise NotInDataError(f"{cause} {question} needs a graph: state its arcs, as in Z -> X, Y; X -> Y.")
    found = fused(graph, asked, sources, steps=False, letters={})
    if found.formula is None:
        assert found.obstacle
        if found.identifiable:
            raise NotInDataError(found.obstacle.reasons[0])
        verdict = "No formula in these data was found for" if found.identifiable is None else "The data do not identify"
        mend = lacking if absent else "For the range that the data leave open, ask bounds(...)."
        raise NotInDataError(f"{verdict} {question}. {found.obstacle.reasons[0]} {mend}")
    apart = [
        v for v in sorted(variables(asked.names)) if not (graph.parents(v) or graph.children(v) or graph.spouses(v))
    ]
    notes = [
        f"By the {found.name or 'graph'}: {equation(asked, found.formula)}.",
        *(found.notes if len(sources) > 1 else ()),
        apart and f"No arc touches {listed(map(spell_name, apart))}, which the graph thus sets apart from all else.",
        misfit(tables, graph, asked, found.formula),
    ]
    return Reading(found.formula, tuple(note for note in notes if note))


def equation(asked: Term, formula: Formula) -> str:
    """A distribution and its formula, in the language."""
    arbitrary = [spell_name(name.variable) for name in sorted(free_names(formula) - asked.free)]
    return f"{text(asked, {})} = {text(formula, {})}" + (f", for any {listed(arbitrary)}" if arbitrary else "")
