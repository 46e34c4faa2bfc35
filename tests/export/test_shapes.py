"""Exports of shapes and surfaces."""

import itertools
import json

import numpy as np
import pytest
from random_models import Case
from targets import assert_agreement, predictions, saved_model

from tests.cli.shapes import crossed


def test_every_stretch_and_knot_agrees_with_predict(oddsmith, target):
    model = json.loads((oddsmith.root / "tests/fixtures/model-2-shapes.json").read_text())
    cells = {
        "age": [-1e300, 18.0, 25.5, 40.0, 61.0, 80.0, 1e300, None],
        "dose": [-1.0, 0.0, 5e-324, 0.7, 2.0, 9.0, None],
        "city": ["Oslo", "Rome", "Paris", None],
        "smokes": ["no", "yes"],
    }
    columns = map(list, zip(*itertools.product(*cells.values()), strict=True))
    case = Case(model, dict(zip(cells, columns, strict=True)))
    case.save(oddsmith)
    assert_agreement(target(case), predictions(oddsmith))


@pytest.mark.plain_build
def test_a_fitted_model_agrees_with_predict(oddsmith, target):
    assert len(oddsmith.fit(crossed(), "--auto --cv 0 -o model.json")["pairs"]) == 4
    rows = {name: cells.tolist() for name, cells in crossed(300, seed=1).items() if name != "y"}
    rows["c"] = [None if np.isnan(cell) else cell for cell in rows["c"]]
    case = Case(saved_model(oddsmith), rows | {"flag": [*map(float, rows["flag"])]})
    case.save(oddsmith)
    assert_agreement(target(case), predictions(oddsmith))
