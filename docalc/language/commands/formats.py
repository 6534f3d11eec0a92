"""Saving, and the statements of what other tools' files say about a graph: roles and positions."""

import os

from docalc.algebra.scalars import is_rational
from docalc.errors import listed
from docalc.formats.contents import ROLES
from docalc.language import names
from docalc.language.arguments import one_text, options
from docalc.language.arithmetic import Constants
from docalc.language.commands import command
from docalc.language.interpreter import Context
from docalc.language.scope import only_items, refusal
from docalc.syntax import tree

_FARTHEST = 10**15


@command('save("file")', 'P(rain) = 0.2\nsave("rain.bif")')
def _save(context: Context, inside: tree.Clause) -> None:
    """Writes the model as .dc, .bif, .xml, .xdsl, .net, .dagitty, .dot or .csv, and says what the format cannot hold.
    With a question, as in save("out.csv", P(X, Y)), it writes that table."""
    from docalc.language.saving import save

    usage = 'save("out.dc")'
    question = only_items(inside, usage)[1:]
    path = context.path(one_text(inside._replace(items=inside.items[:1]), usage))
    if os.path.realpath(path) in context.loading:
        raise refusal("This would overwrite the file that is being run. Choose another name.", inside)
    answer = context.answer(inside._replace(items=question)) if question else None
    save(context.network, path, answer)


@command("roles(exposure = X, outcome = Y, adjusted = {Z})", "X -> Y\nroles(exposure = X, outcome = Y)", True)
def _roles(context: Context, inside: tree.Clause) -> None:
    """Says which variables a study is about, as a dagitty file does. adjustments() then needs no arguments."""
    rest, found = options(inside, (), ROLES)
    if only_items(rest, "roles(...)") or not found:
        raise refusal(f"A role is given as in roles(exposure = X). The roles are {listed(ROLES)}.", inside)
    network = context.network
    for role, node in found.items():
        if members := names.variables(context.scope, [node]):
            network.journal.put(network.roles, role, members)
        elif role in network.roles:
            network.journal.remove(network.roles, role)


@command("positions(X: [x, y])", "X -> Y\npositions(X: [0, 0], Y: [2, 1])", changes_model=True)
def _positions(context: Context, inside: tree.Clause) -> None:
    """Says where variables are drawn, with y running downwards."""
    network = context.network
    for item in only_items(inside, "positions(...)") or (inside,):
        match item:
            case tree.Operation(":", (name, tree.Row((x, y)))):
                point = _coordinate(context, x), _coordinate(context, y)
                network.journal.put(network.positions, names.variable(context.scope, name), point)
            case _:
                raise refusal("A position is given as in positions(X: [0, 1.5]).", item)


def _coordinate(context: Context, node: tree.Node) -> float:
    value = Constants(context.scope).value(node)
    if not is_rational(value) or abs(value) > _FARTHEST:
        raise refusal("A coordinate is a plain number, of 15 digits at most.", node)
    return float(value)
