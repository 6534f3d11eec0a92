"""Formulas for counterfactuals and policies."""

from dataclasses import dataclass

from docalc.answers.identification import Estimand
from docalc.formula.tree import Formula, Name, free_names


@dataclass(frozen=True, kw_only=True, repr=False)
class CounterfactualEstimand(Estimand):
    """The formula for one simple probability. `factorization` is the same in terms of interventions, if it has such.

    `named` are the names in the question that stand for any one value.
    """

    factorization: Formula | None = None
    named: frozenset[Name] = frozenset()

    @property
    def arbitrary(self) -> frozenset[Name]:
        """The names in the formula that may take any value."""
        return frozenset() if self.formula is None else free_names(self.formula) - self.named


@dataclass(frozen=True, kw_only=True, repr=False)
class Combination(Estimand):
    """A quantity that is `arithmetic` over simple probabilities, each of which is one of the `parts`.

    It has no single `formula`. If it is identifiable, `written_out` is the arithmetic over the parts' formulas.
    """

    arithmetic: str
    parts: tuple[CounterfactualEstimand, ...]
    written_out: str | None = None

    @property
    def text(self) -> str | None:
        """The whole formula, which can be pasted back in."""
        return self.written_out

    @property
    def latex(self) -> str | None:
        """The whole formula, for LaTeX's math mode."""
        found: str | None = self.to_json()["latex"]
        return found
