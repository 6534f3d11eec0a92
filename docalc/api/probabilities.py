"""Probabilities, means, checks and independence in Python."""

from typing import Any

from docalc.answers.values import Comparison
from docalc.api.core import Core, Events, Parameters
from docalc.language.clauses import only_items
from docalc.language.quantities import Quantities
from docalc.language.scope import Scope
from docalc.network.expressions import Chance, Mean
from docalc.network.writing import Writer
from docalc.questions.probability import calculate
from docalc.syntax.spelling import spell_name


class Probabilities(Core):
    """Questions on the numbers."""

    def probability(
        self,
        of: Events,
        given: Events | None = None,
        do: Events | None = None,
        *,
        policy: str | None = None,
        where: Parameters = None,
    ) -> Any:
        """P(of | do, given): a Value, a Table if a variable ranges, or a formula if numbers are lacking.

        A `policy` such as "X := Z" or "X ~ bernoulli(1/3)" is done too.
        """
        with self._where(where):
            return self._calculated(self._chance(of, given, do, policy))

    def expectation(
        self,
        of: str,
        given: Events | None = None,
        do: Events | None = None,
        *,
        policy: str | None = None,
        where: Parameters = None,
    ) -> Any:
        """E[of | do, given], for a variable or a term such as "X + Y"."""
        with self._where(where):
            text = spell_name(of) if isinstance(of, str) and of in self.network.variables else of
            with self._clause(text) as clause:
                only_items(clause, "a term")
                term = Quantities(Scope(self.network)).chance(clause, is_mean=True).of
            return self._calculated(Mean(term, self._events(given), self._events(do), self._policies(policy)))

    def _calculated(self, chance: Chance) -> Any:
        return calculate(self.network, chance, Writer(self.network).chance(chance))

    def check(self, claim: str) -> Comparison:
        """Whether "a == b", a chain of such links, or "a ~= 0.284" holds in every model that fits this one."""
        with self._clause(claim):
            verdict: Comparison = self.ask(f"check({claim}\n)")
        return verdict

    def independent(self, x: Events, y: Events, given: Events | None = None, do: Events | None = None) -> Comparison:
        """Whether two sets of variables are independent in the model's actual numbers."""
        from docalc.questions.independence import independent

        return independent(self.network, *map(self._events, (x, y, given, do)))
