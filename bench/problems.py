"""The data of the races, and an independent judge of each answer."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

SEED = 0
NEIGHBOUR_CORRELATION = 0.8
SCORE_MEAN, SCORE_DEVIATION = -1.5, 2.0
UNKIND_EVENT_RATE = 0.01
RARE_COLUMN_RATES = (1e-2, 3e-3, 1e-3, 3e-4, 1e-4)


def logistic(z: Array) -> Array:
    return np.asarray(np.exp(-np.logaddexp(0, -z)))


@dataclass
class Dense:
    """L2 at C = 1, unscaled. An answer is the intercept followed by the weights."""

    x: Array
    y: Array
    least_objective: float | None = field(default=None, init=False)

    def __str__(self) -> str:
        return f"{self.x.shape[0]:,} × {self.x.shape[1]:,}"

    def scores(self, answer: Array) -> Array:
        return np.asarray(answer[0] + self.x @ answer[1:])

    def objective(self, answer: Array) -> float:
        z = self.scores(answer)
        return float(np.sum(np.logaddexp(0, z) - self.y * z) + answer[1:] @ answer[1:] / 2)

    def error(self, answer: Array) -> float:
        """How far the objective is above the optimum's, relatively."""
        if not np.isfinite(answer).all():
            return np.inf
        if self.least_objective is None:
            self.least_objective = self.minimise(answer)
        return self.objective(answer) / self.least_objective - 1

    def minimise(self, answer: Array) -> float:
        """Exact, damped Newton steps. The objective is convex, so the start only saves time."""
        objective = self.objective(answer)
        while True:
            gradient, hessian = self.derivatives(answer)
            step = -np.linalg.solve(hessian, gradient)
            if -gradient @ step <= 1e-12 * objective:
                return objective
            while (lower := self.objective(answer + step)) > objective:
                step /= 2
            answer, objective = answer + step, lower

    def derivatives(self, answer: Array) -> tuple[Array, Array]:
        p = logistic(self.scores(answer))
        penalised = np.arange(len(answer)) > 0
        gradient, hessian = answer * penalised, np.diag(penalised.astype(float))
        for first in range(0, len(p), 8192):
            rows = slice(first, first + 8192)
            block = np.insert(self.x[rows], 0, 1, axis=1)
            gradient += (p[rows] - self.y[rows]) @ block
            block *= np.sqrt(p[rows] * (1 - p[rows]))[:, None]
            hessian += block.T @ block
        return gradient, hessian


@dataclass
class TableFile:
    """A dense problem as a CSV file with the columns x0, x1, … and y."""

    path: Path
    numbers: Dense

    def __str__(self) -> str:
        return f"{self.numbers}, {self.path.stat().st_size / 1e6:,.0f} MB"

    def error(self, answer: Array) -> float:
        return self.numbers.error(answer)

    def reading_error(self, answer: Array) -> float:
        """A reader answers with the number of rows, and the last one."""
        x, y = self.numbers.x, self.numbers.y
        return float(np.max(np.abs(answer - np.r_[len(y), x[-1], y[-1]])))


def correlate_neighbours(columns: Array) -> None:
    for j in range(1, len(columns)):
        columns[j] *= np.sqrt(1 - NEIGHBOUR_CORRELATION**2)
        columns[j] += NEIGHBOUR_CORRELATION * columns[j - 1]


def true_scores(random: np.random.Generator, columns: Array) -> Array:
    """Scores of mean 0, to which half of the columns contribute."""
    weights = random.standard_normal(len(columns))
    weights[random.permutation(len(columns))[: len(columns) // 2]] = 0
    z = weights @ columns
    return np.asarray((z - z.mean()) * SCORE_DEVIATION / z.std())


def intercept_for(rate: float, z: Array) -> float:
    low, high = -50.0, 50.0
    while high - low > 1e-3:
        middle = (low + high) / 2
        low, high = (middle, high) if logistic(z + middle).mean() < rate else (low, middle)
    return low


def kind(rows: int, width: int) -> Dense:
    random = np.random.default_rng(SEED)
    columns = random.standard_normal((width, rows))
    correlate_neighbours(columns)
    y = random.random(rows) < logistic(SCORE_MEAN + true_scores(random, columns))
    return Dense(np.ascontiguousarray(columns.T), y.astype(float))


def unkind(rows: int, width: int) -> Dense:
    """Tails of Student's t with 3 degrees, a few 0/1 columns that are almost always 0 and matter
    when they are not, 1% events, and rows sorted by outcome."""
    random = np.random.default_rng(SEED)
    columns = random.standard_t(3, (width, rows))
    correlate_neighbours(columns)
    z = true_scores(random, columns[: -len(RARE_COLUMN_RATES)])
    for j, rate in enumerate(RARE_COLUMN_RATES, 1):
        columns[-j] = random.random(rows) < rate
        z += (2 if j % 2 else -2) * columns[-j]
    y = random.random(rows) < logistic(z + intercept_for(UNKIND_EVENT_RATE, z))
    order = np.argsort(y, kind="stable")
    return Dense(np.ascontiguousarray(columns.T)[order], y[order].astype(float))
