"""The command monitor, against the stability index worked out by hand."""

import json

import numpy as np
import pytest
from scipy.special import expit

from tests.cli.applicants import CARD, CODE, applicants
from tests.cli.cohorts import column
from tests.cli.notices import codes


def psi(then, now):
    bins = sorted({*then, *now})
    e, a = (np.array([max(list(s).count(b), 0.5) for b in bins]) / len(s) for s in (then, now))
    return ((a - e) * np.log(a / e)).sum()


def by_column(result):
    return {entry["column"]: entry for entry in result["columns"]}


def deciles_of(then, now):
    cuts = np.sort(then[~np.isnan(then)])
    cuts = cuts[np.ceil(len(cuts) * np.arange(1, 10) / 10 - 1e-9).astype(int)]
    return [np.where(np.isnan(x), -1, np.digitize(x, cuts)) for x in (then, now)]


@pytest.fixture
def shifted(oddsmith):
    random = np.random.default_rng(0)

    def rows(count, mean, levels):
        x = random.normal(mean, 1, count)
        y = (random.random(count) < expit(x)).astype(int)
        return {"x": x, "g": random.choice([*levels], count), "y": y}

    then, now = rows(1000, 0, "abc"), rows(600, 0.6, "abdde")
    now["x"][:30] = np.nan
    oddsmith.fit(then, "--cv 0 -o m.json")
    oddsmith.write("now.csv", now)
    return then, now


def test_the_indices_are_those_of_the_definition(oddsmith, shifted):
    then, now = shifted
    result = oddsmith.json("monitor now.csv -m m.json")
    found = by_column(result)
    assert found["x"]["psi"] == pytest.approx(psi(*deciles_of(then["x"], now["x"])))
    assert found["g"]["psi"] == pytest.approx(
        psi(then["g"], np.where(now["g"] > "c", "new", now["g"]))
    )
    assert {e["level"]: e["rows"] for e in found["g"]["new_levels"]} == {
        k: (now["g"] == k).sum() for k in "de"
    }
    scores = [
        column(oddsmith.rows(f"predict {f}.csv -m m.json"), "probability") for f in ("data", "now")
    ]
    assert result["psi"] == pytest.approx(psi(*deciles_of(*scores)))
    measured = oddsmith.json("evaluate now.csv -m m.json")["evaluation"]
    for key in ("auc", "auc_ci_low", "log_loss", "tp", "calibration_slope"):
        assert result["evaluation"][key] == pytest.approx(measured[key])


@pytest.mark.usefixtures("shifted")
def test_a_limit_fails_the_job_after_the_result_is_out(oddsmith):
    done = oddsmith.run("monitor now.csv -m m.json --max-psi 2 --json --report r.html", 1)
    assert [entry["column"] for entry in json.loads(done.stdout)["exceeded"]] == ["g"]
    assert "--max-psi 2 for g" in done.stderr and b"(unseen)" in oddsmith.read("r.html")
    oddsmith.run("monitor data.csv -m m.json --max-psi 1e-9")


@pytest.mark.parametrize(
    "flags",
    [CARD, "--auto", f"--special income={CODE} --prior 0.1", "--family ordinal", "--weights w"],
)
def test_the_training_rows_have_not_moved(oddsmith, flags):
    table = applicants(6000)
    oddsmith.fit(table | {"w": np.arange(6000) % 3}, f"{flags} --ignore twin --cv 0 -o m.json")
    result = oddsmith.json(f"monitor data.csv -m m.json {flags if 'weights' in flags else ''}")
    assert max(entry["psi"] for entry in result["columns"]) < 1e-12
    assert result["psi"] is None if "ordinal" in flags else result["psi"] < 1e-12


@pytest.mark.usefixtures("shifted")
def test_calibrating_moves_no_row_to_another_bin(oddsmith):
    oddsmith.run("calibrate now.csv -m m.json -o moved.json")
    assert oddsmith.json("monitor data.csv -m moved.json")["psi"] < 1e-12


@pytest.mark.parametrize(
    ("flags", "groups"),
    [
        ("--time day", ["2024-11", "2024-12", "2025-01", "(missing)"]),
        ("--time stamp --period quarter", ["2024-Q4", "2025-Q1", "(missing)"]),
        ("--time day --period week", ["2024-11-25", "2024-12-30", "(missing)"]),
        ("--time serial --period day", ["2000-02-29", "2024-12-31", "2025-01-01", "(missing)"]),
        ("--by wave", ["2", "9", "10", "(missing)"]),
    ],
)
def test_a_period_is_its_rows_alone(oddsmith, shifted, flags, groups):
    now = shifted[1]
    extra = {
        "day": ["2025-01-01", "2024-11-30", "2024-12-31", None],
        "stamp": [20250101, 20241130, 20241231, None],
        "serial": [45658, 36585, 45657, None],
        "wave": [10, 2, 9, None],
    }
    oddsmith.write("dated.csv", now | {name: cells * 150 for name, cells in extra.items()})
    oddsmith.write("last.csv", {name: cells[3::4] for name, cells in now.items()})
    periods = oddsmith.json(f"monitor dated.csv -m m.json {flags}")["periods"]
    alone = oddsmith.json("monitor last.csv -m m.json")
    assert [period["group"] for period in periods] == groups
    assert periods[-1]["psi"] == alone["psi"]
    assert periods[-1]["evaluation"]["auc"] == alone["evaluation"]["auc"]


def test_outcomes_may_be_absent_or_late(oddsmith, shifted):
    now = shifted[1]
    oddsmith.write("bare.csv", {"x": now["x"], "g": now["g"]})
    oddsmith.write("blank.csv", now | {"y": [None] * 600})
    oddsmith.write("late.csv", now | {"y": [*now["y"][:200], *[None] * 400]})
    bare, blank, late = (
        oddsmith.json(f"monitor {f}.csv -m m.json") for f in ("bare", "blank", "late")
    )
    assert bare["evaluation"] is None and blank["evaluation"] is None
    assert bare["psi"] == blank["psi"] == late["psi"]
    assert late["evaluation"]["rows"] == 200 and "no-outcome" in codes(late)


@pytest.mark.plain_build
@pytest.mark.usefixtures("shifted")
def test_more_rows_than_it_keeps_are_measured_all_but_exactly(oddsmith):
    random = np.random.default_rng(1)
    x = random.normal(size=600_000)
    rows = np.c_[x, random.random(len(x)) < expit(x)]
    np.savetxt(oddsmith.folder / "big.csv", rows, "%.8f,a,%d", header="x,g,y", comments="")
    found, exact = (
        oddsmith.json(f"{c} big.csv -m m.json")["evaluation"] for c in ("monitor", "evaluate")
    )
    assert (found["tp"], found["fp"]) == pytest.approx((exact["tp"], exact["fp"]), abs=1e-6)
    assert (found["auc"], found["log_loss"]) == pytest.approx(
        (exact["auc"], exact["log_loss"]), abs=1e-6
    )


def test_chance_passes_its_limit_about_one_time_in_twenty(oddsmith):
    random = np.random.default_rng(3)

    def rows(count):
        return {f"x{j}": random.normal(size=count).round(3) for j in range(300)}

    oddsmith.fit(rows(500) | {"y": random.integers(0, 2, 500)}, "--cv 0 -o m.json")
    oddsmith.write("now.csv", rows(200))
    found = oddsmith.json("monitor now.csv -m m.json")["columns"]
    assert 0.02 < np.mean([entry["psi"] > entry["psi_by_chance"] for entry in found]) < 0.1


def test_a_model_of_the_first_release_gets_a_clear_message(oddsmith):
    model = min((oddsmith.root / "tests/released/0.1/models").glob("*.json"))
    oddsmith.write("rows.csv", "x\n1\n")
    assert "fit it again" in oddsmith.refusal(f"monitor rows.csv -m {model}", 1)


@pytest.mark.usefixtures("shifted")
def test_a_column_has_not_moved_within_its_own_values(oddsmith):
    result = oddsmith.json("monitor data.csv -m m.json --by g --max-psi 0.25")
    assert [[*by_column(period)] for period in result["periods"]] == [["x"]] * 3
