"""The Bayesian Interchange Format (Cozman, version 0.15).

A table comes as rows labelled by the parents' states, in any order and with a `default` for the rest,
or as one `table` in which the child runs slowest.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, product

from lark import Token

from docalc.errors import DocalcError, Span, suggestion
from docalc.formats.contents import Contents
from docalc.formats.decimals import decimal_rows
from docalc.formats.draft import Draft, not_discrete, row_name
from docalc.formats.text import Node, branches, parsed, span_of, tokens, unquoted
from docalc.syntax.spelling import quoted, spell_name, spell_value

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|//.*|/\*[\s\S]*?(?:\*/|\Z)")
_QUOTED_NAMES = re.compile(rf'{_STRING}|[^\s,|"]+')
_TYPE = re.compile(r"(?is)type\s+(\w+)\s*(?:\[\s*(\d+)\s*\])?[\s=]*(?:\{(.*)\})?")
_ROW = re.compile(rf'\(((?:[^;"]*+{_STRING})*+[^;"]*)\)([^;]*+);')
_PLAIN = re.compile(r'(?!.*/[/*])[^\s,;|(){}"]+')

Labels = tuple[str, ...]


def read(text: str) -> Contents:
    """The network in a BIF text."""
    tree = parsed(_without_comments(text), "bif", "BIF")
    draft = Draft()
    for block in branches(tree, "variable"):
        _variable(draft, block)
    for block in branches(tree, "probability"):
        _probability(draft, block)
    return draft.finish()


def _without_comments(text: str) -> str:
    """The text with spaces for its comments, so that places stay as they were."""
    if "//" not in text and "/*" not in text:
        return text
    return _STRING_OR_COMMENT.sub(lambda found: found[0] if found[0][0] == '"' else " " * len(found[0]), text)


def _names(text: str, count: int | None) -> Labels:
    """A list of names. Where commas part them, or one alone is expected, they may hold spaces."""
    if '"' in text:
        return tuple(map(unquoted, _QUOTED_NAMES.findall(text)))
    if count == 1:
        return (text.strip(),)
    return tuple(map(str.strip, text.split(","))) if "," in text else tuple(text.split())


def _numbers(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _variable(draft: Draft, block: Node) -> None:
    title, *items = tokens(block)
    name, place = unquoted(title.strip()), span_of(title)
    types = [found for item in items if (found := _TYPE.match(item))]
    if len(types) != 1:
        raise DocalcError(f"{spell_name(name)} needs one line like: type discrete [2] {{yes, no}};", place)
    kind, size, states = types[0].groups("")
    if kind.lower() != "discrete":
        raise not_discrete(name, kind.lower(), place)
    labels = _names(states.rstrip(", \t\n"), 1 if size == "1" and "," not in states else None)
    if size and size.lstrip("0") != str(len(labels)):
        raise DocalcError(f"{spell_name(name)} is said to have {size} states, and lists {len(labels)}.", place)
    draft.variable(name, labels, place)
    for item in items:
        if item.type == "PROPERTY":
            draft.remark(name, item[len("property") :])


def _family(draft: Draft, text: str) -> Labels:
    """The child, then its parents."""
    if text.strip() in draft.values:
        return (text.strip(),)
    return tuple(filter(None, _names(text if '"' in text else text.replace("|", ","), None)))


def _probability(draft: Draft, block: Node) -> None:
    head, *items = tokens(block)
    place = span_of(head)
    family = _family(draft, head[1:-1])
    if not all(name in draft.values for name in family):
        family = tuple(map(unquoted, _QUOTED_NAMES.findall(head[1:-1])))
    if not family:
        raise DocalcError("This table names no variable.", place)
    child, parents = family[0], family[1:]
    runs, tables, defaults = ([i for i in items if i.type == kind] for kind in ("ROWS", "TABLE", "DEFAULT"))
    if len(tables + defaults) > 1 or (tables and runs):
        raise DocalcError(f"The rows of {spell_name(child)} are given twice over. Keep one set.", place)
    if tables:
        words = _numbers(tables[0][len("table") : -1])
        draft.table(child, parents, words, span_of(tables[0]), order=family)
    else:
        _LabelledRows(draft, child, parents, runs, defaults, place).add()


class _LabelledRows:
    """The rows of one table. Their places are looked for only when there is a fault to report."""

    def __init__(
        self, draft: Draft, child: str, parents: Labels, runs: Sequence[Token], defaults: Sequence[Token], place: Span
    ) -> None:
        self.draft, self.child, self.parents, self.runs, self.place = draft, child, parents, runs, place
        self.default = _numbers(defaults[0][len("default") : -1]) if defaults else []
        self.default_place = span_of(defaults[0]) if defaults else place

    def add(self) -> None:
        """Puts the rows in order, and the table in the draft."""
        width = self.draft.shape(self.child, self.parents, self.place)[-1]
        order = list(product(*(self.draft.values[parent] for parent in self.parents)))
        found = _ROW.findall("".join(self.runs))
        count = len(self.parents)
        given = {_names(labels, count): _numbers(numbers) for labels, numbers in found}
        stated = len(given)
        rows = [given.pop(labels, self.default) for labels in order]
        if given or stated < len(found):
            self._check_labels()
        if set(map(len, rows)) != {width}:
            labels, row = next(pair for pair in zip(order, rows, strict=True) if len(pair[1]) != width)
            fault = f"has {len(row)} numbers, and needs {width}" if row else "is missing"
            raise DocalcError(f"The row {self._name(labels)} {fault}.", self._place_of(labels))
        words = list(chain.from_iterable(rows))
        self.draft.table(self.child, self.parents, words, self.place, row_place=lambda row: self._place_of(order[row]))

    def _name(self, labels: Labels) -> str:
        return row_name(self.child, self.parents, labels)

    def _placed(self) -> Iterator[tuple[Labels, list[str], Span]]:
        for run in self.runs:
            start = span_of(run).start
            for row in _ROW.finditer(run):
                place = Span(start + row.start(), start + row.end())
                yield _names(row[1], len(self.parents)), _numbers(row[2]), place

    def _place_of(self, labels: Labels) -> Span:
        return next((place for key, _, place in self._placed() if key == labels), self.default_place)

    def _check_labels(self) -> None:
        """Refuses the first row that fits no states of the parents, or that contradicts an earlier one."""
        seen: dict[Labels, list[str]] = {}
        for labels, numbers, place in self._placed():
            if len(labels) != len(self.parents):
                raise DocalcError(
                    f"A row of {spell_name(self.child)} names {len(labels)} states, and needs one for each "
                    f"of its {len(self.parents)} parents.",
                    place,
                )
            for parent, label in zip(self.parents, labels, strict=True):
                if label not in (known := self.draft.values[parent]):
                    hint = suggestion(label, known)
                    raise DocalcError(f"{spell_name(parent)} has no state {spell_value(label)}.{hint}", place)
            if seen.setdefault(labels, numbers) != numbers:
                raise DocalcError(f"The row {self._name(labels)} is given twice, with other numbers.", place)


def _spelled(name: str) -> str:
    return name if _PLAIN.fullmatch(name) else quoted(name)


def write(contents: Contents) -> Iterator[str]:
    """The lines of a BIF file. Rows are labelled, so that no reader can mistake their order."""
    yield "network unknown {\n}"
    states = {name: [_spelled(label) for label in labels] for name, labels in contents.values.items()}
    for name, labels in states.items():
        yield f"variable {_spelled(name)} {{"
        yield f"  type discrete [ {len(labels)} ] {{ {', '.join(labels)} }};"
        if name in contents.positions:
            yield "  property position = ({:.10g}, {:.10g});".format(*contents.positions[name])
        yield "}"
    for name in states:
        table = contents.tables[name]
        given = " | " + ", ".join(map(_spelled, table.parents)) if table.parents else ""
        yield f"probability ( {_spelled(name)}{given} ) {{"
        for key, row in zip(product(*(states[p] for p in table.parents)), decimal_rows(table), strict=True):
            yield f"  ({', '.join(key)}) {', '.join(row)};" if key else f"  table {', '.join(row)};"
        yield "}"
