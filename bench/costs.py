"""What other layouts and jobs cost on the tall data, against the plain fit."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bench import ours
from bench.problems import Ridge
from bench.race import Entrant, Timing, time_at_defaults
from bench.workloads import TALL, Settings, time_plain_read

COPIES = 10


@dataclass
class Cost:
    case: str
    timing: Timing
    against: str
    base: Timing
    limit: float | None = None


def measure(settings: Settings) -> Iterator[Cost]:
    problem = TALL.generate(settings.rows(TALL.rows))

    def timed(entrant: Entrant[Ridge], rows: Ridge = problem) -> Timing:
        return time_at_defaults(entrant, rows, rows.error)

    fit, read = timed(ours.FIT), time_plain_read(problem)
    yield Cost("the fit", fit, "a plain read", read)
    yield Cost("one thread", timed(ours.estimator(n_jobs=1)), "the fit", fit)
    yield Cost("Fortran order", timed(ours.estimator(np.asfortranarray)), "the fit", fit)
    singles = Ridge(problem.x.astype(np.float32).astype(float), problem.y)
    yield Cost("float32", timed(ours.estimator(np.float32), singles), "the fit", fit)
    del singles
    yield Cost("standard errors", timed(ours.estimator(inference=True)), "the fit", fit)

    folds, alone = timed(ours.main_job(5)), timed(ours.main_job(0))
    yield Cost("`oddsmith.fit` with five folds", folds, "with `cv=0`", alone)
    if folds.seconds and alone.seconds:
        added = Timing(folds.name, folds.seconds - alone.seconds, folds.note)
        yield Cost("what those folds add", added, "with `cv=0`", alone, 4)

    sums = problem.x.sum(axis=1)
    scoring = time_at_defaults(ours.SCORING, problem, lambda z: float(np.abs(z - sums).max()))
    yield Cost("scoring every row", scoring, "a plain read", read, 1.5)

    larger = TALL.generate(COPIES * settings.rows(TALL.rows))
    yield Cost("ten times the rows", timed(ours.FIT, larger), "the fit", fit, 12)
