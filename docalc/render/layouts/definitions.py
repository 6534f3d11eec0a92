"""A model's tables and statements."""

from collections.abc import Iterator

from docalc.algebra.printing import written
from docalc.answers.definitions import ConditionalTable, Definitions
from docalc.render.blocks import Block, Grid, Inline, Line, Style, Verbatim, fields, layout
from docalc.render.mathematics import code
from docalc.syntax.spelling import spell_name, spell_names, spell_value


@layout.register
def _definitions(definitions: Definitions, style: Style) -> Iterator[Block]:
    for number, part in enumerate(definitions.parts):
        yield from [Line()] * bool(number)
        yield from [Verbatim(part)] if isinstance(part, str) else _table(part, style)


def _table(table: ConditionalTable, style: Style) -> Iterator[Block]:
    variable, parents = spell_name(table.variable), spell_names(table.parents)
    yield Line(code(f"P({variable} | {parents})" if parents else f"P({variable})", style))
    events = [code(f"{variable}={spell_value(label)}", style) for label in table.labels]
    rows: list[list[Inline]] = [[*labels, *(code(written(p), style) for p in row)] for labels, row in table.rows]
    yield Grid((*table.parents, *events), rows, indent=1)


@fields.register
def _definitions_fields(definitions: Definitions) -> dict[str, object]:
    tables = [
        part._asdict() | {"rows": [{"at": at, "entries": list(map(written, entries))} for at, entries in part.rows]}
        for part in definitions.parts
        if not isinstance(part, str)
    ]
    statements = [part for part in definitions.parts if isinstance(part, str)]
    return {"kind": "definitions", "statements": "\n".join(statements), "tables": tables}
