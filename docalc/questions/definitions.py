"""Shows what a model states: its arcs, its tables and other mechanisms, and its data."""

import itertools
from collections.abc import Iterator, Sequence

from docalc.algebra.printing import written
from docalc.answers.definitions import ConditionalTable, Definitions
from docalc.errors import listed
from docalc.inference.tables import table
from docalc.limits import ROWS
from docalc.network.entries import Entries
from docalc.network.network import Network
from docalc.network.writing import Writer
from docalc.syntax.spelling import spell_name, spell_names, spell_value

# The whole model is shown only as far as one cares to scroll. A variable that is asked for by name is shown in full.
_MOST_VARIABLES = 40
_MOST_ROWS = 64


def whole_model(network: Network) -> Definitions:
    """The arcs, the parameters' values, each mechanism and the data."""
    if not network.variables:
        return Definitions(parts=(), notes=("The model is empty.",))
    names = network.stated_graph.order[:_MOST_VARIABLES]
    values = [f"let {spell_name(name)} = {written(value)}" for name, value in network.parameters.stated.items()]
    parts: list[ConditionalTable | str] = ["\n".join(_structure(network, names)), "\n".join(values)]
    left_out = list(network.stated_graph.order[_MOST_VARIABLES:])
    for name in names:
        if not (mechanism := network.variables[name].mechanism):
            continue
        if isinstance(mechanism, Entries) and network.size(network.parents(name)) <= _MOST_ROWS:
            parts.append(_table(network, name))
        elif isinstance(mechanism, Entries) and mechanism.imported:
            left_out.append(name)
        else:
            parts.append(mechanism.statement(name, Writer(network)))
    parts += (_shortened(dataset.statement(network)) for dataset in network.data.values())
    notes = [f"Left out for length: {listed(map(spell_name, left_out))}. show(X) shows one."] if left_out else []
    return Definitions(parts=tuple(filter(None, parts)), notes=tuple(notes))


def definitions_of(network: Network, names: Sequence[str]) -> Definitions:
    """The tables of these variables, however they were stated, or the data that holds them."""
    network.require_settled()
    parts: list[ConditionalTable | str] = []
    notes = []
    for name in names:
        mechanism = network.variables[name].mechanism
        if mechanism and not isinstance(mechanism, Entries):
            parts.append(mechanism.statement(name, Writer(network)))
            parts += [_table(network, name)] if network.size(network.parents(name)) <= _MOST_ROWS else []
        elif mechanism or not (network.data or name in network.spouses or name in network.latent):
            parts.append(_table(network, name))
        elif not network.is_in_data(name):
            notes.append(f"{spell_name(name)} has no mechanism and is in no data.")
    parts += (data.statement(network) for data in network.data.values() if not set(names).isdisjoint(data.variables))
    return Definitions(parts=tuple(parts), notes=tuple(notes))


def _structure(network: Network, names: Sequence[str]) -> Iterator[str]:
    """Statements of the arcs into these variables, and of the values that no table will show."""
    for name in names:
        domain, _, mechanism = network.variables[name]
        is_alone = not (mechanism or network.parents(name) or network.arcs.children[name] or name in network.spouses)
        if not (domain.is_boolean or isinstance(mechanism, Entries)):
            yield f"var {spell_name(name)} in {{{', '.join(map(spell_value, domain.labels))}}}"
        elif is_alone:
            yield f"var {spell_name(name)}"
    if latent := [name for name in names if name in network.latent]:
        yield f"latent {spell_names(latent)}"
    for name in names:
        if parents := network.parents(name):
            yield f"{spell_names(parents)} -> {spell_name(name)}"
    yield from (f"{spell_name(a)} <-> {spell_name(b)}" for a, b in network.bidirected() if a in names or b in names)


def _table(network: Network, name: str) -> ConditionalTable:
    parents, labels = network.parents(name), network.domain(name).labels
    ROWS.check(network.size(parents), f"The table of {name}", "Ask for the rows that you need with P(...).")
    conditions = itertools.product(*(network.domain(parent).labels for parent in parents))
    entries = map(tuple, table(network, name).reshape(-1, len(labels)).tolist())
    return ConditionalTable(name, labels, parents, tuple(zip(conditions, entries, strict=True)))


def _shortened(statement: str) -> str:
    lines = statement.splitlines()
    if len(lines) > _MOST_ROWS + 2:
        lines[_MOST_ROWS + 1 : -1] = [f"  # and {len(lines) - _MOST_ROWS - 2:,} more cells"]
    return "\n".join(lines)
