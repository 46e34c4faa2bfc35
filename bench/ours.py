"""oddsmith as an entrant, through the interfaces that users call, and the plain read that its cost
is counted in."""

import ctypes
import json
import os
import re
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

import oddsmith
from bench.child import Solver
from bench.problems import Array, Demo, Lasso, Ranking, Ridge, TableFile
from bench.race import Entrant

BUILD = Path(oddsmith.__file__).parents[2]
CORES = len(os.sched_getaffinity(0))

# The peers' job and no more: no scaling, folds or standard errors.
BARE_FLAGS = ["--no-scale", "--cv", "0", "--no-inference"]


def peak_bytes() -> int:
    status = Path("/proc/self/status").read_text()
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", status)[0])


def reset_peak() -> int:
    """Free memory inherited from the parent would hide what a fit adds, so it is given back."""
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    return peak_bytes()


def estimator(layout: Callable[[Any], Any] = lambda x: x, **parameters: Any) -> Entrant[Ridge]:
    def prepare(problem: Ridge) -> Solver:
        x = layout(problem.x) if problem.table is None else problem.table
        model = oddsmith.LogisticRegression(C=problem.strengths[0], **parameters)
        peak_before = reset_peak()

        def solve(_: float) -> Array:
            model.fit(x, problem.y)
            return np.append(model.intercept_, model.coef_)

        def facts() -> dict[str, float]:
            return {"passes": model.n_passes_, "bytes": peak_bytes() - peak_before}

        return Solver(solve, facts)

    return Entrant("oddsmith", prepare)


def main_job(folds: int) -> Entrant[Ridge]:
    def prepare(problem: Ridge) -> Solver:
        columns = {f"x{j}": x for j, x in enumerate(np.asfortranarray(problem.x).T)}
        table = columns | {"y": problem.y}

        def solve(_: float) -> Array:
            result = oddsmith.fit(table, "y", cv=folds, scale=False, inference=False, charts=False)
            return result.model.estimates

        return Solver(solve)

    return Entrant("oddsmith", prepare)


def prepare_lasso(problem: Lasso) -> Solver:
    def solve(_: float) -> Array:
        _strengths, coefs, intercepts = oddsmith.path(problem.x, problem.y, Cs=problem.strengths)
        return np.column_stack([intercepts, coefs])

    return Solver(solve)


def prepare_auc(problem: Ranking) -> Solver:
    return Solver(lambda _: np.array([oddsmith.metrics.roc_auc_score(problem.y, problem.scores)]))


def prepare_scoring(problem: Ridge) -> Solver:
    """Every weight is 1, so a score is its row's sum."""
    model = oddsmith.LogisticRegression()
    model.intercept_, model.coef_ = np.zeros(1), np.ones((1, problem.x.shape[1]))
    return Solver(lambda _: model.decision_function(problem.x))


def run_fit(wrapper: list[str], *arguments: object) -> tuple[dict[str, Any], str]:
    command = [*wrapper, BUILD / "oddsmith", "fit", *arguments, "--json"]
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return json.loads(done.stdout), done.stderr


def prepare_command(problem: TableFile) -> Solver:
    facts: dict[str, float] = {}

    def solve(_: float) -> Array:
        # GNU time is small, where a child of this process would inherit its peak memory.
        result, log = run_fit(["time", "--format=%M"], problem.path, "-t", "y", *BARE_FLAGS)
        facts.update(passes=result["passes"], bytes=1024 * int(log.split()[-1]))
        return np.array([term["estimate"] for term in result["coefficients"]])

    return Solver(solve, lambda: facts)


def prepare_demo(problem: Demo) -> Solver:
    outputs = ["-o", problem.folder / "model.json", "--report", problem.folder / "report.html"]

    def solve(_: float) -> Array:
        result, _log = run_fit([], problem.path, "-t", "diagnosis", "-p", "M", *outputs)
        return np.array([term["estimate"] for term in result["coefficients"]])

    return Solver(solve)


def prepare_read(problem: Ridge) -> Solver:
    plain_read = ctypes.CDLL(str(BUILD / "bench/libplain_read.so")).plain_read
    plain_read.restype, plain_read.argtypes = ctypes.c_double, [ctypes.c_void_p, ctypes.c_int64]
    parts = np.array_split(problem.x.ravel(order="K"), CORES)
    threads = ThreadPoolExecutor(CORES)

    def solve(_: float) -> Array:
        sums = threads.map(lambda part: plain_read(part.ctypes.data, part.size), parts)
        return np.array(list(sums))

    return Solver(solve)


FIT = estimator()
LASSO = Entrant("oddsmith", prepare_lasso)
AUC = Entrant("oddsmith", prepare_auc)
SCORING = Entrant("oddsmith", prepare_scoring)
WHOLE_PROCESS = Entrant("oddsmith, whole process", prepare_command)
DEMO = Entrant("oddsmith, whole process", prepare_demo)
PLAIN_READ = Entrant("plain read of the matrix", prepare_read)
