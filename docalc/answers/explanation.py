"""A worked solution. All mathematics in it is text in the language, or an exact value."""

from dataclasses import dataclass
from typing import NamedTuple

from docalc.algebra.scalars import Scalar
from docalc.answers.base import Answer


class Chain(NamedTuple):
    """Texts that are equal to each other and, if there is one, to a value."""

    texts: tuple[str, ...]
    value: Scalar | None = None


class Step(NamedTuple):
    """A sentence, its equations, and a table whose rows hold labels and then chains."""

    sentence: str
    equations: tuple[Chain, ...] = ()
    columns: tuple[str, ...] = ()
    rows: tuple[tuple[str | Chain, ...], ...] = ()


class Part(NamedTuple):
    """The steps for one probability of the question, or without a title, those that join the parts."""

    title: str
    steps: tuple[Step, ...]


@dataclass(frozen=True, kw_only=True, repr=False)
class Explanation(Answer):
    """The parts of a worked solution, and the answer that they lead to."""

    parts: tuple[Part, ...]
    result: Answer
