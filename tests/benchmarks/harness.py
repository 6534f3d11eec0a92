"""What every benchmark shares: a timer and a row of results."""

import gc
import statistics
import time
from typing import NamedTuple


class Row(NamedTuple):
    """One piece of work, timed in seconds for docalc and, if there is one, for a peer."""

    work: str
    ours: float
    peer: str = ""
    theirs: float | None = None


def timed(work, repeats=3):
    """The least time that `work()` takes, and its result. Work that takes seconds is run once."""
    times = []
    for _ in range(repeats):
        gc.collect()
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        if times[-1] > 2:
            break
    return min(times), result


def mean_row(work, rows):
    """The geometric mean of rows that share a peer."""
    ours = statistics.geometric_mean(row.ours for row in rows)
    return Row(work, ours, rows[0].peer, statistics.geometric_mean(row.theirs for row in rows))
