"""The functions of sklearn.metrics, with the same arguments and values."""

import itertools
import math
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._data import Array, Data, Floats, as_array, as_column
from ._errors import DataError, UsageError
from ._labels import as_outcome, listed, number_classes, split_classes
from ._matrices import require
from ._options import Settings
from ._verdicts import (
    Weights,
    accuracy_score,
    averaged,
    balanced_accuracy_score,
    checked_weights,
    confusion_matrix,
    f1_score,
    matthews_corrcoef,
    or_else,
    over_rows,
    positive_label,
    precision_score,
    recall_score,
    warn_undefined,
)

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


def _rows(positive: Array, scores: ArrayLike, weights: Weights) -> tuple[Data, Settings]:
    data = Data(_core.data_new(len(positive)))
    data.add_numbers("y_true", positive)
    data.add_numbers("y_score", as_column("y_score", scores))
    settings: Settings = [("target", "y_true"), ("positive", "1"), ("score", "y_score")]
    if weights is not None:
        data.add_numbers("sample_weight", as_column("sample_weight", weights))
        settings.append(("weights", "sample_weight"))
    return data, settings


def _positives(y_true: ArrayLike, pos_label: object, or_last: bool = False) -> Array:
    classes, in_last = split_classes(y_true, "y_true")
    known = classes.tolist()
    if or_last and pos_label is None and len(known) == 2 and not isinstance(known[1], str):
        return in_last
    return in_last if positive_label(known, pos_label) == known[-1] else ~in_last


def _is_by_class(scores: Any, least: int) -> bool:
    shape = np.shape(scores)
    return len(shape) == 2 and shape[1] >= least


def _by_class(
    y_true: ArrayLike, given: ArrayLike, labels: ArrayLike | None, name: str
) -> tuple[Array, Array]:
    """A column for each class in sort order, and the place of each row's own."""
    classes, places = number_classes(y_true, "y_true")
    known, columns = classes if labels is None else np.unique(labels), as_array(given)
    if len(known) != columns.shape[1] or not {*classes.tolist()} <= {*known.tolist()}:
        raise DataError(
            f"{name} has {columns.shape[1]} columns, and y_true the labels {listed(classes)}; give "
            "every class as `labels`"
        )
    if len(columns) != len(places):
        raise DataError(f"{name} has {len(columns)} rows, but y_true has {len(places)}")
    return columns, known.searchsorted(classes).take(places)


def _against_rest(
    figure: Any, scores: Array, places: Array, weights: Weights, average: str | None
) -> Any:
    """A figure of two classes, for each against the rest; "micro" pools every cell."""
    count = scores.shape[1]
    weights = checked_weights(weights, len(places))
    if average == "micro":
        own = places[:, None] == np.arange(count)
        return figure(
            own.ravel(), scores.ravel(), None if weights is None else weights.repeat(count)
        )
    values = np.array([figure(places == k, scores[:, k], weights) for k in range(count)])
    return averaged(values, np.bincount(places, weights, count), average)


def _auc(positive: Array, scores: ArrayLike, weights: Weights, max_fpr: float = 1) -> float:
    data, settings = _rows(positive, scores, weights)
    auc = _core.evaluate_auc(None, data.handle, settings, max_fpr)
    if math.isnan(auc):
        warn_undefined("y_true has only one class, so there is no AUC")
    return auc


def _auc_of_pairs(scores: Array, places: Array, average: str | None) -> Any:
    """Hand and Till (2001)."""
    require(average in ("macro", "weighted"), "average", average, 'macro or weighted for "ovo"')
    rows_of = {k: np.flatnonzero(places == k) for k in np.unique(places).tolist()}
    aucs, sizes = [], []
    for pair in itertools.combinations(rows_of, 2):
        rows = np.concatenate([rows_of[k] for k in pair])
        aucs.append(np.mean([_auc(places[rows] == k, scores[rows, k], None) for k in pair]))
        sizes.append(len(rows))
    return averaged(np.array(aucs), np.array(sizes), average)


def roc_auc_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    average: str | None = "macro",
    sample_weight: Weights = None,
    max_fpr: float | None = None,
    multi_class: str = "raise",
    labels: ArrayLike | None = None,
) -> Any:
    """The area under the ROC curve, for scores that rise with the greater label.

    Three or more classes take a column each, and `multi_class` "ovr" or "ovo".
    """
    if not _is_by_class(y_score, 3):
        outcome = as_outcome(y_true, *split_classes(y_true, "y_true"))
        return _auc(outcome, y_score, sample_weight, 1 if max_fpr is None else max_fpr)
    require(multi_class in ("ovr", "ovo"), "multi_class", multi_class, '"ovr" or "ovo" here')
    require(max_fpr in (None, 1), "max_fpr", max_fpr, "None for three or more classes")
    scores, places = _by_class(y_true, y_score, labels, "y_score")
    if multi_class == "ovr":
        return _against_rest(_auc, scores, places, sample_weight, average)
    if sample_weight is not None:
        raise UsageError('multi_class="ovo" takes no sample_weight')
    return _auc_of_pairs(scores, places, average)


def _curve(positive: Array, scores: ArrayLike, weights: Weights) -> tuple[Floats, Floats, Floats]:
    """The thresholds, falling, and the true and false positives at each."""
    data, settings = _rows(positive, scores, weights)
    thresholds, tp, fp = (np.empty(data.rows) for _ in range(3))
    count = _core.evaluate_curve(None, data.handle, settings, thresholds, tp, fp)
    return thresholds[:count], tp[:count], fp[:count]


def _average_precision(positive: Array, scores: ArrayLike, weights: Weights) -> float:
    _, tp, fp = _curve(positive, scores, weights)
    area = (np.diff(tp, prepend=0) * (tp / (tp + fp))).sum() / tp[-1] if tp[-1] > 0 else np.nan
    return float(or_else("average_precision", np.array([area]), "warn")[0])


def average_precision_score(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    average: str | None = "macro",
    pos_label: object = 1,
    sample_weight: Weights = None,
) -> Any:
    """The step sum of precision over recall. Three or more classes take a column each."""
    if not _is_by_class(y_score, 3):
        return _average_precision(_positives(y_true, pos_label), y_score, sample_weight)
    require(pos_label == 1, "pos_label", pos_label, "left alone for three or more classes")
    scores, places = _by_class(y_true, y_score, None, "y_score")
    return _against_rest(_average_precision, scores, places, sample_weight, average)


def _shares(counts: Floats, kind: str, undefined: float) -> Floats:
    if counts[-1] > 0:
        return np.divide(counts, counts[-1])  # type: ignore[no-any-return]
    warn_undefined(f"y_true has no {kind} rows, so their rate is {undefined}")
    return np.full(len(counts), undefined)


def roc_curve(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: object = None,
    sample_weight: Weights = None,
    drop_intermediate: bool = True,
) -> tuple[Floats, Floats, Floats]:
    """The false positive rates, the true positive rates and their thresholds, falling."""
    thresholds, tp, fp = _curve(_positives(y_true, pos_label), y_score, sample_weight)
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
    sample_weight: Weights = None,
    drop_intermediate: bool = False,
) -> tuple[Floats, Floats, Floats]:
    """The precisions, the recalls and their thresholds, rising; the last point has none."""
    thresholds, tp, fp = _curve(_positives(y_true, pos_label), y_score, sample_weight)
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
    given = as_array(y_proba)
    if given.size and not 0 <= given.min() <= given.max() <= 1:
        raise DataError("y_proba must hold probabilities, from 0 to 1, with none missing")
    return given if given.dtype.kind == "f" else given.astype(np.float64)


def _of_greater(y_proba: ArrayLike, rows: int) -> Array:
    """The probabilities of the greater label, from one column or two."""
    given = _probabilities(y_proba)
    column = given[:, 1] if given.shape[1:] == (2,) else as_column("y_proba", given)
    if len(column) != rows:
        raise DataError(f"y_proba has {len(column)} values, but y_true has {rows}")
    return column


def _in_greater(y_true: ArrayLike, labels: ArrayLike | None) -> Array:
    classes, in_last = split_classes(y_true, "y_true")
    known = classes.tolist() if labels is None else sorted(np.asarray(labels).tolist())
    if len(known) != 2 or not {*classes.tolist()} <= {*known}:
        raise DataError(f"y_true has the labels {classes.tolist()}; give both classes as `labels`")
    return in_last if classes[-1] == known[1] else ~in_last


def _clipped(given: Array) -> Floats:
    step = np.finfo(given.dtype).eps
    return given.clip(step, 1 - step).astype(np.float64, copy=False)


def log_loss(
    y_true: ArrayLike,
    y_proba: ArrayLike,
    *,
    normalize: bool = True,
    sample_weight: Weights = None,
    labels: ArrayLike | None = None,
) -> float:
    """The mean cross-entropy. A probability is kept one rounding step away from 0 and from 1."""
    if _is_by_class(y_proba, 3):
        columns, places = _by_class(y_true, _probabilities(y_proba), labels, "y_proba")
        logs = np.log(_clipped(columns[np.arange(len(places)), places]))
    else:
        positive = _in_greater(y_true, labels)
        given = _clipped(_of_greater(y_proba, len(positive)))
        logs = np.where(positive, np.log(given), np.log1p(-given))
    return -over_rows(logs, sample_weight, normalize)


def brier_score_loss(
    y_true: ArrayLike,
    y_proba: ArrayLike,
    *,
    sample_weight: Weights = None,
    pos_label: object = None,
    labels: ArrayLike | None = None,
    scale_by_half: bool | Literal["auto"] = "auto",
) -> float:
    """The mean squared error of the probabilities, which "auto" halves for two classes only."""
    if _is_by_class(y_proba, 3):
        columns, places = _by_class(y_true, _probabilities(y_proba), labels, "y_proba")
        errors = columns.astype(np.float64)
        errors[np.arange(len(places)), places] -= 1
        loss = over_rows(np.einsum("ij,ij->i", errors, errors), sample_weight)
        return loss / 2 if scale_by_half and scale_by_half != "auto" else loss
    by_class = np.shape(y_proba)[1:] == (2,)
    positive = _in_greater(y_true, labels) if by_class else _positives(y_true, pos_label, True)
    errors = np.subtract(_of_greater(y_proba, len(positive)), positive, dtype=np.float64)
    loss = over_rows(np.square(errors, out=errors), sample_weight)
    return loss if scale_by_half else 2 * loss
