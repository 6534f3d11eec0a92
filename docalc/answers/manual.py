"""Answers about docalc itself."""

from dataclasses import dataclass
from typing import NamedTuple

from docalc.answers.base import Answer


class Entry(NamedTuple):
    """A statement or a command: how it is written, what it does, and a program that shows it."""

    name: str
    usage: str
    summary: str
    example: str


@dataclass(frozen=True, kw_only=True, repr=False)
class Help(Answer):
    """The entries that were asked for. A single one is shown with its example."""

    entries: tuple[Entry, ...]


@dataclass(frozen=True, kw_only=True, repr=False)
class Index(Answer):
    """Lists, each with its title, of names and what goes with them."""

    lists: tuple[tuple[str, tuple[tuple[str, str], ...]], ...]


@dataclass(frozen=True, kw_only=True, repr=False)
class Listing(Answer):
    """A text in the language."""

    text: str
