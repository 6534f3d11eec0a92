"""Loading BIF beside pgmpy: the bnlearn networks that it ships, and fresh chains of growing length."""

import gzip
import random
import tempfile
from importlib.resources import files
from pathlib import Path

import numpy as np

import docalc
from docalc.inference.tables import table_factor
from tests.benchmarks.harness import Row, mean_row, timed

# pgmpy takes seconds for each of the largest, so a run draws a few of them.
LARGE = ["barley", "diabetes", "link", "mildew", "munin", "munin2", "munin3", "munin4", "pathfinder"]


def loaded(path):
    model = docalc.Model(notify=lambda _: None)
    model.load(path)
    return model


def compared(path):
    from pgmpy.readwrite import BIFReader

    ours, model = timed(lambda: loaded(path))
    theirs, peer = timed(lambda: BIFReader(str(path)).get_model(), repeats=1)
    for cpd in peer.cpds:
        factor = table_factor(model.network, cpd.variable)
        entries = (factor.weights / factor.scale).astype(float)
        assert np.allclose(entries.transpose([factor.scope.index(v) for v in cpd.variables]), cpd.values, atol=1e-3)
    return Row(f"load {path.name}", ours, "pgmpy", theirs)


def chain(rng, length):
    lines = ["network chain {\n}"]
    lines += [f"variable V{i} {{\n  type discrete [ 2 ] {{ a, b }};\n}}" for i in range(length)]
    lines.append("probability ( V0 ) {\n  table 0.5, 0.5;\n}")
    for i in range(1, length):
        rows = "".join(f"  ({state}) 0.{(n := rng.randint(101, 899))}, 0.{1000 - n};\n" for state in "ab")
        lines.append(f"probability ( V{i} | V{i - 1} ) {{\n{rows}}}")
    return "\n".join(lines) + "\n"


def run(seed):
    rng = random.Random(seed)
    skipped = rng.sample(LARGE, len(LARGE) - 2)
    shipped = sorted(files("pgmpy.utils").joinpath("example_models").iterdir(), key=str)
    with tempfile.TemporaryDirectory() as folder:
        rows = []
        for packed in shipped:
            if packed.name.endswith(".bif.gz") and packed.name.partition(".")[0] not in skipped:
                path = Path(folder, packed.name.removesuffix(".gz"))
                path.write_bytes(gzip.decompress(packed.read_bytes()))
                rows.append(compared(path))
        yield from rows
        yield mean_row(f"load BIF, geometric mean of {len(rows)}", rows)
        for length in (1_000, 10_000):
            path = Path(folder, "chain.bif")
            path.write_text(chain(rng, length))
            yield Row(f"load a BIF chain of {length:,}", timed(lambda path=path: loaded(path), repeats=1)[0])
