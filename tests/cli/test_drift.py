"""What a model remembers of its training rows, and what scoring says of rows unlike them."""

import json
import re

import numpy as np
import pytest

SEEN = ("low", "high", "zero_or_one", "missing_share")


def seen(oddsmith):
    columns = json.loads(oddsmith.read("m.json"))["columns"]
    return {n: tuple(columns[key][i] for key in SEEN) for i, n in enumerate(columns["name"])}


@pytest.mark.parametrize("flags", ["", "--spline x --log pay", "--bin x --missing flag"])
@pytest.mark.parametrize("rows", [203, 20_003])
def test_the_model_records_what_training_saw(oddsmith, rows, flags):
    rng = np.random.default_rng(rows)
    table = {
        "x": rng.normal(size=rows),
        "pay": 1e9 + rng.exponential(size=rows),
        "treated": rng.integers(2, size=rows).astype(float),
        "smokes": rng.integers(2, size=rows).astype(float),
        "nearly": rng.integers(2, size=rows).astype(float),
        "city": rng.choice(["Rome", "Oslo", ""], rows),
        "w": rng.integers(3, size=rows).astype(float),
        "y": rng.integers(2, size=rows),
    }
    table["w"][:3] = 0, 1, 1
    table["x"][0] = 1e6  # in a row that does not count
    table["smokes"][1] = np.nan
    table["nearly"][2] = 0.999
    oddsmith.fit(table, f"--weights w --cv 0 -o m.json {flags}")
    counted = {name: column[table["w"] > 0] for name, column in table.items()}
    assert seen(oddsmith) == {
        "x": (counted["x"].min(), counted["x"].max(), False, 0),
        "pay": (counted["pay"].min(), counted["pay"].max(), False, 0),
        "treated": (0, 1, True, 0),
        "smokes": (0, 1, True, 1 / len(counted["x"])),
        "nearly": (0, 1, False, 0),
        "city": (None, None, False, np.mean(counted["city"] == "")),
    }


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("1 1:5 2:1 3:-2\n0 1:7\n1 1:6 3:-1\n", [(5, 7, False), (0, 1, True), (-2, 0, False)]),
        ("1 2:1\n0 1:1\n", [(0, 1, True), (0, 1, True)]),
    ],
)
def test_an_absent_sparse_cell_counts_as_zero(oddsmith, rows, expected):
    oddsmith.write("data.svm", rows * 3)
    oddsmith.run("fit data.svm --cv 0 -o m.json")
    assert [cells[:3] for cells in seen(oddsmith).values()] == expected


def customers(rows, seed):
    rng = np.random.default_rng(seed)
    table = {
        "age": rng.uniform(18, 80, rows),
        "income": rng.lognormal(10, 1, rows),
        "gains": rng.lognormal(5, 1.5, rows) * (rng.random(rows) < 0.2),
        "member": rng.integers(2, size=rows).astype(float),
        "visits": np.where(rng.random(rows) < 0.3, np.nan, rng.poisson(4, rows)),
        "city": rng.choice(["Rome", "Oslo", ""], rows, p=[0.5, 0.45, 0.05]),
    }
    return table | {"y": (rng.random(rows) < table["age"] / 100).astype(int)}


def alarms(oddsmith, table, line="predict new.csv -m m.json"):
    oddsmith.write("new.csv", table)
    return re.findall(r"\[(out-of-range|new-gaps)\]: (\w+)", oddsmith.run(line).stderr)


@pytest.fixture
def trained(oddsmith):
    oddsmith.fit(customers(1000, 0), "--cv 0 -o m.json")
    return oddsmith


@pytest.mark.parametrize("rows", [1, 3, 30, 1000, 20_000])
def test_more_of_the_same_rows_raise_nothing(trained, rows):
    for seed in range(1, 6):
        assert alarms(trained, customers(rows, seed)) == []


@pytest.mark.parametrize(
    ("column", "factor"),
    [("age", 12), ("age", 1 / 12), ("income", 100), ("income", 1e-3), ("gains", 1e-3)],
)
def test_a_change_of_units_is_noticed(trained, column, factor):
    table = customers(3000, 1)
    table[column] *= factor
    assert alarms(trained, table) == [("out-of-range", column)]


def test_the_notice_gives_the_count_and_the_range(oddsmith):
    oddsmith.fit({"x": list(range(20, 61)) * 5, "y": [0, 1] * 102 + [1]}, "--cv 0 -o m.json")
    said = oddsmith.run("predict - -m m.json", stdin="x\n999\n999\n61\n" + "30\n" * 47).stderr
    assert "x: 2 of 50 numbers lie far outside the training range, 20 to 60" in said


@pytest.mark.parametrize(
    "line",
    [
        "predict new.csv -m m.json",
        "evaluate new.csv -m m.json",
        "calibrate new.csv -m m.json -o new.json",
        "fit data.csv -t y --test new.csv",
        "fit data.csv -t y --test new.csv --bin age --spline income",
    ],
)
def test_every_command_that_scores_rows_notices(trained, line):
    table = customers(300, 1)
    table["age"] *= 12
    table["visits"][:270] = np.nan
    table["city"][:150] = ""
    assert sorted(alarms(trained, table, line)) == [
        ("new-gaps", "city"),
        ("new-gaps", "visits"),
        ("out-of-range", "age"),
    ]


@pytest.mark.parametrize(
    ("case", "noticed"), [("age=85", 0), ("age=480", 1), ("age=1.5", 1), ("member=2", 1)]
)
def test_one_case_is_noticed_only_when_far_out(trained, case, noticed):
    assert trained.run(f"explain -m m.json {case}").stderr.count("[out-of-range]") == noticed


def test_a_few_gaps_are_not_new_gaps(trained):
    table = customers(4, 1)
    table["age"][:] = np.nan
    assert alarms(trained, table) == []


def test_gaps_that_training_dropped_are_not_new(oddsmith):
    oddsmith.fit(customers(1000, 0), "--missing drop --cv 0 -o m.json")
    assert alarms(oddsmith, customers(1000, 1)) == []


def test_a_model_that_recorded_nothing_notices_nothing(trained):
    model = json.loads(trained.read("m.json"))
    for key in SEEN:
        del model["columns"][key]
    trained.write("m.json", json.dumps(model))
    table = customers(100, 1)
    table["age"] *= 1000
    table["income"][:] = np.nan
    assert alarms(trained, table) == []


def test_a_libsvm_feature_that_training_never_saw(oddsmith):
    oddsmith.write("data.svm", "1 1:1 2:1 3:2\n0 1:1 3:1\n1 1:1 3:3\n0 1:1 2:1\n" * 3)
    oddsmith.run("fit data.svm --cv 0 -o m.json")  # f1 is constant, and left out
    oddsmith.write("new.svm", "1 1:1 2:1 8:0\n0 3:1 9:1\n1 7:1 9:2\n")
    for command in ("predict", "evaluate"):
        assert "unseen" not in oddsmith.run(f"{command} data.svm -m m.json --strict").stderr
        said = oddsmith.run(f"{command} new.svm -m m.json").stderr
        assert "2 rows have a feature that the model lacks (first f9, at new.svm, line 2)" in said
        said = oddsmith.refusal(f"{command} new.svm -m m.json --strict", 1)
        assert "line 2: the model has no feature f9" in said


@pytest.mark.parametrize(("flags", "own"), [("--na=-999", "-999"), ("", "NA")])
def test_the_models_spellings_of_missing_hold_beside_others(oddsmith, flags, own):
    oddsmith.fit({"x": [1, 2, 3, 4, 5, 9], "y": [0, 1, 0, 1, 1, 1]}, f"--cv 0 -o m.json {flags}")
    rows = oddsmith.rows("predict - -m m.json --na unknown", stdin=f"x\n4\n{own}\nunknown\n")
    assert len(rows) == 3 and rows[0] == rows[1] == rows[2]
