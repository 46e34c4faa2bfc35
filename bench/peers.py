"""The peers. Each imports its package in the child process, so one that is missing or broken is
named in the table and stops no other."""

import numpy as np

from bench.child import Answer, Solver
from bench.problems import Dense, TableFile
from bench.race import Entrant

PACKAGES = ("numpy", "scipy", "scikit-learn", "glum", "polars")
NO_LIMIT = 100_000  # iterations


def scikit_learn(solver: str) -> Entrant[Dense]:
    def prepare(problem: Dense) -> Solver:
        from sklearn.linear_model import LogisticRegression

        def solve(tolerance: float) -> Answer:
            model = LogisticRegression(C=1, solver=solver, tol=tolerance, max_iter=NO_LIMIT)
            model.fit(problem.x, problem.y)
            return Answer(np.append(model.intercept_, model.coef_))

        return solve

    return Entrant(f"scikit-learn {solver}", prepare)


def prepare_glum(problem: Dense) -> Solver:
    from glum import GeneralizedLinearRegressor

    def solve(tolerance: float) -> Answer:
        model = GeneralizedLinearRegressor(
            family="binomial",
            alpha=1 / len(problem.y),  # its loss is a mean
            l1_ratio=0,
            gradient_tol=tolerance,
            max_iter=NO_LIMIT,
        )
        model.fit(problem.x, problem.y)
        return Answer(np.append(model.intercept_, model.coef_))

    return solve


def prepare_polars(problem: TableFile) -> Solver:
    import polars

    def solve(_: float) -> Answer:
        table = polars.read_csv(problem.path)
        return Answer(np.array([table.height, *table.row(-1)]))

    return solve


LBFGS = scikit_learn("lbfgs")
NEWTON_CHOLESKY = scikit_learn("newton-cholesky")
NEWTON_CG = scikit_learn("newton-cg")
GLUM = Entrant("glum", prepare_glum)
POLARS = Entrant("polars read_csv", prepare_polars)
