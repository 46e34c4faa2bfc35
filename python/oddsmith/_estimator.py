"""The stand-in for scikit-learn's LogisticRegression. Only this module imports scikit-learn."""

from typing import Any, Self

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike
from scipy.special import log_expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.utils.validation import check_array, column_or_1d

from . import _core
from ._commands import define
from ._data import (
    FLOAT_TYPES,
    Array,
    Data,
    Floats,
    as_array,
    is_frame,
    is_series,
    is_table,
    read_matrix,
)
from ._digits import has_long_numbers
from ._errors import DataError, NoFitError, UsageError, notices_of, warn
from ._levels import warn_of_levels
from ._matrices import (
    READING,
    ClassWeight,
    add_outcome,
    is_number,
    penalty_settings,
    read_features,
    refuse_missing,
    require,
    reword_missing,
    solver_settings,
    switch,
    thread_settings,
)
from ._model import Model, both_classes
from ._options import Settings
from ._summary import Summary, summarise_terms

_PENALTIES = ("deprecated", "l2", "l1", "elasticnet", "firth", "none", None)
_NEWTONS = ("newton-cd", "newton-cd-gram", "newton-cg", "newton-cholesky")
_SOLVERS = ("auto", "lbfgs", "liblinear", "sag", "saga", *_NEWTONS)
_SYNONYMS = {"ridge": "l2", "lasso": "l1", "elastic-net": "elasticnet"}
_FAINT_PENALTY: Settings = [("penalty", "l2"), ("C", "1e6"), ("scale", "true")]


def _checked(X: Any) -> Any:
    """A table or an array of numbers goes on untouched; the library looks at its cells."""
    if type(X) is np.ndarray:
        if X.ndim == 2 and X.size and (X.dtype in FLOAT_TYPES or X.dtype.kind in "iu"):
            return X
    elif is_table(X):
        return X
    elif isinstance(X, np.ma.MaskedArray):
        X = as_array(X)
    return check_array(X, accept_sparse="csr", dtype=list(FLOAT_TYPES), ensure_all_finite=False)


class LogisticRegression(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Logistic regression on two classes, with scikit-learn's parameters and objective.

    X may also be a pandas, polars or pyarrow table, whose text and categorical columns get a term
    for each level.

    Parameters
    ----------
    penalty : "l2" (or "ridge"), "l1" ("lasso"), "elasticnet" ("elastic-net"), "firth" or None
        By default `l1_ratio` and `C` decide. Firth's fit exists even when classes are separated.
    C : float
        A smaller C is a stronger penalty, and `np.inf` is none.
    alpha : float
        1 / C, as scikit-learn spells it from 1.10. Set one of the two.
    l1_ratio : float
        The share of L1 in the penalty.
    tol : float
        The default already gives the optimum; a smaller value goes on to more digits.
    fit_intercept, class_weight, max_iter, warm_start
        As in scikit-learn.
    n_jobs : int or None
        Threads. None takes OMP_NUM_THREADS, or else every core. The result does not depend on it.
    solver, random_state, dual, intercept_scaling, verbose
        Accepted, and without effect.
    scale : bool
        Penalise standardised coefficients. `coef_` stays in the units of X.
    inference : bool
        Compute standard errors, p-values and intervals, for `summary()`.
    ci : "wald" or "profile"
    level : float
    robust : bool
        With `inference`: the kind of interval, its confidence, and sandwich errors (HC0).

    Attributes
    ----------
    coef_, intercept_, classes_, n_iter_, n_features_in_, feature_names_in_
        As in scikit-learn. The predictions follow an assignment to `coef_` or `intercept_`.
    n_passes_
        How many times the solver read every row.
    term_names_
        The name of each column of `coef_`.
    std_errors_, p_values_, conf_int_
        With `inference`, for each column of `coef_`; NaN where a figure is undefined.
    model_
        The oddsmith.Model, whose labels 0 and 1 stand for `classes_`.
    """

    def __init__(
        self,
        penalty: str | None = "deprecated",
        *,
        C: float = 1.0,
        alpha: float = 1.0,
        l1_ratio: float | None = 0.0,
        dual: bool = False,
        tol: float = 1e-4,
        fit_intercept: bool = True,
        intercept_scaling: float = 1,
        class_weight: ClassWeight = None,
        random_state: Any = None,
        solver: str = "lbfgs",
        max_iter: int = 100,
        verbose: int = 0,
        warm_start: bool = False,
        n_jobs: int | None = None,
        scale: bool = False,
        inference: bool = False,
        ci: str = "wald",
        level: float = 0.95,
        robust: bool = False,
    ) -> None:
        self.penalty = penalty
        self.C = C
        self.alpha = alpha
        self.l1_ratio = l1_ratio
        self.dual = dual
        self.tol = tol
        self.fit_intercept = fit_intercept
        self.intercept_scaling = intercept_scaling
        self.class_weight = class_weight
        self.random_state = random_state
        self.solver = solver
        self.max_iter = max_iter
        self.verbose = verbose
        self.warm_start = warm_start
        self.n_jobs = n_jobs
        self.scale = scale
        self.inference = inference
        self.ci = ci
        self.level = level
        self.robust = robust

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.sparse = True
        return tags

    def _inverse_strength(self) -> float:
        C, alpha = self.C, self.alpha
        require(is_number(C) and C > 0, "C", C, "a number above 0")
        require(is_number(alpha) and 0 <= alpha < np.inf, "alpha", alpha, "a number, 0 or more")
        if alpha == 1:
            return C
        require(C == 1, "alpha", alpha, "left at 1 when C is set, as it is 1 / C")
        return 1 / float(alpha) if alpha else np.inf

    def _objective(self) -> Settings:
        penalty, C, l1_ratio = self.penalty, self._inverse_strength(), self.l1_ratio
        penalty = _SYNONYMS.get(str(penalty), penalty)
        require(penalty in _PENALTIES, "penalty", penalty, "l2, l1, elasticnet, firth or None")
        if penalty in ("firth", "none", None):
            if C not in (1, np.inf):
                warn(UserWarning(f"C and alpha have no effect under penalty={penalty!r}"))
            return [("penalty", penalty or "none")]
        if penalty in ("l1", "l2"):
            if l1_ratio and l1_ratio != (penalty == "l1"):
                warn(UserWarning(f"l1_ratio has no effect under penalty={penalty!r}"))
            l1_ratio = float(penalty == "l1")
        if l1_ratio is None and penalty == "elasticnet":
            raise UsageError('penalty="elasticnet" needs an l1_ratio from 0 to 1')
        settings = penalty_settings(0 if l1_ratio is None else l1_ratio)
        return [("penalty", "none")] if np.inf == C else [*settings, ("C", repr(float(C)))]

    def _settings(self) -> Settings:
        require(self.solver in _SOLVERS, "solver", self.solver, "one of scikit-learn's")
        settings = self._objective()
        settings += solver_settings(
            self.fit_intercept, self.scale, self.tol, self.max_iter, self.n_jobs
        )
        settings.append(("inference", switch("inference", self.inference)))
        if self.inference:
            robust = switch("robust", self.robust)
            settings += [("ci", str(self.ci)), ("level", str(self.level)), ("robust", robust)]
        return settings

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Finds the optimum, or warns that it did not."""
        settings = self._settings()
        if y is None:
            raise UsageError("LogisticRegression requires y to be passed, but the target y is None")
        data = read_features(_checked(X), self.n_jobs)
        features = data.columns
        labels: Any = y if is_series(y) else as_array(y)
        if labels.ndim != 1:
            labels = column_or_1d(labels, warn=True)
        classes, roles = add_outcome(data, labels, sample_weight, self.class_weight)
        model, result = self._solve(data, settings + roles)

        self._model = Model(model)
        self.classes_ = classes
        self.intercept_ = self._model.estimates[:1].copy()
        self.coef_: Any = self._model.estimates[None, 1:].copy()
        self.n_iter_ = np.array([_core.result_number(result, "iterations")], dtype=np.int32)
        self.n_passes_ = int(_core.result_number(result, "passes"))
        self.n_features_in_ = features
        self._inferred = self.inference
        if data.names:
            self.feature_names_in_ = np.array(data.names, dtype=object)
        else:
            self.__dict__.pop("feature_names_in_", None)
        if is_table(X):
            warn_of_levels(model)
        for notice in notices_of(result):
            if notice.code == "not-converged":
                warn(ConvergenceWarning(str(notice)))
            elif notice.code != "class-weight":
                warn(notice)
        return self

    def _solve(self, data: Data, settings: Settings) -> tuple["_core.Model", "_core.Result"]:
        start = self.model_._handle if self.warm_start and hasattr(self, "coef_") else None
        try:
            return _core.fit(start, data.handle, settings)
        except DataError as error:
            reword_missing(error)
        except NoFitError as separation:
            if self.inference or ("penalty", "none") not in settings:
                raise
            meanwhile = "These coefficients come from a faint L2 penalty; their size means nothing."
            warn(ConvergenceWarning(f"{separation}. {meanwhile}"))
        return _core.fit(None, data.handle, settings + _FAINT_PENALTY)

    @property
    def model_(self) -> Model:
        """The model that `coef_` and `intercept_` describe, whoever set them."""
        if not hasattr(self, "coef_"):
            raise NotFittedError("This LogisticRegression is not fitted yet; call fit first")
        coef = self.coef_.toarray() if scipy.sparse.issparse(self.coef_) else self.coef_
        estimates = np.concatenate((self.intercept_, coef), axis=None, dtype=np.float64)
        model: Model | None = getattr(self, "_model", None)
        if model is None or len(model.estimates) != len(estimates):
            model = define({f"c{j}": 0 for j in range(1, len(estimates))})
        if (model.estimates == estimates).all():
            return model
        return Model(_core.model_with_estimates(model._handle, estimates))

    def _read_like_training(self, X: Any, model: Model) -> Data:
        fitted = getattr(self, "feature_names_in_", None)
        expected = getattr(self, "n_features_in_", len(model.estimates) - 1)
        if fitted is not None and isinstance(X, list) and has_long_numbers(np.asarray(X)):
            X = as_array(X)
        mixed = type(X) is np.ndarray and X.ndim == 2 and X.dtype == object
        X = X if mixed and fitted is not None else _checked(X)
        named = type(X) is not np.ndarray and is_table(X)
        if named and is_frame(X):
            named = all(isinstance(name, str) for name in X.columns)
        if named and fitted is not None:
            data = read_features(X, self.n_jobs)
            if data.names != list(fitted):
                raise DataError(_name_mismatch(data.names or [], list(fitted)))
            return data
        if named:
            warn(UserWarning("X has feature names, but the fit had none; going by position"))
            X = X if is_frame(X) else _checked(np.asarray(X))
        elif fitted is not None:
            warn(UserWarning("X does not have valid feature names; going by position"))
        if X.shape[1] != expected:
            raise DataError(
                f"X has {X.shape[1]} features, but {type(self).__name__} is expecting {expected} "
                "features as input."
            )
        return read_matrix(X, None if fitted is None else model.columns, numeric_booleans=True)

    def _scores(self, X: Any, logits: bool) -> Floats:
        model = self.model_
        data = self._read_like_training(X, model)
        scores = np.empty(data.rows)
        places = (None, scores) if logits else (scores, None)
        settings = READING + thread_settings(self.n_jobs)
        for notice in notices_of(_core.predict(model._handle, data.handle, settings, *places)):
            if notice.code == "missing":
                refuse_missing(f"column {notice.column}")
            warn(notice)
        return scores

    def decision_function(self, X: Any) -> Floats:
        """Each row's log odds of classes_[1]."""
        return self._scores(X, logits=True)

    def predict(self, X: Any) -> Array:
        """Each row's likelier class."""
        positive = self.decision_function(X) > 0
        return np.asarray(self.classes_).take(positive)

    def predict_proba(self, X: Any) -> Floats:
        """Each row's probabilities of the two classes_."""
        return both_classes(self._scores(X, logits=False))

    def predict_log_proba(self, X: Any) -> Floats:
        """The logarithms of predict_proba, which stay finite where that rounds to 0."""
        logits = self.decision_function(X)
        return np.stack([log_expit(-logits), log_expit(logits)], axis=1)

    def sparsify(self) -> Self:
        """Makes `coef_` a sparse matrix."""
        self.coef_ = scipy.sparse.csr_matrix(self.model_.estimates[None, 1:])
        return self

    def densify(self) -> Self:
        """Makes `coef_` an array again."""
        self.coef_ = self.model_.estimates[None, 1:].copy()
        return self

    @property
    def term_names_(self) -> Array:
        return np.array(self.model_.terms[1:], dtype=object)

    def summary(self) -> Summary:
        """The intercept and the coefficients with their standard errors, p-values and intervals."""
        model = self.model_
        if not getattr(self, "_inferred", False):
            raise NotFittedError("Standard errors need a fit with inference=True")
        return summarise_terms(model._description.to_dict(), f"class {self.classes_[1]}")

    def _by_term(self, key: str) -> Floats:
        """The summary leaves out the terms that are held at 0."""
        summary = self.summary()
        figures = dict(zip(summary["term"], summary[key], strict=True))
        return np.array([figures.get(term, np.nan) for term in self.term_names_])

    @property
    def std_errors_(self) -> Floats:
        return self._by_term("std_error")

    @property
    def p_values_(self) -> Floats:
        return self._by_term("p_value")

    @property
    def conf_int_(self) -> Floats:
        return np.stack([self._by_term("ci_low"), self._by_term("ci_high")], axis=1)


def _name_mismatch(given: list[str], fitted: list[str]) -> str:
    new, absent = sorted({*given} - {*fitted}), sorted({*fitted} - {*given})
    faults = [f"{how}: {names[:5]}" for how, names in (("new", new), ("absent", absent)) if names]
    what = "; ".join(faults) or "the order differs"
    return f"The feature names should match those of the fit ({what}); use X[feature_names_in_]"
