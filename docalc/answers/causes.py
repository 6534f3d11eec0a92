"""Answers about whether an arc or a path really carries influence."""

from dataclasses import dataclass

from docalc.answers.base import Answer
from docalc.answers.values import Comparison
from docalc.graph.paths import Path


@dataclass(frozen=True, kw_only=True, repr=False)
class Dependence(Comparison):
    """Whether some model of the graph makes two sets dependent. If so, `model` is one, in the language.

    It carries the dependence along `path`, and `values` are two probabilities that differ in it.
    """

    path: Path | None = None
    model: str | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class IdleArcs(Answer):
    """The arcs whose parent can never change the child, and those for which that depends on what is not stated."""

    arcs: tuple[tuple[str, str], ...]
    undecided: tuple[tuple[str, str], ...]
