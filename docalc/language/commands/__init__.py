"""The one table of commands, which feeds dispatch, help and completion. Each module here adds one topic's."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

if TYPE_CHECKING:
    from docalc.answers.base import Answer
    from docalc.language.interpreter import Context
    from docalc.language.quantities import Quantities
    from docalc.network.expressions import Expr
    from docalc.syntax.tree import Clause

Handler = TypeVar("Handler", bound=Callable[..., Any])


class Command(NamedTuple):
    """A command either runs, or expands to a quantity and may then stand in arithmetic.

    `example` is a whole program that runs on an empty model.
    """

    name: str
    topic: str
    usage: str
    summary: str
    example: str
    run: Callable[[Context, Clause], Answer | None] | None = None
    expand: Callable[[Quantities, Clause], Expr] | None = None
    changes_model: bool = False


_TABLE: dict[str, Command] = {}


def _entering(usage: str, example: str, role: str, changes_model: bool = False) -> Callable[[Handler], Handler]:
    def enter(handler: Handler) -> Handler:
        name, topic = usage.partition("(")[0], handler.__module__.rpartition(".")[2]
        entry = _TABLE.get(name) or Command(name, topic, usage, " ".join((handler.__doc__ or "").split()), example)
        _TABLE[name] = entry._replace(changes_model=changes_model, **{role: handler})  # type: ignore[arg-type]
        return handler

    return enter


def command(usage: str, example: str, changes_model: bool = False) -> Callable[[Handler], Handler]:
    """Enters `handler(context, arguments)` under the name that `usage` starts with. Its docstring is its help."""
    return _entering(usage, example, "run", changes_model)


def quantity(usage: str, example: str) -> Callable[[Handler], Handler]:
    """Like `command`, for `handler(reader, arguments)` that gives a quantity. A name may have both."""
    return _entering(usage, example, "expand")


@cache
def commands() -> dict[str, Command]:
    """All commands, by name. The first call imports them, so a plain probability never waits for that."""
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return _TABLE
