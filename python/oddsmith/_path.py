"""The regularisation path."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._data import Floats, is_table
from ._errors import DataError
from ._levels import warn_of_levels
from ._matrices import penalty_settings, read_features, require, reword_missing, solver_settings
from ._model import Model
from ._outcome import ClassWeight, Outcome

_PATH_LENGTH = 100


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
    which the lasso first lets a term in up to 100 times that. With three or more classes, each row
    of coefs and of intercepts is by class.
    """
    settings = penalty_settings(l1_ratio) + [("inference", "false")]
    settings += solver_settings(fit_intercept, scale, tol, max_iter, n_jobs)
    strengths = _strengths(Cs)
    data = read_features(X, n_jobs)
    settings += Outcome(data, y, sample_weight, class_weight).settings

    order = np.argsort(strengths, kind="stable")
    rising = strengths[order]
    try:
        models, _ = _core.fit_path(None, data.handle, settings, rising, len(rising))
    except DataError as error:
        reword_missing(error)
    if is_table(X):
        warn_of_levels(models[0])
    estimates = np.array([Model(models[k]).estimates for k in order.argsort()])
    strengths[order] = rising
    return strengths, estimates[..., 1:].copy(), estimates[..., 0].copy()
