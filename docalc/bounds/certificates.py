"""A program's solution in the language: the model that reaches a bound, and the equations that prove it."""

from collections.abc import Iterator

from docalc.algebra.printing import written
from docalc.algebra.scalars import Rational, plain
from docalc.bounds.polynomials import ONE, Polynomial, States, Term
from docalc.bounds.program import Optimum
from docalc.bounds.responses import Responses
from docalc.network.expressions import Const, Op, Var
from docalc.network.writing import Writer


def types_in(responses: Responses, optimum: Optimum) -> Iterator[tuple[str, Rational]]:
    """Each response type that the solution gives a chance."""
    for block, (solution, _) in optimum.solutions.items():
        for group, start in block.starts.items():
            for column in sorted(column for column in solution.weights if 0 <= column - start < len(group)):
                yield _term_text(responses, group.type(column - start)), solution.weights[column]


def multiples_in(responses: Responses, optimum: Optimum) -> Iterator[tuple[Rational, str, Rational]]:
    """Each equation that the proof uses: its multiple, its left side and its value."""
    for block, (solution, scale) in optimum.solutions.items():
        for multiplier, (polynomial, value) in zip(solution.multipliers, block.system[0], strict=True):
            if multiplier and polynomial != ONE:
                yield multiplier / scale, _text(responses, polynomial), plain(value)


def _text(responses: Responses, polynomial: Polynomial) -> str:
    parts = (
        f"{'-' if c < 0 else '+'} {'' if abs(c) == 1 else f'{written(abs(c))} * '}{_term_text(responses, term)}"
        for term, c in polynomial.items()
    )
    return " ".join(parts).removeprefix("+ ")


def _term_text(responses: Responses, term: Term) -> str:
    def value(name: str, state: int) -> Const:
        return Const(responses.network.domain(name).values[state])

    def outcome(name: str, setting: States) -> Var:
        pairs = zip(responses.parents(name), setting, strict=True)
        return Var(name, tuple((parent, value(parent, state)) for parent, state in pairs))

    events = (Op("=", (outcome(*cell), value(cell[0], state))) for pattern in term for cell, state in pattern)
    return f"P({Writer(responses.network).listing(events)})"
