"""LogisticRegressionCV, for 20 values of C on five folds."""

import importlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedKFold

from bench.child import Solver
from bench.problems import Array, Matrix, loss
from bench.race import Entrant

STRENGTHS = np.logspace(-4, 4, 20)
FOLDS = 5


@dataclass
class Tuning:
    """An answer has, by fold and C, the weights and then the intercept."""

    x: Matrix
    y: Array
    least_objectives: Array | float = field(default=np.inf, init=False)

    def __str__(self) -> str:
        return f"{self.x.shape[0]:,} × {self.x.shape[1]:,}"

    def objectives(self, rows: Any, path: Array) -> Array:
        scores = path[:, -1] + self.x[rows] @ path[:, :-1].T
        losses = np.array([loss(z, self.y[rows]) for z in scores.T])
        return np.asarray(losses + np.sum(path[:, :-1] ** 2, axis=1) / STRENGTHS / 2)

    def error(self, answer: Array) -> float:
        """The most that an objective is above the best one seen so far, relatively."""
        folds = zip(StratifiedKFold(FOLDS).split(self.x, self.y), answer, strict=True)
        objectives = np.array([self.objectives(rows, path) for (rows, _), path in folds])
        self.least_objectives = np.minimum(self.least_objectives, objectives)
        return float(np.max(objectives / self.least_objectives - 1))


def entrant(name: str, module: str, **fixed: Any) -> Entrant[Tuning]:
    def prepare(problem: Tuning) -> Solver:
        estimator = importlib.import_module(module).LogisticRegressionCV
        job = {"Cs": STRENGTHS, "cv": FOLDS, "scoring": "neg_log_loss"}

        def solve(tolerance: float) -> Array:
            effort = {"tol": tolerance, "max_iter": 100_000} if tolerance else {}
            model = estimator(use_legacy_attributes=False, **job, **effort, **fixed)
            return np.asarray(model.fit(problem.x, problem.y).coefs_paths_[:, 0, :, 0])

        return Solver(solve)

    return Entrant(name, prepare, 1e-5)


OURS = entrant("oddsmith", "oddsmith")
AT_DEFAULTS = entrant("scikit-learn at its defaults", "sklearn.linear_model")
# The first forms a Hessian, so it sits out the wide tables.
PEERS = tuple(
    entrant(f"scikit-learn {solver}", "sklearn.linear_model", solver=solver)
    for solver in ("newton-cholesky", "newton-cg", "lbfgs")
)
