"""Shows answers and errors. A layout turns an answer into blocks, and a writer turns blocks into one form."""

import json
from importlib import import_module

from docalc.answers.base import Answer
from docalc.render.blocks import Block, Line, Style, fields, layout


def blocks_of(answer: Answer, style: Style) -> list[Block]:
    """An answer's blocks, with its notes last."""
    _import_layout(answer)
    return [*layout(answer, style), *(Line(note, indent=1, tone="note") for note in answer.notes)]


def json_of(answer: Answer) -> dict[str, object]:
    """An answer's JSON object."""
    _import_layout(answer)
    return {**fields(answer), "question": answer.question, "notes": list(answer.notes)}


def _import_layout(answer: Answer) -> None:
    import_module(f"{__name__}.layouts.{type(answer).__module__.rpartition('.')[2]}")


def view(answer: Answer, form: str) -> str:
    """An answer as `plain`, `unicode`, `markdown`, `json`, `latex`, or a whole LaTeX `document`."""
    if form == "json":
        return json.dumps(json_of(answer))
    if form in ("plain", "unicode"):
        from docalc.render.text import as_text

        style = Style.PLAIN if form == "plain" else Style.UNICODE
        return as_text(blocks_of(answer, style), style)
    from docalc.render.typeset import as_document, as_latex, as_markdown

    write = {"latex": as_latex, "document": as_document, "markdown": as_markdown}[form]
    return write(blocks_of(answer, Style.LATEX))
