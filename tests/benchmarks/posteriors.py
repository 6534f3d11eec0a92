"""Exact posteriors beside pgmpy's and pyAgrum's floats. A network's time is that of all its questions."""

import random

from tests.benchmarks import networks
from tests.benchmarks.harness import Row, mean_row, timed


def _ours(model, asked):
    return [model.probability([target], given=evidence) for target, evidence in asked]


def _pgmpy(engine, asked):
    return [engine.query([target], evidence, show_progress=False).values for target, evidence in asked]


def _pyagrum(engine_class, network, asked):
    posteriors = []
    for target, evidence in asked:
        engine = engine_class(network)
        engine.setEvidence(evidence)
        engine.addTarget(target)
        engine.makeInference()
        posteriors.append(engine.posterior(target).tolist())
    return posteriors


def _race(name, draw, repeats, counts):
    """docalc's time, and each peer's."""
    import pyagrum
    from pgmpy.inference import VariableElimination

    model = networks.load(name)
    asked = list(networks.questions(model, draw, counts))
    ours, tables = timed(lambda: _ours(model, asked), repeats)
    network = networks.for_pyagrum(model)
    engines = (pyagrum.LazyPropagation, pyagrum.VariableElimination)
    runs = {"pyAgrum": min(timed(lambda e=e: _pyagrum(e, network, asked), repeats) for e in engines)}
    if name in networks.ORDINARY:
        engine = VariableElimination(networks.for_pgmpy(model))
        runs["pgmpy"] = timed(lambda: _pgmpy(engine, asked), repeats)
    for _, posteriors in runs.values():
        for table, floats in zip(tables, posteriors, strict=True):
            networks.require_close(table, floats)
    return {peer: Row(f"posteriors, {name}", ours, peer, time) for peer, (time, _) in runs.items()}


def run(seed):
    draw = random.Random(seed)
    ordinary = [_race(name, draw, 3, [*range(11)] * 2) for name in networks.ORDINARY]
    for peer in ("pgmpy", "pyAgrum"):
        rows = [race[peer] for race in ordinary]
        yield from rows
        yield mean_row("posteriors, mean of ten networks", rows)
    rows = [_race(name, draw, 1, range(11))["pyAgrum"] for name in networks.LARGE]
    yield from rows
    yield mean_row("posteriors, mean of five large networks", rows)
