"""Can a probability be had from several known distributions, by what formula, and why?

The methods are tried from the quickest on: the complete test for impossibility, splitting, and then the search.
All work on the ancestors of the question and of the sources' conditions, since no other node can matter.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from docalc.calculus.checker import check_derivation
from docalc.calculus.fusion.completeness import Gap, gap
from docalc.calculus.fusion.search import Search
from docalc.calculus.fusion.sources import Pinned, PinnedDerivation, Source, fixed, gives
from docalc.calculus.fusion.splitting import Splitter
from docalc.calculus.masks import Masks
from docalc.calculus.steps import ProofStep
from docalc.formula.tree import Formula, Name, Term, variables
from docalc.graph import Graph


class Fusion:
    """One question, put to sources P(A | do(B), C). Names in the question and after a source's bar may be fixed."""

    def __init__(self, graph: Graph, question: Term, sources: Sequence[Term]) -> None:
        self.graph, self.question, self.sources = graph, question, sources
        conditions = [name for source in sources for name in source.given + source.do]
        self._masks = masks = Masks(graph, variables([*question.names, *conditions]))
        self._sources = [Source(masks, source) for source in sources]
        self._asked = masks.goal(question)
        self._at = fixed(question.names)

    @cached_property
    def gap(self) -> Gap | None:
        """Why there can be no formula, if that is proved."""
        return gap(self.graph, self._masks, self.question, self.sources)

    @cached_property
    def search(self) -> Search:
        """The last resort. If the question is undecided, this tells how far it got."""
        return Search(self._masks, self._sources, self._masks.reduced(self._asked), self._at)

    @cached_property
    def _plan(self) -> Pinned | None:
        if self.gap:
            return None
        return Splitter(self._masks, self._sources).plan(self._asked, self._at) or self.search.plan()

    @property
    def identifiable(self) -> bool | None:
        """None if undecided."""
        return False if self.gap else True if self._plan else None

    def _is_known(self, term: Term) -> bool:
        return any(gives(source, term) for source in self.sources)

    @cached_property
    def steps(self) -> tuple[ProofStep, ...]:
        """The derivation, replayed by the checker; none if a source gives the question as it stands."""
        if self._is_known(self.question) or not self._plan:
            return ()
        for name in self._at:
            self._masks.fix(name)
        derivation = PinnedDerivation(self._masks, self._is_known)
        primed = {Name(name.variable): name for name in self.question.names if name.primes}
        derivation.conclude(self._asked, self._plan, primed)
        check_derivation(self.graph, derivation.steps, self.question, derivation.steps[-1].right)
        return tuple(derivation.steps)

    @property
    def formula(self) -> Formula | None:
        """Each term can be read off one source. A free name that the question lacks may take any value."""
        if not self.identifiable:
            return None
        return self.steps[-1].right if self.steps else self.question
