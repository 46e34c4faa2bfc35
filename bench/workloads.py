"""What is raced. A new workload of a known kind is one more entry in WORKLOADS."""

import multiprocessing
import tempfile
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np
from scipy import sparse

from bench import classes, data, ours, peers, public_data, tuning
from bench.problems import Demo, Lasso, Ridge, TableFile, size_in_bytes
from bench.race import (
    GOOD_ENOUGH,
    LIMIT_SECONDS,
    OUR_RUNS,
    PEER_RUNS,
    Entrant,
    Judge,
    Timing,
    fastest_of,
    time_at_defaults,
    time_peers,
)

Peers = tuple[Entrant[Any], ...]
Figure = TypeVar("Figure")

PATIENCE = 10  # times our own time


@dataclass(frozen=True)
class Settings:
    scale: float  # of the rows
    only_ours: bool

    def rows(self, count: int) -> int:
        return round(count * self.scale)


@dataclass
class Outcome:
    data: str
    ours: Timing
    peers: list[Timing] = field(default_factory=list)
    numbers_bytes: int = 0  # what our memory is compared with
    plain_read: Timing | None = None
    at_defaults: Timing | None = None  # a peer, however accurate it then is


class Workload(Protocol):
    @property
    def bar(self) -> float | None:
        """The least ratio of the fastest peer's time to ours that the project accepts."""

    def race(self, settings: Settings) -> Outcome: ...


def time_plain_read(problem: Ridge) -> Timing:
    total, size = problem.x.sum(), problem.x.size
    return time_at_defaults(ours.PLAIN_READ, problem, lambda sums: abs(sums.sum() - total) / size)


@dataclass(frozen=True)
class InMemory:
    generate: Callable[[int], Ridge]
    rows: int
    bar: float | None
    peers: Peers
    entrant: Entrant[Ridge] = ours.FIT
    runs: int = OUR_RUNS

    def race(self, settings: Settings) -> Outcome:
        return race_in_memory(self, settings)


@cache
def race_in_memory(workload: InMemory, settings: Settings) -> Outcome:
    problem = workload.generate(settings.rows(workload.rows))
    timing = time_at_defaults(workload.entrant, problem, problem.error, workload.runs)
    outcome = Outcome(str(problem), timing)
    if not sparse.issparse(problem.x):
        if problem.x.dtype == np.float64:
            outcome.plain_read = time_plain_read(problem)
        outcome.numbers_bytes = size_in_bytes(problem.x)
    if not settings.only_ours:
        peers.compile_skglm()
        most = max(LIMIT_SECONDS, 1.5 * (workload.bar or 0) * (timing.seconds or 0))
        outcome.peers = time_peers(workload.peers, problem, problem.error, most=most)
    return outcome


@dataclass(frozen=True)
class OneHot:
    """A table of levels as the CSR matrix that most of its peers were given."""

    source: InMemory

    @property
    def bar(self) -> float | None:
        return self.source.bar

    def race(self, settings: Settings) -> Outcome:
        table = self.source.generate(settings.rows(self.source.rows))
        problem = Ridge(table.x, table.y)
        timing = time_at_defaults(ours.FIT, problem, problem.error)
        rivals = [] if settings.only_ours else self.source.race(settings).peers
        return Outcome(f"{problem}, CSR", timing, rivals)


@dataclass(frozen=True)
class LassoRace:
    generate: Callable[[int], Lasso]
    rows: int
    bar: float | None
    peers: Peers
    pacer: Entrant[Any] | None = None  # runs at its defaults; the other peers need only match it

    def race(self, settings: Settings) -> Outcome:
        problem = self.generate(settings.rows(self.rows))
        outcome = Outcome(str(problem), time_at_defaults(ours.LASSO, problem, problem.error))
        if settings.only_ours:
            return outcome
        peers.compile_skglm()
        slack = 0.0
        if self.pacer:
            pace = time_at_defaults(self.pacer, problem, lambda _: 0, PEER_RUNS)
            if pace.answer is not None:
                slack = max(problem.error(pace.answer) - GOOD_ENOUGH, 0)
                pace.note += f"; off by {problem.error(pace.answer):.0e}"
            outcome.peers.append(pace)
        outcome.peers = time_peers(
            self.peers,
            problem,
            lambda answer: problem.error(answer) - slack,
            outcome.peers,
            patience_for(outcome.ours),
        )
        return judged_again(outcome, problem.error)


def patience_for(timing: Timing) -> float:
    """In the grids a peer gets this long, so that they end."""
    return min(max(PATIENCE * (timing.seconds or 0), 1), LIMIT_SECONDS)


def judged_again(outcome: Outcome, judge: Judge) -> Outcome:
    """Where the best objective is only the best so far, a peer may have lowered it."""
    if outcome.ours.answer is not None and judge(outcome.ours.answer) > GOOD_ENOUGH:
        outcome.ours = Timing(outcome.ours.name, None, "failed: a peer's objective is lower")
    return outcome


@dataclass(frozen=True)
class TuningRace:
    generate: Callable[[int], Ridge]
    bar: float = 5

    def race(self, settings: Settings) -> Outcome:
        table = self.generate(0)
        problem = tuning.Tuning(table.x, table.y)
        outcome = Outcome(str(problem), time_at_defaults(tuning.OURS, problem, problem.error, 3))
        if settings.only_ours:
            return outcome
        outcome.at_defaults = time_at_defaults(tuning.AT_DEFAULTS, problem, lambda _: 0, 1)
        rivals = tuning.PEERS[table.x.shape[1] > public_data.MOST_DENSE_COLUMNS :]
        most = min(1.5 * patience_for(outcome.ours), LIMIT_SECONDS / 2)
        outcome.peers = time_peers(rivals, problem, problem.error, most=most)
        return judged_again(outcome, problem.error)


def write_table(problem: Ridge, path: Path, decimals: int | None) -> None:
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
        numbers = self.source.generate(settings.rows(self.source.rows))
        if self.decimals is not None:
            numbers.x.round(self.decimals, out=numbers.x)
        with tempfile.TemporaryDirectory() as folder:
            problem = TableFile(Path(folder) / "table.csv", numbers)
            # Once polars has started its threads here, it would hang in every later child.
            with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as writer:
                writer.submit(write_table, numbers, problem.path, self.decimals).result()
            timing = time_at_defaults(ours.WHOLE_PROCESS, problem, problem.error)
            rivals = [] if settings.only_ours else [self.read_and_fit(problem, settings)]
            return Outcome(str(problem), timing, rivals, numbers.x.nbytes + numbers.y.nbytes)

    def read_and_fit(self, problem: TableFile, settings: Settings) -> Timing:
        reading = time_at_defaults(peers.POLARS, problem, problem.reading_error, PEER_RUNS)
        fit = fastest_of(self.source.race(settings).peers)
        if reading.seconds is None:
            return reading
        if fit is None or fit.seconds is None:
            return Timing(reading.name, None, "no peer could fit the rows")
        note = f"{reading.seconds:.2f} s to read ({reading.note}), and the fit's time in memory"
        return Timing(f"polars + {fit.name}", reading.seconds + fit.seconds, note)


def duel(problem: Any, we: Entrant[Any], peer: Entrant[Any], settings: Settings) -> Outcome:
    outcome = Outcome(str(problem), time_at_defaults(we, problem, problem.error))
    if not settings.only_ours:
        outcome.peers = [time_at_defaults(peer, problem, problem.error, PEER_RUNS)]
    return outcome


@dataclass(frozen=True)
class Auc:
    rows: int
    bar: float

    def race(self, settings: Settings) -> Outcome:
        return duel(data.ranking(settings.rows(self.rows)), ours.AUC, peers.AUC, settings)


@dataclass(frozen=True)
class WholeJob:
    bar: float

    def race(self, settings: Settings) -> Outcome:
        with tempfile.TemporaryDirectory() as folder:
            problem = Demo(data.BREAST_CANCER, Path(folder), data.breast_cancer(standardised=False))
            return duel(problem, ours.DEMO, peers.SCRIPT, settings)


def led_by(favourite: Entrant[Any], others: Sequence[Entrant[Any]]) -> Peers:
    return (favourite, *(peer for peer in others if peer is not favourite))


EVERY_PEER: Peers = (*peers.BY_HESSIAN, *peers.WITHOUT_HESSIAN)
WIDE_PEERS = led_by(peers.LBFGS, EVERY_PEER)
SMALL_PEERS = led_by(peers.LIBLINEAR, EVERY_PEER)
CLICK_LEADERS = (peers.NEWTON_CG, peers.ONEDAL_NEWTON_CG, peers.LIBLINEAR, peers.GLMNET)
LASSO_PEERS = (peers.LIBLINEAR, peers.SKGLM, peers.SK_LIBLINEAR, peers.SAGA)
LASSO_LEADERS = (peers.LIBLINEAR, peers.GLMNET, peers.SKGLM, peers.ADELIE)
SOFTMAX_PEERS = (peers.NEWTON_CG, peers.LBFGS, peers.ONEDAL, peers.NEWTON_CHOLESKY)

TALL = InMemory(partial(data.kind, width=50), 1_000_000, 10, EVERY_PEER)
LEVELS = InMemory(data.levels, 1_000_000, 4, led_by(peers.GLUM, EVERY_PEER))
CLICKS = InMemory(data.clicks, 500_000, 4, peers.WITHOUT_HESSIAN)
NESTED = InMemory(partial(data.clicks, nested=True), 500_000, 4, CLICK_LEADERS)

PUBLIC = public_data.found()
MORE_TERMS_THAN_ROWS = ("criteo", "phrases")
GENERATED_FOR_LASSO: dict[str, Callable[[int], Ridge]] = {
    "short": lambda _: data.kind(250, 750),
    "scattered": lambda _: data.scattered(1000),
    "one-column": lambda _: data.one_column(50_000),
}


def lasso_at(generate: Callable[[int], Ridge], c: float, rows: int) -> Lasso:
    table = generate(rows)
    return Lasso(table.x, table.y, np.array([c]))


REAL_TABLES: dict[str, Workload] = {
    name: InMemory(load, 0, 3 if name in MORE_TERMS_THAN_ROWS else 2, SMALL_PEERS)
    for name, load in PUBLIC.items()
}
LASSOS: dict[str, Workload] = {
    f"lasso:{name}:{c:g}": LassoRace(partial(lasso_at, load, c), 0, 1, LASSO_LEADERS)
    for name, load in (PUBLIC | GENERATED_FOR_LASSO).items()
    for c in (0.1, 3, 1e4)
}
TUNINGS: dict[str, Workload] = {f"tuning:{name}": TuningRace(load) for name, load in PUBLIC.items()}
GRIDS = {"real": REAL_TABLES, "lasso": LASSOS, "tuning": TUNINGS}

WORKLOADS: dict[str, Workload] = {
    **REAL_TABLES,
    "short": InMemory(lambda _: data.kind(250, 750), 0, 3, SMALL_PEERS),
    "shortest": InMemory(lambda _: data.kind(200, 20_000), 0, 3, peers.WITHOUT_HESSIAN),
    "tall": TALL,
    "tall-unkind": InMemory(partial(data.unkind, width=50), 1_000_000, 10, EVERY_PEER),
    "wide": InMemory(partial(data.kind, width=500), 100_000, 5, WIDE_PEERS),
    "wide-unkind": InMemory(partial(data.unkind, width=500), 100_000, 5, EVERY_PEER),
    "small": InMemory(lambda _: data.breast_cancer(), 0, 5, EVERY_PEER),
    "levels": LEVELS,
    "levels-csr": OneHot(LEVELS),
    "clicks": CLICKS,
    "clicks-csr": OneHot(CLICKS),
    "nested": NESTED,
    "nested-csr": OneHot(NESTED),
    "text": InMemory(data.text, 100_000, None, peers.WITHOUT_HESSIAN),
    "text-lasso": LassoRace(data.text_lasso, 100_000, None, (*LASSO_PEERS, peers.GLMNET)),
    "path": LassoRace(data.path, 20_000, 3, (peers.GLUM, *LASSO_PEERS), pacer=peers.GLMNET),
    "csv": FromFile(TALL, decimals=5, bar=4),
    "csv-17-digits": FromFile(TALL, decimals=None, bar=4),
    "auc": Auc(10_000_000, 8),
    "demo": WholeJob(50),
    **{name: InMemory(load, 0, bar, SOFTMAX_PEERS) for name, (load, bar) in classes.REAL.items()},
    "classes": InMemory(classes.many_classes, 200_000, 4, (peers.NEWTON_CG, peers.ONEDAL), runs=3),
    "ordinal": InMemory(classes.ordinal, 200_000, 20, classes.ORDINAL_PEERS, classes.OURS_ORDINAL),
    **LASSOS,
    **TUNINGS,
}
ON_REAL_DATA = {"small", "demo", *public_data.SETS, *classes.REAL}


def by_origin(figures: Mapping[str, Figure]) -> dict[str, dict[str, Figure]]:
    """The workloads' figures under a heading that says where their data come from, real first. The
    lasso's and the tuning's grids are left out."""
    single = {name: figure for name, figure in figures.items() if name not in LASSOS | TUNINGS}
    real = {name: figure for name, figure in single.items() if name in ON_REAL_DATA}
    generated = {name: figure for name, figure in single.items() if name not in real}
    groups = {"Real data": real, "Generated data": generated}
    return {origin: group for origin, group in groups.items() if group}
