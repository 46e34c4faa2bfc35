"""Fits in scikit-learn's terms: X, y and sample_weight, and nothing left out or filled in."""

import numbers
import os
from collections.abc import Mapping
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._data import Array, Data, Floats, is_frame, is_table, read_matrix, read_table
from ._errors import DataError, UsageError
from ._labels import as_outcome, split_classes
from ._levels import warn_of_levels
from ._options import Settings

ClassWeight = Mapping[Any, float] | str | None

READING: Settings = [("numeric-booleans", "true"), ("na", "")]
_BARE_FIT: Settings = [*READING, ("cv", "0"), ("checks", "false"), ("missing", "error")]
_PATH_LENGTH = 100

# Our tolerance is a Newton decrement. scikit-learn's default, 1e-4, becomes the library's own.
_DECREMENT_PER_TOL, _LOOSEST_DECREMENT = 1e-2, 1e-6


def require(holds: object, name: str, value: object, expected: str) -> None:
    if not holds:
        raise UsageError(f"{name} must be {expected}, not {value!r}")


def is_number(value: object) -> bool:
    return type(value) is float or isinstance(value, numbers.Real)


def switch(name: str, value: object) -> str:
    require(isinstance(value, bool | np.bool_), name, value, "True or False")
    return "true" if value else "false"


def thread_settings(n_jobs: int | None) -> Settings:
    """joblib sets OMP_NUM_THREADS in its workers, so that they do not crowd each other."""
    if n_jobs is None:
        limit = os.environ.get("OMP_NUM_THREADS", "")
        if not limit.isdecimal() or not int(limit):
            return []
        n_jobs = int(limit)
    require(
        isinstance(n_jobs, numbers.Integral) and n_jobs, "n_jobs", n_jobs, "a whole number but 0"
    )
    if n_jobs < 0:
        n_jobs = max(len(os.sched_getaffinity(0)) + 1 + n_jobs, 1)
    return [("threads", str(min(n_jobs, 256)))]


def penalty_settings(l1_ratio: float) -> Settings:
    require(is_number(l1_ratio) and 0 <= l1_ratio <= 1, "l1_ratio", l1_ratio, "from 0 to 1")
    if l1_ratio in (0, 1):
        return [("penalty", "l1" if l1_ratio else "l2")]
    return [("penalty", "elasticnet"), ("l1-ratio", repr(float(l1_ratio)))]


def solver_settings(
    fit_intercept: bool, scale: bool, tol: float, max_iter: int, n_jobs: int | None
) -> Settings:
    require(is_number(tol) and tol >= 0, "tol", tol, "a number, 0 or more")
    whole = isinstance(max_iter, int | np.integer)
    require(whole and max_iter >= 0, "max_iter", max_iter, "a whole number, 0 or more")
    decrement = min(max(float(tol) * _DECREMENT_PER_TOL, 1e-300), _LOOSEST_DECREMENT)
    return [
        *_BARE_FIT,
        *thread_settings(n_jobs),
        ("fit-intercept", switch("fit_intercept", fit_intercept)),
        ("scale", switch("scale", scale)),
        ("tol", repr(decrement)),
        ("max-iter", str(min(max(max_iter, 1), 10**9))),
    ]


def read_features(X: Any, n_jobs: int | None) -> Data:
    """A frame whose labels are not all text is a matrix, without names."""
    if type(X) is np.ndarray or not is_table(X):
        return read_matrix(X)
    if is_frame(X) and not all(isinstance(name, str) for name in X.columns):
        return read_matrix(X, numeric_booleans=True)
    return read_table(X, READING + thread_settings(n_jobs))


def _row_weights(sample_weight: Any, rows: int) -> Floats:
    if is_number(sample_weight):
        sample_weight = np.full(rows, sample_weight)
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.shape != (rows,):
        raise DataError(f"sample_weight has the shape {weights.shape}, but there are {rows} rows")
    if not weights.any():
        raise DataError("every sample_weight is zero, so no row counts")
    return weights


def _class_factors(class_weight: Mapping[Any, float], classes: Array) -> Floats:
    labels = classes.tolist()
    strangers = [label for label in class_weight if label not in labels]
    if strangers and not all(label in class_weight for label in labels):
        raise UsageError(f"class_weight names {strangers}, but the classes are {labels}")
    factors = [class_weight.get(label, 1) for label in labels]
    sound = all(is_number(factor) and 0 < factor < np.inf for factor in factors)
    require(sound, "class_weight", class_weight, "above 0 for each class")
    return np.array(factors, dtype=np.float64)


def add_outcome(
    data: Data, labels: Any, sample_weight: Any, class_weight: ClassWeight
) -> tuple[Array, Settings]:
    """Returns the two classes, and the settings that name what was added."""
    classes, positive = split_classes(labels, "y")
    if len(positive) != data.rows:
        raise DataError(f"y has {len(positive)} values, but X has {data.rows} rows")
    if len(classes) < 2:
        raise DataError(f"y has only one class, {classes.tolist()[0]!r}; a fit needs rows of two")
    target = data.spare_name("y")
    data.add_numbers(target, as_outcome(labels, classes, positive))
    settings: Settings = [("target", target)]

    weights = None if sample_weight is None else _row_weights(sample_weight, data.rows)
    if isinstance(class_weight, Mapping):
        factors = _class_factors(class_weight, classes).take(positive)
        weights = factors if weights is None else weights * factors
    elif class_weight is not None:
        balanced = isinstance(class_weight, str) and class_weight == "balanced"
        require(balanced, "class_weight", class_weight, 'a dict, "balanced" or None')
        settings.append(("class-weight", "balanced"))
    if weights is not None:
        name = data.spare_name("sample_weight")
        data.add_numbers(name, weights)
        settings.append(("weights", name))
    return classes, settings


def refuse_missing(place: object) -> NoReturn:
    raise DataError(
        f"X holds NaN or a missing value ({place}); impute it first, as SimpleImputer does, or "
        "use oddsmith.fit, which does so"
    ) from None


def reword_missing(error: DataError) -> NoReturn:
    """The library's remedy is an option that these fits do not have."""
    place, missing, _ = str(error).partition(": the cell is missing")
    if missing:
        refuse_missing(place)
    raise error


def _strengths(Cs: ArrayLike | None) -> Floats:
    """NaN for each that the library is to choose."""
    if Cs is None or isinstance(Cs, int | np.integer):
        count = _PATH_LENGTH if Cs is None else int(Cs)
        require(count > 0, "Cs", Cs, "a count above 0, or the values")
        return np.full(count, np.nan)
    given = np.array(Cs, dtype=np.float64)
    sound = given.ndim == 1 and given.size and np.all((given > 0) & (given < np.inf))
    require(sound, "Cs", Cs, "a count, or a list of finite numbers above 0")
    return given


def path(
    X: Any,
    y: ArrayLike,
    l1_ratio: float = 1,
    Cs: ArrayLike | None = None,
    *,
    sample_weight: ArrayLike | None = None,
    class_weight: ClassWeight = None,
    fit_intercept: bool = True,
    scale: bool = False,
    tol: float = 1e-4,
    max_iter: int = 1000,
    n_jobs: int | None = None,
) -> tuple[Floats, Floats, Floats]:
    """Fits LogisticRegression at each C, and returns (Cs, coefs, intercepts), a row for each.

    `Cs` is the values, in any order, or how many to choose (100): evenly in logs, from the C at
    which the lasso first lets a term in up to 100 times that.
    """
    settings = penalty_settings(l1_ratio) + [("inference", "false")]
    settings += solver_settings(fit_intercept, scale, tol, max_iter, n_jobs)
    strengths = _strengths(Cs)
    data = read_features(X, n_jobs)
    settings += add_outcome(data, y, sample_weight, class_weight)[1]

    order = np.argsort(strengths, kind="stable")
    rising = strengths[order]
    try:
        models, _ = _core.fit_path(None, data.handle, settings, rising, len(rising))
    except DataError as error:
        reword_missing(error)
    if is_table(X):
        warn_of_levels(models[0])
    estimates = np.array([np.frombuffer(_core.model_estimates(models[k])) for k in order.argsort()])
    strengths[order] = rising
    return strengths, estimates[:, 1:].copy(), estimates[:, 0].copy()
