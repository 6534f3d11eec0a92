"""Long work says how far it is. Nothing is shown unless a way in listens."""

from collections.abc import Callable
from contextvars import ContextVar

listener: ContextVar[Callable[[str], None] | None] = ContextVar("progress", default=None)


def report(status: str) -> None:
    """Tells the listener, which decides whether and how often to show it."""
    if show := listener.get():
        show(status)
