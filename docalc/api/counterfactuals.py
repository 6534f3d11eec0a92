"""Effects by name in Python."""

from typing import Any

from docalc.api.core import Core, Events, Parameters
from docalc.errors import DocalcError
from docalc.network.expressions import Expr, operation, variables_in


class Counterfactuals(Core):
    """Other methods take counterfactuals as text: `probability("Y_{X=0}=0", given={"X": 1})`."""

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
            request = Request(treated, event, self._events(mediators), self._events(given), control)
            return effect(self.network, name, request)

    def _one_event(self, events: Events) -> Expr:
        event = operation("and", *self._events(events))
        if not variables_in(event):
            raise DocalcError("An effect needs a cause and an outcome.")
        return event
