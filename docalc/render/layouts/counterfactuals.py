"""Formulas for counterfactuals and policies."""

from collections.abc import Iterator

from docalc.answers.counterfactuals import Combination, CounterfactualEstimand
from docalc.answers.identification import Estimand
from docalc.formula.json_tree import json_tree
from docalc.render.blocks import Block, Line, Math, Style, fields, layout
from docalc.render.layouts.identification import formula_math
from docalc.render.mathematics import code


@layout.register
def _counterfactual(answer: CounterfactualEstimand, style: Style) -> Iterator[Block]:
    heading, *rest = layout.dispatch(Estimand)(answer, style)
    yield heading
    if answer.factorization not in (None, answer.formula) and (answer.steps is not None or not answer.identifiable):
        assert answer.factorization is not None
        yield Line(
            "In terms of interventions it is ", formula_math(answer.factorization, answer.letters, style), indent=1
        )
    yield from rest


@fields.register
def _counterfactual_fields(answer: CounterfactualEstimand) -> dict[str, object]:
    factorization = None if answer.factorization is None else json_tree(answer.factorization)
    return fields.dispatch(Estimand)(answer) | {"factorization": factorization}


@layout.register
def _combination(answer: Combination, style: Style) -> Iterator[Block]:
    if answer.written_out is None:
        yield from layout.dispatch(Estimand)(answer, style)
    else:
        yield Line(Math(f"{code(str(answer.asked), style).text} = {code(answer.written_out, style).text}"))
    if answer.parts and (answer.written_out is None or answer.parts[0].steps is not None):
        if answer.arithmetic != answer.asked:
            yield Line("It equals ", code(answer.arithmetic, style), indent=1)
        shown = [part for part in answer.parts if not part.identifiable] or answer.parts
        for block in (block for part in shown for block in layout(part, style)):
            assert isinstance(block, Line)
            yield Line(*block.parts, indent=block.indent + 1, tone=block.tone)


@fields.register
def _combination_fields(answer: Combination) -> dict[str, object]:
    return {
        "kind": "formula",
        "identifiable": answer.identifiable,
        "for": answer.asked,
        "text": answer.written_out,
        "latex": answer.written_out and code(answer.written_out, Style.LATEX).text,
        "tree": None,
        "arithmetic": answer.arithmetic,
        "parts": [fields(part) for part in answer.parts],
    }
