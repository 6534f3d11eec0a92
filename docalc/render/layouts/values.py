"""Values, tables, and verdicts on numbers."""

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

from docalc.algebra.scalars import Scalar, approximately, parameters
from docalc.answers.values import Comparison, Table, Value
from docalc.render.blocks import Block, Grid, Inline, Line, Math, Style, fields, layout
from docalc.render.layouts.base import verdict_blocks, verdict_fields
from docalc.render.mathematics import JsonValues, Values, code
from docalc.render.phrases import question_line

if TYPE_CHECKING:
    from sympy import Expr


@layout.register
def _value(answer: Value, style: Style) -> Iterator[Block]:
    values = Values([answer.exact], style, answer.in_full)
    question, where, bindings = answer.question.partition(" where ")
    is_split = where and question.count("(") == question.count(")") and '"' not in question
    if is_split:
        yield Line(values.equation(question, answer.exact), code(where + bindings, style))
    else:
        yield Line(values.equation(answer.question, answer.exact))
    yield from values.footnotes()


@fields.register
def _value_fields(answer: Value) -> dict[str, object]:
    values = JsonValues([answer.exact])
    return {"kind": "value", "value": values.write(answer.exact), "symbols": values.symbols}


@layout.register
def _table(table: Table, style: Style) -> Iterator[Block]:
    results = [row.exact for row in table.rows]
    values = Values(results, style, table.in_full)
    cells = [_cells(values, result) for result in results]
    used = [column for column in (0, 1) if any(row[column] for row in cells)]
    rows = [[*row.at.values(), *(own[column] for column in used)] for row, own in zip(table.rows, cells, strict=True)]
    yield from question_line(table, style)
    bars = [_share(result) for result in results] if table.is_probability else []
    yield Grid([*table.variables, *[""] * len(used)], rows, bars, indent=1)
    yield from values.footnotes()


def _cells(values: Values, result: Scalar | None) -> tuple[Inline, Inline]:
    if result is None:
        return "undefined", ""
    exact, decimal = values.exact(result), values.decimal(result)
    return Math(exact) if exact else "", Math(" ".join(decimal)) if decimal else ""


def _share(result: Scalar | None) -> Fraction | None:
    return None if result is None or parameters(result) else Fraction(approximately(result))


@fields.register
def _table_fields(table: Table) -> dict[str, object]:
    values = JsonValues(row.exact for row in table.rows)
    rows = [{"at": dict(row.at), "value": values.write(row.exact)} for row in table.rows]
    return {"kind": "table", "rows": rows, "symbols": values.symbols}


def _scalars(comparison: Comparison) -> list[Scalar]:
    return [value for _, value in comparison.values] + [root for roots in comparison.equations for root in roots]


@layout.register
def comparison_blocks(comparison: Comparison, style: Style) -> Iterator[Block]:
    """The verdict, and the values or equations that decide it."""
    yield from verdict_blocks(comparison, style)
    values = Values(_scalars(comparison), style)
    for text, value in comparison.values:
        yield Line(values.equation(text, value), indent=1)
    for number, roots in enumerate(comparison.equations):
        alternatives = [part for root in roots for part in (" or ", _balanced(values, root))]
        yield Line("and " * bool(number), *alternatives[1:], indent=2)
    yield from values.footnotes()


def _balanced(values: Values, zero: "Expr") -> Math:
    """`a - b = 0` as `a = b`."""
    terms = zero.as_ordered_terms()
    right = sum(-term for term in terms if term.as_coeff_Mul()[0] < 0)
    left = sum(term for term in terms if term.as_coeff_Mul()[0] > 0)
    left, right = (left, right) if parameters(left) else (right, left)
    return Math(f"{values.exact(left)} = {values.exact(right)}")


@fields.register
def comparison_fields(comparison: Comparison) -> dict[str, object]:
    """The fields that every verdict on numbers has."""
    values = JsonValues(_scalars(comparison))
    return verdict_fields(comparison) | {
        "values": {text: values.write(value) for text, value in comparison.values},
        "zeros": [list(map(values.write, roots)) for roots in comparison.equations],
        "symbols": values.symbols,
    }
