"""What is raced. A new workload of a known kind is one more entry in WORKLOADS."""

import multiprocessing
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np

from bench import ours, peers, problems
from bench.problems import Dense, TableFile
from bench.race import PEER_RUNS, Entrant, Timing, fastest_of, time_at_defaults, time_peers


@dataclass(frozen=True)
class Settings:
    scale: float  # of the rows
    only_ours: bool


@dataclass
class Outcome:
    data: str
    ours: Timing
    numbers_bytes: int  # what our memory is compared with
    plain_read: Timing | None = None
    peers: list[Timing] = field(default_factory=list)


class Workload(Protocol):
    @property
    def bar(self) -> float:
        """The least ratio of the fastest peer's time to ours that the project accepts."""

    def race(self, settings: Settings) -> Outcome: ...


@dataclass(frozen=True)
class InMemory:
    generate: Callable[[int, int], Dense]
    rows: int
    width: int
    bar: float
    peers: tuple[Entrant[Dense], ...]

    def problem(self, settings: Settings) -> Dense:
        return self.generate(round(self.rows * settings.scale), self.width)

    def race(self, settings: Settings) -> Outcome:
        return race_in_memory(self, settings)


@cache
def race_in_memory(workload: InMemory, settings: Settings) -> Outcome:
    problem = workload.problem(settings)
    total, size = problem.x.sum(), problem.x.size
    return Outcome(
        data=str(problem),
        ours=time_at_defaults(ours.FIT, problem, problem.error),
        numbers_bytes=problem.x.nbytes,
        plain_read=time_at_defaults(
            ours.PLAIN_READ, problem, lambda sums: abs(sums.sum() - total) / size
        ),
        peers=[] if settings.only_ours else time_peers(workload.peers, problem, problem.error),
    )


def write_table(problem: Dense, path: Path, decimals: int | None) -> None:
    import polars

    names = [f"x{j}" for j in range(problem.x.shape[1])]
    table = polars.DataFrame(problem.x, schema=names, orient="row")
    table.with_columns(y=problem.y.astype(np.int8)).write_csv(path, float_precision=decimals)


@dataclass(frozen=True)
class FromFile:
    """Our whole process, against polars reading the file plus the fastest fit of the same rows."""

    source: InMemory
    decimals: int | None  # None for all the digits of a double, up to 17
    bar: float

    def race(self, settings: Settings) -> Outcome:
        numbers = self.source.problem(settings)
        if self.decimals is not None:
            numbers.x.round(self.decimals, out=numbers.x)
        with tempfile.TemporaryDirectory() as folder:
            problem = TableFile(Path(folder) / "table.csv", numbers)
            # Once polars has started its threads here, it would hang in every later child.
            with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as writer:
                writer.submit(write_table, numbers, problem.path, self.decimals).result()
            timing = time_at_defaults(ours.WHOLE_PROCESS, problem, problem.error)
            outcome = Outcome(str(problem), timing, numbers.x.nbytes + numbers.y.nbytes)
            if not settings.only_ours:
                outcome.peers = [self.read_and_fit(problem, settings)]
        return outcome

    def read_and_fit(self, problem: TableFile, settings: Settings) -> Timing:
        reading = time_at_defaults(peers.POLARS, problem, problem.reading_error, PEER_RUNS)
        fit = fastest_of(self.source.race(settings).peers)
        if reading.seconds is None:
            return reading
        if fit is None or fit.seconds is None:
            return Timing(reading.name, None, "no peer could fit the rows")
        note = f"{reading.seconds:.2f} s to read ({reading.note}), and the fit's time in memory"
        return Timing(f"polars + {fit.name}", reading.seconds + fit.seconds, note)


NEWTON_FIRST = (peers.NEWTON_CHOLESKY, peers.GLUM, peers.LBFGS, peers.NEWTON_CG)
LBFGS_FIRST = (peers.LBFGS, peers.NEWTON_CHOLESKY, peers.GLUM, peers.NEWTON_CG)
TALL = InMemory(problems.kind, 1_000_000, 50, bar=10, peers=NEWTON_FIRST)

WORKLOADS: dict[str, Workload] = {
    "tall": TALL,
    "tall-unkind": InMemory(problems.unkind, 1_000_000, 50, bar=10, peers=NEWTON_FIRST),
    "wide": InMemory(problems.kind, 100_000, 500, bar=5, peers=LBFGS_FIRST),
    "wide-unkind": InMemory(problems.unkind, 100_000, 500, bar=5, peers=NEWTON_FIRST),
    "csv": FromFile(TALL, decimals=5, bar=4),
    "csv-17-digits": FromFile(TALL, decimals=None, bar=4),
}
