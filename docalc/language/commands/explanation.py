"""Worked solutions."""

from dataclasses import replace

from docalc.answers.base import Answer
from docalc.answers.values import Table, Value
from docalc.language.commands import command
from docalc.language.interpreter import Context
from docalc.language.quantities import is_command
from docalc.syntax import tree


@command("explain(question)", 'load("sprinkler")\nexplain(P(rained | do(sprinkler), shoes_wet))')
def _explain(context: Context, inside: tree.Clause) -> Answer:
    """Works out a probability, a mean or a counterfactual step by step, from mechanisms or from data. Any other
    question gets its most explained form: a derivation for identify, and the paths for a separation."""
    from docalc.answers.identification import Estimand
    from docalc.questions.counterfactuals.effects import EFFECTS
    from docalc.questions.explaining.solution import explain

    def instead(name: str, arguments: tree.Clause) -> Answer:
        answer = context.answer(tree.Clause(inside.span, (tree.Call(name, arguments, inside.span),)))
        return replace(answer, question=f"{name}({context.text(arguments)})")

    if inside.apart:
        return instead("paths", inside)
    match inside.items:
        case (tree.Call("identify", arguments),) if not inside.parts:
            return instead("derive", arguments)
    result = context.answer(inside)
    match inside.items:
        case (tree.Call(name) as call,) if is_command(context.scope, call) and name not in EFFECTS:
            return result
    if isinstance(result, Estimand):
        return instead("derive", inside)
    if not isinstance(result, Value | Table):
        return result
    return explain(context.network, context.quantities.clause(inside), result)
