"""A network in docalc's own language, which holds everything.

Each statement is written as it was stated, so formulas stay formulas. The order is one that the language
accepts: variables, arcs, parameters, and then mechanisms from causes to effects, or data.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, product

from docalc import progress
from docalc.algebra.printing import written
from docalc.inference.tables import table
from docalc.network.domains import BOOLEAN, Domain
from docalc.network.entries import Assertion, Entries
from docalc.network.expressions import equals
from docalc.network.factors import Array
from docalc.network.mechanisms import Equation
from docalc.network.network import Network, Variable
from docalc.network.writing import Writer
from docalc.syntax.spelling import quoted, spell_name, spell_value

HEADER = "# docalc model, format 1"

_NAMES_A_LINE = 6


def dc_text(network: Network, imported: bool = True) -> str:
    """The text of a `.dc` file. Without `imported`, it lacks the tables that other tools' files gave."""
    writer = Writer(network)
    parts: list[Iterable[str]] = [[HEADER], _variables(network), _graph(network), _layout(network)]
    parts.append(f"let {spell_name(name)} = {written(value)}" for name, value in network.parameters.stated.items())
    parts += (_mechanism(network, name, writer, imported) for name in network.graph.order)
    parts += ([dataset.statement(network)] for dataset in network.data.values())
    return "\n\n".join(filter(None, map("\n".join, parts))) + "\n"


def _names(names: Iterable[str]) -> str:
    return ", ".join(map(spell_name, names))


def _values(domain: Domain) -> str:
    first = domain.values[0]
    if isinstance(first, int) and len(domain) > 2:
        last = first + len(domain) - 1
        if domain.labels == tuple(map(str, range(first, last + 1))):
            return f" in {first}..{last}"
    return f" in {{{', '.join(map(spell_value, domain.labels))}}}"


def _declared(variable: Variable) -> str:
    """What follows a name in `var`: nothing, if the values go without saying or an equation gives them."""
    is_implied = variable.domain == BOOLEAN or isinstance(variable.mechanism, Equation)
    return "" if is_implied and not variable.declared else _values(variable.domain)


def _variables(network: Network) -> Iterator[str]:
    for stem, family in network.families.items():
        yield f"var {spell_name(stem)}[]{_declared(family)}"
    for values, group in groupby(network.variables, lambda name: _declared(network.variables[name])):
        # Quotes keep apart two names that differ only in letter case.
        names = [quoted(name) if len(network.alike(name)) > 1 else spell_name(name) for name in group]
        for start in range(0, len(names), _NAMES_A_LINE):
            yield f"var {', '.join(names[start : start + _NAMES_A_LINE])}{values}"
    if network.latent:
        yield f"latent {_names(network.latent)}"


def _graph(network: Network) -> Iterator[str]:
    """Arcs that definitions only imply stay unstated."""
    for child, parents in network.arcs.parents.items():
        if any(parents.values()):
            yield f"{_names(parents)} -> {spell_name(child)}"
    for left, right in network.bidirected():
        yield f"{spell_name(left)} <-> {spell_name(right)}"


def _layout(network: Network) -> Iterator[str]:
    if network.roles:
        sets = (f"{role} = {{{_names(names)}}}" for role, names in network.roles.items())
        yield f"roles({', '.join(sets)})"
    if network.positions:
        points = (f"    {spell_name(name)}: [{x:.15g}, {y:.15g}]" for name, (x, y) in network.positions.items())
        yield "positions(\n" + ",\n".join(points) + "\n)"


def _mechanism(network: Network, name: str, writer: Writer, imported: bool) -> Iterator[str]:
    mechanism = network.variables[name].mechanism
    if not isinstance(mechanism, Entries):
        yield from [mechanism.statement(name, writer)] if mechanism else []
    elif not mechanism.imported:
        yield from (assertion.statement(writer) for assertion in _in_force(mechanism.assertions()))
    elif imported:
        progress.report(f"writing {name}")
        yield from (assertion.statement(writer) for assertion in _rows(network, name))


def _in_force(assertions: Sequence[Assertion]) -> list[Assertion]:
    """The statements that later ones have not wholly replaced."""
    last = {(a.condition, value): a for a in assertions for value in a.chances}
    return [a for a in assertions if any(last[a.condition, value] is a for value in a.chances)]


def _rows(network: Network, name: str) -> Iterator[Assertion]:
    """A file's table, under any entries typed since, a row at a time."""
    values = network.domain(name).values
    settings = ([equals(parent, value) for value in network.domain(parent).values] for parent in network.parents(name))
    rows = _with_parameters(network, name).reshape(-1, len(values)).tolist()
    for condition, row in zip(product(*settings), rows, strict=True):
        yield Assertion(name, condition, dict(zip(values, row, strict=True)))


def _with_parameters(network: Network, name: str) -> Array:
    """A variable's table as it would be if no `let` had given its parameters values."""
    variable = network.variables[name]
    with network.supposing():
        for parameter in variable.mechanism.parameters() & network.values.keys() if variable.mechanism else ():
            network.journal.remove(network.values, parameter)
        # A copy, since the network remembers each variable's factors.
        network.journal.put(network.variables, name, Variable(*variable))
        return table(network, name)
