"""The main commands through each way in, on models of 6, 60 and 600 variables.

The command line's time includes starting and reading the model. The others are for a model that is already loaded.
"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

import pexpect

import docalc
from tests.benchmarks.harness import Row, timed

DOCALC = str(Path(sys.executable).with_name("docalc"))


def _ladder(size, draw):
    """Two chains with rungs, whose ends confound X and Y."""
    steps = size // 2 - 2
    lines = ["P(a[0]) = 0.3; P(b[0]) = 0.6", f"A[{steps}], B[{steps}] -> X; X, B[{steps}] -> Y"]
    causes = {f"A[{t}]": (f"A[{t - 1}]",) for t in range(1, steps + 1)}
    causes |= {f"B[{t}]": (f"B[{t - 1}]", f"A[{t}]") for t in range(1, steps + 1)}
    causes |= {"X": (f"A[{steps}]", f"B[{steps}]"), "Y": ("X", f"B[{steps}]")}
    for name, parents in causes.items():
        strengths = ", ".join(f"{parent}: 0.{draw.randint(1, 6)}" for parent in parents)
        lines.append(f"{name} ~ noisy_or(0.1, {strengths})")
    return "\n".join(lines)


CALLS = {
    "P(a[0] | do(x), y)": lambda model: model.probability({"A[0]": True}, {"Y": True}, {"X": True}),
    "explain(P(y | do(x)))": lambda model: model.explain("P(y | do(x))"),
    "marginals(y)": lambda model: model.marginals(given={"Y": True}),
    "ett(X, Y)": lambda model: model.effect("ett", "X", "Y"),
    "adjustments(X, Y)": lambda model: model.adjustments("X", "Y"),
    "derive(P(y | do(x)))": lambda model: model.derive("Y", do="X"),
}


def _at_the_prompt(repl, question):
    repl.send(f"{question}; 7777 + 1\r")
    repl.expect_exact("7777 + 1 = 7778")


def _rows(size, file):
    model = docalc.load(file)
    environment = {"TERM": "dumb", "HOME": str(file.parent), "XDG_STATE_HOME": str(file.parent)}
    repl = pexpect.spawn(DOCALC, [str(file), "-i"], env=environment, timeout=120)
    repl.delaybeforesend = None
    _at_the_prompt(repl, "1")
    for question, call in CALLS.items():
        command = [DOCALC, file, "-e", question]
        ways = {
            "Python": lambda call=call: call(model),
            "ask": lambda question=question: model.ask(question),
            "REPL": lambda question=question: _at_the_prompt(repl, question),
            "command line": lambda command=command: subprocess.run(command, check=True, capture_output=True),
        }
        for way, work in ways.items():
            yield Row(f"{question.replace('|', '∣')}, {size} variables, {way}", timed(work)[0])
    repl.close()


def run(seed):
    draw = random.Random(seed)
    with tempfile.TemporaryDirectory() as folder:
        for size in (6, 60, 600):
            file = Path(folder, "ladder.dc")
            file.write_text(_ladder(size, draw))
            yield from _rows(size, file)
