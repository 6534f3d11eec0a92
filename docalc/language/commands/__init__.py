"""The one table of commands, which feeds dispatch, help and completion. Each module here adds one topic's."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from docalc.answers.base import Answer
    from docalc.language.interpreter import Context
    from docalc.language.quantities import Quantities
    from docalc.network.expressions import Expr
    from docalc.syntax.tree import Clause

    Run = Callable[[Context, Clause], Answer | None]
    Expand = Callable[[Quantities, Clause], Expr]


class Command(NamedTuple):
    """A command either runs, or expands to a quantity and may then stand in arithmetic.

    `example` is a whole program that runs on an empty model.
    """

    name: str
    topic: str
    usage: str
    summary: str
    example: str
    run: Run | None = None
    expand: Expand | None = None
    changes_model: bool = False


_TABLE: dict[str, Command] = {}


def _entry(usage: str, example: str, handler: Callable[..., object]) -> Command:
    """The entry under the name that `usage` starts with. The first handler's docstring is its help."""
    name, topic = usage.partition("(")[0], handler.__module__.rpartition(".")[2]
    return _TABLE.get(name) or Command(name, topic, usage, " ".join((handler.__doc__ or "").split()), example)


def command(usage: str, example: str, changes_model: bool = False) -> Callable[[Run], Run]:
    """Enters `handler(context, arguments)` in the table."""

    def enter(handler: Run) -> Run:
        entry = _entry(usage, example, handler)
        _TABLE[entry.name] = entry._replace(run=handler, changes_model=changes_model)
        return handler

    return enter


def quantity(usage: str, example: str) -> Callable[[Expand], Expand]:
    """Like `command`, for `handler(reader, arguments)` that gives a quantity. A name may have both."""

    def enter(handler: Expand) -> Expand:
        entry = _entry(usage, example, handler)
        _TABLE[entry.name] = entry._replace(expand=handler)
        return handler

    return enter


@cache
def commands() -> dict[str, Command]:
    """All commands, by name. The first call imports them, so a plain probability never waits for that."""
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return _TABLE
