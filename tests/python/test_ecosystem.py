"""The estimator among scikit-learn's tools, and the package within a process."""

import copy
import pickle
import subprocess
import sys
import textwrap
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from problems import MARKS, customers, estimates, numbers
from sklearn import linear_model
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.feature_selection import RFE, SelectFromModel
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import oddsmith
from oddsmith import LogisticRegression

pytestmark = MARKS


def exact_peer():
    return linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-12)


@pytest.fixture
def run_python(child_environment):
    def run(script):
        command = [sys.executable, "-c", textwrap.dedent(script)]
        done = subprocess.run(
            command, env=child_environment, capture_output=True, text=True, timeout=120
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def expected_failures(estimator):
    ordinal = isinstance(estimator, oddsmith.OrdinalRegression)
    return {"check_classifiers_classes": "labels of text need an order"} if ordinal else {}


@parametrize_with_checks(
    [
        LogisticRegression(),
        LogisticRegression(l1_ratio=0.5, scale=True, inference=True),
        oddsmith.LogisticRegressionCV(Cs=2, cv=2, scoring="neg_log_loss"),
        oddsmith.OrdinalRegression(),
    ],
    expected_failed_checks=expected_failures,
)
def test_check_estimator(estimator, check):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"\[no-intervals\]")  # the lasso has none
        check(estimator)


def test_a_grid_search_over_a_pipeline_gives_scikit_learns_scores():
    frame = customers(0)
    encoder = make_column_transformer(
        (OneHotEncoder(), ["city", "plan"]), remainder=StandardScaler(), sparse_threshold=1
    )

    def scores(model):
        grid = {"logisticregression__C": [0.01, 1]}
        search = GridSearchCV(make_pipeline(encoder, model), grid, scoring="neg_log_loss", cv=3)
        return search.fit(frame.drop(columns="left"), frame.left).cv_results_["mean_test_score"]

    assert_allclose(scores(LogisticRegression()), scores(exact_peer()), rtol=1e-8)


@pytest.mark.parametrize(
    ("wrap", "method"),
    [
        (OneVsRestClassifier, "predict_proba"),
        (CalibratedClassifierCV, "predict_proba"),
        (RFE, "predict_proba"),
        (SelectFromModel, "transform"),
    ],
)
def test_meta_estimators_take_it(wrap, method):
    x, y = numbers(1)
    if wrap is OneVsRestClassifier:
        y[::4] = 2
    fits = (wrap(model).fit(x, y) for model in (LogisticRegression(), exact_peer()))
    assert_allclose(*(getattr(fit, method)(x) for fit in fits), atol=1e-6)


def test_a_copy_keeps_the_levels_the_bits_and_the_summary():
    frame = customers(2)
    y = frame.pop("left")
    model = LogisticRegression("firth", inference=True).fit(frame, y)
    for other in (
        pickle.loads(pickle.dumps(model)),
        copy.deepcopy(model),
        clone(model).fit(frame, y),
    ):
        assert_array_equal(other.predict_proba(frame), model.predict_proba(frame))
        assert str(other.summary()) == str(model.summary())


def test_threads_change_no_bit_and_fits_may_run_side_by_side():
    x, y = numbers(3, rows=40_000)
    with ThreadPoolExecutor(4) as pool:
        fits = pool.map(lambda n: estimates(LogisticRegression(n_jobs=n).fit(x, y)), [1, 2, 5, -1])
    assert len({fit.tobytes() for fit in fits}) == 1


def test_importing_and_fitting_a_dict_load_no_other_library(run_python):
    loaded = run_python("""
        import sys, oddsmith
        oddsmith.fit({"x": [1, 2, 3, 4], "y": [0, 1, 0, 1]}, "y", cv=0, checks=False)
        oddsmith.path([[1], [2], [3], [4]], [0, 1, 0, 1])
        oddsmith.metrics.roc_auc_score([0, 1], [0.2, 0.7])
        print(*{"sklearn", "pandas", "scipy", "pyarrow", "polars"} & {*sys.modules})
    """)
    assert loaded == "\n"


def test_a_frame_needs_no_pyarrow(run_python):
    run_python("""
        import sys
        sys.modules["pyarrow"] = None
        import oddsmith, pandas
        frame = pandas.DataFrame({"city": list("abab"), "y": [0, 1, 1, 1]})
        assert oddsmith.fit(frame, "y", cv=0).model.terms == ["(intercept)", "city=a", "city=b"]
    """)


def test_a_child_can_fit_after_a_fork(run_python):
    run_python("""
        import os, numpy as np, oddsmith
        x = np.random.default_rng(0).normal(size=(50_000, 8))
        fit = lambda: oddsmith.path(x, x[:, 0] + x[::-1, 1] > 0, 0, [1], n_jobs=3)[1].tobytes()
        before = fit()
        if os.fork() == 0:
            os._exit(fit() != before)
        assert os.wait()[1] == 0
    """)


def test_other_threads_run_during_a_fit_and_ctrl_c_ends_it(run_python):
    """The fit would take days, and the thread that interrupts it needs the GIL."""
    printed = run_python("""
        import os, signal, threading, numpy as np, oddsmith
        signal.signal(signal.SIGINT, signal.default_int_handler)
        x = np.random.default_rng(0).normal(size=(2, 500_000))
        threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            oddsmith.fit({"x": x[0], "y": x[1] > 0}, "y", solver="gd", steps=10**7, threads=2)
        except KeyboardInterrupt:
            print(oddsmith.metrics.roc_auc_score([0, 1], [0.2, 0.7]))
    """)
    assert printed == "1.0\n"


def test_ctrl_c_ends_an_endless_arrow_stream(run_python):
    run_python("""
        import os, signal, threading, pyarrow as pa, oddsmith, itertools
        signal.signal(signal.SIGINT, signal.default_int_handler)
        batch = pa.record_batch({"x": pa.array([], "f8"), "y": pa.array([], "f8")})
        stream = pa.RecordBatchReader.from_batches(batch.schema, itertools.repeat(batch))
        threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            oddsmith.fit(stream, "y")
        except KeyboardInterrupt:
            os._exit(0)
        os._exit(1)
    """)


def test_a_stream_may_be_fed_by_another_python_thread():
    table = pa.table(customers(4))
    asked, fed = threading.Event(), threading.Event()

    def batches():
        asked.set()
        assert fed.wait(60)
        yield from table.to_batches(100)

    threading.Thread(target=lambda: asked.wait(60) and fed.set()).start()
    stream = pa.RecordBatchReader.from_batches(table.schema, batches())
    assert oddsmith.fit(stream, "left", cv=0).rows == len(table)


def test_nothing_of_the_rows_is_kept_after_a_call():
    x, y = numbers(5)
    references, allocated = sys.getrefcount(x), pa.total_allocated_bytes()
    model = LogisticRegression().fit(x, y)
    model.predict(x)
    other = LogisticRegression().fit(pa.table({"a": x[:, 0].tolist()}), y)
    with pytest.raises(oddsmith.DataError):
        other.predict(pa.table({"a": [np.inf]}))
    assert (sys.getrefcount(x), pa.total_allocated_bytes()) == (references, allocated)
