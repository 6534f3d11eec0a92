"""The value of a counterfactual, if every structural model that fits the stated mechanisms agrees on it."""

from dataclasses import replace
from functools import partial

from docalc.algebra.scalars import Scalar, is_zero, total
from docalc.errors import UndeterminedError, listed
from docalc.inference.worlds import ParallelWorlds, posing_worlds
from docalc.network.expressions import Chance, Expr, Mean, Op, Var, filled, variables_in
from docalc.network.network import Network
from docalc.network.writing import Writer
from docalc.questions.counterfactuals.residues import means_differ
from docalc.questions.evaluation import Evaluator, NoNumbersError, Slots
from docalc.questions.interventions import hidden_causes


def value_across_worlds(evaluator: Evaluator, chance: Chance, slots: Slots) -> Scalar:
    """A probability or mean with subscripts, whose `do` is plain settings."""
    parts = summands(chance.of[0]) if isinstance(chance, Mean) else []
    if len(parts) > 1:
        # Means add up however the worlds go together, and each part needs fewer worlds.
        try:
            return total(sign * _agreed(evaluator, replace(chance, of=(part,)), slots) for sign, part in parts)
        except UndeterminedError:
            pass
    return _agreed(evaluator, chance, slots)


def summands(term: Expr, sign: int = 1) -> list[tuple[int, Expr]]:
    """The parts of a sum or difference, each with its sign."""
    match term:
        case Op("+", operands):
            return [pair for operand in operands for pair in summands(operand, sign)]
        case Op("neg", (operand,)):
            return summands(operand, -sign)
    return [(sign, term)]


def outermost(*exprs: Expr) -> tuple[Var, ...]:
    """The variables of some events or terms, each once, without those that only stand inside subscripts."""
    found = (outermost(*e.operands) if isinstance(e, Op) else [e] if isinstance(e, Var) else [] for e in exprs)
    return tuple(dict.fromkeys(variable for variables in found for variable in variables))


def _agreed(evaluator: Evaluator, chance: Chance, slots: Slots) -> Scalar:
    network, do = evaluator.network, evaluator.network.states(chance.do)
    asked = filled(chance, slots)
    variables = outermost(*asked.of)
    key = "worlds", variables, asked.given, asked.do
    hidden, open_tables = evaluator.kept(key, lambda: _unstated(network, asked, variables))
    if hidden:
        raise NoNumbersError.about(network, asked)
    plain, generic = posing_worlds(network, do), posing_worlds(network, do, generic=True)
    # Of a table only the first cell is screened, since its cells share their exact work.
    screen = partial(means_differ, plain, generic, asked.term, asked.given)
    differs = evaluator.kept(("screened", chance), screen) if open_tables else False
    if differs:
        raise _undetermined(network, asked, open_tables)
    value = evaluator.posed(plain, chance, slots)
    if open_tables:
        # An evaluator keeps results by their events, so the second model needs one of its own.
        rival = evaluator.kept("generic coupling", lambda: Evaluator(network))
        if not is_zero(value - rival.posed(generic, chance, slots)):
            raise _undetermined(network, asked, open_tables)
        evaluator.note(
            f"The tables leave open how {listed(open_tables, most=6)} would respond in several worlds at once. "
            "An exact test on a random choice of that shows no effect on the answer."
        )
    return value


def _unstated(network: Network, chance: Chance, variables: tuple[Var, ...]) -> tuple[bool, list[str]]:
    """Whether a hidden cause bears on the variables, and the tables whose couplings may."""
    worlds = ParallelWorlds(network, network.states(chance.do), variables, chance.given)
    bearing = sorted(worlds.bearing(), key=network.arcs.rank.__getitem__)
    hidden = hidden_causes(network, variables_in(chance))
    return not hidden.isdisjoint(bearing), list(filter(worlds.is_open, bearing))


def _undetermined(network: Network, chance: Chance, tables: list[str]) -> UndeterminedError:
    asked, names = Writer(network).write(chance), listed(tables, most=6)
    return UndeterminedError(
        f"The tables do not determine {asked}. They give the chances of {names} in each situation, but "
        f"not how one individual would respond in several. For its range, ask bounds({asked}). For one value, "
        "state the noise as a variable and give an equation."
    )
