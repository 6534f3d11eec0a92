"""A cold command line on alarm beside a cold pgmpy script, each in a new process."""

import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import networks
from tests.benchmarks.harness import Row, timed

PGMPY = """
import json, sys
from pgmpy.inference import VariableElimination
from pgmpy.readwrite import BIFReader
engine = VariableElimination(BIFReader(sys.argv[1]).get_model())
print(engine.query([sys.argv[2]], json.loads(sys.argv[3]), show_progress=False))
"""
# A child's peak memory starts at its parent's, so a small process stands between.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)
"""


def _output(command):
    caching = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return subprocess.run(command, check=True, capture_output=True, text=True, env=caching).stdout


def run(seed):
    ((target, evidence),) = networks.questions(networks.load("alarm"), random.Random(seed), [3])
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "alarm.bif")
        file.write_bytes(gzip.decompress(networks.path_of("alarm").read_bytes()))
        question = f"P({target} | {', '.join(f'{name}={label}' for name, label in evidence.items())})"
        command = [Path(sys.executable).with_name("docalc"), file, "-e", question]
        ours, _ = timed(lambda: _output(command), 7)
        theirs, _ = timed(lambda: _output([sys.executable, "-c", PGMPY, file, target, json.dumps(evidence)]))
        peak = int(_output([sys.executable, "-c", PEAK, *command]))
    yield Row(f"cold command line, alarm ({peak} MB)", ours, "pgmpy", theirs)
