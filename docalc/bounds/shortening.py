"""A sum of known probabilities, written as the books would write it.

The cells of a table sum to 1, and some of them to a margin, so one sum has many forms. We look for the form with
the fewest probabilities, then without a constant, then with the outcome true, then with the fewest minus signs.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from docalc.algebra.scalars import Rational, Scalar, plain, total
from docalc.bounds.knowledge import Knowledge
from docalc.bounds.program import Block
from docalc.bounds.simplex import matrix_of
from docalc.network.factors import Array

Form: TypeAlias = Mapping[int, Rational]
"""The multiple of each known value, by its row. A *relation* is a form whose value is 0."""

# With no more relations than this, two are tried at once: P(not a) - P(not b) is two steps from P(b) - P(a).
_FEW_RELATIONS = 12


class Shortener:
    """Rewrites sums of a block's right sides, of which the first are the 1 of each group."""

    def __init__(self, knowledge: Knowledge, block: Block) -> None:
        _, matrix, values = block.system
        self._values, self._ones = list(values), range(len(block.groups))
        self._relations = _relations(matrix, range(len(matrix)))
        for margin, cells in knowledge.margins.items():
            if set(cells) <= set(values):
                rows = list(map(values.index, cells))
                self._relations.append({len(matrix): -1, **dict.fromkeys(rows, 1)})
                self._values.append(margin)
                matrix = np.vstack([matrix, matrix[rows].sum(axis=0)])
        self._relations += _relations(matrix, [*self._ones, *range(len(values), len(matrix))])
        self._denials = {row for row, value in enumerate(self._values) if value in knowledge.denials}

    def shortest(self, form: Form) -> Scalar:
        """The sum, in a form that no step or two make shorter."""
        while True:
            near = list(self._neighbours(form))
            if len(self._relations) <= _FEW_RELATIONS:
                near += [further for other in near for further in self._neighbours(other)]
            if (best := min([form, *near], key=self._length)) is form:
                return total(plain(multiple) * self._values[row] for row, multiple in form.items())
            form = best

    def _neighbours(self, form: Form) -> Iterator[Form]:
        """The forms in which one relation takes a value away."""
        for relation in self._relations:
            for step in sorted({Fraction(form[row]) / entry for row, entry in relation.items() if form.get(row)}):
                yield {**form, **{row: form.get(row, 0) - step * entry for row, entry in relation.items()}}

    def _length(self, form: Form) -> tuple[int, bool, int, int]:
        used = {row for row, multiple in form.items() if multiple and row not in self._ones}
        constant = sum(form.get(row, 0) for row in self._ones)
        return len(used), bool(constant), len(used & self._denials), sum(multiple < 0 for multiple in form.values())


def _relations(matrix: Array, rows: Sequence[int]) -> list[Form]:
    """A basis of the relations among some rows."""
    kernel, nullity = matrix_of(matrix[list(rows)].T).nullspace()
    basis = kernel.transpose().tolist()[:nullity]
    return [{row: int(entry) for row, entry in zip(rows, relation, strict=True) if entry} for relation in basis]
