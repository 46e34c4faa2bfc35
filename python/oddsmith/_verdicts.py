"""The metrics that compare labels. All but accuracy are read off the confusion matrix."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ._data import Array, Floats, as_column
from ._errors import DataError, Notice, UsageError, warn
from ._labels import number_classes
from ._matrices import require
from ._outcome import row_weights

Weights = ArrayLike | None
_ZeroDivision = Literal["warn"] | float


def warn_undefined(message: str) -> None:
    warn(Notice(f"[undefined] {message}", "undefined"))


def positive_label(classes: list[Any], pos_label: object) -> object:
    """The positive label, which is guessed only for 1 against 0 or -1."""
    if pos_label is None and not ({*classes} <= {0, 1} or {*classes} <= {-1, 1}):
        raise UsageError(f"the labels are {classes}; say which is positive with pos_label")
    label = 1 if pos_label is None else pos_label
    if len(classes) == 2 and label not in classes:
        raise UsageError(f"pos_label={label!r} is not one of the labels {classes}")
    return label


def checked_weights(weights: Weights, rows: int) -> Floats | None:
    if weights is None:
        return None
    column = row_weights(as_column("sample_weight", weights), rows)
    if not 0 <= column.min() <= column.max() < np.inf:
        raise DataError("each sample_weight must be a number, 0 or more")
    return column


def over_rows(values: Array, weights: Weights, mean: bool = True) -> float:
    """The weighted mean, or sum, of a value for each row."""
    column = checked_weights(weights, len(values))
    if column is None:
        return float(values.sum() / (len(values) if mean else 1))
    return float((values * column).sum() / (column.sum() if mean else 1))


def or_else(name: str, values: Floats, zero_division: _ZeroDivision) -> Floats:
    undefined = np.isnan(values)
    if zero_division == "warn" and undefined.any():
        warn_undefined(f"{name} is 0 / 0 on these rows, and is given as 0")
    return np.where(undefined, 0.0 if zero_division == "warn" else zero_division, values)


def averaged(values: Floats, rows: Array, average: str | None) -> Any:
    """One figure from those of the classes, which have these many rows."""
    if average is None:
        return values
    require(average in ("macro", "weighted"), "average", average, "micro, macro, weighted or None")
    if average == "macro" or not rows.any():
        return float(values.mean()) if len(values) else np.nan
    return float(np.average(values[rows > 0], weights=rows[rows > 0]))


def _ratios(numerators: Floats, denominators: Floats) -> Floats:
    return numerators / np.where(denominators > 0, denominators, np.nan)


def _columns(y_true: ArrayLike, y_pred: ArrayLike) -> tuple[Array, Array]:
    true, called = as_column("y_true", y_true), as_column("y_pred", y_pred)
    if len(true) != len(called):
        raise DataError(f"y_pred has {len(called)} values, but y_true has {len(true)}")
    if (true.dtype.kind in "biuf") != (called.dtype.kind in "biuf"):
        return true.astype(object), called.astype(object)
    return true, called


def _number_both(true: Array, called: Array) -> tuple[Array, Array]:
    return number_classes(np.concatenate([true, called]), "y_true with y_pred")


def _is_whole(labels: Array) -> bool:
    if labels.dtype.kind != "f":
        return labels.dtype.kind in "biu"
    return bool(np.isfinite(labels).all() and (np.trunc(labels) == labels).all())


def _agreement(true: Array, called: Array) -> Array:
    """Which verdicts are right. Labels that are surely sound need not be numbered."""
    is_text = true.dtype.kind == called.dtype.kind == "U"
    if len(true) and (is_text or (_is_whole(true) and _is_whole(called))):
        return np.asarray(true == called)
    places = _number_both(true, called)[1]
    return np.asarray(places[: len(true)] == places[len(true) :])


def _confusion(y_true: ArrayLike, y_pred: ArrayLike, weights: Weights) -> tuple[list[Any], Floats]:
    """The classes of both, and the weight of each pair: the truth down, the verdict across."""
    true, called = _columns(y_true, y_pred)
    classes, places = _number_both(true, called)
    count, rows = len(classes), len(true)
    cells = np.bincount(
        places[:rows] * count + places[rows:], checked_weights(weights, rows), count**2
    )
    return classes.tolist(), cells.reshape(count, count).astype(np.float64)


def _places(classes: list[Any], labels: Any) -> list[int]:
    """A label that no row has comes one past the last class."""
    places = {label: place for place, label in enumerate(classes)}
    wanted = classes if labels is None else np.asarray(labels).tolist()
    return [places.get(label, len(classes)) for label in wanted]


def accuracy_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, normalize: bool = True, sample_weight: Weights = None
) -> float:
    """The share, or the number, of right verdicts."""
    return over_rows(_agreement(*_columns(y_true, y_pred)), sample_weight, normalize)


def balanced_accuracy_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: Weights = None, adjusted: bool = False
) -> float:
    """The mean recall of the classes in y_true; adjusted, chance is 0."""
    matrix = _confusion(y_true, y_pred, sample_weight)[1]
    recalls = _ratios(matrix.diagonal(), matrix.sum(axis=1))
    total, count = float(np.nansum(recalls)), int(np.isfinite(recalls).sum())
    if not adjusted:
        return total / count
    return (total - 1) / (count - 1) if count > 1 else np.nan


def matthews_corrcoef(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: Weights = None
) -> float:
    """The correlation of verdict and outcome (Gorodkin, 2004); 0 where either never varies."""
    matrix = _confusion(y_true, y_pred, sample_weight)[1]
    shares = matrix / matrix.sum()
    true, called = shares.sum(axis=1), shares.sum(axis=0)
    spread = (true @ (true.sum() - true)) * (called @ (called.sum() - called))
    return float((shares.trace() - true @ called) / np.sqrt(spread)) if spread > 0 else 0.0


def confusion_matrix(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    sample_weight: Weights = None,
    normalize: Literal["true", "pred", "all"] | None = None,
) -> Array:
    """A row for each true class and a column for each verdict, sorted or as in `labels`."""
    axes = {None: None, "true": 1, "pred": 0, "all": None}
    require(normalize in axes, "normalize", normalize, '"true", "pred", "all" or None')
    classes, matrix = _confusion(y_true, y_pred, sample_weight)
    order = _places(classes, labels)
    matrix = np.pad(matrix, (0, 1))[np.ix_(order, order)]
    if normalize:
        return np.nan_to_num(_ratios(matrix, matrix.sum(axis=axes[normalize], keepdims=True)))
    whole = sample_weight is None or np.asarray(sample_weight).dtype.kind in "biu"
    return matrix.astype(np.int64) if whole else matrix


def _of_class(key: str, share_of_true: float, meaning: str) -> Callable[..., Any]:
    """The right verdicts of a class, over a mix of its true rows and of those given to it."""

    def score(
        y_true: ArrayLike,
        y_pred: ArrayLike,
        *,
        labels: ArrayLike | None = None,
        pos_label: object = 1,
        average: str | None = "binary",
        sample_weight: Weights = None,
        zero_division: _ZeroDivision = "warn",
    ) -> Any:
        classes, matrix = _confusion(y_true, y_pred, sample_weight)
        if average == "binary":
            choices = f"micro, macro, weighted or None for {len(classes)} classes"
            require(len(classes) <= 2, "average", average, choices)
            labels = np.array([positive_label(classes, pos_label)])
        matrix = np.pad(matrix, (0, 1))
        counts = np.array([matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)])
        counts = counts[:, _places(classes, labels)]
        right, true, called = counts.sum(axis=1, keepdims=True) if average == "micro" else counts
        ratios = _ratios(right, share_of_true * true + (1 - share_of_true) * called)
        values = or_else(key, ratios, zero_division)
        if average in ("binary", "micro"):
            return float(values[0])
        kept = slice(None) if average is None else ~np.isnan(values)
        return averaged(values[kept], true[kept], average)

    score.__name__ = score.__qualname__ = f"{key}_score"
    score.__doc__ = meaning
    return score


precision_score = _of_class("precision", 0, "The share of the flagged rows that are positive.")
recall_score = _of_class("recall", 1, "The share of the positive rows that are flagged.")
f1_score = _of_class("f1", 0.5, "The harmonic mean of precision and recall.")
