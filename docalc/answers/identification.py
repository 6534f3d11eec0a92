"""Answers of the do-calculus: formulas, derivations, reasons why there is none, and verdicts on equations."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from docalc.answers.base import Answer, Verdict
from docalc.answers.values import Comparison
from docalc.formula import latex, text
from docalc.formula.letters import Letters
from docalc.formula.tree import Formula, Name, Term

if TYPE_CHECKING:
    from docalc.calculus.identification import Hedge
    from docalc.calculus.rules import Condition
    from docalc.graph.paths import Path


class Equation(NamedTuple):
    """One line of a derivation. A rule has its `condition`; a law may build on the lines in `uses`, from 1."""

    left: Term
    right: Formula
    rule: str
    condition: Condition | None = None
    uses: tuple[int, ...] = ()


class Witness(NamedTuple):
    """Two models as text with one positive observed distribution, and their two `values` for the probability `at`."""

    models: tuple[str, str]
    at: Term
    values: tuple[str, str]


class Obstacle(NamedTuple):
    """Why there is no formula, in sentences, with the hedge and a witness where there are such."""

    reasons: tuple[str, ...]
    hedge: Hedge | None = None
    witness: Witness | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class Estimand(Answer):
    """The formula for a probability, or why there is none. `identifiable` is None if that is undecided.

    `asked` is one term, or else text in the language. The `arbitrary` names of the formula may take
    any value. A counterfactual's `factorization` is in terms of interventions. `name` is what the books call the
    formula. `steps` is None unless a derivation was asked for.
    """

    asked: Term | str
    identifiable: bool | None
    formula: Formula | None = None
    arbitrary: frozenset[Name] = frozenset()
    factorization: Formula | None = None
    name: str | None = None
    steps: tuple[Equation, ...] | None = None
    find_letters: Callable[[], Letters] = field(default=dict, compare=False)
    find_obstacle: Callable[[], Obstacle] | None = field(default=None, compare=False)

    @cached_property
    def letters(self) -> Letters:
        """The word for each variable's values."""
        return self.find_letters()

    @cached_property
    def obstacle(self) -> Obstacle | None:
        """Why there is no formula. A witness takes longer than the verdict, so it is built on first use."""
        return self.find_obstacle() if self.find_obstacle else None

    @property
    def witness(self) -> tuple[str, str] | None:
        """Two models, as text, that agree on all that is observed and disagree on the question."""
        return self.obstacle.witness.models if self.obstacle and self.obstacle.witness else None

    @property
    def text(self) -> str | None:
        """The formula, which can be pasted back in. A comment names what may take any value."""
        return None if self.formula is None else self._commented(text.text(self.formula, self.letters))

    def _commented(self, formula: str) -> str:
        return f"{formula}  # for any {text.words(self.arbitrary, self.letters)}" if self.arbitrary else formula

    @property
    def latex(self) -> str | None:
        """The formula for LaTeX's math mode."""
        return None if self.formula is None else latex.latex(self.formula, self.letters)


@dataclass(frozen=True, kw_only=True, repr=False)
class Combination(Estimand):
    """A quantity that is `arithmetic` over simple probabilities, each of which is one of the `parts`.

    It has no single `formula`. If it is identifiable, `written_out` is the arithmetic over the parts' formulas.
    """

    arithmetic: str
    parts: tuple[Estimand, ...]
    written_out: str | None = None

    @property
    def text(self) -> str | None:
        """The whole formula, which can be pasted back in."""
        return self.written_out and self._commented(self.written_out)

    @property
    def latex(self) -> str | None:
        """The whole formula, for LaTeX's math mode."""
        found: str | None = self.to_json()["latex"]
        return found


@dataclass(frozen=True, kw_only=True, repr=False)
class RuleVerdict(Verdict):
    """Whether a rule gives this equation and, if not, the open path that is in the way."""

    equation: Equation
    letters: Letters
    path: Path | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Rewrites(Answer):
    """Every equation that one rule gives for a term by changing one variable."""

    equations: tuple[Equation, ...]
    letters: Letters


@dataclass(frozen=True, kw_only=True, repr=False)
class GraphCheck(Comparison):
    """A verdict on all models of a graph. `grounds` says how each link that holds is known, up to a bad one."""

    grounds: tuple[str, ...] = ()
    proved: bool = False
    """False if some link is only tested."""
    counter_model: str | None = None
