"""What a graph implies about the observed distribution, and whether the data agree."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from docalc.answers.base import Answer, Verdict
from docalc.formula.letters import Letters
from docalc.formula.tree import Formula
from docalc.graph.independencies import Independence

Extent = Literal["basis", "pairs", "all"]


class Constraint(NamedTuple):
    """A Verma constraint: `left` mentions `variable` but does not depend on it, so it equals its mean, `right`."""

    variable: str
    left: Formula
    right: Formula


class Implication(NamedTuple):
    """A claim and, where the model has data, the verdict of testing it exactly."""

    claim: Independence | Constraint
    test: Verdict | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class Implications(Answer):
    """The testable implications of a graph. `complete` is false if a list was cut; `letters` spell the formulas.

    If the search for constraints `stopped` at a limit, a note says so.
    """

    independencies: tuple[Implication, ...]
    constraints: tuple[Implication, ...]
    extent: Extent
    complete: bool
    letters: Letters
    stopped: bool = False
