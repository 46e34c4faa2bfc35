"""Validation from Python, and the coverage of its intervals in simulation."""

import pickle

import numpy as np
import pytest
from scipy.special import expit

import oddsmith
from tests.cli.cohorts import cohort, graded
from tests.cli.shapes import crossed, outcomes

pytestmark = pytest.mark.filterwarnings("ignore::oddsmith.Notice")


def holds(figures, key, truth):
    return figures[f"{key}_ci_low"] <= truth <= figures[f"{key}_ci_high"]


def test_results_print_their_validation():
    table = cohort() | {"day": np.arange(600)}
    assert "optimism" in repr(oddsmith.fit(table, "y", bootstrap=5, repeats=2, by="sex"))
    assert "By day" in repr(oddsmith.fit(table, "y", time="day"))
    scored = oddsmith.evaluate(table["y"], table["age"], by=table["site"], group=table["day"] // 5)
    assert [group["group"] for group in scored.groups] == [*"abc"]
    model = oddsmith.define({"log(age)": 2, "marker'": 0.1}, -8, knots={"marker": [-1, 0, 1]})
    compared = oddsmith.compare(table, "age", model, names=["old", "new"])
    assert [entry["name"] for entry in compared.models] == ["old", "new"]
    assert "paired" in repr(compared)


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (cohort(), {"interact": [("age", "site")]}),
        (cohort(), {"penalty": "firth"}),
        (cohort(40) | {f"n{k}": np.random.default_rng(k).normal(size=40) for k in range(200)}, {}),
        (graded(), {"family": "multinomial"}),
        (graded(), {"family": "ordinal", "robust": True}),
        (crossed(), {"auto": True}),
    ],
)
def test_the_covariance_holds_the_standard_errors_and_is_saved(table, options):
    result = oddsmith.fit(table, "y", cv=0, **options)
    model = result.model
    assert np.array_equal(pickle.loads(pickle.dumps(model)).covariance, model.covariance)
    assert np.linalg.eigvalsh(model.covariance).min() > -1e-9
    errors, terms = np.sqrt(model.covariance.diagonal()), model.terms
    for entry in result.coefficients:
        first = model.classes.index(int(entry["class"])) * len(terms) if "class" in entry else 0
        assert errors[first + terms.index(entry["term"])] == pytest.approx(entry["std_error"] or 0)
    for k, cutpoint in enumerate(result.to_dict().get("cutpoints", ())):
        assert errors[len(terms) + k] == pytest.approx(cutpoint["std_error"])


def test_a_model_with_pairs_says_that_its_intervals_are_narrow():
    model = oddsmith.fit(crossed(), "y", auto=True, cv=0).model
    with pytest.warns(oddsmith.Notice, match="known-pairs"):
        model.predict_interval(crossed(5))


@pytest.mark.plain_build
@pytest.mark.parametrize(
    ("options", "truth"),
    [
        ({"penalty": "none"}, lambda a: a),
        ({}, lambda a: a),
        ({"shape": "a"}, lambda a: np.sin(2 * a)),
    ],
)
def test_a_risks_interval_covers_the_true_risk(options, truth):
    covered, at = [], {"a": np.linspace(-1.5, 1.5, 7), "b": np.linspace(1, -1, 7)}
    for seed in range(200):
        random = np.random.default_rng(seed)
        a, b = random.uniform(-2, 2, (2, 600))
        table = {"a": a, "b": b, "y": outcomes(random, truth(a) + b / 2 - 1)}
        _, low, high = (
            oddsmith.fit(table, "y", cv=0, charts=False, **options).model.predict_interval(at).T
        )
        risk = expit(truth(at["a"]) + at["b"] / 2 - 1)
        covered.append((low <= risk) & (risk <= high))
    assert 0.92 < np.mean(covered) < 0.985


@pytest.mark.plain_build
@pytest.mark.parametrize("rows", [200, 1000])
def test_out_of_fold_intervals_cover_the_saved_models_figures(rows):
    keys = ("calibration_slope", "calibration_intercept", "observed_expected", "specificity", "npv")
    random = np.random.default_rng(rows)

    def sample(count):
        x = random.normal(size=(8, count))
        return {f"x{k}": own for k, own in enumerate(x)} | {
            "y": outcomes(random, x[0] + x[1] / 2 - 1)
        }

    covered, future = [], sample(20000)
    for _ in range(200):
        result = oddsmith.fit(sample(rows), "y", threshold=0.3, charts=False)
        truth = result.model.evaluate(future, charts=False)
        covered.append([holds(result, key, truth[key]) for key in keys])
    assert np.mean(covered, axis=0).min() > 0.9


@pytest.mark.plain_build
@pytest.mark.parametrize("alike", [0, 1])
def test_paired_tests_and_calibration_keep_their_level(alike):
    """Two equally noisy views of one risk, in 40 groups whose rows are alike or not."""
    found = []
    for seed in range(400):
        random = np.random.default_rng(seed)
        who = np.arange(400) // 10
        a, b = (random.normal(size=(2, 400)) + alike * random.normal(size=(2, 40))[:, who]) / 2
        y = np.where(
            alike * random.random(400) > 0.5, random.random(40)[who], random.random(400)
        ) < expit(a + b)
        table = {"y": y, "a": expit(a), "b": expit(b), "p": expit(a + b), "who": who}
        group = {"group": "who"} if alike else {}
        paired = oddsmith.compare(table, "a", "b", target="y", charts=False, **group).difference
        own = oddsmith.compare(table, "p", "p", target="y", charts=False, **group).models[0][
            "evaluation"
        ]
        band = [
            point["ci_low"] <= point["probability"] <= point["ci_high"]
            for point in own["calibration_curve"]
        ]
        found.append(
            [holds(paired, key, 0) for key in ("auc", "log_loss", "brier")]
            + [
                holds(own, "calibration_slope", 1),
                holds(own, "calibration_intercept", 0),
                np.mean(band),
            ]
        )
    assert 0.915 < np.mean(found, axis=0).min() <= np.mean(found, axis=0).max() < 0.99
