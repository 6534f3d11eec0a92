"""Tables of cases, from CSV text as people and spreadsheets save it, or from a pandas frame.

Each cell is kept as a small number that stands for its label.
"""

from __future__ import annotations

import csv
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Context, Decimal
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from docalc import progress
from docalc.algebra.scalars import Scalar, divide, number
from docalc.errors import DocalcError

_SEPARATORS = ",;\t|"
_LINES_SAMPLED = 50
_LINES_AT_ONCE = 10_000
_LOW_BYTES = np.array([256**size - 1 for size in range(9)], np.uint64)
_NUMBER = re.compile(r"[-+]?\d*\.?\d+(?:[eE][-+]\d\d?)?")
_PLAIN_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,'\s])\d{3}(\1\d{3})*")


class Column(NamedTuple):
    """For each row, the place of its label among `labels`. A missing value has the empty label."""

    name: str
    labels: Sequence[str]
    codes: NDArray[np.integer]


class Cases(NamedTuple):
    """Rows that each stand for `repeats` cases. `place` tells a reader where a row is."""

    columns: list[Column]
    repeats: list[int]
    place: Callable[[int], str]
    separator: str = ","
    notices: tuple[str, ...] = ()

    def refusal(self, column: Column, code: int, fault: str) -> DocalcError:
        """An error that names the first row with this label."""
        return DocalcError(f"{self.place(int(np.argmax(column.codes == code)))}, column {column.name}: {fault}")

    def numeral(self, label: str) -> str:
        """The label, or if it is a number such as `1,5`, `.5` or `1e-04`, that number as the language writes it.

        Only a file with another separator has decimal commas.
        """
        text = label.replace("\N{MINUS SIGN}", "-")
        text = text.replace(",", ".") if self.separator != "," else text
        if not _NUMBER.fullmatch(text):
            return label
        return text if _PLAIN_NUMBER.fullmatch(text) else format(Decimal(text).normalize(Context(len(text))), "f")

    def weight(self, label: str, is_count: bool) -> Scalar:
        """The number in a column of weights: `12`, `1 200`, `0,25`, `25%` or `1/4`."""
        if is_count and (grouped := _THOUSANDS.fullmatch(label)):
            whole = label.replace(grouped[1], "")
            if grouped[1] in ".," and not grouped[2] and not grouped[1] == self.separator == ",":
                raise DocalcError(f"{label} could be {whole} or a decimal. Write counts with digits alone.")
            return int(whole)
        digits = label.removesuffix("%").strip()
        above, bar, below = self.numeral(digits).partition("/")
        try:
            return divide(number(above.strip()), number(below.strip()) if bar else 1 if digits == label else 100)
        except DocalcError:
            raise DocalcError(f"a weight is a number, but this is {label or 'empty'}.") from None


def from_frame(frame: Any) -> Cases:
    """The columns of a pandas frame. Levels of its index that have names are columns too."""
    if not hasattr(frame, "reset_index"):
        raise DocalcError(f"Data are a pandas frame or the path of a CSV file, not {type(frame).__name__}.")
    named = [name for name in frame.index.names if name is not None and name not in getattr(frame, "columns", ())]
    frame = frame.reset_index(level=named) if named else frame
    if not hasattr(frame, "columns"):
        frame = frame.to_frame()
    columns = []
    for name, series in frame.items():
        codes, values = series.factorize(use_na_sentinel=False)
        labels = ("" if gone else str(v) for v, gone in zip(values.to_numpy(), values.isna(), strict=True))
        is_float = series.dtype.kind == "f"
        columns.append(Column(str(name), [text.removesuffix(".0") if is_float else text for text in labels], codes))
    return Cases(columns, [1] * len(frame), lambda row: f"Row {frame.index[row]} of the frame")


def from_csv(text: str, file: str) -> Cases:
    """The rows under a CSV text's header."""
    lines = text.split("\n")
    if '"' in text and any(line.count('"') % 2 for line in lines):
        lines = list(_records(lines))

    def place(line: str, start: int = 0) -> str:
        before = lines[: lines.index(line, start)]
        breaks = sum(record.count("\n") for record in before)
        return f"{file}, line {len(before) + breaks + 1}"

    try:
        separator, top, names = _header(lines, file)
    except csv.Error:
        raise DocalcError(f"{file} cannot be read as CSV: near its start, a quotation mark is not closed.") from None
    rows, counts = _counted(lines[top + 1 :])
    if lines[top] in rows:
        raise DocalcError(f"{place(lines[top], top + 1)} repeats the header. Name the columns once, above the rows.")
    labels, codes = _coded(rows, separator, len(names), lambda line: place(line, top + 1))
    filled = np.flatnonzero(np.array(list(map(bool, labels)), bool).take(codes.T).any(axis=0))
    repeats = counts[filled].tolist()
    columns = [_column(name, labels, own[filled]) for name, own in zip(names, codes.T, strict=True)]
    notices = [f"{file}: the header is taken to be {lines[top].strip()}."] * any(map(str.strip, lines[:top]))
    return Cases(columns, repeats, lambda row: place(rows[filled[row]], top + 1), separator, tuple(notices))


def _records(lines: Iterable[str]) -> Iterator[str]:
    """The lines, joined where a quoted cell runs over a line end."""
    record, quotes = [], 0
    for line in lines:
        record.append(line)
        quotes += line.count('"')
        if quotes % 2 == 0:
            yield "\n".join(record)
            record = []
    yield "\n".join(record)


def _counted(lines: list[str]) -> tuple[list[str], NDArray[np.int64]]:
    """The lines, and how often each stands. Equal ones are merged, unless a sample shows that few are equal."""
    sample = lines[: 10 * _LINES_AT_ONCE]
    if 3 * len(set(sample)) > 2 * len(sample):
        return lines, np.ones(len(lines), np.int64)
    counted = Counter(lines)
    return list(counted), np.fromiter(counted.values(), np.int64)


def _header(lines: Sequence[str], file: str) -> tuple[str, int, list[str]]:
    """The separator, and the position and cells of the first line that is as wide as most.

    The separator is the one that splits the most lines into the same number of cells.
    """
    written = (i for i, line in enumerate(lines) if line.strip(_SEPARATORS + ' "') and not line.startswith("# "))
    sample = list(itertools.islice(written, _LINES_SAMPLED))
    if not sample:
        raise DocalcError(f"{file} is empty. It needs a header that names the columns, and a row for each case.")
    options, flat = [], [lines[i].replace("\n", " ") for i in sample]
    for separator in _SEPARATORS:
        rows = [_trimmed(next(csv.reader([line], delimiter=separator, skipinitialspace=True))) for line in flat]
        widths = Counter(map(len, rows))
        width = max(widths, key=lambda width: (widths[width], width))
        first = next(i for i, row in enumerate(rows) if len(row) >= width)
        options.append(((width > 1, widths[width], first == 0), separator, sample[first], rows[first]))
    return max(options, key=lambda option: option[0])[1:]


def _trimmed(row: list[str]) -> list[str]:
    """The cells without their padding, up to the last that holds something."""
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _coded(
    lines: Sequence[str], separator: str, width: int, place: Callable[[str], str]
) -> tuple[list[str], NDArray[np.intc]]:
    """Every label, and for each line a row of places among them."""
    known: dict[str, int] = defaultdict(itertools.count().__next__)
    codes = np.empty((len(lines), width), np.intc, order="F")
    for start in range(0, len(lines), _LINES_AT_ONCE):
        progress.report(f"reading row {start:,} of {len(lines):,}")
        some = lines[start : start + _LINES_AT_ONCE]
        joined = separator.join(some)
        # Most files have no quotes and no odd lines, and splitting them is far quicker than parsing.
        is_plain = '"' not in joined and set(map(str.count, some, itertools.repeat(separator))) == {width - 1}
        cells, order = _split(joined, separator) if is_plain else (_parsed(some, separator, width, place), None)
        found = np.fromiter(map(known.__getitem__, cells), np.intc, len(cells))
        codes[start : start + len(some)] = (found if order is None else found.take(order)).reshape(-1, width)
    return [label.strip() for label in known], codes


def _split(text: str, separator: str) -> tuple[list[str], NDArray[np.integer] | None]:
    """All cells or, if each fits in a machine word, the distinct ones and each cell's place among them."""
    raw = (text + separator).encode()
    ends = np.flatnonzero(np.frombuffer(raw, np.uint8) == ord(separator))
    sizes = np.diff(ends, prepend=-1) - 1
    if sizes.max() >= len(_LOW_BYTES):
        return text.split(separator), None
    words = np.ndarray(len(raw), "<u8", raw + bytes(8), strides=(1,))[ends - sizes] & _LOW_BYTES.take(sizes)
    distinct, order = _factorised(words)
    return [cell.decode() for cell in distinct.astype("<u8").view("S8").tolist()], order


def _factorised(keys: NDArray[np.integer]) -> tuple[NDArray[np.integer], NDArray[np.integer]]:
    """The distinct keys, and each key's place among them. Small keys need no sorting."""
    if keys.max(initial=0) < max(len(keys), 2**16):
        small = keys.astype(np.intp)
        used = np.bincount(small) > 0
        return np.flatnonzero(used), (np.cumsum(used, dtype=np.intc) - 1).take(small)
    distinct = np.unique(keys, return_counts=True)[0]  # with counts numpy sorts, which is quicker than its hashing
    return distinct, np.searchsorted(distinct, keys)


def _parsed(lines: Sequence[str], separator: str, width: int, place: Callable[[str], str]) -> list[str]:
    """The cells of all lines, `width` for each."""
    cells: list[str] = []
    rows = csv.reader([*lines, ""], delimiter=separator, skipinitialspace=True)
    for count, line in enumerate(lines, 1):
        try:
            row = next(rows)
            if rows.line_num > count:
                raise csv.Error
        except csv.Error:
            raise DocalcError(f"{place(line)} has a quotation mark that is not closed.") from None
        if len(row) != width:
            row = [] if line.startswith("#") else _trimmed(row)
            if len(row) > width:
                raise DocalcError(f"{place(line)} has {len(row)} cells, but the header names {width} columns.")
            row += [""] * (width - len(row))
        cells += row
    return cells


def _column(name: str, labels: Sequence[str], codes: NDArray[np.intc]) -> Column:
    """The column with only the labels that it uses."""
    used, places = _factorised(codes)
    return Column(name, [labels[code] for code in used.tolist()], places)
