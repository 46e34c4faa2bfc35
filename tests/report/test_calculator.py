"""The calculator against predict and explain."""

import shlex

import numpy as np
import pytest
from pages import FIT, mixed, write_sparse

pytestmark = pytest.mark.plain_build

CASES = [
    {"age": "33.3", "pay": "12", "dose": "0.7", "city": "Rome", "shift": "0.2", "count": "1"},
    {"age": "50", "pay": "-0.5", "dose": "", "city": "(missing)", "shift": "-1", "count": "3"},
    {"age": "140", "pay": "1e4", "dose": "-999", "city": "Paris", "shift": "0", "count": "0"},
    {"age": "", "pay": "", "dose": "-2", "city": "Oslo", "shift": "3", "count": "2"},
]


def type_case(page, case):
    for name, value in case.items():
        label = page.locator("#calculator label").filter(has=page.get_by_text(name, exact=True))
        if label.locator("select").count():
            known = [text.strip() for text in label.locator("option").all_text_contents()]
            label.locator("select").select_option(value if value in known else known[-1])
        else:
            label.locator("input").fill(value)


def probability(page):
    return float(page.get_attribute("#probability", "value"))


def explained(oddsmith, case):
    words = shlex.join(f"{name}={value}" for name, value in case.items())
    return oddsmith.json(f"explain -m model.json {words}")


@pytest.mark.parametrize(
    "flags",
    [
        "--threshold 0.2",
        "--special age=-999 --special 'count=0,1' --spline age",
        "--spline age:5 --log pay --missing flag --offset shift --na -999",
        "--bin age:30,50 --interact age:city --interact dose:pay "
        "--categorical count --penalty firth",
        "--spline age --spline pay:3 --interact age:pay --interact city:age",
    ],
)
def test_the_calculator_equals_predict_and_its_reasons_equal_explain(oddsmith, visit, flags):
    oddsmith.write("data.csv", mixed())
    page, _ = visit(f"{FIT} {flags} -o model.json")
    oddsmith.write("cases.csv", {name: [case[name] for case in CASES] for name in CASES[0]})
    for case, row in zip(CASES, oddsmith.rows("predict cases.csv -m model.json"), strict=True):
        type_case(page, case)
        assert probability(page) == pytest.approx(float(row["probability"]), rel=1e-9)
        assert page.is_visible("#called-positive") == (row["prediction"] == "1")
        assert page.is_visible("#called-negative") == (row["prediction"] == "0")

        parts = explained(oddsmith, case)["contributions"]
        parts = [part for part in parts if abs(part["logit"]) >= 0.005][:8]
        assert page.locator("#reasons bdi").all_text_contents() == [p["column"] for p in parts]
        logits = page.eval_on_selector_all("#reasons data", "(all) => all.map((e) => +e.value)")
        assert logits == pytest.approx([part["logit"] for part in parts], rel=1e-9)


def test_a_case_that_cannot_be_scored_names_its_column(oddsmith, visit):
    oddsmith.write("data.csv", mixed())
    oddsmith.run("define --coef 'log1p(pay)=1' --coef age=0.1 -o model.json")
    page, _ = visit("evaluate data.csv -m model.json")
    for case, column in (({"pay": "-1"}, "pay"), ({"pay": "1", "age": ""}, "age")):
        type_case(page, case)
        assert page.text_content("#probability") == "undefined"
        assert f"Check the value of {column}." in page.inner_text("#unscorable")
    type_case(page, {"age": "0"})
    assert probability(page) == pytest.approx(2 / 3)


def test_columns_without_a_field_count_as_missing(oddsmith, visit):
    write_sparse(oddsmith, "wide.svm", 300, 150)
    page, _ = visit("fit wide.svm --cv 0 -o model.json")
    assert "taken as missing: 50." in page.inner_text("#calculator")
    names = page.locator("#calculator label bdi").all_text_contents()
    values = page.eval_on_selector_all("#calculator input", "(all) => all.map((e) => e.value)")
    case = dict(zip(names, values, strict=True)) | {names[7]: "3"}
    type_case(page, {names[7]: "3"})
    assert probability(page) == pytest.approx(explained(oddsmith, case)["probability"], rel=1e-9)


def test_of_many_levels_the_commonest_keep_their_own_weights(oddsmith, visit):
    random = np.random.default_rng(0)
    table = {name: [f"v{k}" for k in (200 * random.random(3000) ** 2).astype(int)] for name in "ab"}
    oddsmith.write("data.csv", table | {"y": random.integers(0, 2, 3000)})
    page, _ = visit(f"{FIT} --interact a:b --cv 0 -o model.json")
    assert "Rarer levels left out" in page.inner_text("#calculator")
    for case in ({"a": "v0", "b": "v2"}, {"a": "v3", "b": "v0"}):
        type_case(page, case)
        expected = explained(oddsmith, case)["probability"]
        assert probability(page) == pytest.approx(expected, rel=1e-9)
