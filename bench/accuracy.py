"""The race of `auto`: unseen log loss and fitting time, on raw public tables."""

import statistics
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold

import oddsmith
from bench import public_data
from bench.report import table

TABLES = ("adult", "bank", "credit-card", "spambase", "ai4i", "telco", "german", "framingham")
FOLDS, BAGS = 3, 4


class Figures(NamedTuple):
    loss: float
    auc: float
    seconds: float


def ours(**options: Any) -> Callable[[Any, Any], Any]:
    return lambda x, y: oddsmith.fit(x.assign(y=y), "y", cv=0, charts=False, **options).model


def ebm(x: Any, y: Any) -> Any:
    from interpret.glassbox import ExplainableBoostingClassifier

    return ExplainableBoostingClassifier(outer_bags=BAGS, n_jobs=-1).fit(x, y)


def boosting(x: Any, y: Any) -> Any:
    settings = {"learning_rate": 0.05, "max_iter": 1000, "early_stopping": True}
    return HistGradientBoostingClassifier(**settings, random_state=0).fit(x, y)


OURS = {"default": ours(), "`--auto`": ours(auto=True)}
PEERS = {"EBM": ebm, "boosting": boosting}


def measure(fit: Callable[[Any, Any], Any], x: Any, y: Any) -> Figures:
    folds = []
    for train, test in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(x, y):
        start = time.perf_counter()
        model = fit(x.iloc[train], y[train])
        seconds = time.perf_counter() - start
        risks = model.predict_proba(x.iloc[test])[:, 1]
        folds.append((log_loss(y[test], risks), roc_auc_score(y[test], risks), seconds))
    losses, aucs, times = zip(*folds, strict=True)
    return Figures(statistics.mean(losses), statistics.mean(aucs), statistics.median(times))


def typed_table(name: str) -> tuple[Any, Any]:
    x, y = public_data.raw_table(name)
    x = x.rename(columns=str)
    return x.astype({c: "category" for c in x if not pd.api.types.is_numeric_dtype(x[c])}), y


def race(only_ours: bool) -> Iterator[tuple[str, dict[str, Figures]]]:
    for name in filter(public_data.has_table, TABLES):
        print(name, file=sys.stderr)
        x, y = typed_table(name)
        with warnings.catch_warnings(action="ignore"):
            entrants = OURS if only_ours else OURS | PEERS
            yield name, {entrant: measure(fit, x, y) for entrant, fit in entrants.items()}


def markdown(only_ours: bool) -> str:
    found = dict(race(only_ours))
    if not found:
        return f"The race for accuracy needs the public tables in {public_data.FOLDER}."
    entrants = list(next(iter(found.values())))
    columns = {entrant: [figures[entrant] for figures in found.values()] for entrant in entrants}
    found["mean"] = {
        entrant: Figures(*map(statistics.mean, zip(*column, strict=True)))
        for entrant, column in columns.items()
    }
    rows = []
    for name, figures in found.items():
        cells = [f"{each.loss:.4f} ({each.auc:.3f})" for each in figures.values()]
        seconds = figures["`--auto`"].seconds
        lead = f"{figures['EBM'].seconds / seconds:.0f}×" if "EBM" in figures else ""
        rows.append([name, *cells, f"{seconds:.2f} s", lead])
    return table(("log loss (AUC)", *entrants, "`--auto` takes", "faster than EBM"), rows)
