"""Logistic regression, from a table to a probability and an honest verdict."""

from typing import TYPE_CHECKING

from . import _core, metrics
from ._commands import define, evaluate, fit, load
from ._errors import DataError, Error, FileError, NoFitError, Notice, UsageError
from ._matrices import path
from ._model import FitResult, Model
from ._result import Result
from ._summary import Summary

__all__ = [
    "DataError",
    "Error",
    "FileError",
    "FitResult",
    "LogisticRegression",
    "Model",
    "NoFitError",
    "Notice",
    "Result",
    "Summary",
    "UsageError",
    "define",
    "evaluate",
    "fit",
    "load",
    "metrics",
    "path",
]
__version__ = _core.VERSION

if TYPE_CHECKING:
    from ._estimator import LogisticRegression
else:

    def __getattr__(name):
        """Imports the estimator, and scikit-learn with it, when it is first asked for."""
        if name != "LogisticRegression":
            raise AttributeError(f"module 'oddsmith' has no attribute '{name}'")
        from ._estimator import LogisticRegression

        globals()[name] = LogisticRegression
        return LogisticRegression

    def __dir__():
        return sorted({*globals(), *__all__})
