"""The format of the UAI inference competitions.

It has no names: variables and their states are numbered from 0. Each factor's scope ends with its child,
and the last variable of a scope runs fastest. Two tools write other orders. aGrUM, known by the comment
that it puts after each scope, lets the first parent run fastest. pgmpy lets the child run slowest as
well; it leaves no mark, but its rows then do not sum to 1.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from docalc.errors import DocalcError, Span
from docalc.formats.contents import Contents
from docalc.formats.draft import Draft
from docalc.formats.text import parsed, span_of, tokens
from docalc.limits import VALUES

_AGRUM_SCOPE = re.compile(r"^\d+(?: \d+)+   # \S", re.MULTILINE)

Order = Callable[[Sequence[str], str], Sequence[str]]


class _Factor(NamedTuple):
    scope: list[str]
    words: list[str]
    first: int


class _Numbers:
    """The numbers of a file, taken in turn."""

    def __init__(self, text: str, start: int) -> None:
        self.text, self.start = re.sub("#.*", lambda comment: " " * len(comment[0]), text), start
        self.words = self.text.split()
        self.taken = 0

    def take(self, count: int) -> list[str]:
        if self.taken + count > len(self.words):
            raise DocalcError("This UAI file ends too soon.", self.place(len(self.words) - 1))
        self.taken += count
        return self.words[self.taken - count : self.taken]

    def whole(self, meaning: str) -> int:
        (word,) = self.take(1)
        if not re.fullmatch("[0-9]{1,12}", word):
            raise DocalcError(f"{word[:40]} stands where {meaning} should be.", self.place(self.taken - 1))
        return int(word)

    def place(self, index: int) -> Span:
        found = next(islice(re.finditer(r"\S+", self.text), index, None))
        return Span(self.start + found.start(), self.start + found.end())


def read(text: str) -> Contents:
    """The network in a UAI text."""
    kind, body = tokens(parsed(text, "uai", "UAI"))
    if kind.upper() != "BAYES":
        raise DocalcError("A MARKOV network is undirected, so it does not say what causes what.", span_of(kind))
    numbers = _Numbers(body, span_of(body).start)
    sizes = [numbers.whole("a number of states") for _ in range(numbers.whole("a number of variables"))]
    scopes = [_scope(numbers) for _ in range(numbers.whole("a number of tables"))]
    factors = []
    for scope in scopes:
        index = numbers.taken
        factors.append(_Factor(scope, numbers.take(numbers.whole("the size of a table")), index))
    # Each state has an entry in its variable's table, so the file's length bounds the work.
    if sum(sizes) > len(numbers.words):
        raise DocalcError("The tables are too short for this many states.", numbers.place(1))

    def network(order: Order, notice: str = "") -> Contents:
        draft = _draft(numbers, sizes, factors, order)
        if notice:
            draft.notice(notice)
        if extra := len(numbers.words) - numbers.taken:
            draft.notice(f"The {extra:,} numbers after the last table were left out.")
        try:
            return draft.finish()
        except DocalcError as error:
            raise error.locate(numbers.place(1 + len(sizes))) from None

    if len(_AGRUM_SCOPE.findall(text)) == len(scopes):
        return network(
            lambda parents, child: (*parents[::-1], child),
            "aGrUM wrote this file, so its tables were read with the first parent running fastest.",
        )
    return _standard_or_pgmpy(network)


def _standard_or_pgmpy(network: Callable[[Order, str], Contents]) -> Contents:
    pgmpy = None
    with suppress(DocalcError):
        pgmpy = network(
            lambda parents, child: (child, *parents[::-1]),
            "The rows sum to 1 only with the child running slowest, as pgmpy writes, so they were read so.",
        )
    try:
        standard = network(lambda parents, child: (), "")
    except DocalcError:
        if pgmpy is None:
            raise
        return pgmpy
    if pgmpy and any((pgmpy.tables[name].weights != t.weights).any() for name, t in standard.tables.items()):
        standard.notices.append(
            "The tables were read in the standard order. They also fit the order that pgmpy writes: "
            "if it made this file, have it write BIF instead."
        )
    return standard


def _scope(numbers: _Numbers) -> list[str]:
    scope = [str(numbers.whole("a variable")) for _ in range(numbers.whole("the size of a scope"))]
    if not scope:
        raise DocalcError("A table is for no variable.", numbers.place(numbers.taken - 1))
    return scope


def _draft(numbers: _Numbers, sizes: Sequence[int], factors: Sequence[_Factor], order: Order) -> Draft:
    """Finding a place means counting through the file, so that is left until there is a fault."""
    draft, index = Draft(), 0
    try:
        for index, size in enumerate(sizes, 1):
            VALUES.check(size, f"Variable {index - 1}")
            draft.variable(str(index - 1), [str(state) for state in range(size)], None)
        for factor in factors:
            (*parents, child), index = factor.scope, factor.first
            draft.table(child, parents, factor.words, None, order=order(parents, child))
    except DocalcError as error:
        raise error.locate(numbers.place(index)) from None
    return draft
