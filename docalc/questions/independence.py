"""Independence in a model's actual numbers, which d-separation implies but does not exhaust."""

from collections.abc import Iterator, Sequence
from typing import Any

from docalc.algebra.scalars import Scalar, is_zero, lowest_terms, parameters, unknowns
from docalc.answers.values import Comparison
from docalc.errors import DocalcError, UndefinedError, listed
from docalc.graph.paths import Path, open_path
from docalc.network.expressions import (
    Chance,
    Expr,
    Op,
    conjuncts,
    filled,
    free_slots,
    is_counterfactual,
    setting,
    variables_in,
)
from docalc.network.network import Network
from docalc.network.writing import Writer
from docalc.questions.evaluation import Evaluator, Slots


def independent(
    network: Network, x: Sequence[Expr], y: Sequence[Expr], given: Sequence[Expr] = (), do: Sequence[Expr] = ()
) -> Comparison:
    """Whether P(x, y | given) = P(x | given) P(y | given) for all values at which the condition is possible."""
    if not (x and y):
        raise DocalcError("The question needs at least one variable on each side.")
    joint, first, second = (Chance(tuple(of), tuple(given), tuple(do)) for of in ([*x, *y], x, y))
    separable, path = _read_graph(network, joint, x, y)
    if separable and not path and not network.data and all(map(free_slots, given)):
        return Comparison(holds=True, reason="They are d-separated, so they are independent whatever the numbers.")
    evaluator, writer = Evaluator(network), Writer(network)
    equations: dict[tuple[Scalar, ...], None] = {}
    for cell, together, apart in _cells(evaluator, joint, Op("*", (first, second))):
        difference = lowest_terms(together - apart)
        if is_zero(difference):
            continue
        if roots := _vanishing_factors(difference):
            equations[roots] = None
            continue
        sides = [writer.write(filled(chance, cell)) for chance in (joint, first, second)]
        values = ((sides[0], together), (f"{sides[1]} {sides[2]}", lowest_terms(apart)))
        return Comparison(holds=False, reason="They are dependent:", values=values, notes=evaluator.notes)
    if equations:
        needed = tuple(roots for roots in equations if not any(set(other) < set(roots) for other in equations))
        unknown = unknowns(root for roots in equations for root in roots)
        reason = f"Not for all values of {listed(unknown, most=6)}. Apart from entries of 0 or 1, it holds only if:"
        return Comparison(holds=False, reason=reason, equations=needed, notes=evaluator.notes)
    accident = f" That is an accident of the numbers: the path {path} is open." if path else ""
    return Comparison(holds=True, reason=f"They are independent in these numbers.{accident}", notes=evaluator.notes)


def _read_graph(network: Network, joint: Chance, x: Sequence[Expr], y: Sequence[Expr]) -> tuple[bool, Path | None]:
    """Whether d-separation speaks to the question, and if so an open path, if there is one."""
    xs, ys, given, done = (set(variables_in(*events)) for events in (x, y, joint.given, joint.do))
    if xs & ys and all(map(free_slots, (*x, *y))):
        raise DocalcError(f"{listed(sorted(xs & ys))} stands on both sides.")
    plain_condition = all(map(setting, conjuncts((*joint.given, *joint.do))))
    if not plain_condition or is_counterfactual(joint) or xs & ys or (xs | ys) & (given | done):
        return False, None
    graph = network.stated_graph.cut(into=done) if done else network.stated_graph
    return True, open_path(graph, xs, ys, given | done)


def _cells(evaluator: Evaluator, joint: Chance, product: Expr) -> Iterator[tuple[Slots, Scalar, Scalar]]:
    """Both sides in each row whose condition is possible."""
    impossible, possible = None, False
    for cell in evaluator.cells(joint):
        try:
            row = cell, evaluator.value(joint, cell), evaluator.value(product, cell)
        except UndefinedError as error:
            impossible = error
            continue
        possible = True
        yield row
    if impossible and not possible:
        raise impossible


def _vanishing_factors(difference: Any) -> tuple[Scalar, ...]:
    """The factors of a difference that can be 0 while every entry lies strictly between 0 and 1."""
    if not parameters(difference):
        return ()
    factors = (factor.as_base_exp() for factor in difference.as_ordered_factors())
    bases = [
        base.as_content_primitive()[1]
        for base, exponent in factors
        if not exponent.is_negative and not _keeps_its_sign(base)
    ]
    return tuple(-base if base.could_extract_minus_sign() else base for base in bases)


def _keeps_its_sign(factor: Any) -> bool:
    """Whether a factor is a constant, a sum of terms of one sign, or 1 - p."""
    from docalc.algebra.symbols import Step

    constant, terms = factor.as_coeff_add()
    signs = {part.as_coeff_Mul()[0].is_positive for part in (constant, *terms) if part != 0}
    is_rest = (1 - factor).is_Symbol or (1 + factor).is_Symbol
    return not parameters(factor) or (not factor.has(Step) and (len(signs) == 1 or is_rest))
