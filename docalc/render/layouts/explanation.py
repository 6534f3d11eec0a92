"""Worked solutions: numbered steps, and the answer last."""

from collections.abc import Iterator
from itertools import count

from docalc.algebra.printing import written
from docalc.algebra.scalars import is_rational
from docalc.answers.explanation import Chain, Explanation, Step
from docalc.render import blocks_of, json_of
from docalc.render.blocks import Block, Grid, Inline, Line, Math, Style, fields, layout
from docalc.render.mathematics import JsonValues, Values, code
from docalc.render.phrases import question_line

_SHORT_NUMBER = 16


@layout.register
def _explanation(answer: Explanation, style: Style) -> Iterator[Block]:
    numbers = count(1)
    yield from question_line(answer, style)
    for title, steps in answer.parts:
        if title and len(answer.parts) > 1:
            yield Line(code(title, style), tone="title")
        for step in steps:
            yield Line(f"{next(numbers)}. {step.sentence}", indent=1)
            yield from (Line(_chain(chain, style), indent=3) for chain in step.equations)
            if step.rows:
                rows = [[_cell(cell, style) for cell in row] for row in step.rows]
                yield Grid([code(column, style) if column else "" for column in step.columns], rows, indent=3)
    yield from blocks_of(answer.result, style)


def _cell(cell: str | Chain, style: Style) -> Inline:
    return _chain(cell, style) if isinstance(cell, Chain) else cell


def _chain(chain: Chain, style: Style) -> Math:
    """`a = b = 0.3`. A short number is written as a user would type it, and a long one as its decimal."""
    texts, value = list(chain.texts), chain.value
    values, last = Values([value], style), ""
    if value is not None and not is_rational(value):
        last = f"= {values.exact(value)}" if written(value) not in texts else ""
    elif value is not None and len(short := written(value)) <= _SHORT_NUMBER:
        texts.append(short)
    elif value is not None:
        last = " ".join(values.decimal(value) or ("=", written(value)))
    joined = " = ".join(code(text, style).text for text in dict.fromkeys(texts))
    return Math(f"{joined} {last}".strip().removeprefix("= "))


@fields.register
def _explanation_fields(answer: Explanation) -> dict[str, object]:
    steps = [step for part in answer.parts for step in part.steps]
    cells = (cell for step in steps for row in (step.equations, *step.rows) for cell in row)
    values = JsonValues(cell.value for cell in cells if isinstance(cell, Chain))

    def cell_fields(cell: str | Chain) -> object:
        return {"texts": list(cell.texts), "value": values.write(cell.value)} if isinstance(cell, Chain) else cell

    def step_fields(step: Step) -> dict[str, object]:
        return {
            "sentence": step.sentence,
            "equations": list(map(cell_fields, step.equations)),
            "columns": list(step.columns),
            "rows": [list(map(cell_fields, row)) for row in step.rows],
        }

    parts = [{"title": title, "steps": list(map(step_fields, own))} for title, own in answer.parts]
    return {"kind": "explanation", "parts": parts, "result": json_of(answer.result), "symbols": values.symbols}
