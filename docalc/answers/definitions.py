"""What a model states."""

from dataclasses import dataclass
from typing import NamedTuple

from docalc.algebra.scalars import Scalar
from docalc.answers.base import Answer


class ConditionalTable(NamedTuple):
    """P(variable | parents). A row has the parents' labels, and an entry for each of the variable's `labels`."""

    variable: str
    labels: tuple[str, ...]
    parents: tuple[str, ...]
    rows: tuple[tuple[tuple[str, ...], tuple[Scalar, ...]], ...]


@dataclass(frozen=True, kw_only=True, repr=False)
class Definitions(Answer):
    """Parts of a model, each a table or statements in the language."""

    parts: tuple[ConditionalTable | str, ...]
