"""Answers about all variables at once."""

from collections.abc import Mapping
from dataclasses import dataclass

from docalc.algebra.scalars import Scalar
from docalc.answers.base import Answer
from docalc.answers.values import Table, TableRow
from docalc.errors import DocalcError, suggestion


@dataclass(frozen=True, kw_only=True, repr=False)
class Marginals(Answer):
    """Each variable's distribution, by label. `marginals["Rained"]` is one of them as a table."""

    exact: Mapping[str, Mapping[str, Scalar]]
    in_full: bool = False

    def __getitem__(self, name: str) -> Table:
        if name not in self.exact:
            raise DocalcError(f"{name} is not among these variables.{suggestion(str(name), self.exact)}")
        rows = tuple(TableRow({name: label}, chance) for label, chance in self.exact[name].items())
        return Table(variables=(name,), rows=rows, is_probability=True)

    __iter__ = None


@dataclass(frozen=True, kw_only=True, repr=False)
class MostProbable(Answer):
    """The assignments of the greatest probability given the evidence. Several are a tie."""

    assignments: tuple[Mapping[str, str], ...]
    probability: Scalar
    complete: bool = True
    """False if still more assignments tie."""
    in_full: bool = False
