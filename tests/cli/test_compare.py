"""The command compare. tests/r has its tests against pROC."""

import json

import numpy as np
import pytest

from tests.cli.cohorts import cohort, column, graded


@pytest.fixture
def models(oddsmith):
    """One takes sex as a number, and the other as levels."""
    oddsmith.fit(cohort(), "--features age,sex -o a.json")
    oddsmith.fit(cohort(), "--categorical sex --threshold 0.3 -o b.json")
    oddsmith.write("new.csv", cohort(seed=1))
    return oddsmith.json("compare new.csv -m a.json -m b.json")


def test_each_is_measured_as_evaluate_would(oddsmith, models):
    for entry in models["models"]:
        assert (
            entry["evaluation"]
            == oddsmith.json(f"evaluate new.csv -m {entry['name']}")["evaluation"]
        )
    back = oddsmith.json("compare new.csv -m b.json -m a.json")["difference"]
    assert back["auc_ci_high"] == pytest.approx(-models["difference"]["auc_ci_low"])
    assert "b.json is better" in oddsmith.run("compare new.csv -m a.json -m b.json").stdout


@pytest.mark.parametrize("source", ["- < new.csv", "<(gzip < new.csv)", "- < <(cat new.csv)"])
def test_a_pipe_serves_both(oddsmith, models, source):
    found = json.loads(
        oddsmith.shell(f"oddsmith compare --json -m a.json -m b.json {source}").stdout
    )
    assert found["difference"] == models["difference"]


def test_a_model_against_its_own_scores_differs_by_nothing(oddsmith, models):
    p = column(oddsmith.rows("predict new.csv -m a.json"), "probability")
    oddsmith.write("new.csv", cohort(seed=1) | {"old": p})
    difference = oddsmith.json("compare new.csv --score old -m a.json")["difference"]
    assert (difference["auc"], difference["auc_ci_high"], difference["auc_p_value"]) == (0, 0, 1)
    assert difference["log_loss"] == pytest.approx(0, abs=1e-14)


def test_weights_are_rows_and_groups_are_units(oddsmith, models):
    table = cohort(seed=1)
    oddsmith.write("weighted.csv", table | {"w": [3] * 600})
    oddsmith.write(
        "copies.csv", {n: np.repeat(c, 3) for n, c in (table | {"who": np.arange(600)}).items()}
    )
    weighted, copied, grouped = (
        oddsmith.json(f"compare {rows} -m a.json -m b.json")["difference"]
        for rows in ("weighted.csv --weights w", "copies.csv", "copies.csv --group who")
    )
    assert weighted == pytest.approx(copied, rel=1e-6)
    for key in "auc_ci_low", "log_loss_ci_high", "brier_ci_low":
        assert grouped[key] == pytest.approx(models["difference"][key], rel=0.01)


def test_several_classes_are_paired_row_by_row(oddsmith):
    table = graded()
    losses = []
    for family in "ordinal", "multinomial":
        oddsmith.fit(table, f"--family {family} -o {family}.json")
        rows = oddsmith.rows(f"predict data.csv -m {family}.json")
        losses.append(
            -np.log(
                [float(row[f"probability_{y}"]) for row, y in zip(rows, table["y"], strict=True)]
            )
        )
    line = "compare data.csv -m ordinal.json -m multinomial.json"
    found, gaps = oddsmith.json(line)["difference"], losses[1] - losses[0]
    assert found["log_loss_ci_high"] == pytest.approx(
        gaps.mean() + 1.959964 * gaps.std(ddof=1) / 600**0.5, rel=1e-5
    )
    assert found["auc"] is not None
    assert "balanced accuracy" in oddsmith.run(line).stdout


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("-m a.json", "needs two"),
        ("-m a.json -m b.json --score age", "two in all"),
        ("--score age --score marker", "--target"),
        ("-m a.json -m other.json", "predict different things"),
        ("-m a.json -m b.json --report a.json", "overwrite"),
    ],
)
def test_what_cannot_be_compared_is_refused(oddsmith, models, flags, words):
    oddsmith.run("define -t sex --coef age=0.01 -o other.json")
    assert words in oddsmith.refusal(f"compare new.csv {flags}", 2)


def test_different_thresholds_are_named(oddsmith, models):
    assert "threshold: 0.5 and 0.3" in oddsmith.run("compare new.csv -m a.json -m b.json").stdout


def test_rows_that_all_differ_alike_give_no_test(oddsmith):
    oddsmith.write("four.csv", {"y": [0, 0, 1, 1], "a": [1, 2, 3, 4], "b": [4, 3, 2, 1]})
    difference = oddsmith.json("compare four.csv -t y --score a --score b")["difference"]
    assert (difference["auc"], difference["auc_p_value"]) == (-1, None)


def test_two_groups_that_agree_do_not_narrow_the_interval(oddsmith, models):
    twice = {name: np.tile(cells, 2) for name, cells in cohort(100, seed=1).items()}
    oddsmith.write("twice.csv", twice | {"half": np.arange(200) // 100})
    plain, grouped = (
        oddsmith.json(f"evaluate twice.csv -m a.json {flags}")["evaluation"]
        for flags in ("", "--group half")
    )
    assert grouped["auc_ci_low"] < plain["auc_ci_low"]
