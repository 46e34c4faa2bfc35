"""The fit that Spark runs, with a loop over slices for Spark, against the one-machine fit."""

import json

import numpy as np
import pyarrow as pa
import pytest

import oddsmith
from oddsmith import _core
from shards import ROWS, fit_shards, make_table, notices

pytestmark = [pytest.mark.plain_build, pytest.mark.usefixtures("without_notices")]


def assert_same_fit(found, wanted):
    """Coefficients to a thousandth of a standard error, or else of a standardised unit's tenth."""
    for key in ("positive", "negative", "rows", "positives", "rows_without_outcome", "converged"):
        assert found[key] == wanted[key], key
    assert found.rows_with_gaps == wanted.rows_with_gaps
    for ours, theirs in zip(found.columns, wanted.columns, strict=True):
        figures = {key: pytest.approx(theirs[key], abs=1e-4) for key in ("strength", "vif")}
        assert ours == theirs | figures
    assert found.objective == pytest.approx(wanted.objective, rel=1e-9)
    for ours, theirs in zip(found.coefficients, wanted.coefficients, strict=True):
        assert ours["term"] == theirs["term"]
        for key, tolerance in ("std_error", 1e-4), ("deviation", 1e-7):
            assert (ours[key] or 0) == pytest.approx(theirs[key] or 0, rel=tolerance, abs=0), key
        if theirs["std_error"]:
            assert abs(ours["estimate"] - theirs["estimate"]) < 1e-3 * theirs["std_error"]
        elif ours["term"] != "(intercept)":
            assert ours["standardized"] == pytest.approx(theirs["standardized"], abs=1e-4)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"C": 0.01, "scale": False, "categorical": "grade"},
        {"penalty": "none", "weights": "w", "reference": {"city": "Oslo"}},
        {"penalty": "none", "robust": True, "missing": "flag", "positive": "NO"},
        {"penalty": "elasticnet", "l1_ratio": 0.3, "C": 0.05, "weights": "w"},
        {"penalty": "l1", "C": 0.02, "unpenalized": "x"},
        {"penalty": "firth", "features": ["x", "city"]},
        {"missing": "drop", "na": ["Oslo"], "numeric_booleans": True},
        {"missing": "flag", "na": [2], "features": ["x", "grade"]},
        {"fit_intercept": False, "ignore": "far", "checks": False},
    ],
    ids=str,
)
def test_shards_give_the_one_machine_fit(options):
    found = fit_shards(make_table(), cv=0, **options)
    wanted = oddsmith.fit(make_table(), "y", cv=0, **options)
    assert_same_fit(found, wanted)
    assert notices(found) == notices(wanted)
    assert found.passes <= 10 or options["penalty"] == "firth"

    ours, theirs = (json.loads(_core.model_write(fit.model._handle)) for fit in (found, wanted))
    assert ours["columns"]["levels"] == theirs["columns"]["levels"]
    for part, key in ("columns", "fill"), ("terms", "mean"), ("terms", "positives"):
        pair = (np.array(file[part][key], float) for file in (ours, theirs))
        np.testing.assert_allclose(*pair, rtol=1e-12, err_msg=key)


def test_thousands_of_levels_need_no_whole_hessian():
    random = np.random.default_rng(2)
    shop = random.integers(0, 2500, 20000)
    y = random.random(20000) < 0.1 + 0.2 * (shop % 3)
    table = pa.table({"shop": shop.astype(str), "x": random.normal(size=20000), "y": y})
    found = fit_shards(table, [0, 9000, 20000], cv=0)
    assert found.solver == "lbfgs"
    assert_same_fit(found, oddsmith.fit(table, "y", cv=0))


@pytest.mark.parametrize(
    "options",
    [
        {"positive": "Oslo", "versus": "Lima"},
        {"positive": "Lima,oslo", "versus": "*", "weights": "w", "missing": "drop"},
    ],
    ids=str,
)
def test_some_labels_against_others(options):
    options = {"target": "city", "features": ["x", "grade", "y"], "fold_column": "fold"} | options
    found, wanted = fit_shards(make_table(), **options), oddsmith.fit(make_table(), **options)
    assert_same_fit(found, wanted)
    assert notices(found) == notices(wanted)
    others = [fit.to_dict().get("rows_of_other_labels") for fit in (found, wanted)]
    assert others[0] == others[1]
    assert (found.tp, found.fn, found.fp, found.tn) == (wanted.tp, wanted.fn, wanted.fp, wanted.tn)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_units_do_not_matter(unit):
    table = make_table(far=np.random.default_rng(3).normal(size=ROWS) * unit)
    assert_same_fit(fit_shards(table, cv=0), oddsmith.fit(table, "y", cv=0))


def test_a_start_that_the_shards_get_wrong_is_dropped():
    """Within each shard x raises the odds, and across them it lowers them."""
    random = np.random.default_rng(4)
    inner, second = random.normal(size=ROWS), np.arange(ROWS) >= 2000
    y = random.random(ROWS) < 1 / (1 + np.exp(-3 * inner + 3 * second - 1.5))
    table = pa.table({"x": inner + 1000 * second, "y": y})
    found = fit_shards(table, [0, 2000, ROWS], cv=0)
    assert_same_fit(found, oddsmith.fit(table, "y", cv=0))
    assert found.passes <= 6


def test_columns_are_screened_and_aliased_as_on_one_machine():
    table = make_table()
    table = make_table(
        customer_id=np.arange(ROWS),
        name=[f"n{k}" for k in range(ROWS)],
        day=np.datetime64("2020-01-01") + np.arange(ROWS) % 300,
        one=pa.array([1.0, None] * (ROWS // 2)),
        twice=2 * table["grade"].to_numpy(),
    )
    options = {"penalty": "none", "missing": "drop", "cv": 0}
    found, wanted = fit_shards(table, **options), oddsmith.fit(table, "y", **options)
    assert_same_fit(found, wanted)
    assert notices(found) == notices(wanted)
    assert {"identifier", "date", "constant", "aliased"} <= {code for code, _ in notices(found)}


def test_traps_that_need_no_rows_are_noticed():
    outcomes = np.array(make_table()["y"].to_pylist()) == "yes"
    rows = np.arange(len(outcomes))
    table = make_table(treated=outcomes ^ (rows % 50 == 0), user_id=[f"u{k % 40}" for k in rows])
    found = notices(fit_shards(table, cv=3))
    assert {("too-good", "treated"), ("repeated-subject", "user_id")} <= set(found)


def test_a_level_that_gives_the_outcome_away_is_noticed():
    table = make_table(refunded=[y == "yes" for y in make_table()["y"].to_pylist()])
    assert ("leak", "refunded") in notices(fit_shards(table, cv=0))
    with pytest.raises(oddsmith.NoFitError, match="separated by refunded"):
        fit_shards(table, penalty="none")


@pytest.mark.parametrize(
    "options",
    [
        {"threshold": 0.3, "weights": "w", "bins": 7},
        {"C": 1e-6, "threshold": 0.4},
        {"features": "city"},
    ],
    ids=str,
)
def test_unseen_rows_measure_as_on_one_machine(options):
    found = fit_shards(make_table(), fold_column="fold", **options)
    wanted = oddsmith.fit(make_table(), "y", fold_column="fold", **options)
    assert found.method == wanted.method
    for figure in ("tp", "fn", "fp", "tn", "log_loss", "baseline_log_loss", "brier"):
        assert found[figure] == pytest.approx(wanted[figure], rel=1e-6), figure
    for ours, theirs in zip(found.calibration, wanted.calibration, strict=True):
        assert ours == pytest.approx(theirs, rel=1e-5)
    assert abs(found.auc - wanted.auc) <= found.auc_error + 1e-12
    for figure in ("auc_ci_low", "average_precision", "ks", "calibration_slope"):
        assert found[figure] == pytest.approx(wanted[figure], abs=10 * found.auc_error), figure


def test_the_histogram_suits_weak_scores_and_takes_true_ties_for_no_error():
    assert 0 < fit_shards(make_table()).auc_error < 1e-3
    assert 0 < fit_shards(make_table(), C=1e-5).auc_error < 1e-3
    assert fit_shards(make_table(), features="city").auc_error == 0


def test_a_fifth_is_held_out_however_the_table_is_cut(tmp_path):
    table = make_table().select(["x", "grade", "y"])
    found, whole = fit_shards(table), fit_shards(table, [0, ROWS])
    assert found.method == "a hold-out of 20%"
    assert found.evaluation["rows"] == pytest.approx(ROWS / 5, abs=100)
    assert (found.tp, found.fn, found.fp, found.tn) == (whole.tp, whole.fn, whole.fp, whole.tn)
    assert fit_shards(table, seed=1).log_loss != found.log_loss
    assert fit_shards(table, cv=3).evaluation["rows"] == found.rows
    found.report(tmp_path / "report.html")
    assert "a hold-out of 20%" in (tmp_path / "report.html").read_text()


def test_noise_shows_no_skill_on_the_held_out_rows():
    random = np.random.default_rng(5)
    table = pa.table(
        {"g": random.integers(0, 600, ROWS).astype(str), "y": random.random(ROWS) < 0.5}
    )
    found = fit_shards(table, C=10, holdout=0.3)
    assert found.model.evaluate(table).auc > 0.7
    assert found.auc == pytest.approx(0.5, abs=0.06)
    assert ("no-skill", None) in notices(found)


@pytest.mark.parametrize(
    ("name", "value"),
    {
        **dict.fromkeys(["spline", "bin", "log", "offset", "trials", "cluster", "group"], "x"),
        **{"interact": "x:far", "test": "t.csv", "save_predictions": "p.csv", "in_order": True},
        **{"C": "auto", "threshold": "f1", "class_weight": "balanced", "solver": "gd"},
        **{"ci": "profile", "bins_by": "quantile", "delimiter": ";"},
    }.items(),
)
def test_an_option_that_shards_cannot_serve_is_refused_by_name(name, value):
    with pytest.raises(oddsmith.UsageError, match=rf"\b{name}\b") as raised:
        fit_shards(make_table(), **{name: value})
    assert "distributed fit" in str(raised.value)


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({"y": ["a"] * 2500 + ["b"] * 1500}, {}, r"'a' \(2500 rows\) and 'b' \(1500 rows\); name"),
        ({"y": [0, 1] * 1999 + [2, 2]}, {}, r"'1' \(1999 rows\) and '2' \(2 rows\)"),
        ({"y": ["yes"] * 2500 + ["0"] * 1500}, {}, "name the positive class with positive=LABEL"),
        ({}, {"positive": "late"}, "has no label 'late'"),
        ({}, {"positive": "yes", "versus": "late"}, "has no label 'late'"),
        ({"y": [1] * ROWS}, {}, "needs rows of both classes"),
        ({"y": [np.nan] * ROWS}, {}, "no row has an outcome"),
        ({"w": [0] * ROWS}, {"weights": "w"}, "weights add up to 0"),
        ({"w": [1] * 3999 + [-1]}, {"weights": "w"}, "row 100, column w: the weight is -1"),
        ({}, {"missing": "error"}, r"column x has \d+ missing cells"),
        ({}, {"fold_column": "city"}, "every row needs its fold"),
        ({"fold": ["a"] * ROWS}, {"fold_column": "fold"}, "two folds or more"),
        ({"far": [-1e308, 1e308] * 2000}, {}, "column far: the numbers are too large"),
        (
            {"x": [np.nan, 1, np.nan, 2] * 1000, "far": [1, np.nan, 2, np.nan] * 1000},
            {"missing": "drop"},
            "leaves none",
        ),
        ({}, {"holdout": 1e-9}, "no row was set aside"),
        ({}, {"holdout": 1 - 1e-9}, "one class only is left"),
        ({}, {"target": None}, "name the outcome column"),
    ],
)
def test_bad_input_is_refused_for_the_table_as_a_whole(changes, options, message):
    with pytest.raises(oddsmith.Error, match=message):
        fit_shards(make_table(**changes), **options)


def test_a_column_of_too_many_levels_is_forgotten_on_the_way():
    rows = 1_000_002
    numbers = np.arange(rows)
    table = pa.table(
        {"key": pa.array(numbers).cast(pa.string()), "x": numbers % 7.5, "y": numbers % 2}
    )
    cuts = [0, rows // 2, rows]
    assert ("identifier", "key") in notices(fit_shards(table, cuts, cv=0))
    with pytest.raises(oddsmith.DataError, match="key has over 1000000 levels"):
        fit_shards(table, cuts, checks=False)
