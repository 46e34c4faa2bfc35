"""The commands as functions, with their flags as keywords."""

import os
from collections.abc import Mapping
from typing import Any

from numpy.typing import ArrayLike

from . import _core
from ._data import Data, as_column, read
from ._errors import warn_of_notices
from ._model import FitResult, Model
from ._options import FilePath, settings_for
from ._result import Result


def fit(data: Any, target: object = None, positive: object = None, **options: Any) -> FitResult:
    """Fits a model on all of `data`, and measures it on unseen rows.

    `data` is the path of a table or LIBSVM file, a pandas, polars or pyarrow table, any other
    Arrow stream, or a dict of columns. `options` are the flags of `oddsmith fit` as keywords, and
    notices become warnings.

    Defaults: penalty="l2", C=1, scale=True, fit_intercept=True, missing="impute", checks=True,
    class_weight="none", cv=5, seed=0, threshold=0.5, inference=True, ci="wald", level=0.95.

    For example, C="auto" tunes the penalty, C=inf or penalty="none" leaves it out,
    penalty="firth" fits separated classes, spline=["age"] lets a column bend, and auto=True
    learns every curve and the pairs that interact.
    """
    settings = settings_for(
        "fit", {"target": target, "positive": positive, "charts": True} | options
    )
    rows = read(data, settings)
    return FitResult(*_core.fit(None, rows.handle, settings))


def evaluate(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    positive: object = None,
    sample_weight: ArrayLike | None = None,
    by: ArrayLike | None = None,
    group: ArrayLike | None = None,
    **options: Any,
) -> Result:
    """Every figure for any classifier's scores, which are higher for the positive class.

    `by` gives each row's subgroup, and `group` marks rows that are alike, as one patient's are.
    `options` are the flags of `oddsmith evaluate`, such as threshold="recall=0.9" or bins=20.
    """
    scores = as_column("y_score", y_score)
    data = Data(_core.data_new(len(scores)))
    data.add_column("y_true", y_true)
    data.add_numbers("y_score", scores)
    roles = {"target": "y_true", "score": "y_score", "positive": positive, "charts": True}
    if sample_weight is not None:
        data.add_numbers("sample_weight", as_column("sample_weight", sample_weight))
        roles["weights"] = "sample_weight"
    for name, column in ("by", by), ("group", group):
        if column is not None:
            data.add_column(name, column)
            roles[name] = name
    result = _core.evaluate(None, data.handle, settings_for("evaluate", roles | options))
    warn_of_notices(result)
    return Result(result)


def compare(data: Any, first: Model | str, second: Model | str, **options: Any) -> Result:
    """Measures two on the same rows, with paired tests of the second less the first.

    Each is a model, or the name of a column of scores; two columns need `target`. `names` says
    what to call them, and other `options` are the flags of `oddsmith compare`.
    """
    models = [rival._handle if isinstance(rival, Model) else None for rival in (first, second)]
    rivals = {"score": first, "second_score": second}
    scores = {key: rival for key, rival in rivals.items() if not isinstance(rival, Model)}
    settings = settings_for("compare", {"charts": True} | options | scores)
    rows = read(data, settings)
    result = _core.compare(models[0], models[1], rows.handle, settings)
    warn_of_notices(result)
    return Result(result)


def describe(data: Any, target: object = None, **options: Any) -> Result:
    """Each column, overall and by the classes of `target`: a paper's first table.

    `options` are the flags of `oddsmith describe`. The result's save_table writes it.
    """
    settings = settings_for("describe", {"target": target} | options)
    rows = read(data, settings)
    result = _core.describe(None, rows.handle, settings)
    warn_of_notices(result)
    return Result(result)


def load(path: FilePath) -> Model:
    """Reads a model file, whether the command or Model.save wrote it."""
    return Model(_core.model_load(os.fsencode(path)))


def define(coef: Mapping[str, float], intercept: float = 0, **options: Any) -> Model:
    """A model from published coefficients, by term: {"age": 0.05, "city=Rome": 0.3}."""
    keywords = {"coef": coef, "intercept": intercept} | options
    return Model(_core.define(settings_for("define", keywords)))
