"""Probabilities, means, checks and independence in Python."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from docalc.answers.base import Description, Verdict
from docalc.api.core import Core, Events, Names, Parameters
from docalc.language.clauses import only_items
from docalc.language.quantities import Quantities
from docalc.language.scope import Scope
from docalc.network.expressions import Chance, Mean
from docalc.network.writing import Writer
from docalc.questions.probability import calculate
from docalc.syntax.spelling import spell_name

if TYPE_CHECKING:
    from docalc.answers.separation import Paths, Separation
    from docalc.answers.values import Comparison
    from docalc.graph import Graph


class Probabilities(Core):
    """Questions on the numbers, and on the paths that explain them."""

    def probability(
        self, of: Events, given: Events | None = None, do: Events | None = None, where: Parameters = None
    ) -> Any:
        """P(of | do, given): a Value, a Table if a variable ranges, or a formula if numbers are lacking."""
        with self._where(where):
            return self._calculated(self._chance(of, given, do))

    def expectation(
        self, of: str, given: Events | None = None, do: Events | None = None, where: Parameters = None
    ) -> Any:
        """E[of | do, given], for a variable or a term such as "X + Y"."""
        with self._where(where):
            text = spell_name(of) if isinstance(of, str) and of in self.network.variables else of
            with self._clause(text) as clause:
                only_items(clause, "a term")
                term = Quantities(Scope(self.network)).chance(clause, is_mean=True).of
            return self._calculated(Mean(term, self._events(given), self._events(do)))

    def _calculated(self, chance: Chance) -> Any:
        return replace(calculate(self.network, chance), question=Writer(self.network).write(chance))

    def check(self, claim: str) -> Verdict:
        """Whether "a == b", a chain of such links, or "a ~= 0.284" holds in every model that fits this one."""
        with self._clause(claim):
            verdict: Verdict = self.ask(f"check({claim}\n)")
        return verdict

    def independent(self, x: Events, y: Events, given: Events | None = None, do: Events | None = None) -> "Comparison":
        """Whether two sets of variables are independent in the model's actual numbers."""
        from docalc.questions.independence import independent

        return independent(self.network, *map(self._events, (x, y, given, do)))

    @property
    def graph(self) -> "Graph":
        """The causal graph as it is now."""
        return self.network.graph

    def separated(self, x: Names, y: Names, given: Names = (), do: Names = ()) -> "Separation":
        """Whether two sets are d-separated, with an open path if they are not."""
        from docalc.questions.graphs.separation import separation

        self.network.require_arcs()
        return separation(self.graph, *map(self._names, (x, y, given, do)))

    def paths(self, x: Names, y: Names, given: Names = (), do: Names = ()) -> "Paths":
        """The paths between two sets, shortest first, each with why it is open or blocked."""
        from docalc.questions.graphs.separation import paths_between

        self.network.require_arcs()
        return paths_between(self.graph, *map(self._names, (x, y, given, do)))

    @property
    def variables(self) -> dict[str, tuple[str, ...]]:
        """Each variable's values."""
        return {name: variable.domain.labels for name, variable in self.network.variables.items()}

    def describe(self) -> Description:
        """The model in brief."""
        from docalc.questions.description import describe

        return describe(self.network)
