"""A counterfactual in Pearl's three steps: abduction, action and prediction (Causality, chapter 7).

One run on the parallel worlds keeps the background variables beside the outcome, and both tables are read from it.
"""

from collections.abc import Iterator
from dataclasses import replace

from docalc.algebra.scalars import Scalar, divide, lowest_terms, total
from docalc.answers.explanation import Chain, Step
from docalc.errors import listed
from docalc.inference.couplings import Copy
from docalc.inference.posterior import Pose, distribution
from docalc.network.domains import Value
from docalc.network.expressions import Chance, Op, Slot, Var, equals, walk
from docalc.network.network import Network
from docalc.network.writing import Writer
from docalc.questions.explaining.numbers import MOST_ROWS, chain, is_readable, sum_of_products
from docalc.questions.explaining.posteriors import arcs_cut, is_small, term_of
from docalc.syntax.spelling import spell_name


def three_steps(network: Network, pose: Pose, chance: Chance) -> tuple[Scalar, list[Step]]:
    """The value of a counterfactual probability or mean, and its steps."""
    writer, term = Writer(network), term_of(chance)
    keys = (key for factor in pose([term], ())[0].factors for key in factor.scope)
    roots = {key.name for key in keys if isinstance(key, Copy) and not key.inputs and key.state is None}
    background = [name for name in network.variables if name in roots]
    kept = background if is_small(network, background) else []
    strata: dict[tuple[Value, ...], list[tuple[Scalar, Scalar]]] = {}
    for (*cell, outcome), p in distribution(*pose([*map(Var, kept), term], chance.given)).items():
        if p != 0:
            strata.setdefault(tuple(cell), []).append((outcome, p))
    weights = {cell: lowest_terms(total(p for _, p in pairs)) for cell, pairs in strata.items()}
    means = {cell: lowest_terms(divide(total(y * p for y, p in strata[cell]), weights[cell])) for cell in strata}
    value = lowest_terms(total(y * p for pairs in strata.values() for y, p in pairs))

    abduction, prediction = (
        _abduction(writer, chance, background),
        "Prediction. Work out the outcome in the changed model",
    )
    asked = writer.write(chance)
    if not kept or len(strata) > MOST_ROWS or not all(map(is_readable, (*weights.values(), *means.values()))):
        last = Step(f"{prediction}, with the background as the evidence left it.", (chain(asked, value=value),))
        return value, [Step(abduction), *_actions(network, chance), last]
    ranging = tuple(equals(name, Slot(name, network.domain(name))) for name in kept)

    def table(
        heading: Chance, values: dict[tuple[Value, ...], Scalar]
    ) -> tuple[tuple[str, ...], tuple[tuple[str | Chain, ...], ...]]:
        rows = (
            (*(network.domain(name).label(own) for name, own in zip(kept, cell, strict=True)), Chain((), values[cell]))
            for cell in values
        )
        return (*map(spell_name, kept), writer.write(heading)), tuple(rows)

    working = sum_of_products((weights[cell], means[cell]) for cell in strata)
    return value, [
        Step(
            f"{abduction} Rows of chance 0 are left out.", (), *table(Chance(ranging, chance.given, chance.do), weights)
        ),
        *_actions(network, chance),
        Step(f"{prediction}, for each background.", (), *table(replace(chance, given=ranging + chance.given), means)),
        Step("Weigh each outcome by the chance of its background.", (chain(asked, working, value=value),)),
    ]


def _abduction(writer: Writer, chance: Chance, background: list[str]) -> str:
    shared = f"All worlds share the background{': ' * bool(background)}{listed(background, most=8)}."
    if not chance.given:
        return f"Abduction. {shared} Nothing is observed, so it keeps its stated chances."
    return f"Abduction. {shared} Update it on {writer.listing(chance.given)}."


def _actions(network: Network, chance: Chance) -> Iterator[Step]:
    writer = Writer(network)
    for world in dict.fromkeys(part.world for part in walk(*chance.of, *chance.given) if isinstance(part, Var)):
        if world:
            settings = writer.listing(Op("=", (Var(name), value)) for name, value in world)
            yield Step(f"Action. The world with {settings} {arcs_cut(network, [name for name, _ in world])}")
