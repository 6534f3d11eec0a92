"""Data fusion in Python."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from docalc.api.core import Core, Events
from docalc.errors import DocalcError
from docalc.network.expressions import Chance

if TYPE_CHECKING:
    from docalc.answers.identification import Estimand


class Fusing(Core):
    """Identification from several known distributions."""

    def fuse(
        self,
        of: Events,
        given: Events | None = None,
        do: Events | None = None,
        *,
        sources: Iterable[str] | str,
        steps: bool = False,
    ) -> Estimand:
        """The formula for P(of | do, given) in sources such as "P(Y | do(Z), S=1)", with its derivation if `steps`."""
        from docalc.questions.do_calculus.identification import identify_any

        known = [self._source(source) for source in ([sources] if isinstance(sources, str) else sources)]
        return identify_any(self.network, self._chance(of, given, do), steps, sources=known)

    def _source(self, text: str) -> Chance:
        source = self._quantity(text, any_value=True) if isinstance(text, str) else None
        if not isinstance(source, Chance):
            raise DocalcError(f'A source is one distribution, such as "P(Y | do(Z), S=1)", not {text!r}.')
        return source
