"""Independencies and Verma constraints, with their tests."""

from collections.abc import Iterator

from docalc.answers.base import Verdict
from docalc.answers.implications import Constraint, Implication, Implications
from docalc.errors import counted
from docalc.formula.json_tree import json_tree
from docalc.render import blocks_of, json_of
from docalc.render.blocks import Block, Inline, Line, Style, Tone, fields, indented, layout
from docalc.render.layouts.structure import equation
from docalc.render.mathematics import code
from docalc.render.phrases import cut_notice, heading
from docalc.syntax.spelling import spell_name

_EXTENTS = {
    "basis": "a basis, from which all others follow",
    "pairs": "each pair with its minimal separators",
    "all": "each pair with all its separators",
}
_OUTCOMES: dict[bool | None, tuple[str, Tone]] = {
    True: ("holds in the data", "good"),
    False: ("fails in the data", "bad"),
    None: ("not tested", ""),
}


@layout.register
def _implications(answer: Implications, style: Style) -> Iterator[Block]:
    count = counted(len(answer.independencies), "independence", plural="independencies")
    extent = _EXTENTS[answer.extent] if answer.complete else "the list is cut"
    yield heading(answer, style, f"{count} ({extent})" if answer.independencies else "no independence is implied")
    for claim, test in answer.independencies:
        yield from _tested(code(str(claim), style), test, style)
    for constraint, test in answer.constraints:
        assert isinstance(constraint, Constraint)
        yield Line(f"Verma constraint: the left side does not depend on {spell_name(constraint.variable)}", indent=1)
        yield from _tested(equation(constraint.left, constraint.right, answer.letters, style), test, style)
    yield from cut_notice(answer.complete or answer.stopped)


def _tested(claim: Inline, test: Verdict | None, style: Style) -> Iterator[Block]:
    if test is None:
        yield Line(claim, indent=1)
        return
    outcome, tone = _OUTCOMES[test.holds]
    yield Line(claim, f": {outcome}", indent=1, tone=tone)
    if not test.holds:
        yield from map(indented, blocks_of(test, style)[1:])


@fields.register
def _implications_fields(answer: Implications) -> dict[str, object]:
    def written(implication: Implication) -> dict[str, object]:
        claim, test = implication
        if isinstance(claim, Constraint):
            text = equation(claim.left, claim.right, answer.letters, Style.PLAIN).text
            parts = {"variable": claim.variable, "left": json_tree(claim.left), "right": json_tree(claim.right)}
        else:
            text, parts = str(claim), claim._asdict()
        return {"text": text, **parts, "test": None if test is None else json_of(test)}

    return {
        "kind": "independencies",
        "independencies": list(map(written, answer.independencies)),
        "constraints": list(map(written, answer.constraints)),
        "extent": answer.extent,
        "complete": answer.complete,
    }
