"""A quantity's worked solution: a part for each of its first few probabilities, and the arithmetic that joins them."""

import itertools
from dataclasses import replace

from docalc.algebra.printing import written
from docalc.algebra.scalars import Scalar
from docalc.answers.base import Answer
from docalc.answers.explanation import Explanation, Part, Step
from docalc.errors import UndefinedError
from docalc.inference.posterior import Pose
from docalc.inference.reduction import ImpossibleError
from docalc.network.expressions import (
    Chance,
    Const,
    Expr,
    Op,
    Summation,
    Where,
    count_fillings,
    filled,
    fillings,
    is_counterfactual,
)
from docalc.network.network import Network
from docalc.network.parameters import Binding
from docalc.network.writing import Writer
from docalc.questions.evaluation import Evaluator, Slots
from docalc.questions.explaining.data import across_worlds_from_data, from_data
from docalc.questions.explaining.numbers import LONGEST_WORKING, MOST_ROWS, chain, is_short
from docalc.questions.explaining.posteriors import Posterior, last_sentence, targets
from docalc.questions.explaining.worlds import across_worlds
from docalc.questions.interventions import ways
from docalc.syntax.spelling import spell_name

_MOST_PARTS = 4


def explain(network: Network, quantity: Expr, result: Answer) -> Explanation:
    """How the quantity comes to its result, a value or a table, of which the first rows are worked out."""
    narrator, joined = _Narrator(network), []
    for cell in itertools.islice(narrator.cells(quantity), MOST_ROWS):
        try:
            value = narrator.result(quantity, cell)
            if not isinstance(quantity, Chance) and (working := narrator.working(quantity, cell)):
                joined.append(chain(working, value=value))
        except UndefinedError:
            continue
    closing = []
    if others := [chain(text, value=value) for text, value in narrator.untold.items()]:
        rest = f" The first {MOST_ROWS} of {len(others):,} are shown." * (len(others) > MOST_ROWS)
        closing.append(Step(f"The other terms are found in the same way.{rest}", tuple(others[:MOST_ROWS])))
    if joined and narrator.parts:
        closing.append(Step("Put these into the question.", tuple(joined)))
    parts = [Part(title, tuple(steps)) for title, steps in narrator.parts]
    return Explanation(parts=(*parts, *[Part("", tuple(closing))] * bool(closing)), result=result)


class _Narrator(Evaluator):
    """An evaluator that writes down how it works out each probability."""

    def __init__(self, network: Network) -> None:
        super().__init__(network)
        self.parts: list[tuple[str, list[Step]]] = []
        self.untold: dict[str, Scalar] = {}
        self._writer = Writer(network)
        self._open: list[Chance] = []
        self._supposed: tuple[str, ...] = ()

    def value(self, quantity: Expr, slots: Slots) -> Scalar:
        if isinstance(quantity, Where):
            return self.kept(("told", id(quantity), *slots.items()), lambda: self._told_where(quantity, slots))
        if not isinstance(quantity, Chance):
            return super().value(quantity, slots)
        asked = filled(quantity, slots)
        return self.kept(("told", asked), lambda: self._told(quantity, asked, slots))

    def _told_where(self, where: Where, slots: Slots) -> Scalar:
        outer = self._supposed
        self._supposed += tuple(
            f"{spell_name(c.name)} = {written(c.value)}" if isinstance(c, Binding) else c.statement(self._writer)
            for c in where.changes
        )
        try:
            return super().value(where, slots)
        finally:
            self._supposed = outer

    def _title(self, chance: Chance) -> str:
        text = self._writer.write(chance)
        return f"({text} where {', '.join(self._supposed)})" if self._supposed else text

    def _told(self, chance: Chance, asked: Chance, slots: Slots) -> Scalar:
        self._open.append(asked)
        try:
            value = super().value(chance, slots)
        finally:
            self._open.pop()
        if self.network.data and len(self.parts) < _MOST_PARTS:
            self.parts.append((self._title(asked), self._on_data(asked, value)))
        elif self.network.data:
            self.untold[self._title(asked)] = value
        return value

    def _on_data(self, asked: Chance, value: Scalar) -> list[Step]:
        way = replace(asked, do=ways(self.network, asked.do)[0])
        if asked.policies or is_counterfactual(asked):
            return list(across_worlds_from_data(self, way, value))
        return list(from_data(self, way, value))

    def posed(self, pose: Pose, chance: Chance, slots: Slots) -> Scalar:
        asked = replace(filled(chance, slots), policies=self._open[0].policies)
        try:
            if is_counterfactual(asked):
                value = self._across_worlds(pose, asked)
            else:
                value = self._in_one_world(pose, asked, chance)
        except ImpossibleError:
            raise UndefinedError("The condition is impossible.") from None
        if value is None:
            value = self.untold[self._title(asked)] = super().posed(pose, chance, slots)
        return value

    def _across_worlds(self, pose: Pose, asked: Chance) -> Scalar | None:
        if len(self.parts) >= _MOST_PARTS:
            return None
        value, steps = across_worlds(self.network, pose, asked)
        self.parts.append((self._title(asked), steps))
        return value

    def _in_one_world(self, pose: Pose, asked: Chance, unfilled: Chance) -> Scalar | None:
        """Probabilities of the same variables under the same conditions share a run, and so a part."""
        key = ("run", targets(self.network, asked), replace(asked, of=()))

        def begun() -> tuple[Posterior, list[Step]] | None:
            if len(self.parts) >= _MOST_PARTS:
                return None
            posterior = Posterior(self.network, pose, asked)
            title = self._title(replace(asked, of=unfilled.of))
            self.parts.append((title, [*posterior.steps, Step(last_sentence(asked))]))
            return posterior, self.parts[-1][1]

        if not (found := self.kept(key, begun)):
            return None
        posterior, steps = found
        value, equation = posterior.conclusion(asked)
        if equation.value is not None:
            steps[-1] = steps[-1]._replace(equations=(*steps[-1].equations, equation))
        return value

    def working(self, quantity: Expr, slots: Slots) -> str | None:
        """The quantity with a number for each probability and its sums written out, unless that is long."""
        numbers = self._with_numbers(quantity, slots)
        text = numbers and self._writer.write(numbers)
        return text if text and len(text) <= 2 * LONGEST_WORKING else None

    def _with_numbers(self, quantity: Expr, slots: Slots) -> Expr | None:
        match quantity:
            case Op(operator, operands):
                inner = [self._with_numbers(operand, slots) for operand in operands]
            case Summation(over, body):
                if count_fillings(over) > MOST_ROWS:
                    return None
                operator, inner = "+", [self._with_numbers(body, {**slots, **own}) for own in fillings(over)]
            case _:
                return Const(value) if is_short(value := self.value(quantity, slots)) else None
        return None if None in inner else Op(operator, tuple(filter(None, inner)))
