"""The problems of the races. Each judges an answer by its own arithmetic."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

Array = NDArray[np.float64]
Matrix = Any  # a NumPy array or a SciPy CSR matrix

BLOCK_ROWS = 8192


def logistic(z: Array) -> Array:
    return np.asarray(np.exp(-np.logaddexp(0, -z)))


def loss(z: Array, y: Array) -> float:
    return float(np.sum(np.logaddexp(0, z) - y * z))


def size_in_bytes(x: Matrix) -> int:
    return int(x.data.nbytes + x.indices.nbytes if sparse.issparse(x) else x.nbytes)


@dataclass
class Ridge:
    """L2 at C = 1, unscaled. An answer is the intercept followed by a weight for each column of x.
    With `table`, a pandas frame, x is that table with each categorical spread into indicators."""

    x: Matrix
    y: Array
    table: Any = None
    least_objective: float | None = field(default=None, init=False)
    strengths: ClassVar[Array] = np.ones(1)

    def __str__(self) -> str:
        return f"{self.x.shape[0]:,} × {self.x.shape[1]:,}"

    def scores(self, answer: Array) -> Array:
        return np.asarray(answer[0] + self.x @ answer[1:])

    def objective(self, answer: Array) -> float:
        return loss(self.scores(answer), self.y) + float(answer[1:] @ answer[1:]) / 2

    def error(self, answer: Array) -> float:
        """How far the objective is above the optimum's, relatively."""
        answer = answer.ravel()
        if len(answer) != self.x.shape[1] + 1 or not np.isfinite(answer).all():
            return np.inf
        if self.least_objective is None:
            self.least_objective = self.minimise(answer)
        return self.objective(answer) / self.least_objective - 1

    def minimise(self, answer: Array) -> float:
        """Damped Newton steps. The objective is convex, so the start only saves time."""
        objective = self.objective(answer)
        while True:
            p = logistic(self.scores(answer))
            gradient = self.sums(p - self.y) + np.r_[0, answer[1:]]
            step = -self.solve(p * (1 - p), gradient)
            if -gradient @ step <= 1e-10 * objective:
                return min(objective, self.objective(answer + step))
            while (lower := self.objective(answer + step)) > objective:
                step /= 2
            answer, objective = answer + step, lower

    def sums(self, by_row: Array) -> Array:
        return np.asarray(np.r_[by_row.sum(), self.x.T @ by_row])

    def solve(self, curvature: Array, gradient: Array) -> Array:
        ridge = (np.arange(len(gradient)) > 0).astype(float)
        if sparse.issparse(self.x):
            shape = (len(ridge), len(ridge))
            product = LinearOperator(
                shape, lambda v: self.sums(curvature * self.scores(v)) + ridge * v
            )
            diagonal = np.r_[curvature.sum(), self.x.power(2).T @ curvature] + ridge
            return np.asarray(cg(product, gradient, rtol=1e-2, M=sparse.diags(1 / diagonal))[0])
        hessian = np.diag(ridge)
        for first in range(0, len(curvature), BLOCK_ROWS):
            rows = slice(first, first + BLOCK_ROWS)
            block = np.insert(self.x[rows], 0, 1, axis=1) * np.sqrt(curvature[rows])[:, None]
            hessian += block.T @ block
        return np.asarray(np.linalg.solve(hessian, gradient))


@dataclass
class Lasso:
    """L1 at each of some strengths C. An answer has a row for each: the intercept, then weights."""

    x: Matrix
    y: Array
    strengths: Array
    least_objectives: Array | None = field(default=None, init=False)

    def __str__(self) -> str:
        path = f", {len(self.strengths)} penalties" if len(self.strengths) > 1 else ""
        return f"{self.x.shape[0]:,} × {self.x.shape[1]:,}{path}"

    def objectives(self, answer: Array) -> Array:
        scores = answer[:, 0] + self.x @ answer[:, 1:].T
        losses = np.array([loss(z, self.y) for z in scores.T])
        return np.asarray(losses + np.abs(answer[:, 1:]).sum(axis=1) / self.strengths)

    def error(self, answer: Array) -> float:
        """The most that an objective is above the best one seen so far, relatively."""
        if len(answer) != len(self.strengths) or not np.isfinite(answer).all():
            return np.inf
        objectives = self.objectives(answer)
        if self.least_objectives is None:
            self.least_objectives = objectives
        self.least_objectives = np.minimum(self.least_objectives, objectives)
        return float(np.max(objectives / self.least_objectives - 1))


@dataclass
class Ranking:
    """An answer is the area under the ROC curve."""

    scores: Array
    y: Array
    area: float = field(init=False)

    def __post_init__(self) -> None:
        negatives, positives = (np.sort(self.scores[self.y == label]) for label in (0, 1))
        below, up_to = (np.searchsorted(negatives, positives, side) for side in ("left", "right"))
        self.area = float((below + up_to).sum() / 2 / len(negatives) / len(positives))

    def __str__(self) -> str:
        return f"{len(self.y):,} scores"

    def error(self, answer: Array) -> float:
        return abs(float(answer[0]) - self.area)


@dataclass
class TableFile:
    """A dense problem as a CSV file with the columns x0, x1, … and y."""

    path: Path
    numbers: Ridge

    def __str__(self) -> str:
        return f"{self.numbers}, {self.path.stat().st_size / 1e6:,.0f} MB"

    def error(self, answer: Array) -> float:
        return self.numbers.error(answer)

    def reading_error(self, answer: Array) -> float:
        """A reader answers with the number of rows, and the last one."""
        x, y = self.numbers.x, self.numbers.y
        return float(np.max(np.abs(answer - np.r_[len(y), x[-1], y[-1]])))


@dataclass
class Demo:
    """The default, scaled fit of a file. An answer is in the file's own units."""

    path: Path
    folder: Path  # for what is written
    numbers: Ridge

    def __str__(self) -> str:
        return f"{self.numbers}, five folds"

    def error(self, answer: Array) -> float:
        x = self.numbers.x
        mean, deviation = x.mean(axis=0), x.std(axis=0)
        scaled = np.r_[answer[0] + answer[1:] @ mean, answer[1:] * deviation]
        return Ridge((x - mean) / deviation, self.numbers.y).error(scaled)
