"""What a model remembers of its training rows, and what scoring says of rows unlike them."""

import json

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
