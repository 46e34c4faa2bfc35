"""Exports of a model whose interactions list their pairs."""

import itertools
import json

import numpy as np
import pytest
from random_models import Case
from targets import assert_agreement, predictions, saved_model


def every_case(oddsmith):
    model = json.loads((oddsmith.root / "tests/fixtures/model-2-pairs.json").read_text())
    cells = {
        "shop": ["east", "north", "west", "south", None],
        "item": ["ink", "pen", "nib", None],
        "age": [20.0, 30.0, 60.0, None],
    }
    columns = map(list, zip(*itertools.product(*cells.values()), strict=True))
    case = Case(model, dict(zip(cells, columns, strict=True)))
    case.save(oddsmith)
    return case


def test_every_pair_agrees_with_predict(oddsmith, target):
    case = every_case(oddsmith)
    assert_agreement(target(case), predictions(oddsmith))


@pytest.mark.plain_build
@pytest.mark.parametrize("family", ["binomial", "multinomial", "ordinal"])
def test_a_fitted_model_agrees_with_predict(oddsmith, target, family):
    random = np.random.default_rng(0)
    a, b = ([f"v{k}" for k in random.permutation(600) % count] for count in (110, 120))
    y = random.integers(0, 2 if family == "binomial" else 3, 600)
    flags = f"--family {family} --categorical a,b --interact a:b --no-inference --cv 0"
    oddsmith.fit({"a": a, "b": b, "y": y}, f"{flags} -o model.json")
    case = Case(saved_model(oddsmith), {"a": [*a[:200], "new"], "b": [*b[:100], *b[:101]]})
    assert case.model["effects"]["pairs"][2]
    case.save(oddsmith)
    assert_agreement(target(case), predictions(oddsmith))


def test_a_scorecard_has_a_line_for_each_pair_and_one_for_the_rest(oddsmith):
    case = every_case(oddsmith)
    lines = oddsmith.rows("export -m model.json --to scorecard")
    points = {(line["column"], line["bin"]): int(line["points"]) for line in lines}
    assert [name for column, name in points if column == "age:shop"] == [
        *("[30,50):west", "(missing):west", "[50,inf):east", "(unseen)")
    ]
    bins = {20: "[-inf,30)", 30: "[30,50)", 60: "[50,inf)"}
    scored = oddsmith.rows("predict rows.csv -m model.json --points")
    for row, shop, item, age in zip(scored, *case.rows.values(), strict=True):
        cells = {"shop": shop, "item": item, "age": bins.get(age)}
        total = points["(base)", ""]
        for column in (*cells, "shop:item", "age:shop"):
            name = ":".join(cells[part] or "(missing)" for part in column.split(":"))
            total += points[column, name if (column, name) in points else "(unseen)"]
        assert int(row["points"]) == total
