"""Work without a peer, at textbook size and at 10 and 100 times that: time should grow as the job does."""

import random

import docalc
from tests.benchmarks import networks
from tests.benchmarks.harness import Row, timed


def _chain(steps):
    return f"P(x[0]) = 1/2\nfor t in 1..{steps} {{ P(x[t] | x[t-1]) = 0.7; P(x[t] | not x[t-1]) = 0.2 }}"


def _arcs(count, draw):
    pairs = (sorted(draw.sample(range(count // 3), 2)) for _ in range(count))
    return "\n".join(f"N{parent} -> N{child}" for parent, child in pairs)


def _lets(count):
    return [f"let p{t + 1} = q*p{t} + (1 - q)*(1 - p{t})" for t in range(count)]


def _told(count):
    model = docalc.Model("P(x[0]) = 1/2")
    for t in range(1, count + 1):
        model.tell(f"X[{t}] ~ noisy_or(0.1, X[{t - 1}]: 0.6)")
    return model


def _once(work, call):
    return Row(work, timed(call, 1)[0])


def _sizes(size, draw):
    time, chain = timed(lambda: docalc.Model(_chain(100 * size)), 1)
    yield Row(f"state a {100 * size:,}-step chain", time)
    yield _once("its posterior", lambda: chain.ask(f"P(x[0] | x[{100 * size}])"))
    text = _arcs(1000 * size, draw)
    time, graph = timed(lambda: docalc.Model(text), 1)
    yield Row(f"read {1000 * size:,} arcs in random order", time)
    x, y, z = draw.sample(sorted(graph.variables), 3)
    yield _once("its first d-separation", lambda: graph.ask(f"{x} _||_ {y} | {z}"))
    yield _once(f"{10 * size:,} tell calls", lambda: _told(10 * size))
    for end, order in ("first", 1), ("last", -1):
        lets = "\n".join(_lets(15 * size)[::order])
        yield _once(f"a chain of {15 * size:,} lets, from the {end}", lambda lets=lets: docalc.Model(lets))
    disjunction = " or ".join(f"x[{t}]" for t in range(2 * size))
    yield _once(f"a disjunction of {2 * size} steps of the chain", lambda: chain.ask(f"P({disjunction})"))


def _parameters(draw):
    alarm = networks.load("alarm")
    for number, name in enumerate(draw.sample(sorted(alarm.variables), 30)):
        row = ", ".join(f"{parent}={draw.choice(alarm.variables[parent])}" for parent in alarm.graph.parents(name))
        alarm.tell(f"P({name}={alarm.variables[name][0]}{' | ' * bool(row)}{row}) = p{number}")
    return _once("alarm with 30 parameters", lambda: str(alarm.ask("P(HYPOVOLEMIA=TRUE | BP=LOW, CVP=HIGH)")))


def _leaves(draw):
    link = networks.load("link")
    (case,) = networks.cases(link, draw, 1)
    leaves = [name for name in link.variables if not link.graph.children(name)]
    target, *seen = draw.sample(leaves, len(leaves) // 2 + 1)

    def outcome():
        try:
            link.probability([target], {name: case[name] for name in seen})
        except docalc.LimitError:
            return "refused"
        return "answered"

    time, result = timed(outcome, 1)
    return Row(f"link with half of its leaves observed ({result})", time)


def run(seed):
    draw = random.Random(seed)
    for size in (1, 10, 100):
        yield from _sizes(size, draw)
    yield _parameters(draw)
    yield _leaves(draw)
