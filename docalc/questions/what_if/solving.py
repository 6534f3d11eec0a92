"""For which values of one unknown an equation or an inequality holds.

Both sides are ratios of polynomials. Their roots, and those of the divisors and the entries, cut the range into
points and stretches, in each of which the claim is true throughout or false throughout.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import groupby, pairwise
from typing import NamedTuple

from docalc.algebra.analysis import linear_roots
from docalc.algebra.roots import Root, Univariate, as_quotient, roots_within
from docalc.algebra.scalars import Scalar, lowest_terms, plain, sign, unknowns
from docalc.answers.what_if import Interval, Point, Solutions
from docalc.errors import DocalcError, listed
from docalc.network.expressions import RELATIONS, Expr, Op, free_slots
from docalc.network.network import Network
from docalc.network.parameters import Binding
from docalc.questions.checks import Link
from docalc.questions.what_if.validity import Guarded, Range, entries_in, has_value_at, the_only_parameter
from docalc.questions.what_if.variation import Free, Unknown, freed, require_known

Quotient = tuple[Univariate, Univariate]

_LEFT_OUT = "Values at which a condition is impossible, a divisor is 0 or a row is invalid are left out."


class _Cell(NamedTuple):
    """A point, or the open stretch between two, and a number in it."""

    low: Root
    high: Root
    sample: Root


def solve(network: Network, read: Callable[[], Sequence[Link]], unknown: Unknown | None, within: Range) -> Solutions:
    """The values in the range at which the model is valid and every link holds."""
    with freed(network, unknown) if unknown else nullcontext() as named:
        links, evaluator = read(), Guarded(network)
        sides = _sides(links)
        values = [evaluator.result(side, next(evaluator.cells(side))) for side in sides]
        free = named or the_only_parameter(values, "solve(a > b, p)")
        if named:
            require_known(network, named, *sides)
        differences = [lowest_terms(left - right) for left, right in zip(values[::2], values[1::2], strict=True)]
        claims = _quotients(differences, free)
        if len(claims) < len(links):
            return _in_other_terms(links, differences, free, within, evaluator.notes)
        divisors = [part for pair in _quotients(evaluator.divisors, free) for part in pair]
        divisors += [bottom for _, bottom in _quotients(values, free)]
        entries = _quotients(entries_in(network, free.name), free)
        cells = list(_cells(roots_within([*divisors, *(part for pair in claims + entries for part in pair)], *within)))

        def holds(cell: _Cell) -> bool:
            pairs = zip(links, claims, strict=True)
            return all(RELATIONS[link.relation](_sign(claim, cell.sample), 0) for link, claim in pairs)

        def is_valid(cell: _Cell) -> bool:
            at = cell.sample
            if cell.low is cell.high and at.is_rational and free.name in network.parameters:
                # The model has the last word: a stratum of weight 0, say, needs no conditional.
                return has_value_at(network, lambda: _sides(read()), Binding(free.name, plain(at.low)))
            return all(map(at.sign_of, divisors)) and all(_sign(entry, at) >= 0 for entry in entries)

        holding = set(filter(holds, cells))
        valid = set(filter(is_valid, holding))
    runs = (list(run) for is_in, run in groupby(cells, valid.__contains__) if is_in)
    notes = (*evaluator.notes, *[_LEFT_OUT] * (valid != holding))
    return Solutions(unknown=free.text, within=within, intervals=tuple(map(_interval, runs)), notes=notes)


def _sides(links: Sequence[Link]) -> list[Expr]:
    sides = [side for link in links for side in (link.left, link.right)]
    if any(link.within is not None for link in links):
        raise DocalcError("solve takes an exact equation, with ==, or an inequality.")
    if slots := free_slots(Op("+", tuple(sides))):
        raise DocalcError(f"solve needs single values. Give {listed(slot.variable for slot in slots)} a value.")
    return sides


def _quotients(values: Iterable[Scalar], free: Free) -> list[Quotient]:
    """Those of the values that are ratios of polynomials in the unknown."""
    return list(filter(None, (as_quotient(value, free.name) for value in values)))


def _sign(quotient: Quotient, at: Root) -> int:
    return at.sign_of(quotient[0]) * at.sign_of(quotient[1])


def _cells(points: list[Root]) -> Iterator[_Cell]:
    yield _Cell(points[0], points[0], points[0])
    for low, high in pairwise(points):
        yield _Cell(low, high, Root.at((low.high + high.low) / 2))
        yield _Cell(high, high, high)


def _interval(run: list[_Cell]) -> Interval:
    first, last = run[0], run[-1]
    low, high = (Point(root.near(), root.coefficients(), root.closed_form()) for root in (first.low, last.high))
    return Interval(low, high, first.low is first.high, last.low is last.high)


def _in_other_terms(
    links: Sequence[Link], differences: list[Scalar], free: Free, within: Range, notes: tuple[str, ...]
) -> Solutions:
    """An equation whose coefficients hold other parameters, or numbers such as exp(1)."""
    others = [name for name in unknowns(differences) if name != free.name]
    is_equation = [link.relation for link in links] == ["="]
    roots = linear_roots(differences[0], free.name) if is_equation else None
    if roots is None and others:
        raise DocalcError(
            f"This also depends on {listed(others, most=6)}. Give values with `where`. "
            f"With other parameters left in, only an equation that is linear in {free.text} can be solved."
        )
    if roots is None:
        raise DocalcError(
            f"This is not a ratio of rational polynomials in {free.text} that is small enough to expand, so it "
            "cannot be solved exactly. plot(...) shows where it changes sign."
        )
    inside = tuple(root for root in roots if -1 not in (sign(root - within[0]), sign(within[1] - root)))
    provisos = ["This holds only where it lies in the range, the rows are valid and no divisor is 0."] * bool(inside)
    provisos += [f"For special values of {listed(others, most=6)} there may be other solutions."] * bool(others)
    return Solutions(unknown=free.text, within=within, roots=inside, notes=(*notes, *provisos))
