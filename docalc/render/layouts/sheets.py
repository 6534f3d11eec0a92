"""An answer's LaTeX, and a solution sheet."""

from collections.abc import Iterator

from docalc.answers.sheets import LatexSource, Sheet
from docalc.render import blocks_of, json_of
from docalc.render.blocks import Block, Line, Style, Verbatim, fields, layout


@layout.register
def _latex_source(source: LatexSource, style: Style) -> Iterator[Block]:
    yield Verbatim(source.to_latex())


@fields.register
def _latex_source_fields(source: LatexSource) -> dict[str, object]:
    return {"kind": "latex", "latex": source.to_latex()}


@layout.register
def _sheet(sheet: Sheet, style: Style) -> Iterator[Block]:
    yield Line(sheet.title, tone="title")
    for prose, statements, answers in sheet.sections:
        parts: list[list[Block]] = [[Line(paragraph)] for paragraph in prose]
        parts += [[Verbatim(statements, indent=1)]] if statements else []
        for part in (*parts, *(blocks_of(answer, style) for answer in answers)):
            yield from (Line(), *part)


@fields.register
def _sheet_fields(sheet: Sheet) -> dict[str, object]:
    sections = [
        {"prose": list(prose), "statements": statements, "answers": list(map(json_of, answers))}
        for prose, statements, answers in sheet.sections
    ]
    return {"kind": "sheet", "title": sheet.title, "sections": sections}
