"""All marginals, and the most probable explanation."""

from collections.abc import Iterator
from dataclasses import replace

from docalc.answers.marginals import Marginals, MostProbable
from docalc.answers.values import Table, TableRow
from docalc.render import blocks_of
from docalc.render.blocks import Block, Grid, Line, Style, fields, layout
from docalc.render.mathematics import JsonValues, Values
from docalc.render.phrases import question_line


@layout.register
def _marginals(answer: Marginals, style: Style) -> Iterator[Block]:
    rows = tuple(
        TableRow({"variable": "" if place else name, "value": label}, chance)
        for name, row in answer.exact.items()
        for place, (label, chance) in enumerate(row.items())
    )
    table = Table(question=answer.question, variables=("variable", "value"), rows=rows, is_probability=True)
    yield from blocks_of(replace(table, in_full=answer.in_full), style)


@fields.register
def _marginals_fields(answer: Marginals) -> dict[str, object]:
    values = JsonValues(chance for row in answer.exact.values() for chance in row.values())
    rows = {name: {label: values.write(p) for label, p in row.items()} for name, row in answer.exact.items()}
    return {"kind": "marginals", "marginals": rows, "symbols": values.symbols}


@layout.register
def _most_probable(answer: MostProbable, style: Style) -> Iterator[Block]:
    values, count = Values([answer.probability], style, answer.in_full), len(answer.assignments)
    yield from question_line(answer, style)
    yield Grid((), [(name, *(own[name] for own in answer.assignments)) for name in answer.assignments[0]], indent=1)
    tie = f"A tie between {'' if answer.complete else 'more than '}{count} assignments, one in each column. "
    lead = f"{tie}Each has" if count > 1 else "This has"
    yield Line(f"{lead} probability ", values.equation("", answer.probability), indent=1)
    yield from values.footnotes()


@fields.register
def _most_probable_fields(answer: MostProbable) -> dict[str, object]:
    return {
        "kind": "most_probable",
        "assignments": [dict(assignment) for assignment in answer.assignments],
        "probability": JsonValues([answer.probability]).write(answer.probability),
        "complete": answer.complete,
    }
