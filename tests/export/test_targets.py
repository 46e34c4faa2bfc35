"""SQL, C and ONNX, run by the real thing, agree with predict."""

import math
import random

import pytest
from random_models import Builder, Case, many_levels_case, random_case, wide_case
from targets import assert_agreement, predictions, saved_model

plain_build = pytest.mark.plain_build


def check(oddsmith, target, case, flags=""):
    case.save(oddsmith)
    expected = predictions(oddsmith, flags)
    assert len(expected) == case.count
    assert_agreement(target(case, flags), expected)
    return expected


def defined(oddsmith, flags, rows):
    oddsmith.run(f"define {flags} -o model.json")
    case = Case(saved_model(oddsmith), rows)
    case.write_rows(oddsmith)
    return case


@pytest.mark.parametrize(
    "seed", [0, 5, *(pytest.param(seed, marks=plain_build) for seed in (1, 2, 3, 4, 6, 7, 8, 9))]
)
def test_a_random_model_agrees_with_predict(oddsmith, target, seed):
    probabilities = [p for p, _ in check(oddsmith, target, random_case(seed))]
    assert {0, 1} <= set(probabilities)
    assert sum(0.01 < p < 0.99 for p in probabilities) > 20


@plain_build
def test_a_fitted_model_agrees_with_predict(oddsmith, target):
    oddsmith.run(
        "fit examples/credit.csv -t defaulted --cv 0 --threshold 0.2 --missing flag --spline age "
        "--log income --bin amount --categorical months --interact age:housing "
        "--interact amount:purpose -o model.json"
    )
    model, table = saved_model(oddsmith), oddsmith.read_rows("examples/credit.csv")[:150]
    rows = {
        name: [(str if levels else float)(row[name]) if row[name] else None for row in table]
        for name, levels in zip(model["columns"]["name"], model["columns"]["levels"], strict=True)
    }
    assert len({label for _, label in check(oddsmith, target, Case(model, rows))}) == 2


@plain_build
def test_a_sum_longer_than_the_deepest_expression(oddsmith, target):
    check(oddsmith, target, wide_case(1030))


@plain_build
def test_thousands_of_levels(oddsmith, target):
    check(oddsmith, target, many_levels_case(2500))


@plain_build
@pytest.mark.parametrize("threshold", [0, 0.5, 1])
def test_a_row_on_the_fence_is_positive(oddsmith, target, threshold):
    rows = {"x": [60.0, 59.999999, -3000.0, 3000.0]}
    case = defined(oddsmith, "--intercept -30 --coef x=0.5 --threshold 0.9", rows)
    labels = [label for _, label in check(oddsmith, target, case, f"--threshold {threshold}")]
    assert "".join(labels) == {0: "1111", 0.5: "1001", 1: "0001"}[threshold]


@plain_build
def test_the_logarithm_of_a_tiny_number_keeps_its_digits(oddsmith, target):
    rows = {"x": [1e-17, 3e-16, -2e-15, 1.2345e-14, 0.0]}
    check(oddsmith, target, defined(oddsmith, "--coef 'log1p(x)=1e14'", rows))


@plain_build
def test_a_row_that_predict_refuses_gets_no_score(oddsmith, target):
    builder = Builder(offset=4)
    for name, points in {"number": None, "log1p": None, "bins": [0], "spline": [0, 1, 2]}.items():
        builder.effect(name, builder.column(name), points)
    names = [*builder.columns["name"], "offset"]
    builder.column("offset", fill=0.0)
    faults = [(name, None) for name in names] + [("log1p", -1.0), ("log1p", -2.0)]
    faults += [("number", math.inf), ("number", -math.inf)]
    rows = {name: [v if at == name else 1.0 for at, v in faults] + [1.0] for name in names}
    case = Case(builder.model(iter([0.1, 0.2, 0.3, 0.4, 0.5, 0, 0.6]).__next__), rows)
    case.save(oddsmith)
    oddsmith.run("predict rows.csv -m model.json", code=1)
    *refused, (probability, _) = target(case)
    assert refused == [(None, None)] * len(faults)
    assert 0.5 < probability < 1


@plain_build
@pytest.mark.parametrize(
    "terms",
    [
        "x=0",
        "'x=[-inf,inf)=2'",
        "x=0 --coef 'x=(missing)=1'",
        "city=Rome=0",
        "'city=(missing)=1'",
        "x:x=1",
    ],
)
def test_the_smallest_models(oddsmith, target, terms):
    rows = {"x": [1.0, None if "missing" in terms else 2.0], "city": ["Rome", None]}
    check(oddsmith, target, defined(oddsmith, f"--intercept 0.3 --coef {terms}", rows))


@plain_build
def test_a_model_of_the_intercept_alone(oddsmith, target):
    case = defined(oddsmith, "--intercept -1", {"x": [1.0, 2.0]})
    if target.name == "onnx":
        assert "reads no column" in oddsmith.refusal("export -m model.json --to onnx", 1)
    else:
        check(oddsmith, target, case)


@plain_build
def test_a_prefix_makes_room_for_a_column_named_probability(oddsmith, target):
    rows = {"probability": [0.1, 0.9], "prediction": ["a", "b"]}
    case = defined(oddsmith, "--intercept -2 --coef probability=4 --coef prediction=a=0.5", rows)
    assert_agreement(target(case, "--prefix risk"), predictions(oddsmith))


@plain_build
def test_the_tables_other_columns_are_not_taken_for_the_results(oddsmith, target):
    chance = random.Random(0)
    names = ["probability", "prediction", "z", "s", "t", "x"]
    rows = {name: [chance.gauss(0, 1) for _ in range(20)] for name in names}
    check(oddsmith, target, defined(oddsmith, "--coef x=1", rows))
