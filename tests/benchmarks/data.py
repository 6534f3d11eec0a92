"""Loading a million cases of ten columns, beside pandas' `read_csv` and `groupby`."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import docalc
from tests.benchmarks.harness import Row, timed

ROWS, COLUMNS = 1_000_000, [f"C{index}" for index in range(10)]
VALUES = {
    "0 and 1": ["0", "1"],
    "three words": ["low", "middle", "high"],
    "six numbers, nearly all rows distinct": list("123456"),
}


def loaded(path):
    model = docalc.Model()
    model.add_data(path)
    return model


def run(seed):
    rng = np.random.default_rng(seed)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "cases.csv"
        for kind, values in VALUES.items():
            cells = np.array(values, object)[rng.integers(len(values), size=(ROWS, len(COLUMNS)))]
            path.write_text("\n".join(map(",".join, [COLUMNS, *cells.tolist()])) + "\n")
            del cells
            ours, model = timed(lambda: loaded(path), repeats=2)
            theirs, sizes = timed(lambda: pd.read_csv(path).groupby(COLUMNS).size(), repeats=2)
            for (first, last), size in sizes.groupby(level=[0, -1]).sum().items():
                assert model.probability({COLUMNS[0]: first, COLUMNS[-1]: last}).value * ROWS == size
            yield Row(f"a million rows of {kind}", ours, "pandas", theirs)
