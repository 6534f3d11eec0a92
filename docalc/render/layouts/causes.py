"""A model with a dependence, and idle arcs."""

from collections.abc import Iterator

from docalc.answers.causes import Dependence, IdleArcs
from docalc.errors import counted, listed
from docalc.render.blocks import Block, Line, Style, Verbatim, fields, layout
from docalc.render.layouts.separation import path_fields
from docalc.render.layouts.values import comparison_blocks, comparison_fields
from docalc.render.mathematics import code
from docalc.render.phrases import heading
from docalc.syntax.spelling import spell_name


@layout.register
def _dependence(answer: Dependence, style: Style) -> Iterator[Block]:
    yield from comparison_blocks(answer, style)
    if answer.model:
        yield Verbatim(answer.model.replace("\n\n", "\n"), indent=2)


@fields.register
def _dependence_fields(answer: Dependence) -> dict[str, object]:
    return comparison_fields(answer) | {"path": answer.path and path_fields(answer.path), "model": answer.model}


def _written(arc: tuple[str, str]) -> str:
    return " -> ".join(map(spell_name, arc))


@layout.register
def _idle_arcs(answer: IdleArcs, style: Style) -> Iterator[Block]:
    none = "no arc is known to be idle" if answer.undecided else "no arc is idle"
    yield heading(answer, style, counted(len(answer.arcs), "idle arc") if answer.arcs else none)
    for arc in answer.arcs:
        yield Line(code(_written(arc), style), indent=1)
    if answer.undecided:
        yield Line(f"Undecided, for lack of numbers: {listed(map(_written, answer.undecided))}.", indent=1)


@fields.register
def _idle_arcs_fields(answer: IdleArcs) -> dict[str, object]:
    return {"kind": "arcs", "arcs": answer.arcs, "undecided": answer.undecided}
