"""Bounds, in numbers or as formulas, and their certificates."""

from collections.abc import Iterator
from typing import Any

from docalc.algebra.scalars import Scalar, is_rational
from docalc.answers.bounds import Bounds, Certificate
from docalc.render.blocks import Block, Grid, Line, Math, Style, fields, layout
from docalc.render.mathematics import JsonValues, Values, code

_INFINITY = {Style.PLAIN: "infinity", Style.UNICODE: "∞", Style.LATEX: r"\infty"}


@layout.register
def _bounds(bounds: Bounds, style: Style) -> Iterator[Block]:
    lower, upper = bounds.exact_lower, bounds.exact_upper
    values = Values([lower, upper], style, in_full=True)
    if lower is not None and lower == upper:
        yield Line(values.equation(bounds.quantity, lower))
        yield Line("The bounds meet: every model that fits gives this value.", indent=1)
    else:
        yield Line(code(bounds.quantity, style), f" has {'tight' if bounds.tight else 'valid'} bounds")
        yield from _end("at least ", lower, "-", values, style)
        yield from _end("at most  ", upper, "", values, style)
    for certificate in bounds.certificates:
        yield from _certificate(certificate, values, style)
    yield from values.footnotes()


def _end(words: str, value: Scalar | None, sign: str, values: Values, style: Style) -> Iterator[Block]:
    """One end. A `max` or a `min` takes a line for each of its terms."""
    formula: Any = value
    if value is None:
        yield Line(words, Math(sign + _INFINITY[style]), indent=1)
    elif not is_rational(value) and (kind := {"Max": "greatest", "Min": "least"}.get(formula.func.__name__)):
        yield Line(f"{words.strip()} the {kind} of", indent=1)
        texts = sorted((str(values.exact(term)) for term in formula.args), key=lambda text: (len(text), text))
        yield from (Line(Math(text), indent=2) for text in texts)
    else:
        yield Line(words, values.equation("", value), indent=1)


def _certificate(certificate: Certificate, values: Values, style: Style) -> Iterator[Block]:
    def number(value: Scalar) -> Math:
        return Math(str(values.exact(value)))

    yield Line(f"The program reaches the {certificate.end} bound with these response types:", indent=1)
    yield Grid((), [(code(text, style), number(chance)) for text, chance in certificate.types], indent=2)
    yield Line("No response type lets it be passed, by this sum of what is known:", indent=1)
    rows = [(number(multiple), code(text, style), number(value)) for multiple, text, value in certificate.multiples]
    constant = [(number(certificate.constant), number(1), number(1))] if certificate.constant or not rows else []
    yield Grid(("times", "probability", "value"), rows + constant, indent=2)


@fields.register
def _bounds_fields(bounds: Bounds) -> dict[str, object]:
    values = JsonValues([bounds.exact_lower, bounds.exact_upper])
    certificates = {
        own.end: {
            "types": {text: values.write(chance) for text, chance in own.types},
            "constant": values.write(own.constant),
            "multiples": [
                {"times": values.write(multiple), "of": text, "value": values.write(value)}
                for multiple, text, value in own.multiples
            ],
        }
        for own in bounds.certificates
    }
    return {
        "kind": "bounds",
        "lower": values.write(bounds.exact_lower) or "-oo",
        "upper": values.write(bounds.exact_upper) or "oo",
        "tight": bounds.tight,
        "symbols": values.symbols,
        "certificates": certificates,
    }
