"""Finds where a question sets a variable to a number outside the values that its equation gives.

With `X := 2*U`, X is never odd, and yet `do(X=3)` is a fair question. X then has that value too, and its effects
the values that follow, for the whole of that question.
"""

from collections.abc import Iterator
from contextlib import suppress

from docalc.algebra.scalars import Rational, is_rational
from docalc.errors import DocalcError
from docalc.language import names
from docalc.language.constants import Constants
from docalc.language.scope import Scope
from docalc.network.domains import BOOLEAN, Domain
from docalc.network.mechanisms import Equation
from docalc.network.network import Network
from docalc.questions.counterfactuals.effects import EFFECTS
from docalc.syntax import tree

NewValues = dict[str, set[Rational]]


def new_values(scope: Scope, question: tree.Clause) -> NewValues:
    """The numbers that the question's interventions give to variables that lack them."""
    found: NewValues = {}
    for variable, number in (pair for part in _interventions(question) for pair in _settings(part)):
        # Whatever is no plain setting is read, or refused, as an event.
        with suppress(DocalcError):
            name = scope.network.find(names.plain_name(scope, variable))
            if name and _is_open(scope.network, name):
                value = Constants(scope).value(number)
                if is_rational(value) and value not in scope.network.domain(name).states:
                    found.setdefault(name, set()).add(value)
    return found


def widen(network: Network, new: NewValues) -> None:
    """Gives the variables these values too, causes first, since their effects then gain values of their own."""
    for name in sorted(new, key=network.arcs.rank.__getitem__):
        network.declare(name, Domain.of_values({*network.domain(name).values, *new[name]}))


def _is_open(network: Network, name: str) -> bool:
    domain, declared, mechanism = network.variables[name]
    return isinstance(mechanism, Equation) and not declared and domain is not BOOLEAN and domain.is_numeric


def _interventions(question: tree.Clause) -> Iterator[tuple[tree.Node, ...]]:
    for node in tree.walk(question):
        match node:
            case tree.Call("do", inside):
                yield inside.items
            case tree.Name(subscript=settings) if settings:
                yield settings
            case tree.Call(name, inside) if name in EFFECTS and inside.items:
                cause = inside.items[0]
                yield cause, *(_without_versus(cause, item) for item in inside.items[2:])


def _without_versus(cause: tree.Node, item: tree.Node) -> tree.Node:
    """`versus = 0` as a setting of the cause."""
    match cause, item:
        case tree.Comparison((variable, _)), tree.Comparison((tree.Name("versus"), value)):
            return item._replace(operands=(variable, value))
    return item


def _settings(part: tuple[tree.Node, ...]) -> Iterator[tuple[tree.Node, tree.Node]]:
    for node in tree.walk(part):
        match node:
            case tree.Comparison((variable, value), ("=" | "==",)):
                yield variable, value
            case tree.Operation("in", (variable, tree.Braces(clauses))):
                yield from ((variable, value) for clause in clauses for value in clause.items)
