"""The peers. Each imports its package in the child process, so one that is missing or broken is
named in the table and stops no other. Converting the data to a peer's own form is not timed."""

import contextlib
import importlib
import json
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from bench.child import Solver
from bench.ours import CORES
from bench.problems import Array, Demo, Lasso, Matrix, Ranking, Ridge, TableFile
from bench.race import Entrant

PACKAGES = (
    *("numpy", "scipy", "scikit-learn", "scikit-learn-intelex", "glum", "snapml"),
    *("liblinear-multicore", "skglm", "adelie", "statsmodels", "polars", "pandas"),
)
HERE = Path(__file__).parent
NO_LIMIT = 100_000  # iterations

# A peer that penalises the intercept gets a constant column so large that it hardly does.
INTERCEPT_COLUMN = 100.0

Problem = Ridge | Lasso


def by_column(x: Matrix) -> Matrix:
    return x.tocsc() if sparse.issparse(x) else np.asfortranarray(x)


def weights_of(model: Any) -> Array:
    return np.append(model.intercept_, model.coef_).astype(float)


def scikit_learn(solver: str, module: str = "sklearn") -> Entrant[Problem]:
    def prepare(problem: Problem) -> Solver:
        estimator = importlib.import_module(f"{module}.linear_model").LogisticRegression
        fixed: dict[str, Any] = {"solver": solver, "max_iter": NO_LIMIT}
        if isinstance(problem, Lasso):
            fixed |= {"l1_ratio": 1, "warm_start": True}
        if solver == "liblinear":
            fixed |= {"intercept_scaling": INTERCEPT_COLUMN}

        def solve(tolerance: float) -> Array:
            model = estimator(tol=tolerance, **fixed)
            fits = (model.set_params(C=c).fit(problem.x, problem.y) for c in problem.strengths)
            return np.array([weights_of(fit) for fit in fits])

        return Solver(solve)

    if module == "sklearn":
        return Entrant(f"scikit-learn {solver}", prepare)
    # Its L-BFGS compares the tolerance with a sum over the rows, where the others take a mean.
    return Entrant(f"oneDAL {solver}", prepare, 10 if solver == "lbfgs" else 0.1)


def prepare_glum(problem: Problem) -> Solver:
    from glum import GeneralizedLinearRegressor

    x = problem.x if isinstance(problem, Lasso) or problem.table is None else problem.table
    fixed = {"family": "binomial", "l1_ratio": int(isinstance(problem, Lasso)), "warm_start": True}

    def solve(tolerance: float) -> Array:
        model = GeneralizedLinearRegressor(gradient_tol=tolerance, max_iter=NO_LIMIT, **fixed)
        fits = (model.set_params(alpha=a).fit(x, problem.y) for a in mean_penalties(problem))
        return np.array([weights_of(fit) for fit in fits])

    return Solver(solve)


def mean_penalties(problem: Problem) -> Array:
    """For the peers whose loss is a mean."""
    return np.asarray(1 / problem.strengths / len(problem.y))


def prepare_snapml(problem: Problem) -> Solver:
    from snapml import LogisticRegression

    fixed = {"fit_intercept": True, "intercept_scaling": INTERCEPT_COLUMN, "n_jobs": CORES}
    fixed |= {"dual": False, "max_iter": NO_LIMIT}

    def solve(tolerance: float) -> Array:
        model = LogisticRegression(regularizer=1, tol=tolerance, **fixed)
        return weights_of(model.fit(problem.x, problem.y))

    return Solver(solve)


def prepare_liblinear(problem: Problem) -> Solver:
    from liblinear import liblinearutil

    rows = liblinearutil.problem(problem.y, sparse.csr_matrix(problem.x), bias=1)
    flags = f"-s {6 if isinstance(problem, Lasso) else 0} -B 1 -R -m {CORES} -q"

    def fit(c: float, tolerance: float) -> Array:
        model = liblinearutil.train(rows, f"{flags} -c {c} -e {tolerance}")
        weights = np.ctypeslib.as_array(model.w, (problem.x.shape[1] + 1,))
        return np.asarray(np.roll(weights, 1) * (1.0 if model.label[0] == 1 else -1.0))

    return Solver(lambda tol: np.array([fit(c, tol) for c in problem.strengths]))


def prepare_skglm(problem: Problem) -> Solver:
    from skglm import GeneralizedLinearEstimator, datafits, penalties, solvers

    x = by_column(problem.x)
    lasso = isinstance(problem, Lasso)

    def fit(tolerance: float, max_iter: int = NO_LIMIT) -> Array:
        solver = solvers.ProxNewton(tol=tolerance, max_iter=max_iter, warm_start=True)
        model = GeneralizedLinearEstimator(datafits.Logistic(), None, solver)
        answers = []
        for alpha in mean_penalties(problem):
            model.penalty = penalties.L1(alpha) if lasso else penalties.L1_plus_L2(alpha, 0.0)
            answers.append(weights_of(model.fit(x, problem.y)))
        return np.array(answers)

    fit(1e-3, max_iter=1)  # compiles it
    return Solver(fit)


@cache
def compile_skglm() -> None:
    """Once, so that no child spends half a minute on it. One that fails says so in its race."""
    x, y = np.random.default_rng(0).normal(size=(20, 3)), np.arange(20.0) % 2
    with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
        for matrix in x, sparse.csr_matrix(x):
            prepare_skglm(Ridge(matrix, y))
            prepare_skglm(Lasso(matrix, y, np.ones(1)))


def prepare_adelie(problem: Problem) -> Solver:
    import adelie

    x = by_column(problem.x)
    x = adelie.matrix.sparse(x) if sparse.issparse(x) else adelie.matrix.dense(x)
    fixed = {"lmda_path": mean_penalties(problem), "early_exit": False, "progress_bar": False}

    def solve(tolerance: float) -> Array:
        outcome = adelie.glm.binomial(problem.y)
        found = adelie.grpnet(x, outcome, tol=tolerance, irls_tol=tolerance, **fixed)
        return np.column_stack([found.intercepts, found.betas.toarray()])

    return Solver(solve)


def start_r(script: str, *arguments: str) -> Callable[[float], Array]:
    """One R process, which has loaded its data by now and answers as serve.R describes."""
    pipe = subprocess.PIPE
    r = subprocess.Popen(["Rscript", script, *arguments], stdin=pipe, stdout=pipe, cwd=HERE)
    assert r.stdin and r.stdout
    requests, answers = r.stdin, r.stdout
    if not answers.readline():
        raise RuntimeError("R could not load its package or the data")

    def fit(tolerance: float) -> Array:
        requests.write(f"{tolerance}\n".encode())
        requests.flush()
        return np.frombuffer(answers.read(8 * int(answers.readline())))

    return fit


def prepare_glmnet(problem: Problem) -> Solver:
    x = by_column(problem.x)
    penalties, lasso = mean_penalties(problem), isinstance(problem, Lasso)
    sizes = [*x.shape, x.nnz if sparse.issparse(x) else 0, len(penalties), lasso]
    cells = [x.indices, x.indptr, x.data] if sparse.issparse(x) else [x.ravel(order="F")]
    with tempfile.NamedTemporaryFile() as file:
        for part in (sizes, penalties, problem.y, *cells):
            np.asarray(part, float).tofile(file.file)
        file.flush()
        fit = start_r("glmnet.R", file.name)
    return Solver(lambda tolerance: fit(tolerance).reshape(-1, x.shape[1] + 1))


def prepare_polars(problem: TableFile) -> Solver:
    import polars

    def solve(_: float) -> Array:
        table = polars.read_csv(problem.path)
        return np.array([table.height, *table.row(-1)])

    return Solver(solve)


def prepare_auc(problem: Ranking) -> Solver:
    from sklearn.metrics import roc_auc_score

    return Solver(lambda _: np.array([roc_auc_score(problem.y, problem.scores)]))


def prepare_script(problem: Demo) -> Solver:
    command = [sys.executable, str(HERE / "usual_script.py"), str(problem.path)]
    return Solver(lambda _: np.array(json.loads(subprocess.check_output(command))["fit"]))


LBFGS, NEWTON_CHOLESKY, NEWTON_CG, SK_LIBLINEAR, SAG, SAGA = map(
    scikit_learn, ("lbfgs", "newton-cholesky", "newton-cg", "liblinear", "sag", "saga")
)
ONEDAL, ONEDAL_NEWTON_CG = (scikit_learn(solver, "sklearnex") for solver in ("lbfgs", "newton-cg"))
GLUM: Entrant[Problem] = Entrant("glum", prepare_glum)
SNAPML: Entrant[Problem] = Entrant("Snap ML", prepare_snapml)
LIBLINEAR: Entrant[Problem] = Entrant("multi-core LIBLINEAR", prepare_liblinear)
SKGLM: Entrant[Problem] = Entrant("skglm", prepare_skglm)
GLMNET: Entrant[Problem] = Entrant("glmnet", prepare_glmnet)
ADELIE: Entrant[Problem] = Entrant("adelie", prepare_adelie, 1e-6)
POLARS = Entrant("polars read_csv", prepare_polars)
AUC = Entrant("scikit-learn", prepare_auc)
SCRIPT = Entrant("a pandas and scikit-learn script", prepare_script)

# These form a matrix of terms by terms.
BY_HESSIAN = (NEWTON_CHOLESKY, GLUM)
WITHOUT_HESSIAN = (
    *(NEWTON_CG, LIBLINEAR, LBFGS, ONEDAL, ONEDAL_NEWTON_CG, SNAPML, GLMNET, SKGLM),
    *(SK_LIBLINEAR, SAG, SAGA),
)
