"""Solutions, sensitivities and plots."""

from collections.abc import Iterator

from docalc.algebra.printing import decimal_text, written
from docalc.algebra.scalars import parameter, plain
from docalc.answers.what_if import Interval, Plot, Point, Sensitivity, Solutions
from docalc.render.blocks import Block, Grid, Inline, Line, Math, Picture, Style, Verbatim, fields, layout
from docalc.render.mathematics import JsonValues, Values, code
from docalc.render.phrases import question_line

_LONG_END = 50
_LONG_POLYNOMIAL = 200


@layout.register
def _solutions(answer: Solutions, style: Style) -> Iterator[Block]:
    values, unknown = Values(answer.roots, style), answer.unknown
    yield from question_line(answer, style)
    if not answer.roots and not answer.intervals:
        low, high = map(written, answer.within)
        yield Line("No ", code(unknown, style), f" from {low} to {high} makes this true.", indent=1)
    ends = dict.fromkeys(end for interval in answer.intervals for end in (interval.low, interval.high))
    stem = "z" if unknown.startswith("r") else "r"
    names = {end: f"{stem}{number}" for number, end in enumerate(filter(_needs_a_name, ends), 1)}
    lines: list[list[Inline]] = [[values.equation(unknown, root)] for root in answer.roots]
    lines += [_interval(interval, unknown, names, values, style) for interval in answer.intervals]
    for number, line in enumerate(lines):
        yield Line("or " * bool(number), *line, indent=1)
    for point, name in names.items():
        yield Line(code(f"{name} ~= {decimal_text(point.near, 12)[0]}", style), *_root_of(point, style), indent=2)
    yield from values.footnotes()


def _needs_a_name(point: Point) -> bool:
    return point.exact is None or len(written(point.exact)) > _LONG_END


def _root_of(point: Point, style: Style) -> list[Inline]:
    lead, text = (" is a root of ", _polynomial(point)) if point.exact is None else (" is ", written(point.exact))
    if len(text) <= _LONG_POLYNOMIAL:
        return [lead, code(text, style)]
    degree = len(point.coefficients) - 1
    return [f" is a long {f'root of degree {degree}' if degree > 1 else 'fraction'}, which --json gives exactly."]


def _polynomial(point: Point) -> str:
    """The point's polynomial in x, the highest power first."""
    x = parameter("x")
    terms = [written(coefficient * x**power) for power, coefficient in enumerate(point.coefficients) if coefficient]
    return " + ".join(reversed(terms)).replace("+ -", "- ")


def _interval(interval: Interval, unknown: str, names: dict[Point, str], values: Values, style: Style) -> list[Inline]:
    """`1/3 < p <= 1`, and the same in decimals if that tells something."""
    low, high, has_low, has_high = interval
    if low == high:
        return [code(f"{unknown} = {names[low]}", style) if low in names else values.equation(unknown, low.exact or 0)]
    between = code(f"<{'=' * has_low} {unknown} <{'=' * has_high}", style).text
    exact = [code(names[end], style).text if end in names else values.exact(end.exact or 0) for end in (low, high)]
    line = Math(f"{exact[0]} {between} {exact[1]}")
    (first, is_first), (last, is_last) = (decimal_text(plain(end.near)) for end in (low, high))
    return [line] if is_first and is_last else [line, f"  (about {first} to {last})"]


@fields.register
def _solutions_fields(answer: Solutions) -> dict[str, object]:
    values = JsonValues(answer.roots)

    def end(point: Point, included: bool) -> dict[str, object]:
        return {
            "value": values.write(point.exact),
            "decimal": decimal_text(point.near, 20)[0],
            "root_of": values.write(point.polynomial(parameter("x"))),
            "included": included,
        }

    return {
        "kind": "solutions",
        "unknown": answer.unknown,
        "intervals": [{"low": end(i.low, i.has_low), "high": end(i.high, i.has_high)} for i in answer.intervals],
        "roots": list(map(values.write, answer.roots)),
        "symbols": values.symbols,
    }


@layout.register
def _sensitivity(answer: Sensitivity, style: Style) -> Iterator[Block]:
    values = Values([answer.exact], style)
    yield Line(values.equation(answer.quantity, answer.exact))
    rows: list[list[Inline]] = [
        [code(entry, style), decimal_text(chance)[0], decimal_text(slope)[0]] for entry, chance, slope in answer.slopes
    ]
    if rows:
        yield Grid(("entry", "chance", "slope"), rows, indent=1)
        shown = f"These are the steepest {len(rows)} of {answer.count:,}. " * (len(rows) < answer.count)
        meaning = "A slope is the derivative by the entry, with the rest of its row in proportion, to six digits."
        yield Line(shown + meaning, indent=1, tone="note")
    else:
        yield Line("Its derivative by every entry is 0.", indent=1)
    yield from values.footnotes()


@fields.register
def _sensitivity_fields(answer: Sensitivity) -> dict[str, object]:
    write = JsonValues([answer.exact]).write
    slopes = [{"entry": entry, "chance": write(p), "derivative": write(slope)} for entry, p, slope in answer.slopes]
    return {"kind": "sensitivity", "value": write(answer.exact), "slopes": slopes, "count": answer.count}


@layout.register
def _plot(answer: Plot, style: Style) -> Iterator[Block]:
    chart = answer.chart
    yield from question_line(answer, style)
    yield Picture(
        svg=chart.svg,
        fallback=[Verbatim(chart.characters(style is Style.UNICODE), indent=1)],
        tikz=lambda: chart.tikz(lambda label: code(label, Style.LATEX).text),
    )


@fields.register
def _plot_fields(answer: Plot) -> dict[str, object]:
    write = JsonValues([]).write
    curves = [{"label": label, "heights": list(map(write, heights))} for label, heights in answer.curves]
    return {"kind": "plot", "unknown": answer.unknown, "points": list(map(write, answer.points)), "curves": curves}
