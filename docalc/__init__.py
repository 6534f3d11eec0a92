"""An exact calculator for causal probability.

Names are imported on first use, so that the command line starts without what a question does not need.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from docalc.answers.base import Answer, Verdict
from docalc.errors import DocalcError, LimitError, UndefinedError
from docalc.limits import set_limit

if TYPE_CHECKING:
    from docalc.answers.values import Table, Value
    from docalc.graph import Graph
    from docalc.model import Model, load

__version__ = "0.1.0"

_HOMES = {
    "Graph": "graph",
    "Model": "model",
    "Table": "answers.values",
    "Value": "answers.values",
    "load": "model",
}
__all__ = [
    "Answer",
    "DocalcError",
    "Graph",
    "LimitError",
    "Model",
    "Table",
    "UndefinedError",
    "Value",
    "Verdict",
    "load",
    "set_limit",
]

Answer.view = lambda answer, form: import_module("docalc.render").view(answer, form)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'docalc' has no attribute {name!r}")
    return getattr(import_module(f"docalc.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
