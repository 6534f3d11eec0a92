"""Verdicts and descriptions."""

from collections.abc import Iterator

from docalc.answers.base import Description, Verdict
from docalc.render.blocks import Block, Grid, Line, Style, Tone, fields, layout
from docalc.render.phrases import heading

_OUTCOMES: dict[bool | None, tuple[str, Tone]] = {
    True: ("true", "good"),
    False: ("false", "bad"),
    None: ("undecided", ""),
}


@layout.register
def verdict_blocks(verdict: Verdict, style: Style) -> Iterator[Block]:
    """The claim, whether it holds, and why. Every kind of verdict starts with these."""
    word, tone = _OUTCOMES[verdict.holds]
    yield heading(verdict, style, word, tone)
    if verdict.reason:
        yield Line(verdict.reason, indent=1)


@fields.register
def verdict_fields(verdict: Verdict) -> dict[str, object]:
    """The fields that every kind of verdict has."""
    return {"kind": "verdict", "holds": verdict.holds, "reason": verdict.reason}


@layout.register
def _description(description: Description, style: Style) -> Iterator[Block]:
    yield from map(Line, description.summary)
    if description.variables:
        yield Grid(("variable", "values", "parents", "mechanism"), description.variables, indent=1)


@fields.register
def _description_fields(description: Description) -> dict[str, object]:
    keys = ("name", "values", "parents", "mechanism")
    variables = [dict(zip(keys, row, strict=True)) for row in description.variables]
    return {"kind": "description", "summary": list(description.summary), "variables": variables}
