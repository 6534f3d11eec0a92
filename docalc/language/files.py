"""Loads a file or a shipped example into a model."""

import os
from collections.abc import Iterator
from contextlib import nullcontext

from docalc.answers.base import Answer
from docalc.errors import DocalcError, Source, listed, suggestion
from docalc.formats.contents import Contents
from docalc.formats.reading import SAVED_MARK, parse, read_text
from docalc.language.interpreter import Context
from docalc.limits import FILES, NESTED_FUNCTIONS, NESTING
from docalc.network.domains import Domain
from docalc.network.entries import Entries
from docalc.network.factors import Factor
from docalc.network.network import Network
from docalc.syntax.spelling import quoted

_EXAMPLES = os.path.join(os.path.dirname(os.path.dirname(__file__)), "examples")


def examples() -> dict[str, str]:
    """The path of each shipped example, by name."""
    files = sorted(file for file in os.listdir(_EXAMPLES) if file.endswith(".dc"))
    return {file.removesuffix(".dc"): os.path.join(_EXAMPLES, file) for file in files}


def opened(name: str, path: str) -> Source:
    """The text of the file at a path or, if there is none, of the example of that name."""
    if not os.path.isfile(path):
        shipped = examples()
        if name in shipped:
            return read_text(shipped[name])
        if name.isidentifier() and not os.path.exists(path):
            hint = suggestion(name, shipped) or f" The examples are {listed(shipped, most=30)}."
            raise DocalcError(f"There is no file or example {name}.{hint}")
    return read_text(path)


def load(context: Context, name: str) -> None:
    """Adds what a file states to the model. Its questions are passed over."""
    for _ in run_file(context, name, asking=False):
        pass


def run_file(context: Context, name: str, asking: bool) -> Iterator[Answer]:
    """Adds what a file states to the model and, if `asking`, gives the answers to its questions."""
    if name.lower().endswith((".csv", ".tsv")):
        yield from context._replace(source=Source(f"data({quoted(context.path(name))})")).run()
        return
    source = opened(name, context.path(name))
    if contents := parse(source):
        with context.network.journal.transaction():
            install(context.network, contents)
        return
    real = os.path.realpath(source.file or name)
    if real in context.loading:
        raise DocalcError(f"{name} is already being loaded: these files load each other.")
    seen = [] if context.opened is None else context.opened
    seen.append(real)
    FILES.check(len(seen), "The number of files that this loads")
    NESTING.check(len(context.loading), "The depth of files that load files")
    scope = context.scope._replace(counters={})
    # What was saved has been worked out once already, and must open again.
    with NESTED_FUNCTIONS.lifted() if source.text.startswith(SAVED_MARK) else nullcontext():
        yield from Context(scope, source, asking, (*context.loading, real), seen, context.repeats).run()


def install(network: Network, contents: Contents) -> None:
    """Adds another tool's network to the model."""
    for name, labels in contents.values.items():
        if labels:
            network.declare(name, Domain(labels))
        else:
            network.add(name)
    for parent, child in contents.arcs:
        network.add_arc(parent, child)
    for pair in contents.bidirected:
        network.add_confounding(*pair)
    for name in contents.latent:
        network.mark_latent(name)
    for name, (parents, weights, scale) in contents.tables.items():
        network.define(name, Entries(Factor((*parents, name), weights, scale)))
    for role, members in contents.roles.items():
        network.journal.put(network.roles, role, members)
    for name, position in contents.positions.items():
        network.journal.put(network.positions, name, position)
    for notice in contents.notices:
        network.notify(notice)
