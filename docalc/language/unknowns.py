"""Reads what a what-if question varies: a parameter or an entry, and its range."""

from docalc.language import definitions, names
from docalc.language.clauses import refusal
from docalc.language.quantities import scalar_reader
from docalc.language.scope import Scope
from docalc.questions.what_if.validity import Range, rising
from docalc.questions.what_if.variation import Unknown
from docalc.syntax import tree


def unknown(scope: Scope, node: tree.Node) -> Unknown:
    """`p`, or an entry such as `P(b | a)`."""
    as_entry = tree.Comparison((node, node), ("=",), node.span)
    if definitions.is_entry(as_entry):
        return definitions.assertion(scope, as_entry, lambda _: 0)
    if not isinstance(node, tree.Name):
        raise refusal("A parameter is needed here, or an entry such as P(b | a).", node)
    name = names.plain_name(scope, node)
    if name not in scope.network.parameters and scope.network.alike(name):
        raise refusal(f"{name} is a variable. Name a parameter, or one entry of its table, in P( ).", node)
    return name


def unknown_in_range(scope: Scope, node: tree.Node | None) -> tuple[Unknown | None, Range]:
    """`p` or `p in 0..0.1`, if anything is named. The range is 0..1 unless it is given."""
    match node:
        case None:
            return None, (0, 1)
        case tree.Operation("in", (named, tree.Operation("..", ends))):
            return unknown(scope, named), rising(*map(scalar_reader(scope), ends))
    return unknown(scope, node), (0, 1)
