"""Three or more classes in shards, against the one-machine fit."""

import numpy as np
import pyarrow as pa
import pytest
from sklearn.linear_model import LogisticRegression

import oddsmith
from shards import ROWS, fit_shards, make_table, notices

pytestmark = [pytest.mark.plain_build, pytest.mark.usefixtures("without_notices")]

WORDS = ["low", "mid", "high", "top"]


def class_table(labels=WORDS, **changes):
    """The first shard lacks the last class, and one shard has the first class alone."""
    table, random = make_table(), np.random.default_rng(6)
    z = np.nan_to_num(table["x"].to_numpy()) + (table["grade"].to_numpy() == 2)
    y = np.digitize(z + random.logistic(size=ROWS), [-0.5, 0.8, 2])
    y[:2500] = np.minimum(y[:2500], 2)
    y[3900:] = 0
    y[2501:3900:7] = random.integers(0, 4, len(y[2501:3900:7]))
    column = pa.array(np.array(labels)[y], mask=np.isin(np.arange(ROWS), [2500, 3950]))
    return make_table(**{"y": column} | changes).drop_columns("by_shard")


def drawn_table(rows, numbers, classes, levels=0):
    random = np.random.default_rng(7)
    x = random.normal(size=(rows, numbers)) + random.normal(size=(rows, 1))
    z = x @ random.normal(size=(numbers, classes)) / numbers**0.5
    columns = {f"x{j}": x[:, j] for j in range(numbers)}
    if levels:
        shop = random.integers(0, levels, rows)
        z += random.normal(size=(levels, classes))[shop]
        columns["shop"] = shop.astype(str)
    return pa.table(columns | {"y": (z + random.gumbel(size=z.shape)).argmax(axis=1)})


def both(table, **options):
    options = {"family": "multinomial"} | options
    return fit_shards(table, **options), oddsmith.fit(table, "y", **options)


def assert_same_fit(found, wanted):
    """Coefficients to a thousandth of a standard error, or else of a standardised unit's tenth."""
    ours, theirs = found.to_dict(), wanted.to_dict()
    for key in "family", "classes", "reference_class", "rows", "rows_without_outcome", "converged":
        assert ours.get(key) == theirs.get(key), key
    assert notices(found) == notices(wanted)
    assert found.objective == pytest.approx(wanted.objective, rel=1e-9)
    assert found.null_log_likelihood == pytest.approx(wanted.null_log_likelihood, rel=1e-12)
    for key in "coefficients", "cutpoints":
        for a, b in zip(ours.get(key, []), theirs.get(key, []), strict=True):
            assert (a["term"], a.get("class")) == (b["term"], b.get("class"))
            assert (a["std_error"] or 0) == pytest.approx(b["std_error"] or 0, rel=1e-4, abs=0)
            if b["std_error"]:
                assert abs(a["estimate"] - b["estimate"]) < 1e-3 * b["std_error"]
            elif a["term"] != "(intercept)" and key == "coefficients":
                assert a["standardized"] == pytest.approx(b["standardized"], abs=1e-4)
    for key in "tests", "proportional_odds":
        for a, b in zip(ours.get(key, []), theirs.get(key, []), strict=True):
            assert (a["column"], a["df"]) == (b["column"], b["df"])
            assert a["statistic"] == pytest.approx(b["statistic"], rel=1e-4)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"C": 0.01, "scale": False, "categorical": "grade", "order": WORDS},
        {"penalty": "none", "weights": "w", "reference": {"y": "mid", "city": "Oslo"}},
        {"penalty": "none", "robust": True, "weights": "w"},
        {"robust": True, "missing": "flag"},
        {"penalty": "elasticnet", "l1_ratio": 0.3, "C": 0.05, "weights": "w"},
        {"penalty": "l1", "C": 0.02, "unpenalized": "x"},
        {"missing": "drop", "na": ["mid"]},
        {"fit_intercept": False, "ignore": "far", "checks": False},
        {"family": "ordinal", "order": WORDS},
        {"family": "ordinal", "order": WORDS, "penalty": "none", "weights": "w"},
        {"family": "ordinal", "order": WORDS, "penalty": "l1", "C": 0.02},
    ],
    ids=str,
)
def test_shards_give_the_one_machine_fit(options):
    found, wanted = both(class_table(), cv=0, **options)
    assert_same_fit(found, wanted)
    assert found.passes <= 12


def test_the_fit_is_that_of_scikit_learn():
    table = drawn_table(ROWS, 5, 4).sort_by("y")
    found = fit_shards(table, family="multinomial", C=0.1, scale=False, cv=0).model
    x = np.column_stack(table.columns[:-1])
    wanted = LogisticRegression(C=0.1, solver="newton-cholesky", tol=1e-12).fit(x, table["y"])
    np.testing.assert_allclose(found.estimates[:, 1:], wanted.coef_, atol=1e-6)
    np.testing.assert_allclose(found.predict_proba(table), wanted.predict_proba(x), atol=1e-6)


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        ([10, 9, -1, 100], ["-1", "9", "10", "100"]),
        (["10", "9", "1.5", "100"], ["1.5", "9", "10", "100"]),
        ([3, 1, 2, 2**60 + 1], ["1", "2", "3", str(2**60 + 1)]),
        (["b", "a", "c", "B"], ["b", "a", "c"]),
        ([False, False, True, True], ["false", "true"]),
        ([1, 1, 2, 2], ["1", "2"]),
    ],
)
def test_classes_have_the_same_names_and_order(labels, classes):
    found, wanted = both(class_table(labels), cv=0)
    assert_same_fit(found, wanted)
    assert found.to_dict()["classes"] == classes


def test_an_ordered_categorical_gives_its_order():
    codes = [None if y is None else WORDS.index(y) for y in class_table()["y"].to_pylist()]
    y = pa.DictionaryArray.from_arrays(codes, WORDS, ordered=True)
    found, wanted = both(class_table(y=y), family="ordinal", cv=0)
    assert_same_fit(found, wanted)
    assert list(found.model.classes) == WORDS


def test_an_empty_class_and_an_alias_are_left_out():
    table = class_table()
    weights = [float(y != "high") for y in table["y"].to_pylist()]
    table = class_table(w=weights, twice=2 * table["grade"].to_numpy())
    found, wanted = both(table, weights="w", penalty="none", cv=0)
    assert_same_fit(found, wanted)
    assert {("empty-class", "high"), ("aliased", "twice")} <= set(notices(found))


@pytest.mark.parametrize(
    ("shape", "options", "most_passes"),
    [
        ((20, 12), {"inference": False}, 40),
        ((20, 12), {"penalty": "none"}, 40),
        ((2, 3, 1500), {}, 80),
    ],
    ids=str,
)
def test_many_parameters_take_few_whole_hessians(shape, options, most_passes):
    sizes, table = [], drawn_table(10000, *shape)
    options = {"family": "multinomial", "cv": 0, "tol": 1e-10} | options
    found = fit_shards(table, [0, 4000, 10000], sizes, **options)
    assert_same_fit(found, oddsmith.fit(table, "y", **options))
    assert found.passes <= most_passes
    whole = [answers > 4 * found.model.estimates.size**2 for _, answers in sizes]
    assert sum(whole) <= (4 if "penalty" in options else 0)


def test_messages_do_not_grow_with_the_rows():
    few, many = [], []
    for rows, sizes in (1000, few), (20000, many):
        fit_shards(drawn_table(rows, 3, 4), [0, 500, rows], sizes, family="multinomial")
    assert set(few) >= set(many)


@pytest.mark.parametrize(
    "options",
    [{"weights": "w", "bins": 7}, {"features": "city"}, {"family": "ordinal", "order": WORDS}],
    ids=str,
)
def test_unseen_rows_measure_as_on_one_machine(options):
    assert_same_figures(*both(class_table(), fold_column="fold", **options))


def test_a_class_that_one_fold_holds_is_measured_too():
    table = class_table()
    y, folds = table["y"].to_pylist(), table["fold"].to_pylist()
    folds = ["b" if label == "mid" else fold for label, fold in zip(y, folds, strict=True)]
    assert_same_figures(*both(class_table(fold=folds), fold_column="fold"))


def assert_same_figures(found, wanted):
    ours, theirs = found.evaluation, wanted.evaluation
    assert ours.keys() == theirs.keys()
    for key in ours.keys() - {"auc", "auc_error", "per_class", "method", "confusion"}:
        assert ours[key] == pytest.approx(theirs[key], rel=1e-6), key
    assert (ours["method"], ours["confusion"]) == (theirs["method"], theirs["confusion"])
    assert abs(ours["auc"] - theirs["auc"]) <= ours["auc_error"] + 1e-12
    assert ours["auc_error"] < 1e-3
    most = len(ours["per_class"]) * ours["auc_error"] + 1e-12
    for a, b in zip(ours["per_class"], theirs["per_class"], strict=True):
        assert a == b | {"auc": pytest.approx(b["auc"], abs=most)}
    curves = (fit.charts["class_curves"] for fit in (found, wanted))
    for a, b in zip(*curves, strict=True):
        assert a["calibration"] == [pytest.approx(one, rel=1e-5) for one in b["calibration"]]


def test_true_ties_give_the_exact_roc_curves():
    found, wanted = both(class_table(), fold_column="fold", features="city")
    assert found.auc_error == 0
    for a, b in zip(found.charts["class_curves"], wanted.charts["class_curves"], strict=True):
        assert a["roc"] == b["roc"]


def test_a_fifth_is_held_out_however_the_table_is_cut(tmp_path):
    found = fit_shards(class_table(), family="multinomial")
    whole = fit_shards(class_table(), [0, ROWS], family="multinomial")
    assert found.method == "a hold-out of 20%"
    assert found.evaluation["rows"] == pytest.approx(ROWS / 5, abs=100)
    assert found.evaluation["confusion"] == whole.evaluation["confusion"]
    assert fit_shards(class_table(), family="multinomial", cv=3).evaluation["rows"] == found.rows
    found.report(tmp_path / "report.html")
    assert "a hold-out of 20%" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("cuts", [[0, ROWS], [0, 1500, 3000, ROWS]], ids=str)
def test_a_number_for_a_target_is_refused_in_the_first_round(cuts):
    sizes = []
    with pytest.raises(oddsmith.DataError, match="over 2000 distinct values"):
        fit_shards(class_table(y=np.arange(ROWS) / 7), cuts, sizes, family="multinomial")
    assert len(sizes) <= 1


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({}, {"positive": "low"}, "`positive` belongs to"),
        ({}, {"versus": "low"}, "`versus` belongs to"),
        ({}, {"threshold": 0.3}, "`threshold` belongs to"),
        ({}, {"penalty": "firth"}, 'penalty="firth" belongs to'),
        ({}, {"class_weight": "balanced"}, "`class_weight` is not available"),
        ({}, {"family": "ordinal"}, "have no order"),
        ({}, {"order": WORDS[:3]}, r"\d+ rows have the label 'top'"),
        ({}, {"reference": {"y": "none"}}, "no row of y is 'none'"),
        ({}, {"holdout": 1e-9}, "no row was set aside"),
        ({}, {"holdout": 1 - 1e-9}, "one class only is left"),
        ({"y": ["a"] * ROWS}, {}, "not one class only"),
        ({"y": [np.nan] * ROWS}, {}, "no row has an outcome"),
        ({"w": [0] * ROWS}, {"weights": "w"}, "weights add up to 0"),
        (
            {"y": np.arange(ROWS) % 3, "w": np.arange(ROWS) % 3},
            {"penalty": "none", "ignore": "city"},
            "separated by w",
        ),
    ],
)
def test_bad_input_is_refused_for_the_table_as_a_whole(changes, options, message):
    with pytest.raises(oddsmith.Error, match=message):
        fit_shards(class_table(**changes), **{"family": "multinomial"} | options)
