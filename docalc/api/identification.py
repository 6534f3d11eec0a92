"""The do-calculus in Python."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from docalc.api.core import Core, Events, Names, Sources
from docalc.errors import DocalcError
from docalc.network.expressions import Chance

if TYPE_CHECKING:
    from docalc.answers.identification import Estimand, Rewrites, RuleVerdict
    from docalc.graph import Graph


def identify(graph: Graph, of: Names, given: Names = (), do: Names = ()) -> Estimand:
    """The formula for P(of | do, given) in the graph's observed distribution, or why there is none."""
    return _on_graph(graph, (of, given, do), steps=False)


def derive(graph: Graph, of: Names, given: Names = (), do: Names = ()) -> Estimand:
    """The same as `identify`, with the checked steps."""
    return _on_graph(graph, (of, given, do), steps=True)


def _on_graph(graph: Graph, parts: Iterable[Names], steps: bool) -> Estimand:
    from docalc.formula.tree import term
    from docalc.graph import Graph
    from docalc.questions.do_calculus.estimands import estimand

    if not isinstance(graph, Graph):
        raise DocalcError(f"A Graph is needed, not {type(graph).__name__}. A model has its own identify and derive.")
    return estimand(graph, term(*map(graph.node_set, parts)), steps)


class DoCalculus(Core):
    """Questions that read the graph alone. A variable that is given no value stands for any one of its values."""

    def identify(
        self,
        of: Events,
        given: Events | None = None,
        do: Events | None = None,
        *,
        policy: str | None = None,
        sources: Sources = None,
    ) -> Estimand:
        """The formula for P(of | do, given) in the observed distribution or in the `sources`, or why there is none."""
        return self._identified(self._chance(of, given, do, policy), sources, steps=False)

    def derive(
        self,
        of: Events,
        given: Events | None = None,
        do: Events | None = None,
        *,
        policy: str | None = None,
        sources: Sources = None,
    ) -> Estimand:
        """The same as `identify`, with the checked steps."""
        return self._identified(self._chance(of, given, do, policy), sources, steps=True)

    def _identified(self, chance: Chance, sources: Sources, steps: bool) -> Estimand:
        from docalc.questions.do_calculus.identification import identify_any

        named, experiments = self._sources(sources)
        if experiments and named:
            raise DocalcError('The sources are distributions, or the word "experiments", but not both.')
        return identify_any(self.network, chance, steps, experiments, None if sources is None or experiments else named)

    def rule(self, number: int, term: str, variables: Names) -> RuleVerdict:
        """Whether rule 1, 2 or 3 can delete, insert or exchange these variables in a term such as "P(y | do(x))"."""
        from docalc.questions.do_calculus.rewriting import rule

        return rule(self.network, number, self._quantity(term, any_value=True), self._names(variables))

    def rewrites(self, term: str) -> Rewrites:
        """What the three rules allow to be done to a term, one variable at a time."""
        from docalc.questions.do_calculus.rewriting import rewrites

        return rewrites(self.network, self._quantity(term, any_value=True))
