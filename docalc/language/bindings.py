"""Reads what follows `let` and `where`: values for parameters, and entries that hold for one question."""

from collections.abc import Callable, Iterator, Sequence

from docalc.errors import suggestion
from docalc.language import definitions, names
from docalc.language.clauses import refusal
from docalc.language.definitions import ReadScalar
from docalc.language.scope import Scope
from docalc.network.network import Change
from docalc.network.parameters import Binding
from docalc.syntax import tree


def binding(scope: Scope, node: tree.Node, read_scalar: ReadScalar) -> Binding:
    """`p = 1/3`."""
    match node:
        case tree.Comparison((tree.Name() as name, value), ("=",)):
            text = names.plain_name(scope, name)
            if text in scope.network.variables and text not in scope.network.parameters:
                raise refusal(f"{text} is a variable, not a parameter. To observe or set it, put it after the |.", name)
            return Binding(text, read_scalar(value))
    raise refusal("A parameter is given a value as in p = 1/3.", node)


def changes(
    scope: Scope, nodes: Sequence[tree.Node], question: tree.Clause, reader_in: Callable[[Scope], ReadScalar]
) -> tuple[Change, ...]:
    """What follows `where`. A parameter that neither the model nor the question has is a slip."""
    found: list[Change] = []
    parameters, mentioned = scope.network.parameters, set(_words(question._replace(bindings=())))
    for node in nodes:
        if definitions.is_entry(node):
            read_chance = reader_in(scope._replace(defining=True))
            found.append(definitions.assertion(scope._replace(defining=False), node, read_chance))
        else:
            found.append(bound := binding(scope, node, reader_in(scope)))
            if bound.name not in parameters and bound.name.partition("[")[0] not in mentioned:
                near = suggestion(bound.name, parameters.names())
                raise refusal(f"There is no parameter {bound.name} in the model or the question.{near}", node)
        mentioned.update(_words(node))
    return tuple(found)


def _words(part: tree.Node | tree.Clause) -> Iterator[str]:
    """Every name in a part of the syntax tree."""
    return (node[0] for node in tree.walk(part) if isinstance(node, tree.Name | tree.Call))
