"""evaluate and calibrate, against scikit-learn, statsmodels and the definitions."""

import numpy as np
import pytest
import statsmodels.api as sm
from reference import confusion_matrix, delong, threshold_by_rule, wilson
from samples import by_term, flattened, floats, people, scores, take, with_weights
from scipy.special import logit
from scipy.stats import ks_2samp
from sklearn import metrics

RULES = ["recall=0.8", "recall=1", "precision=0.7", "f1", "youden", "cost=4:1", "flag=0.2"]


def evaluate(oddsmith, table, flags=""):
    oddsmith.write("scores.csv", table)
    return oddsmith.json(f"evaluate scores.csv -t y --score p {flags}")["evaluation"]


def recalibration(y, z):
    """The intercept and slope together, then the intercept with the slope held at 1."""
    family = sm.families.Binomial()
    free = sm.GLM(y, sm.add_constant(z), family).fit(tol=1e-13).params
    return (*free, sm.GLM(y, np.ones(len(y)), family, offset=z).fit(tol=1e-13).params[0])


@pytest.mark.parametrize("threshold", [0.5, 0.23])
def test_every_figure(oddsmith, threshold):
    table = scores()
    y, p = table["y"], table["p"]
    called = p >= threshold
    _, slope, intercept = recalibration(y, logit(p))
    expected = confusion_matrix(y, called) | {
        "accuracy": metrics.accuracy_score(y, called),
        "baseline_accuracy": max(y.mean(), 1 - y.mean()),
        "recall": metrics.recall_score(y, called),
        "precision": metrics.precision_score(y, called),
        "specificity": metrics.recall_score(y, called, pos_label=0),
        "f1": metrics.f1_score(y, called),
        "mcc": metrics.matthews_corrcoef(y, called),
        "auc": metrics.roc_auc_score(y, p),
        "average_precision": metrics.average_precision_score(y, p),
        "ks": ks_2samp(p[y == 1], p[y == 0]).statistic,
        "log_loss": metrics.log_loss(y, p),
        "baseline_log_loss": metrics.log_loss(y, np.full(len(y), y.mean())),
        "brier": metrics.brier_score_loss(y, p),
        "calibration_slope": slope,
        "calibration_intercept": intercept,
    }
    found = evaluate(oddsmith, table, f"--threshold {threshold}")
    assert {key: found[key] for key in expected} == pytest.approx(expected)


@pytest.mark.parametrize("level", [0.95, 0.8])
def test_intervals(oddsmith, level):
    table = scores()
    found = evaluate(oddsmith, table, f"--level {level}")
    expected = {
        "auc": delong(table["y"], table["p"], level),
        "recall": wilson(found["tp"], found["tp"] + found["fn"], level),
        "precision": wilson(found["tp"], found["tp"] + found["fp"], level),
    }
    for key, limits in expected.items():
        assert [found[f"{key}_ci_low"], found[f"{key}_ci_high"]] == pytest.approx(limits), key


def test_calibration_bins(oddsmith):
    table = scores()
    table["p"][:2], table["y"][:2] = [1, 0.25], 1
    bins = evaluate(oddsmith, table, "--bins 4")["calibration"]
    assert len(bins) == 4
    for index, found in enumerate(bins):
        y, p = (table[key][np.minimum(table["p"] // 0.25, 3) == index] for key in "yp")
        expected = [
            index / 4,
            (index + 1) / 4,
            len(y),
            p.mean(),
            y.mean(),
            *wilson(y.sum(), len(y)),
        ]
        keys = ["low", "high", "rows", "mean_probability", "observed_rate", "ci_low", "ci_high"]
        assert [found[key] for key in keys] == pytest.approx(expected)


def test_quantile_bins_hold_equal_counts(oddsmith):
    bins = evaluate(oddsmith, scores(decimals=12), "--bins 5 --bins-by quantile")["calibration"]
    assert [found["rows"] for found in bins] == [60] * 5


def test_other_thresholds_count_what_they_would_catch(oddsmith):
    table = scores()
    rows = evaluate(oddsmith, table)["thresholds"]
    assert len(rows) >= 3
    for row in rows:
        assert confusion_matrix(table["y"], table["p"] >= row["threshold"]).items() <= row.items()


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("seed", range(3))
def test_threshold_rules(oddsmith, rule, seed):
    table = scores(seed=seed)
    found = evaluate(oddsmith, table, f"--threshold {rule}")
    assert found["threshold"] == threshold_by_rule(rule, table["y"], table["p"])
    assert confusion_matrix(table["y"], table["p"] >= found["threshold"]).items() <= found.items()


def test_a_rule_on_the_measured_rows_is_owned_up_to(oddsmith):
    oddsmith.write("scores.csv", scores())
    assert "notice" in oddsmith.run("evaluate scores.csv -t y --score p --threshold f1").stderr


@pytest.mark.parametrize("flags", ["--threshold f1", "--bins-by quantile --threshold flag=0.3"])
def test_weight_three_equals_three_rows(oddsmith, flags):
    table = with_weights(scores())
    weighted = evaluate(oddsmith, table, f"--weights w {flags}")
    repeated = evaluate(oddsmith, take(table, np.repeat(np.arange(300), table["w"])), flags)
    assert flattened(weighted) == pytest.approx(flattened(repeated))


def test_scores_that_are_no_probabilities_are_only_ranked(oddsmith):
    table = scores()
    found = evaluate(oddsmith, table | {"p": -100 * table["p"]})
    assert found["auc"] == pytest.approx(1 - metrics.roc_auc_score(table["y"], table["p"]))
    assert [found[key] for key in ("log_loss", "brier", "calibration_slope")] == [None] * 3


def test_a_models_rows_are_ranked_by_their_score(oddsmith):
    oddsmith.run("define --intercept 0 --coef x=1 -o m.json")
    oddsmith.write("data.csv", "x,y\n50,0\n60,0\n70,1\n80,1\n")
    found = oddsmith.json("evaluate data.csv -m m.json")["evaluation"]
    assert (found["auc"], found["log_loss"]) == pytest.approx((1, 110 / 4))


def test_four_counts(oddsmith):
    found = oddsmith.json("evaluate --counts 30,10,20,140")["evaluation"]
    expected = {"rows": 200, "accuracy": 0.85, "baseline_accuracy": 0.8, "recall": 0.75}
    expected |= {"precision": 0.6, "specificity": 0.875, "f1": 2 / 3, "auc": None}
    assert {key: found[key] for key in expected} == pytest.approx(expected)


def test_what_is_undefined_says_so(oddsmith):
    found = oddsmith.json("evaluate --counts 0,5,0,95")["evaluation"]
    assert [found[key] for key in ("recall", "precision", "mcc")] == [0, None, None]
    text = oddsmith.run("evaluate --counts 0,5,0,95").stdout
    assert "Precision    undefined" in text
    assert "nan" not in text.lower()


@pytest.mark.parametrize("flags", ["", "--intercept-only"])
def test_calibrate_folds_two_numbers_into_the_coefficients(oddsmith, flags):
    table = people()
    oddsmith.write("data.csv", table)
    oddsmith.run(
        "define --intercept -3 --coef age=0.1 --coef city=Rome=2 --threshold 0.3 -o a.json"
    )
    intercept, slope, alone = recalibration(
        table["y"], -3 + 0.1 * table["age"] + 2 * (table["city"] == "Rome")
    )
    if flags:
        intercept, slope = alone, 1

    result = oddsmith.json(f"calibrate data.csv -m a.json -o b.json {flags}")
    assert (result["intercept"], result["slope"]) == pytest.approx((intercept, slope))
    model = oddsmith.json("explain -m b.json")
    expected = {"(intercept)": intercept - 3 * slope, "age": 0.1 * slope, "city=Rome": 2 * slope}
    assert by_term(model) == pytest.approx(expected)
    assert model["threshold"] == 0.3
    scored = floats(oddsmith.rows("predict data.csv -m b.json"), "probability")
    assert scored.mean() == pytest.approx(table["y"].mean())


def test_calibrating_a_fitted_model_rescales_every_score(oddsmith):
    oddsmith.fit(people(missing=True), "--cv 0 --C 0.01 --spline age --missing flag -o a.json")
    oddsmith.write("new.csv", people(seed=4, missing=True))
    result = oddsmith.json("calibrate new.csv -m a.json -o b.json --threshold 0.2")
    old, new = (
        floats(oddsmith.rows(f"predict new.csv -m {m}.json --logit"), "logit") for m in "ab"
    )
    assert new == pytest.approx(result["intercept"] + result["slope"] * old, abs=1e-9)
    assert oddsmith.json("explain -m b.json")["threshold"] == 0.2


def labelled(labels):
    return "x,y\n" + "".join(f"{row},{label}\n" for row, label in enumerate(labels.split()))


def codes(result):
    return [notice["code"] for notice in result["notices"]]


@pytest.mark.parametrize(
    ("labels", "flags", "positive", "negative"),
    [
        ("0 0.0 -0 0 +1 1.0 1.0", "", "1.0", "0"),
        ("no NO no no Yes yes Yes", "", "Yes", "no"),
        ("F F F F T T T", "", "T", "F"),
        ("1 1 1 1 2 2.0 2", "-p 2.00", "2", "1"),
        ("1 1 1 1 0 0 0", "-p 0", "0", "1"),
        ("b B b b M M m", "-p m", "M", "b"),
    ],
)
def test_spellings_of_a_label_are_one_class(oddsmith, labels, flags, positive, negative):
    oddsmith.write("data.csv", labelled(labels))
    result = oddsmith.json(f"evaluate data.csv -t y --score x {flags}")
    assert (result["positive"], result["negative"]) == (positive, negative)
    assert (result["evaluation"]["positives"], result["evaluation"]["auc"]) == (3, 1)


@pytest.mark.parametrize(
    ("labels", "flags", "code", "words"),
    [
        ("1 2 2", "", 2, ["--positive", "'1' (1 row)", "'2' (2 rows)"]),
        ("yes 0 0", "", 2, ["--positive"]),
        ("a a a", "", 2, ["--positive"]),
        ("a b b", "-p c", 2, ["'c'", "'a'", "'b'"]),
        ("1 0 0 -1", "", 1, ["'-1' (1 row)", "'0' (2 rows)", "'1' (1 row)"]),
        ("a b c d e f g h i", "-p a", 1, ["and more"]),
        ("NA NA", "", 1, ["no row has an outcome"]),
    ],
)
def test_labels_that_are_refused(oddsmith, labels, flags, code, words):
    oddsmith.write("data.csv", labelled(labels))
    message = oddsmith.refusal(f"evaluate data.csv -t y --score x {flags}", code)
    assert [word for word in words if word not in message] == [], message


@pytest.mark.parametrize(
    ("row", "flags", "words"),
    [
        ("1,0.5,-1", "--weights n", "line 3, column n: the weight is -1"),
        ("1,0.5,", "--weights n", "line 3, column n: the weight is missing"),
        ("1,,1", "", "line 3, column p: the score is missing"),
        ("3,0.5,2", "--trials n", "line 3, column y: the number of events is 3"),
        ("0.25,0.5,8", "--trials n", "line 3, column y: the number of events is 0.25"),
        ("1,0.5,", "--trials n", "line 3, column n: the number of trials is missing"),
    ],
)
def test_a_bad_count_or_score_is_placed(oddsmith, row, flags, words):
    oddsmith.write("data.csv", f"y,p,n\n0,0.2,1\n{row}\n")
    assert words in oddsmith.refusal(f"evaluate data.csv -t y --score p {flags}", 1)


def test_trials_equal_their_rows(oddsmith):
    table = {"y": [1, 0, 30, 0], "p": [0.2, 0.4, 0.7, 0.9], "n": [49, 3, 30, 0]}
    expanded = {"y": [1] + [0] * 51 + [1] * 30, "p": [0.2] * 49 + [0.4] * 3 + [0.7] * 30}
    assert flattened(evaluate(oddsmith, table, "--trials n")) == pytest.approx(
        flattened(evaluate(oddsmith, expanded))
    )


def test_a_row_without_an_outcome_is_counted_and_need_not_be_scorable(oddsmith):
    oddsmith.run("define --coef x=1 -o m.json")
    oddsmith.write("data.csv", "id,x,y\n1,-1,0\n2,,\n3,1,1\n")
    result = oddsmith.json("evaluate data.csv -m m.json")
    assert (result["rows_without_outcome"], result["evaluation"]["rows"]) == (1, 2)
    assert codes(result) == ["no-outcome"]


def test_a_model_is_never_read_for_the_wrong_class(oddsmith):
    oddsmith.run("define --coef x=1 -o m.json")
    for labels, flags in (("no no yes", ""), ("-1 -1 +1", ""), ("1 1 2", "-p 2")):
        oddsmith.write("data.csv", labelled(labels))
        assert oddsmith.json(f"evaluate data.csv -m m.json {flags}")["evaluation"]["auc"] == 1
    assert "--positive" in oddsmith.refusal("evaluate data.csv -m m.json", 1)
    assert "probability of '1'" in oddsmith.refusal("evaluate data.csv -m m.json -p 0", 2)
    assert "model reads" in oddsmith.refusal("evaluate data.csv -m m.json -t x", 2)


@pytest.mark.parametrize(
    ("p", "flags", "expected"),
    [
        ([0.1, 0.2, 0.8, 0.9], "", []),
        ([0.1, 0.1, 0.4, 0.4], "", ["low-recall"]),
        ([0.9, 0.9, 0.6, 0.6], "", ["reversed", "no-skill"]),
        ([0, 0, 1, 1], "", ["labels-as-scores"]),
        ([0.1, 0.8, 0.8, 0.8], "--threshold precision=0.9", ["rule-not-met", "rule-on-same-rows"]),
    ],
)
def test_the_verdicts_notices(oddsmith, p, flags, expected):
    oddsmith.write("data.csv", {"y": [0, 0, 1, 1], "p": p})
    assert codes(oddsmith.json(f"evaluate data.csv -t y --score p {flags}")) == expected


@pytest.mark.parametrize(
    ("labels", "code", "word"), [("0 0 1 1", 3, "--intercept-only"), ("1 1 1", 1, "one class")]
)
def test_when_there_is_nothing_to_calibrate_to(oddsmith, labels, code, word):
    oddsmith.run("define --coef x=1 -o a.json")
    oddsmith.write("data.csv", labelled(labels))
    assert word in oddsmith.refusal("calibrate data.csv -m a.json -o b.json", code)
    assert "b.json" not in oddsmith.files()


def test_calibrating_applies_a_rule_to_the_new_scores(oddsmith):
    oddsmith.run("define --intercept -3 --coef age=0.1 --coef noise=0.3 -o a.json")
    oddsmith.write("data.csv", people())
    chosen = oddsmith.json("calibrate data.csv -m a.json -o b.json --threshold f1")["threshold"]
    again = oddsmith.json("evaluate data.csv -m b.json --threshold f1")
    assert chosen == again["evaluation"]["threshold"]


@pytest.mark.parametrize("flags", ["", "--intercept-only"])
def test_calibrating_scales_an_offset_and_keeps_only_intervals_that_hold(oddsmith, flags):
    oddsmith.fit(people(), "--cv 0 --penalty none --offset noise -o a.json")
    oddsmith.write("new.csv", people(seed=4))
    result = oddsmith.json(f"calibrate new.csv -m a.json -o b.json {flags}")
    old, new = (
        floats(oddsmith.rows(f"predict new.csv -m {m}.json --logit"), "logit") for m in "ab"
    )
    assert new == pytest.approx(result["intercept"] + result["slope"] * old, abs=1e-9)
    intercept, age = oddsmith.json("explain -m b.json")["coefficients"][:2]
    assert intercept["std_error"] is None
    assert (age["std_error"] is not None) == bool(flags)


def test_a_test_file_may_be_in_another_order_and_lack_the_weights(oddsmith):
    table = with_weights(people(missing=True))
    oddsmith.write("data.csv", table)
    target = list(table).index("y") + 1
    fresh = with_weights(people(seed=4, missing=True))
    for names, flags in ((sorted(fresh), "--weights w"), (sorted(set(fresh) - {"w"}), "")):
        oddsmith.write("new.csv", {name: fresh[name] for name in names})
        fit = oddsmith.json(f"fit data.csv -t {target} -p 0 --weights w --test new.csv -o m.json")
        alone = oddsmith.json(f"evaluate new.csv -m m.json {flags}")
        assert fit["evaluation"] | {"method": ""} == alone["evaluation"] | {"method": ""}
        assert ("unweighted-test" in [notice["code"] for notice in fit["notices"]]) == (not flags)


def test_a_model_of_trials_finds_them_again(oddsmith):
    oddsmith.fit({"x": [0, 1, 2], "y": [2, 6, 7], "n": [8, 10, 9]}, "--cv 0 --trials n -o m.json")
    found = oddsmith.json("evaluate data.csv -m m.json")["evaluation"]
    assert (found["rows"], found["positives"]) == (27, 15)
