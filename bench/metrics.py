"""Each function of oddsmith.metrics against scikit-learn's of the same name."""

import itertools
import statistics
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import sklearn.metrics

import oddsmith.metrics

SIZES = (100, 10_000, 1_000_000)
SEVERAL = 5
WORDS = np.array(["bronze", "gold", "iron", "silver", "tin"])
LABELS: dict[str, Callable[[Any], Any]] = {
    "integer": lambda codes: codes,
    "float": lambda codes: codes.astype(float),
    "boolean": lambda codes: codes.astype(bool),
    "text": WORDS.take,
    "object": lambda codes: WORDS.astype(object).take(codes),
}
MOST_RUNS = 5
ENOUGH_SECONDS = 0.1


@dataclass(frozen=True)
class Case:
    rows: int
    labels: str
    classes: int
    weighted: bool

    def __str__(self) -> str:
        weights = ", weighted" if self.weighted else ""
        return f"{self.rows:,} {self.labels} labels, {self.classes} classes{weights}"


def every_case() -> list[Case]:
    cases = itertools.starmap(Case, itertools.product(SIZES, LABELS, (2, SEVERAL), (False, True)))
    return [case for case in cases if case.labels != "boolean" or case.classes == 2]


def quick_cases() -> list[Case]:
    """On the most rows scikit-learn takes minutes over them all, so three stand for the rest."""
    most = SIZES[-1]
    few = [case for case in every_case() if case.rows < most]
    return [
        *few,
        Case(most, "boolean", 2, True),
        Case(most, "integer", 2, False),
        Case(most, "float", SEVERAL, False),
    ]


def calls(case: Case) -> Iterator[tuple[str, tuple[Any, Any], dict[str, Any]]]:
    """The name, arguments and keywords of each metric that takes such rows."""
    random = np.random.default_rng(0)
    codes = random.permutation(case.rows) % case.classes
    odds = np.exp(random.normal(size=(case.rows, case.classes)))
    odds[np.arange(case.rows), codes] *= 3
    shares = odds / odds.sum(axis=1, keepdims=True)
    spell = LABELS[case.labels]
    true = spell(codes)
    verdicts = true, spell(shares.argmax(axis=1))
    scores = true, shares[:, 1].copy() if case.classes == 2 else shares
    weights = {"sample_weight": random.uniform(0.5, 2, case.rows) if case.weighted else None}
    positive = {"pos_label": spell(np.array([1])).item()} if case.classes == 2 else {}

    for name in (
        "accuracy_score",
        "balanced_accuracy_score",
        "confusion_matrix",
        "matthews_corrcoef",
    ):
        yield name, verdicts, weights
    for name in ("precision_score", "recall_score", "f1_score"):
        yield name, verdicts, weights | (positive or {"average": "macro"})
    yield "log_loss", scores, weights
    yield "brier_score_loss", scores, weights | positive
    yield "average_precision_score", scores, weights | positive
    yield "roc_auc_score", scores, weights | {"multi_class": "ovr"}
    if case.classes == 2:
        yield "roc_curve", scores, weights | positive
        yield "precision_recall_curve", scores, weights | positive


def timed(call: Callable[[], Any]) -> tuple[Any, float]:
    """The answer, and the median of a few runs; a long one is not repeated."""
    times: list[float] = []
    while len(times) < MOST_RUNS and sum(times) < ENOUGH_SECONDS:
        start = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - start)
    return answer, statistics.median(times)


def race(cases: Iterable[Case]) -> Iterator[tuple[str, str, float, float]]:
    for case in cases:
        for name, arguments, keywords in calls(case):
            (ours, our_seconds), (theirs, their_seconds) = (
                timed(partial(getattr(module, name), *arguments, **keywords))
                for module in (oddsmith.metrics, sklearn.metrics)
            )
            parts = zip(ours, theirs, strict=True) if isinstance(ours, tuple) else [(ours, theirs)]
            for got, wanted in parts:
                np.testing.assert_allclose(got, wanted, rtol=1e-9, err_msg=f"{name}, {case}")
            yield name, str(case), our_seconds, their_seconds


def measure() -> list[tuple[str, str, float, float]]:
    """The metric, the case, our seconds and scikit-learn's."""
    return list(race(quick_cases()))
