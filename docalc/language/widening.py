"""Finds where a question sets a variable to a number outside the values that its equation gives.

With `X := 2*U`, X is never odd, and yet `do(X=3)` is a fair question. X then has that value too, for its length.
"""

from collections.abc import Iterator
from contextlib import suppress

from docalc.algebra.scalars import is_rational
from docalc.errors import DocalcError
from docalc.language import names
from docalc.language.constants import Constants
from docalc.language.scope import Scope
from docalc.network.domains import BOOLEAN
from docalc.network.mechanisms import Equation
from docalc.network.network import Widening
from docalc.syntax import tree


def widenings(scope: Scope, inside: tree.Clause) -> Iterator[Widening]:
    """The new values in the do( )s and subscripts of a probability."""
    for node in tree.walk(inside):
        if isinstance(node, tree.Call) and node.name == "do":
            yield from filter(None, (_widening(scope, item) for item in node.inside.items))
        elif isinstance(node, tree.Name):
            yield from filter(None, (_widening(scope, item) for item in node.subscript))


def _widening(scope: Scope, setting: tree.Node) -> Widening | None:
    if not (isinstance(setting, tree.Comparison) and setting.operators == ("=",)):
        return None
    # Whatever is no plain setting is read, or refused, as an event.
    with suppress(DocalcError):
        name = scope.network.find(names.plain_name(scope, setting.operands[0])) or ""
        domain, declared, mechanism = scope.network.variables.get(name) or (BOOLEAN, False, None)
        if isinstance(mechanism, Equation) and not declared and domain is not BOOLEAN and domain.is_numeric:
            value = Constants(scope).value(setting.operands[1])
            if is_rational(value) and value not in domain.states:
                return Widening(name, value)
    return None
