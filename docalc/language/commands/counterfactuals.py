"""Effects by name. Each is a question by itself, and a quantity inside arithmetic and other commands."""

from docalc.answers.base import Answer
from docalc.language import names
from docalc.language.arguments import options
from docalc.language.clauses import only_items, refusal
from docalc.language.commands import command, quantity
from docalc.language.events import Events
from docalc.language.interpreter import Context
from docalc.language.quantities import Quantities
from docalc.language.scope import Bare
from docalc.network.expressions import Expr, free_slots, variables_in
from docalc.questions.counterfactuals.effects import EFFECTS, Request, effect, expression, usage
from docalc.syntax import tree

_MODEL = "P(x) = 1/2; P(u) = 1/3; P(v) = 1/4\nM := X and U\nY := M or (X xor V)\n"


def _request(reader: Quantities, name: str, inside: tree.Clause) -> Request:
    only_items(inside, usage(name), ("|",))
    if len(inside.items) < 2:
        raise refusal(f"A cause and an outcome are needed, as in {usage(name)}.", inside)
    rest, keywords = options(inside._replace(items=inside.items[2:]), (), ("versus",))
    given, do, policies = reader.conditions(inside.given)
    if do or policies:
        raise refusal(f"do( ) cannot stand in {usage(name)}. Write the effect out with P( ) or E[ ].", inside)
    events = Events(reader.scope._replace(bare=Bare.BY_CASE, defining=False))
    cause, second = events.event(inside.items[0]), inside.items[1]
    outcome = events.mean_term(second) if isinstance(second, tree.Arithmetic) else events.event(second)
    if any(slot in reader.scope.bound.values() for slot in (*free_slots(cause), *free_slots(outcome))):
        raise refusal("A sum cannot run over the cause or the outcome of an effect.", inside)
    versus = None
    if (value := keywords.get("versus")) and variables_in(cause):
        variable = tree.Name(variables_in(cause)[0], value.span, quoted=True)
        versus = events.event(tree.Comparison((variable, value), ("=",), value.span))
    # Only the controlled effect gives its mediators values, so only there is `m` short for `M=true`.
    mediators = events if name == "cde" else Events(events.scope._replace(bare=Bare.RANGING))
    return Request(cause, outcome, mediators.events(names.flattened(rest.items)), given, versus)


def _enter(name: str) -> None:
    def expand(reader: Quantities, inside: tree.Clause) -> Expr:
        return expression(reader.network, name, _request(reader, name, inside))

    def run(context: Context, inside: tree.Clause) -> Answer:
        return effect(context.network, name, _request(context.quantities, name, inside))

    expand.__doc__ = (
        f"{EFFECTS[name].title}, with the expression that it stands for. For a cause with more values, write "
        f"{usage(name, 'X=a', 'versus = b')}. The outcome may be an event, and conditions follow a |."
    )
    quantity(usage(name), _MODEL + usage(name))(expand)
    command(usage(name), _MODEL + usage(name))(run)


for _name in EFFECTS:
    _enter(_name)
