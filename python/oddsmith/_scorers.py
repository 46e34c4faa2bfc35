"""What LogisticRegressionCV scores its folds with."""

import copy
import inspect
from collections.abc import Callable
from typing import Any

from . import metrics
from ._data import Array

Scorer = Callable[..., float]

# scikit-learn's own take longer to check their arguments than a fit takes.
_QUICK: dict[str, tuple[Scorer, str, int]] = {
    "accuracy": (metrics.accuracy_score, "predict", 1),
    "balanced_accuracy": (metrics.balanced_accuracy_score, "predict", 1),
    "neg_log_loss": (metrics.log_loss, "predict_proba", -1),
}
_QUICK_FOR_TWO: dict[str, tuple[Scorer, str, int]] = _QUICK | {
    "roc_auc": (metrics.roc_auc_score, "decision_function", 1),
    "average_precision": (metrics.average_precision_score, "decision_function", 1),
    "neg_brier_score": (metrics.brier_score_loss, "predict_proba", -1),
    "f1": (metrics.f1_score, "predict", 1),
}


def quick_scorer(name: object, classes: int) -> Scorer | None:
    """The scorer of that name, for labels 0, 1, ... that all occur; or None."""
    known = _QUICK_FOR_TWO if classes == 2 else _QUICK
    if not isinstance(name, str) or name not in known:
        return None
    metric, method, sign = known[name]
    return lambda model, X, y, **weights: sign * metric(y, getattr(model, method)(X), **weights)


def knowing_classes(scorer: Any, classes: Array) -> Any:
    """A fold may lack a class, so a metric that can be told the classes is told them."""
    if not hasattr(scorer, "_score_func"):
        return scorer
    takes = inspect.signature(scorer._score_func).parameters
    known = {"labels": classes} | ({"pos_label": classes[1]} if len(classes) == 2 else {})
    told = copy.copy(scorer)
    told._kwargs = {key: value for key, value in known.items() if key in takes} | scorer._kwargs
    return told
