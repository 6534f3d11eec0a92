"""Answers that are parts of a graph, or graphs."""

from dataclasses import dataclass

from docalc.answers.base import Answer, Verdict
from docalc.formula.letters import Letters
from docalc.formula.tree import Formula, Term
from docalc.graph import Graph
from docalc.graph.independencies import Independence
from docalc.graph.paths import Path


@dataclass(frozen=True, kw_only=True, repr=False)
class Relatives(Answer):
    """The variables that stand in some relation to others, such as their parents."""

    variables: tuple[str, ...]


@dataclass(frozen=True, kw_only=True, repr=False)
class Districts(Answer):
    """The groups of observed variables that hidden common causes join."""

    sets: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, kw_only=True, repr=False)
class Factorisation(Answer):
    """A joint distribution, and the product that the graph makes of it. `letters` spell the variables' values."""

    joint: Term
    formula: Formula
    letters: Letters


@dataclass(frozen=True, kw_only=True, repr=False)
class Diagram(Answer):
    """A graph. In a CPDAG, the arcs in `undirected` point either way in its class."""

    graph: Graph
    undirected: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, kw_only=True, repr=False)
class EquivalenceClass(Answer):
    """The DAGs that imply the same independencies. `complete` is false if there are more."""

    members: tuple[Graph, ...]
    complete: bool


@dataclass(frozen=True, kw_only=True, repr=False)
class Equivalence(Verdict):
    """Whether two DAGs are Markov equivalent. If not, one implies `independence`, and the other has `path` open."""

    independence: Independence | None = None
    implied_by_first: bool | None = None
    path: Path | None = None
