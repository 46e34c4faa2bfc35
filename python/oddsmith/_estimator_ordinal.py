"""The proportional-odds model (McCullagh, 1980) as a scikit-learn estimator."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_expit

from ._classifier import LinearClassifier, objective_settings, read_training
from ._data import Array, Floats, declared_order
from ._errors import UsageError
from ._labels import listed, number_classes
from ._matrices import is_number, require, solver_settings
from ._model import Model
from ._outcome import ClassWeight, Outcome
from ._summary import Summary, summarise_terms


class OrdinalRegression(LinearClassifier):
    """Ordered classes: P(y <= order_[k]) = expit(cutpoints_[k] - X @ coef_[0]).

    Parameters
    ----------
    order : list or None
        The classes, lowest first. Numbers and ordered categoricals need none.
    C, l1_ratio, tol, class_weight, max_iter, n_jobs, scale, inference, level, robust
        As in LogisticRegression. The cutpoints carry no penalty.

    Attributes
    ----------
    classes_
        In sort order, which scikit-learn's scorers expect of the columns of predict_proba.
    order_
        The classes, lowest first.
    coef_
        One row. A positive coefficient moves rows up.
    cutpoints_
        Those between the classes of `order_`, rising.
    model_
        The oddsmith.Model, whose labels 0, 1, ... stand for `order_`.
    n_iter_, n_passes_, n_features_in_, feature_names_in_, term_names_
    std_errors_, p_values_, conf_int_
        As in LogisticRegression.
    """

    def __init__(
        self,
        *,
        order: Sequence[Any] | None = None,
        C: float = 1.0,
        l1_ratio: float = 0.0,
        tol: float = 1e-4,
        class_weight: ClassWeight = None,
        max_iter: int = 100,
        n_jobs: int | None = None,
        scale: bool = False,
        inference: bool = False,
        level: float = 0.95,
        robust: bool = False,
    ) -> None:
        self.order = order
        self.C = C
        self.l1_ratio = l1_ratio
        self.tol = tol
        self.class_weight = class_weight
        self.max_iter = max_iter
        self.n_jobs = n_jobs
        self.scale = scale
        self.inference = inference
        self.level = level
        self.robust = robust

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # on classes that have no order
        return tags

    def _order(self, y: Any, labels: Any) -> list[Any]:
        if self.order is not None:
            require(not isinstance(self.order, str), "order", self.order, "a list of the classes")
            return list(self.order)
        if (declared := declared_order(y)) is not None:
            return list(dict.fromkeys(declared))
        classes = number_classes(labels, "y")[0]
        if isinstance(classes[0], str | bytes):
            raise UsageError(
                f"the labels of y ({listed(classes)}) have no order; list them, lowest first, in "
                "`order`"
            )
        return list(classes.tolist())

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Finds the optimum, or warns that it did not."""
        require(is_number(self.C) and self.C > 0, "C", self.C, "a number above 0")
        settings = objective_settings(self.C, self.l1_ratio) + self._inference_settings()
        settings += solver_settings(True, self.scale, self.tol, self.max_iter, self.n_jobs)
        data, labels = read_training(self, X, y)
        features = data.columns
        outcome = Outcome(data, labels, sample_weight, self.class_weight, self._order(y, labels))
        fit = self._solve(outcome, settings)
        self._ranks = outcome.ranks
        self.order_ = outcome.classes.take(outcome.ranks.argsort())
        self._adopt(fit, outcome.classes, features, data.names)
        self.n_iter_ = np.array([fit.steps], dtype=np.int32)
        return self

    def _take_estimates(self, model: Model) -> None:
        self._model = model
        self.coef_ = model.estimates[None, 1:].copy()
        self.cutpoints_ = model.cutpoints.copy()

    @property
    def model_(self) -> Model:
        """The model that `coef_` and `cutpoints_` describe, whoever set them."""
        estimates, model = np.append(0, self._dense_coef()), self._model
        cutpoints = np.array(self.cutpoints_, dtype=np.float64)
        if (estimates.shape, cutpoints.shape) != (model.estimates.shape, model.cutpoints.shape):
            raise UsageError("coef_ and cutpoints_ must keep the shapes that the fit gave them")
        if (estimates == model.estimates).all() and (cutpoints == model.cutpoints).all():
            return model
        return model._with_estimates(estimates, cutpoints)

    def latent_score(self, X: Any) -> Floats:
        """Each row's X @ coef_[0], on the scale of `cutpoints_`."""
        return self._scores(X, linear=True)

    def decision_function(self, X: Any) -> Floats:
        """The log probability of each class, or the log odds of the second of two."""
        logs = self.predict_log_proba(X)
        return logs[:, 1] - logs[:, 0] if logs.shape[1] == 2 else logs

    def predict(self, X: Any) -> Array:
        """Each row's likeliest class."""
        places: Array = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_).take(places)

    def predict_proba(self, X: Any) -> Floats:
        """Each row's probabilities of the classes_."""
        return self._scores(X, linear=False).take(self._ranks, axis=1)

    def predict_log_proba(self, X: Any) -> Floats:
        """By expit(b) - expit(a) = expit(b) expit(-a) (1 - exp(a - b)), which cancels nothing."""
        scores = self.latent_score(X)[:, None]
        edges = np.concatenate(([-np.inf], self.cutpoints_, [np.inf]))
        low, high = edges[:-1].take(self._ranks), edges[1:].take(self._ranks)
        logs = log_expit(high - scores) + log_expit(scores - low) + np.log(-np.expm1(low - high))
        return np.asarray(logs)

    def _summarise(self, found: dict[str, Any]) -> Summary:
        for k, cutpoint in enumerate(found["cutpoints"]):
            cutpoint["term"] = f"{self.order_[k]}|{self.order_[k + 1]}"
        return summarise_terms(found, "Log odds of a higher class")
