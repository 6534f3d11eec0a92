"""A counterfactual on tables as a sum over plain interventions, such as Pearl's (2001) mediation formula.

Tables keep their noise to themselves, so the three steps would have no background to show.
"""

from docalc.algebra.scalars import Scalar
from docalc.answers.explanation import Chain, Step
from docalc.calculus.counterfactuals import factorized
from docalc.errors import DocalcError
from docalc.formula.text import text
from docalc.formula.tree import Term, free_names, terms
from docalc.inference.posterior import distribution, posing
from docalc.inference.reduction import ImpossibleError
from docalc.network.data import States
from docalc.network.expressions import Chance, Var
from docalc.network.network import Network
from docalc.network.writing import Writer
from docalc.questions.data.plug_in import Spread, Tables
from docalc.questions.do_calculus.conjunctions import in_simple_terms
from docalc.questions.explaining.data import put_in
from docalc.questions.explaining.numbers import MOST_ROWS, chain


def by_factorization(network: Network, chance: Chance, value: Scalar) -> list[Step] | None:
    """The steps to a counterfactual's value, if it has a factorization that is small enough to show."""
    title = Writer(network).write(chance)
    try:
        simple = in_simple_terms(network, chance)
        if not isinstance(simple, Chance):
            return None
        formula = factorized(network, simple)
    except DocalcError:
        return None
    if isinstance(formula, Term):
        return [Step("It is a plain intervention.", (chain(title, text(formula, {}), value=value),))]
    sizes = (network.size(name.variable for name in term.names) for term in terms(formula))
    if free_names(formula) or not 0 < max(sizes, default=0) <= MOST_ROWS**2:
        return None
    split = Step("Split it into plain interventions.", (Chain((title, text(formula, {}))),))
    return [split, *put_in(_Interventions(network), formula, {}, title, value)]


class _Interventions(Tables):
    """Each term's table, as the mechanisms give it."""

    def read(self, wanted: Term) -> dict[States, Spread]:
        network, found = self.network, {}
        of, conditions = [name.variable for name in wanted.of], wanted.given + wanted.do
        for at in self.choices(conditions):
            pose = posing(network, {name.variable: at[name] for name in wanted.do})
            seen = [network.in_state(name.variable, at[name]) for name in wanted.given]
            try:
                cells = distribution(*pose(list(map(Var, of)), seen))
            except ImpossibleError:
                continue
            found[tuple(at.values())] = {
                tuple(network.domain(name).states[value] for name, value in zip(of, cell, strict=True)): chance
                for cell, chance in cells.items()
            }
        return found
