"""Effects by name, policies, and formulas for counterfactuals in Python."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from docalc.api.core import Core, Events, Parameters
from docalc.errors import DocalcError
from docalc.language import definitions
from docalc.language.clauses import only_items
from docalc.language.quantities import scalar_reader
from docalc.language.scope import Scope
from docalc.network.expressions import Chance, Expr, Policy, operation, variables_in
from docalc.network.writing import Writer
from docalc.questions.probability import calculate

if TYPE_CHECKING:
    from docalc.answers.identification import Estimand


class Counterfactuals(Core):
    """`probability` and `expectation` take counterfactuals as text: `probability("Y_{X=0}=0", given={"X": 1})`."""

    def effect(
        self,
        name: str,
        cause: Events,
        outcome: Events,
        mediators: Events | None = None,
        *,
        versus: object = None,
        given: Events | None = None,
        where: Parameters = None,
    ) -> Any:
        """One of ate, risk_ratio, ett, pn, ps, pns, cde, nde and nie: `effect("cde", "X", "Y", {"M": 0})`."""
        from docalc.questions.counterfactuals.effects import Request, effect

        with self._where(where):
            treated, event = self._one_event(cause), self._one_event(outcome)
            control = None if versus is None else self._setting(variables_in(treated)[0], versus)
            return effect(
                self.network, name, Request(treated, event, self._events(mediators), self._events(given), control)
            )

    def under_policy(self, policy: str, of: Events, given: Events | None = None, where: Parameters = None) -> Any:
        """P(of | do(policy), given), for a policy such as "X := Z" or "X ~ bernoulli(1/3)", or several."""
        with self._where(where):
            chance = self._with_policy(self._chance(of, given, None), policy)
            return replace(calculate(self.network, chance), question=Writer(self.network).write(chance))

    def identify_counterfactual(
        self,
        of: Events,
        given: Events | None = None,
        do: Events | None = None,
        *,
        policy: str | None = None,
        experiments: bool = False,
        steps: bool = False,
    ) -> Estimand:
        """The formula for a probability with subscripts or a policy, from observation or from all `experiments`."""
        from docalc.questions.do_calculus.identification import identify_any

        chance = self._chance(of, given, do)
        return identify_any(self.network, self._with_policy(chance, policy) if policy else chance, steps, experiments)

    def _one_event(self, events: Events) -> Expr:
        event = operation("and", *self._events(events))
        if not variables_in(event):
            raise DocalcError("An effect needs a cause and an outcome.")
        return event

    def _with_policy(self, chance: Chance, text: str) -> Chance:
        scope = Scope(self.network)
        with self._clause(text) as clause:
            items = only_items(clause, "a policy")
            if not all(map(definitions.is_mechanism, items)):
                raise DocalcError("A policy is written X := ... or X ~ ...")
            mechanisms = [definitions.mechanism(scope, item, scalar_reader(scope)) for item in items]
        return replace(chance, policies=tuple(Policy(*pair) for pair in mechanisms))
