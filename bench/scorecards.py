"""The race of `auto-bin`: unseen AUC and fitting time against optbinning, on raw public tables."""

import statistics
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any

import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold

from bench import public_data
from bench.accuracy import ours, typed_table
from bench.report import table

TABLES = {"german": 5, "adult": 1, "bank": 1, "credit-card": 1}  # and how often the folds repeat
FOLDS, LEAST_SHARE = 5, 0.05


def optbinning(x: Any, y: Any) -> Any:
    """Its defaults, with the same least share of the rows in a bin."""
    from optbinning import BinningProcess, Scorecard

    levels = [name for name in x if not pd.api.types.is_numeric_dtype(x[name])]
    binning = BinningProcess(list(x), categorical_variables=levels, min_bin_size=LEAST_SHARE)
    return Scorecard(binning, LogisticRegression(max_iter=1000)).fit(x, y.astype(int))


def measure(fit: Callable[[Any, Any], Any], x: Any, y: Any, repeats: int) -> tuple[float, float]:
    aucs, times = [], []
    folds = RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=repeats, random_state=0)
    for train, test in folds.split(x, y):
        rows = x.iloc[train]
        start = time.perf_counter()
        model = fit(rows, y[train])
        times.append(time.perf_counter() - start)
        aucs.append(roc_auc_score(y[test], model.predict_proba(x.iloc[test])[:, 1]))
    return statistics.mean(aucs), statistics.median(times)


def markdown(only_ours: bool) -> str:
    rows = []
    for name in filter(public_data.has_table, TABLES):
        print(name, file=sys.stderr)
        x, y = typed_table(name)
        with warnings.catch_warnings(action="ignore"):
            auc, seconds = measure(ours(auto_bin="*"), x, y, TABLES[name])
            cells = [name, f"{auc:.4f}", f"{1000 * seconds:.1f} ms", "", "", ""]
            if not only_ours:
                theirs, taken = measure(optbinning, x, y, TABLES[name])
                cells[3:] = f"{theirs:.4f}", f"{1000 * taken:.0f} ms", f"{taken / seconds:.0f}×"
        rows.append(cells)
    if not rows:
        return f"The race of scorecards needs the public tables in {public_data.FOLDER}."
    return table(("", "AUC", "takes", "optbinning's AUC", "takes", "faster"), rows)
