"""The installed scikit-learn's test_logistic.py, run where it lies, on our classes."""

import importlib.util
from unittest import mock

import pytest
import sklearn.linear_model

import oddsmith

pytestmark = [
    pytest.mark.plain_build,
    pytest.mark.filterwarnings("ignore::oddsmith.Notice"),
]

EXCLUDED = {
    # Private functions
    "test_consistency_path": "its subject is _logistic_regression_path",
    "test_logistic_regression_path_convergence_fail": "calls only _logistic_regression_path",
    "test_logistic_regression_path_coefs_multinomial": "calls only _logistic_regression_path",
    "test_logistic_regression_path_init_coefs": "calls only _logistic_regression_path",
    "test_logistic_cv_multinomial_score": "gives get_params() to _log_reg_scoring_path",
    "test_logreg_predict_proba_multinomial": "ends by calling the method _predict_proba_lr",
    # One solver's quirks
    "test_check_solver_option": "wants each solver to refuse some penalties",
    "test_liblinear_dual_random_state": "wants liblinear's answer to vary with the seed",
    "test_liblinear_multiclass_raises": "wants liblinear to refuse three classes",
    "test_liblinear_with_large_values": "wants liblinear to refuse values over 1e30",
    "test_large_sparse_matrix": "wants liblinear, sag and saga to refuse 64-bit indices",
    "test_max_iter": "wants each solver's own wording of the ConvergenceWarning",
    "test_newton_cholesky_fallback_to_lbfgs": "wants lbfgs's warning from newton-cholesky",
    "test_warm_start_newton_solver": "wants a new Hessian at each step of the Newton solvers",
    # Deprecations
    "test_penalty_deprecated": "wants a FutureWarning for penalty",
    "test_lr_penalty_l1ratio_incompatible": "wants penalty='l1' to warn at the default l1_ratio",
    "test_l1_ratio_None_deprecated": "wants a FutureWarning for l1_ratio=None",
    "test_logisticregression_warns_with_n_jobs": "wants a FutureWarning for n_jobs",
    "test_logisticregressioncv_warns_with_use_legacy_attributes": "wants a FutureWarning",
    "test_lr_scoring_warns": "wants a FutureWarning for the default scoring",
    # Array-API devices
    "test_logistic_regression_array_api_compliance": "wants results on the device of X",
    "test_logistic_regression_array_api_warm_start": "fits arrays on other devices",
    # Relevant, and not met
    "test_dtype_match": "wants float32 coefficients from float32 rows",
    "test_logistic_regression_callback_support": "needs set_callbacks",
    "test_logistic_regression_callback_fitted_estimator": "needs set_callbacks",
    "test_logistic_regression_callback_support_warning": "needs set_callbacks",
}


def their_tests():
    spec = importlib.util.find_spec("sklearn.linear_model.tests.test_logistic")
    module = importlib.util.module_from_spec(spec)
    ours = {
        name: getattr(oddsmith, name) for name in ("LogisticRegression", "LogisticRegressionCV")
    }
    with mock.patch.multiple(sklearn.linear_model, **ours):
        spec.loader.exec_module(module)
    return {name: test for name, test in vars(module).items() if name.startswith("test_")}


THEIRS = their_tests()
globals().update({name: test for name, test in THEIRS.items() if name not in EXCLUDED})


@pytest.fixture
def global_random_seed():
    """scikit-learn's default."""
    return 42


def test_their_tests_use_our_classes_and_each_exclusion_names_one():
    assert EXCLUDED.keys() < THEIRS.keys()
    for test in THEIRS.values():
        names = getattr(test, "__wrapped__", test).__globals__
        assert names["LogisticRegression"] is oddsmith.LogisticRegression
        assert names["LogisticRegressionCV"] is oddsmith.LogisticRegressionCV
