"""The formula for any quantity, from the graph alone.

The quantity is written as arithmetic over simple probabilities, whose events are all `V=v`, and each of these is
identified by itself. If all have a formula, so has the whole. The converse does not hold, since what is unknown
in the parts may cancel, so "not identifiable" carries over only where nothing can.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from docalc.algebra.scalars import sign
from docalc.answers.identification import Combination, Estimand
from docalc.errors import DocalcError, LimitError, listed
from docalc.formula.text import text
from docalc.formula.tree import Term, terms, variables
from docalc.graph import Graph
from docalc.inference.tables import table
from docalc.network.expressions import Chance, Const, Expr, Op, Summation, Where, chances_in, is_counterfactual, walk
from docalc.network.network import Network
from docalc.network.writing import Writer
from docalc.questions.do_calculus.conjunctions import simple_arithmetic
from docalc.questions.do_calculus.counterfactuals import counterfactual_estimand
from docalc.questions.do_calculus.estimands import estimand
from docalc.questions.do_calculus.formulas import graph_notes, letters_in, term_of
from docalc.questions.do_calculus.fusion import fused, source_term

_Parts = Mapping[Chance, Estimand]


def identify_any(
    network: Network,
    quantity: Expr,
    steps: bool = False,
    experiments: bool = False,
    sources: Sequence[Chance] | None = None,
) -> Estimand:
    """The formula in the observed distribution, in all `experiments`, or in some `sources`; derived if `steps`."""
    _require_fit(quantity, sources)
    graph, letters = network.graph, letters_in(network)
    known = list(dict.fromkeys(source_term(network, source) for source in sources or ()))

    def part(chance: Chance) -> Estimand:
        if (question := term_of(network, chance)) and not experiments:
            if known:
                return fused(graph, question, known, steps, letters)
            return estimand(graph, question, steps, lambda: letters)
        if known:
            raise DocalcError("From sources, a probability can name each variable only once.", chance.span)
        return counterfactual_estimand(network, chance, letters, experiments, steps)

    is_term = isinstance(quantity, Chance) and term_of(network, quantity)
    simple = quantity if is_term else simple_arithmetic(network, quantity)
    parts = {chance: part(chance) for chance in dict.fromkeys(chances_in(simple))}
    asked = Writer(network, short=False).write(quantity)
    if isinstance(simple, Const) and isinstance(simple.value, int):
        answer = Estimand(asked=asked, identifiable=True, formula=simple.value)
    elif not isinstance(simple, Chance):
        answer = _combination(network, asked, simple, parts)
    elif simple == quantity or (type(quantity) is Chance and isinstance(parts[simple].asked, Term)):
        answer = parts[simple]
    else:
        answer = replace(parts[simple], asked=asked)
    return replace(answer, notes=(*answer.notes, *graph_notes(network, quantity)))


def _require_fit(quantity: Expr, sources: Sequence[Chance] | None) -> None:
    if not (chances := chances_in(quantity)):
        raise DocalcError("A probability is needed here, as in identify(P(y | do(x))).")
    if any(isinstance(part, Where) for part in walk(quantity)):
        raise DocalcError("A formula reads the graph alone, so `where` cannot stand inside it.")
    if sources is not None and not sources:
        raise DocalcError("At least one known distribution is needed, such as P(Y | do(Z)).")
    if sources and any(chance.policies or is_counterfactual(chance) for chance in chances):
        raise DocalcError("A counterfactual or a policy is identified from observation, or `from experiments`.")


def _combination(network: Network, asked: str, simple: Expr, parts: _Parts) -> Combination:
    lacking = [chance for chance in chances_in(simple) if not parts[chance].identifiable]
    verdict = None if lacking else True
    is_alone = len(lacking) == 1 or _is_contrast(network.graph, [parts[chance].asked for chance in lacking])
    if is_alone and _moves_with(simple, lacking, parts) and all(parts[c].identifiable is False for c in lacking):
        verdict = False
    has_formulas = all(part.formula is not None for part in parts.values())
    notes = dict.fromkeys(note for part in parts.values() for note in part.notes)
    return Combination(
        asked=asked,
        identifiable=verdict,
        arithmetic=Writer(network, short=False).write(simple),
        parts=tuple(parts.values()),
        written_out=_FormulaWriter(network, parts).write(simple) if has_formulas else None,
        arbitrary=frozenset().union(*(part.arbitrary for part in parts.values())),
        find_letters=lambda: letters_in(network),
        notes=(*notes, *["What is unknown in its parts may cancel."] * (verdict is None)),
    )


def _is_contrast(graph: Graph, asked: Sequence[Term | str]) -> bool:
    """Whether these are one outcome under two values of a cause that acts on it, and on none of the conditions.

    A model can then hold the outcome still under one value, which leaves the other term alone to move.
    """
    match asked:
        case Term(of, given, do), Term() as other if (other.of, other.given) == (of, given):
            changed = variables(set(do) ^ set(other.do))
            causes = graph.ancestors(variables(of), stop=variables(do + given))
            are_settings = variables(do) == variables(other.do) and not changed.isdisjoint(causes)
            return are_settings and graph.descendants(changed).isdisjoint(variables(given))
    return False


def _moves_with(quantity: Expr, lacking: Collection[Chance], parts: _Parts) -> bool:
    """Whether the quantity must change when just one of the lacking probabilities in it does."""

    def has_lacking(operand: Expr) -> bool:
        return any(chance in lacking for chance in chances_in(operand))

    match quantity:
        case Op("+" | "neg", operands):
            return all(_moves_with(operand, lacking, parts) for operand in filter(has_lacking, operands))
        case Op("*" | "/", operands):
            return all(_moves_with(o, lacking, parts) if has_lacking(o) else _is_positive(o, parts) for o in operands)
        case Summation((slot,), Op("*", (weight, Chance(of)))):
            return weight == slot and slot in walk(*of)  # a mean
    return isinstance(quantity, Chance)


def _is_positive(quantity: Expr, parts: _Parts) -> bool:
    match quantity:
        case Op("+" | "*" | "/", operands):
            return all(_is_positive(operand, parts) for operand in operands)
        case Const(value):
            return sign(value) == 1
    return isinstance(quantity, Chance) and parts[quantity].formula != 0


class _FormulaWriter(Writer):
    """Writes each simple probability as its formula."""

    def __init__(self, network: Network, parts: _Parts) -> None:
        super().__init__(network, short=False)
        self._parts = parts

    def chance(self, chance: Chance) -> str:
        formula, letters = self._parts[chance].formula, self._parts[chance].letters
        assert formula is not None
        return text(formula, letters) if isinstance(formula, Term | int) else f"({text(formula, letters)})"


def formula_for(network: Network, quantity: Expr) -> Estimand:
    """What can be said of a quantity that rests on a hidden cause whose numbers are not stated."""
    answer = identify_any(network, quantity)
    notes = ["There is no number, since the answer rests on a hidden cause whose numbers are not stated."]
    parts = answer.parts if isinstance(answer, Combination) else (answer,)
    conditions = (variables(one.given) for part in parts for one in terms(part.formula or 0))
    if strict := network.graph.sorted(set(_never_positive(network, conditions))):
        notes.append(
            f"The formula needs positivity, which the stated mechanism of {listed(strict)} breaks: it rules out some "
            "values, and a term that is conditioned on those is undefined."
        )
    return replace(answer, notes=(*answer.notes, *notes))


def _never_positive(network: Network, conditions: Iterable[frozenset[str]]) -> Iterator[str]:
    """The variables whose table has a 0, and that stand in a condition with what it may be ruled out by."""
    for given in conditions:
        for name in given.intersection(network.defined):
            causes = network.graph.ancestors([name]) - {name}
            with suppress(LimitError):
                if not (causes and causes.isdisjoint(given)) and 0 in table(network, name):
                    yield name
