"""All marginals of a network at once, exact, against the faster of pyAgrum's junction-tree engines on one thread.

Each network is asked with no evidence, and with 5 and 10 observations from a case drawn from it. Both sides
start from a loaded network, and neither keeps anything from one question to the next.
"""

import random

from tests.benchmarks import networks
from tests.benchmarks.harness import Row, mean_row, timed

OBSERVED = (0, 5, 10)


def by_pyagrum(engine, network, given):
    inference = engine(network)
    inference.setEvidence(given)
    inference.makeInference()
    return {name: inference.posterior(name) for name in network.names() if name not in given}


def row_for(name, draw):
    import pyagrum

    model = networks.load(name)
    peer = networks.for_pyagrum(model)
    evidence = [given for _, given in networks.questions(model, draw, OBSERVED)]
    # pyAgrum needs many seconds for each question on munin1, so that gets one, with five observations.
    evidence, repeats = (evidence[1:2], 1) if name == "munin1" else (evidence, 3)
    ours, answers = timed(lambda: [model.marginals(given=given) for given in evidence], repeats)
    engines = [pyagrum.LazyPropagation] + [pyagrum.ShaferShenoyInference] * (name != "munin1")
    runs = [timed(lambda e=engine: [by_pyagrum(e, peer, given) for given in evidence], repeats) for engine in engines]
    theirs, expected = min(runs, key=lambda run: run[0])
    for answer, floats in zip(answers, expected, strict=True):
        assert answer.exact.keys() == floats.keys()
        for variable in floats:
            networks.require_close(answer[variable], floats[variable].tolist())
    return Row(f"all marginals, {name}", ours / len(evidence), "pyAgrum", theirs / len(evidence))


def run(seed):
    draw, rows = random.Random(seed), []
    for name in networks.ORDINARY:
        rows.append(row_for(name, draw))
        yield rows[-1]
    yield mean_row("all marginals, geometric mean", rows)
