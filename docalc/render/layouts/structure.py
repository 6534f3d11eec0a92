"""Relatives, districts, factorisations, graphs and Markov equivalence."""

from collections.abc import Collection, Iterator

from docalc.answers.structure import Diagram, Districts, Equivalence, EquivalenceClass, Factorisation, Relatives
from docalc.errors import counted
from docalc.formula.json_tree import json_tree
from docalc.formula.letters import Letters
from docalc.formula.tree import Formula
from docalc.graph import Graph
from docalc.graph.statements import statements
from docalc.render.blocks import Block, Line, Math, Style, Verbatim, fields, layout
from docalc.render.layouts.base import verdict_blocks, verdict_fields
from docalc.render.layouts.identification import formula_math
from docalc.render.layouts.separation import path_blocks, path_fields
from docalc.render.mathematics import code
from docalc.render.phrases import braces, cut_notice, heading


@layout.register
def _relatives(answer: Relatives, style: Style) -> Iterator[Block]:
    yield heading(answer, style, braces(answer.variables, style) if answer.variables else "none")


@fields.register
def _relatives_fields(answer: Relatives) -> dict[str, object]:
    return {"kind": "sets", "sets": [answer.variables], "complete": True}


@layout.register
def _districts(answer: Districts, style: Style) -> Iterator[Block]:
    yield heading(answer, style, counted(len(answer.sets), "district"))
    for district in answer.sets:
        yield Line(braces(district, style), indent=1)


@fields.register
def _districts_fields(answer: Districts) -> dict[str, object]:
    return {"kind": "sets", "sets": answer.sets, "complete": True}


def equation(left: Formula, right: Formula, letters: Letters, style: Style) -> Math:
    """Two formulas that are equal, so written that the text can be pasted into `check`."""
    sign = " = " if style is Style.LATEX else " == "
    return Math(sign.join(formula_math(side, letters, style).text for side in (left, right)))


@layout.register
def _factorisation(answer: Factorisation, style: Style) -> Iterator[Block]:
    yield Line(equation(answer.joint, answer.formula, answer.letters, style))


@fields.register
def _factorisation_fields(answer: Factorisation) -> dict[str, object]:
    return {
        "kind": "factorisation",
        "text": equation(answer.joint, answer.formula, answer.letters, Style.PLAIN).text,
        "latex": equation(answer.joint, answer.formula, answer.letters, Style.LATEX).text,
        "joint": json_tree(answer.joint),
        "tree": json_tree(answer.formula),
    }


@layout.register
def _diagram(answer: Diagram, style: Style) -> Iterator[Block]:
    graph = answer.graph
    edges = counted(len(graph.arcs) + len(graph.bidirected), "edge")
    yield heading(answer, style, f"{counted(len(graph.nodes), 'variable')}, {edges}")
    yield Verbatim("\n".join(statements(graph, answer.undirected)), indent=1)
    if answer.undirected:
        yield Line("An edge -- points each way in some equivalent graph.", indent=1, tone="note")


@fields.register
def _diagram_fields(answer: Diagram) -> dict[str, object]:
    return {"kind": "graph"} | _graph_fields(answer.graph, answer.undirected)


def _graph_fields(graph: Graph, undirected: Collection[tuple[str, str]] = ()) -> dict[str, object]:
    return {
        "nodes": graph.nodes,
        "arcs": graph.without(undirected).arcs if undirected else graph.arcs,
        "bidirected": graph.bidirected,
        "undirected": undirected,
        "latent": graph.sorted(graph.latent),
    }


@layout.register
def _class(answer: EquivalenceClass, style: Style) -> Iterator[Block]:
    yield heading(answer, style, counted(len(answer.members), "equivalent graph", answer.complete))
    yield Verbatim("\n".join("; ".join(statements(member)) for member in answer.members), indent=1)
    yield from cut_notice(answer.complete)


@fields.register
def _class_fields(answer: EquivalenceClass) -> dict[str, object]:
    return {"kind": "graphs", "graphs": list(map(_graph_fields, answer.members)), "complete": answer.complete}


@layout.register
def _equivalence(answer: Equivalence, style: Style) -> Iterator[Block]:
    yield from verdict_blocks(answer, style)
    if answer.path:
        one, other = ("first", "second") if answer.implied_by_first else ("second", "first")
        claim = code(str(answer.independence), style)
        yield Line(f"The {one} graph implies ", claim, f". In the {other}, this path is open:", indent=1)
        yield from path_blocks(answer.path, style)


@fields.register
def _equivalence_fields(answer: Equivalence) -> dict[str, object]:
    return verdict_fields(answer) | {
        "independence": answer.independence and answer.independence._asdict(),
        "implied_by_first": answer.implied_by_first,
        "path": answer.path and path_fields(answer.path),
    }
