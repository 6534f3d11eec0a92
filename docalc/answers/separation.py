"""Answers about the paths between variables."""

from dataclasses import dataclass

from docalc.answers.base import Answer, Verdict
from docalc.graph import Graph
from docalc.graph.paths import Path


@dataclass(frozen=True, kw_only=True, repr=False)
class Separation(Verdict):
    """Whether two sets are d-separated and, if not, a shortest open path."""

    path: Path | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Paths(Answer):
    """Paths, shortest first. `complete` is false if there are more."""

    paths: tuple[Path, ...]
    complete: bool
    graph: Graph
    """The graph before `do` cuts it."""
    given: tuple[str, ...]
    do: tuple[str, ...]
