"""The functions of sklearn.metrics for two classes, with the same arguments and values."""

import math
from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._data import Array, Data, Floats, as_array, as_column
from ._errors import DataError, Notice, UsageError, warn
from ._labels import as_outcome, split_classes
from ._options import Settings

__all__ = [
    "accuracy_score",
    "average_precision_score",
    "balanced_accuracy_score",
    "brier_score_loss",
    "confusion_matrix",
    "f1_score",
    "log_loss",
    "matthews_corrcoef",
    "precision_recall_curve",
    "precision_score",
    "recall_score",
    "roc_auc_score",
    "roc_curve",
]

_Weights = ArrayLike | None
_ZeroDivision = Literal["warn"] | float
_Rows = tuple[Data, Settings]


def _rows(positive: Array, scores: ArrayLike, weights: _Weights) -> _Rows:
    data = Data(_core.data_new(len(positive)))
    data.add_numbers("y_true", positive)
    data.add_numbers("y_score", as_column("y_score", scores))
    settings: Settings = [("target", "y_true"), ("positive", "1"), ("score", "y_score")]
    if weights is not None:
        data.add_numbers("sample_weight", as_column("sample_weight", weights))
        settings.append(("weights", "sample_weight"))
    return data, settings


def _figures(rows: _Rows, *keys: str) -> list[float]:
    result = _core.evaluate(None, rows[0].handle, rows[1])
    return [_core.result_number(result, f"evaluation.{key}") for key in keys]


def _undefined(message: str) -> None:
    warn(Notice(f"[undefined] {message}", "undefined"))


def _which(classes: list[Any], pos_label: object) -> object:
    """The positive label, which is guessed only for 1 against 0 or -1."""
    if pos_label is None and not ({*classes} <= {0, 1} or {*classes} <= {-1, 1}):
        raise UsageError(f"the labels are {classes}; say which is positive with pos_label")
    label = 1 if pos_label is None else pos_label
    if len(classes) == 2 and label not in classes:
        raise UsageError(f"pos_label={label!r} is not one of the labels {classes}")
    return label


def _positives(y_true: ArrayLike, pos_label: object, or_last: bool = False) -> Array:
    classes, in_last = split_classes(y_true, "y_true")
    known = classes.tolist()
    if or_last and pos_label is None and len(known) == 2 and not isinstance(known[1], str):
        return in_last
    return in_last if _which(known, pos_label) == known[-1] else ~in_last


# ---- From scores ----


def roc_auc_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    average: str | None = "macro",
    sample_weight: _Weights = None,
    max_fpr: float | None = None,
    multi_class: str = "raise",
    labels: ArrayLike | None = None,
) -> float:
    """The area under the ROC curve, for scores that rise with the greater label.

    `average`, `multi_class` and `labels` have no effect on two classes.
    """
    outcome = as_outcome(y_true, *split_classes(y_true, "y_true"))
    data, settings = _rows(outcome, y_score, sample_weight)
    auc = _core.evaluate_auc(None, data.handle, settings, 1 if max_fpr is None else max_fpr)
    if math.isnan(auc):
        _undefined("y_true has only one class, so there is no AUC")
    return auc


def average_precision_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    average: str | None = "macro",
    pos_label: object = 1,
    sample_weight: _Weights = None,
) -> float:
    """The step sum of precision over recall."""
    rows = _rows(_positives(y_true, pos_label), y_score, sample_weight)
    return _or_else("average_precision", _figures(rows, "average_precision")[0], "warn")


def _curve(
    y_true: ArrayLike, y_score: ArrayLike, pos_label: object, weights: _Weights
) -> tuple[Floats, Floats, Floats]:
    data, settings = _rows(_positives(y_true, pos_label), y_score, weights)
    thresholds, tp, fp = (np.empty(data.rows) for _ in range(3))
    count = _core.evaluate_curve(None, data.handle, settings, thresholds, tp, fp)
    return thresholds[:count], tp[:count], fp[:count]


def _shares(counts: Floats, kind: str, undefined: float) -> Floats:
    if counts[-1] > 0:
        return np.divide(counts, counts[-1])  # type: ignore[no-any-return]
    _undefined(f"y_true has no {kind} rows, so their rate is {undefined}")
    return np.full(len(counts), undefined)


def roc_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: object = None,
    sample_weight: _Weights = None,
    drop_intermediate: bool = True,
) -> tuple[Floats, Floats, Floats]:
    """The false positive rates, the true positive rates and their thresholds, falling."""
    thresholds, tp, fp = _curve(y_true, y_score, pos_label, sample_weight)
    kept = np.ones(len(tp), dtype=bool)
    if drop_intermediate:
        kept[1:-1] = (np.diff(tp, 2) != 0) | (np.diff(fp, 2) != 0)
    return (
        _shares(np.append(0, fp[kept]), "negative", np.nan),
        _shares(np.append(0, tp[kept]), "positive", np.nan),
        np.append(np.inf, thresholds[kept]),
    )


def precision_recall_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: object = None,
    sample_weight: _Weights = None,
    drop_intermediate: bool = False,
) -> tuple[Floats, Floats, Floats]:
    """The precisions, the recalls and their thresholds, rising; the last point has none."""
    thresholds, tp, fp = _curve(y_true, y_score, pos_label, sample_weight)
    kept = np.ones(len(tp), dtype=bool)
    if drop_intermediate:
        kept[1:-1] = tp[2:] != tp[:-2]
    precision, recall = tp / (tp + fp), _shares(tp, "positive", 1.0)
    return (
        np.append(precision[kept][::-1], 1),
        np.append(recall[kept][::-1], 0),
        thresholds[kept][::-1],
    )


def _probabilities(y_proba: ArrayLike) -> Array:
    """Those of the greater label, from one column or two."""
    given = as_array(y_proba)
    column = given[:, 1] if given.ndim == 2 and given.shape[1] == 2 else as_column("y_proba", given)
    if len(column) and (column.min() < 0 or column.max() > 1):
        raise DataError("y_proba must hold probabilities, from 0 to 1")
    return column if column.dtype.kind == "f" else column.astype(np.float64)


def _in_greater(y_true: ArrayLike, labels: ArrayLike | None) -> Array:
    classes, in_last = split_classes(y_true, "y_true")
    known = classes.tolist() if labels is None else sorted(np.asarray(labels).tolist())
    if len(known) != 2 or not {*classes.tolist()} <= {*known}:
        raise DataError(f"y_true has the labels {classes.tolist()}; give both classes as `labels`")
    return in_last if classes[-1] == known[1] else ~in_last


def log_loss(
    y_true: ArrayLike,
    y_proba: ArrayLike,
    *,
    normalize: bool = True,
    sample_weight: _Weights = None,
    labels: ArrayLike | None = None,
) -> float:
    """The mean cross-entropy. A probability is kept one rounding step away from 0 and from 1."""
    given = _probabilities(y_proba)
    step = np.finfo(given.dtype).eps
    rows = _rows(_in_greater(y_true, labels), given.clip(step, 1 - step), sample_weight)
    loss, count = _figures(rows, "log_loss", "rows")
    return loss if normalize else loss * count


def brier_score_loss(
    y_true: ArrayLike,
    y_proba: ArrayLike,
    *,
    sample_weight: _Weights = None,
    pos_label: object = None,
    labels: ArrayLike | None = None,
    scale_by_half: bool | Literal["auto"] = "auto",
) -> float:
    """The mean squared error of the probabilities."""
    by_class = np.shape(y_proba)[1:] == (2,)
    positive = _in_greater(y_true, labels) if by_class else _positives(y_true, pos_label, True)
    (loss,) = _figures(_rows(positive, _probabilities(y_proba), sample_weight), "brier")
    return loss if scale_by_half else 2 * loss


# ---- From verdicts ----


def _classes(y_true: ArrayLike, y_pred: ArrayLike) -> tuple[list[Any], Array, Array]:
    """The classes of both, and which rows of each have the last."""
    true, called = as_column("y_true", y_true), as_column("y_pred", y_pred)
    if len(true) != len(called):
        raise DataError(f"y_pred has {len(called)} values, but y_true has {len(true)}")
    if (true.dtype.kind in "biuf") != (called.dtype.kind in "biuf"):
        true, called = true.astype(object), called.astype(object)
    classes, in_last = split_classes(np.concatenate([true, called]), "y_true with y_pred")
    return classes.tolist(), in_last[: len(true)], in_last[len(true) :]


def _verdicts(y_true: ArrayLike, y_pred: ArrayLike, weights: _Weights, *keys: str) -> list[float]:
    return _figures(_rows(*_classes(y_true, y_pred)[1:], weights), *keys)


def _or_else(name: str, value: float, zero_division: _ZeroDivision) -> float:
    if math.isnan(value) and zero_division == "warn":
        _undefined(f"{name} is 0 / 0 on these rows, and is given as 0")
    return value if not math.isnan(value) else 0.0 if zero_division == "warn" else zero_division


def accuracy_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, normalize: bool = True, sample_weight: _Weights = None
) -> float:
    """The share, or the number, of right verdicts."""
    accuracy, tp, tn = _verdicts(y_true, y_pred, sample_weight, "accuracy", "tp", "tn")
    return accuracy if normalize else tp + tn


def balanced_accuracy_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: _Weights = None, adjusted: bool = False
) -> float:
    """The mean recall of the classes in y_true; adjusted, chance is 0."""
    recalls = _verdicts(y_true, y_pred, sample_weight, "recall", "specificity")
    return sum(recalls) - 1 if adjusted else float(np.nanmean(recalls))


def matthews_corrcoef(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: _Weights = None
) -> float:
    """The correlation of verdict and outcome; 0 where either never varies."""
    return _or_else("mcc", _verdicts(y_true, y_pred, sample_weight, "mcc")[0], 0.0)


def confusion_matrix(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    sample_weight: _Weights = None,
    normalize: Literal["true", "pred", "all"] | None = None,
) -> Array:
    """[[tn, fp], [fn, tp]], or in the order of `labels`."""
    axes = {None: None, "true": 1, "pred": 0, "all": None}
    if normalize not in axes:
        raise UsageError(f'normalize must be "true", "pred", "all" or None, not {normalize!r}')
    classes, true, called = _classes(y_true, y_pred)
    matrix = np.zeros((3, 3))  # the last row and column are for a label that no row has
    matrix[:2, :2] = np.reshape(
        _figures(_rows(true, called, sample_weight), "tn", "fp", "fn", "tp"), (2, 2)
    )
    places = dict(zip(reversed(classes), (1, 0), strict=False))
    order = [places.get(label, 2) for label in (classes if labels is None else np.asarray(labels))]
    matrix = matrix[np.ix_(order, order)]
    if normalize:
        totals = matrix.sum(axis=axes[normalize], keepdims=True)
        return np.divide(matrix, totals, out=matrix, where=totals > 0)  # type: ignore[no-any-return]
    whole = sample_weight is None or np.asarray(sample_weight).dtype.kind in "biu"
    return matrix.astype(np.int64) if whole else matrix


def _of_class(key: str, meaning: str) -> Callable[..., float]:
    def score(
        y_true: ArrayLike,
        y_pred: ArrayLike,
        *,
        labels: ArrayLike | None = None,
        pos_label: object = 1,
        average: Literal["binary"] = "binary",
        sample_weight: _Weights = None,
        zero_division: _ZeroDivision = "warn",
    ) -> float:
        if average != "binary":
            raise UsageError(f"for average={average!r}, use sklearn.metrics.{key}_score")
        classes, true, called = _classes(y_true, y_pred)
        if _which(classes, pos_label) != classes[-1]:
            true, called = ~true, ~called
        (value,) = _figures(_rows(true, called, sample_weight), key)
        return _or_else(key, value, zero_division)

    score.__name__ = score.__qualname__ = f"{key}_score"
    score.__doc__ = meaning
    return score


precision_score = _of_class("precision", "The share of the flagged rows that are positive.")
recall_score = _of_class("recall", "The share of the positive rows that are flagged.")
f1_score = _of_class("f1", "The harmonic mean of precision and recall.")
