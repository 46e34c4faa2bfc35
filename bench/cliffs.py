"""Whether a slightly different problem, or one more flag, costs several times more."""

import statistics
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import oddsmith
from bench import data
from bench.child import SECONDS_TO_SETTLE
from bench.problems import Ridge

Job = Callable[[], object]

MOST_RUNS, ENOUGH_SECONDS = 7, 1.0
DECADES = [10.0**power for power in range(-2, 5)]


def seconds_of(job: Job) -> float:
    time.sleep(SECONDS_TO_SETTLE)
    times: list[float] = []
    with warnings.catch_warnings(action="ignore"):
        while len(times) < 3 or (len(times) < MOST_RUNS and sum(times) < ENOUGH_SECONDS):
            start = time.perf_counter()
            job()
            times.append(time.perf_counter() - start)
    return statistics.median(times)


def bare_fit(problem: Ridge, **parameters: Any) -> Job:
    return partial(oddsmith.LogisticRegression(**parameters).fit, problem.x, problem.y)


def whole_job(problem: Ridge, **options: Any) -> Job:
    """With five folds, the checks and any intervals, as the command does it."""
    table = pd.DataFrame(problem.x).add_prefix("x") if problem.table is None else problem.table
    return partial(oddsmith.fit, table.assign(y=problem.y), "y", charts=False, **options)


def filled(share: float) -> Ridge:
    problem = data.scattered(10_000, 400, share)
    return Ridge(problem.x.toarray(), problem.y)


def two_columns(count: int) -> Ridge:
    random = np.random.default_rng(data.SEED)
    return data.from_columns(random, [], list(random.integers(0, count, (2, 50_000))))


@dataclass(frozen=True)
class Sweep:
    name: str
    values: Sequence[float]
    job: Callable[[Any], Job]
    proportional: bool = True  # the work is expected to grow as the value does

    def worst_step(self, seconds: Sequence[float]) -> float:
        """Between neighbours: the fall in time, or its rise beyond that of the size."""
        steps = pairwise(zip(self.values, seconds, strict=True))
        return max(
            max(time / next_time, next_time / time / (next_size / size) ** self.proportional)
            for (size, time), (next_size, next_time) in steps
        )


SWEEPS = [
    Sweep(
        "rows, of 50 terms",
        [250 * 2**k for k in range(11)],
        lambda rows: bare_fit(data.kind(rows, 50)),
    ),
    Sweep(
        "terms, on 200 rows: the whole job",
        [50, 100, 200, 490, 510, 1000, 1998, 2001, 4000],
        lambda terms: whole_job(data.kind(200, terms)),
    ),
    Sweep(
        "terms, on 2,000 rows",
        [125, 250, 500, 1000, 1998, 2001, 3998, 4001, 8000],
        lambda terms: bare_fit(data.kind(2000, terms)),
    ),
    Sweep(
        "levels, on 50,000 rows",
        [125, 250, 500, 990, 1010, 1990, 2010, 3990, 4010, 8000],
        lambda count: bare_fit(data.one_column(50_000, count)),
    ),
    Sweep(
        "share filled, of a dense 10,000 × 400",
        [0.005, 0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64],
        lambda share: bare_fit(filled(share)),
    ),
    Sweep("C, L2 on scattered", DECADES, lambda c: bare_fit(data.scattered(1000), C=c), False),
    Sweep(
        "C, lasso on scattered",
        [1, 3, 10, 30, 100, 300, 1e3, 3e3, 1e4],
        lambda c: bare_fit(data.scattered(1000), C=c, l1_ratio=1),
        False,
    ),
]

# Each is timed against the same job without its last option.
OPTIONS: dict[str, tuple[Callable[[], Ridge], dict[str, Any]]] = {
    "`--C auto` on 200,000 × 20": (partial(data.kind, 200_000, 20), {"C": "auto"}),
    "`--robust` on 1,990 levels": (partial(data.one_column, 50_000, 1990), {"robust": True}),
    "`--ci profile` on 5,000 × 200": (
        partial(data.kind, 5000, 200),
        {"penalty": "none", "ci": "profile"},
    ),
    "`--interact` of two columns of 3,000 levels": (
        partial(two_columns, 3000),
        {"interact": "g0:g1"},
    ),
    "`--penalty l1` on 5,000 levels": (partial(data.one_column, 50_000), {"penalty": "l1"}),
}


def sweep_rows() -> Iterator[list[str]]:
    for sweep in SWEEPS:
        seconds = [seconds_of(sweep.job(value)) for value in sweep.values]
        points = (f"{v:g}: {s * 1e3:.3g}" for v, s in zip(sweep.values, seconds, strict=True))
        yield [sweep.name, "; ".join(points), f"{sweep.worst_step(seconds):.1f}×"]


def option_rows() -> Iterator[list[str]]:
    for name, (generate, options) in OPTIONS.items():
        problem = generate()
        without = seconds_of(whole_job(problem, **dict(list(options.items())[:-1])))
        seconds = seconds_of(whole_job(problem, **options))
        yield [name, f"{seconds:.3g} s", f"{seconds / without:.1f}"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.json"
        wide = data.scattered(1000, 1_000_000, 1e-3)
        oddsmith.LogisticRegression().fit(wide.x, wide.y).model_.save(path)
        seconds = seconds_of(partial(oddsmith.load, path))
        yield ["loading a model of a million terms", f"{seconds:.3g} s", ""]
