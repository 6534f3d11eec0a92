"""Surrogate and transport problems of 50 nodes that need several sources, with checked derivations."""

import random
import statistics

from docalc.calculus.fusion.identification import Fusion
from tests.benchmarks.harness import Row, timed
from tests.calculus.fusion_problems import experiments_problem

NODES, PROBLEMS = 50, 10


def solvable(rng, markers):
    """A problem whose answer rests on at least half of the nodes, and that no one source solves."""
    while True:
        graph, question, sources = problem = experiments_problem(rng, NODES, markers)
        is_wide = len(graph.ancestors([name.variable for name in question.of])) >= NODES // 2
        alone = (Fusion(graph, question, [source]).gap for source in sources)
        if is_wide and not Fusion(*problem).gap and all(alone):
            return problem


def run(seed):
    rng = random.Random(seed)
    for kind, markers in ("surrogate experiments", 0), ("transport", 3):
        times = []
        for problem in [solvable(rng, markers) for _ in range(PROBLEMS)]:
            seconds, steps = timed(lambda problem=problem: Fusion(*problem).steps, repeats=1)
            assert steps
            times.append(seconds)
        yield Row(f"derive from {kind}, {NODES} nodes: geometric mean", statistics.geometric_mean(times))
        yield Row(f"derive from {kind}, {NODES} nodes: slowest of {PROBLEMS}", max(times))
