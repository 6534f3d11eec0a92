"""Bounds in Python."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from docalc.api.core import Core, Parameters, Sources
from docalc.errors import DocalcError

if TYPE_CHECKING:
    from docalc.answers.bounds import Bounds


class Bounding(Core):
    """Questions that the model does not settle."""

    def bounds(
        self,
        quantity: str,
        *,
        monotone: Iterable[tuple[str, str]] = (),
        decreasing: Iterable[tuple[str, str]] = (),
        sources: Sources = None,
        certificate: bool = False,
        where: Parameters = None,
    ) -> "Bounds":
        """The range of a quantity, such as "ate(X, Y)", over all models that fit.

        `monotone` and `decreasing` are pairs of a cause and an effect that it never lowers, or never raises.
        `sources` are what follows `from`: distributions such as "P(Y | do(X))", or "experiments".
        """
        from docalc.bounds.knowledge import Monotone
        from docalc.questions.bounds import bounds

        kinds = ((monotone, False), (decreasing, True))
        assumed = [Monotone(*self._cause_and_effect(pair), falling) for pairs, falling in kinds for pair in pairs]
        with self._where(where):
            named, experiments = self._sources(sources)
            answer = bounds(self.network, self._quantity(quantity), assumed, named, experiments, certificate)
        return replace(answer, question=f"bounds({answer.quantity})")

    def _cause_and_effect(self, pair: tuple[str, str]) -> tuple[str, str]:
        if len(names := self._names(pair)) != 2:
            raise DocalcError('Monotonicity is given as pairs of a cause and an effect, as in [("X", "Y")].')
        return names[0], names[1]
