"""The text for people says what the JSON says, in the order in which they need it."""

import re
import unicodedata

import numpy as np
import pytest
from samples import by_term, numbers, people

CANCER = "fit examples/wdbc.csv -t diagnosis -p M"


def summary(oddsmith, table, flags=""):
    oddsmith.write("data.csv", table)
    return oddsmith.run(f"fit data.csv -t y {flags}").stdout


def cells(text, first):
    (line,) = (line for line in text.splitlines() if line.startswith(f"  {first}  "))
    return re.split(r" {2,}", line.strip())


def test_the_main_job_in_about_one_screen(oddsmith):
    text, found = oddsmith.run(CANCER).stdout, oddsmith.json(CANCER)["evaluation"]
    tp, fn, fp, tn = (found[key] for key in ("tp", "fn", "fp", "tn"))
    parts = [
        "diagnosis = M (the positive class, against B): 212 of 569 rows",
        "comma-separated, with a header",
        "5-fold cross-validation (out-of-fold)",
        "confusion matrix",
        f"Caught {tp} of 212, missed {fn}, {fp} false alarms; accuracy {found['accuracy']:.1%} "
        "against 62.7% for always answering B.",
        f"AUC          {found['auc']:.3f} (c-statistic; 95% interval",
        "(sensitivity; 95% interval",
        "(PPV; 95% interval",
        "Calibration",
        "--threshold",
        "ridge (l2) with C = 1, lambda = 1",
        "strongest columns",
        "Gaussian approximation",
    ]
    places = [text.index(part) for part in parts]
    assert places == sorted(places)
    assert cells(text, "really M")[1:] == [
        f"{tp} caught (true positives)",
        f"{fn} missed (false negatives)",
    ]
    assert cells(text, "really B")[1:] == [
        f"{fp} false alarms (false positives)",
        f"{tn} cleared (true negatives)",
    ]
    assert len(text.splitlines()) <= 50
    assert max(map(len, text.splitlines())) <= 100


def test_five_hundred_columns_take_no_more_room(oddsmith):
    text = summary(oddsmith, numbers(200, 500), "--cv 2")
    assert re.search(r"x0, x1, .* and\s+4\d\d\s+more", text, re.DOTALL)
    assert len(text.splitlines()) <= 50


def test_how_each_column_was_read(oddsmith):
    table = people(missing=True) | {"w": np.ones(400), "id": np.arange(400)}
    table["y"] = np.where(np.arange(400) < 2, "", table["y"])
    text = summary(oddsmith, table, "--weights w --log income")
    assert re.search(r"Numbers +age \(\d+ missing values\), noise\n", text)
    assert re.search(r"Levels +city \(4 levels", text)
    for part in ("income (log)", "w (weights)", "id (identifier)", "2 rows without an outcome"):
        assert part in text


def test_the_strongest_terms_come_first(oddsmith):
    table = numbers(2000, 12)
    strengths = by_term(oddsmith.fit(table), "strength")
    del strengths["(intercept)"]
    listed = re.findall(r"^  (x\d+) ", summary(oddsmith, table), re.MULTILINE)
    assert listed == sorted(strengths, key=strengths.get, reverse=True)[:8]


@pytest.mark.parametrize("reference", ["female", "male"])
def test_a_level_is_listed_whichever_side_the_lasso_keeps(oddsmith, reference):
    table = numbers(400, 1)
    table["x0"] = np.where(table["x0"] > 0, "male", "female")
    text = summary(oddsmith, table, f"--penalty l1 --reference x0={reference}")
    assert len(re.findall(rf"^  x0=\w+ +vs {reference} ", text, re.MULTILINE)) == 1


def test_a_flag_changes_from_0_to_1(oddsmith):
    table = numbers(400, 2)
    table["x0"] = (table["x0"] > 1).astype(int)
    ratio = by_term(oddsmith.fit(table), "odds_ratio")["x0"]
    text = summary(oddsmith, table)
    assert cells(text, "x0")[1] == "0 to 1"
    assert float(cells(text, "x0")[2]) == pytest.approx(ratio, rel=0.01)
    assert cells(text, "x1")[1] == f"+{table['x1'].std():.3g}"


def test_two_levels_rank_as_the_flag_that_they_are(oddsmith):
    random = np.random.default_rng(0)
    x, male = random.normal(size=3000), random.random(3000) < 0.5
    y = (random.logistic(size=3000) < 0.7 * x + 2 * male).astype(int)  # strengths 0.7 and 1
    text = summary(oddsmith, {"x": x, "sex": np.where(male, "m", "f"), "y": y})
    assert text.index("  sex=m ") < text.index("\n  x ")


def test_an_unnamed_column_is_called_so(oddsmith):
    table = numbers(200, 2)
    table[""] = table.pop("x0")
    assert cells(summary(oddsmith, table, "-o m.json"), "(unnamed)")
    assert " * (unnamed)" in oddsmith.run("explain -m m.json").stdout
    assert cells(oddsmith.run("explain -m m.json =2").stdout, "(unnamed)")[1] == "2"


def test_scores_that_are_no_probabilities_have_a_matrix_only_at_a_given_threshold(oddsmith):
    oddsmith.write("data.csv", people())
    line = "evaluate data.csv -t y --score age"
    ranking = oddsmith.run(line).stdout
    assert "AUC" in ranking
    assert "really 1" not in ranking
    assert min(map(float, cells(ranking, "with --threshold")[1:])) >= 20
    assert "really 1" in oddsmith.run(f"{line} --threshold 60").stdout


def test_a_classical_fit_shows_its_whole_table_and_tests(oddsmith):
    result = oddsmith.fit(people(), "--penalty none")
    text = summary(oddsmith, people(), "--penalty none")
    income = result["coefficients"][2]
    _, estimate, error, ratio, _, per_deviation, _ = cells(text, "income")
    assert float(estimate) == pytest.approx(income["estimate"], rel=1e-3)
    assert float(error) == pytest.approx(income["std_error"], rel=1e-3)
    assert float(ratio) - 1 == pytest.approx(income["odds_ratio"] - 1, rel=0.05)
    assert float(per_deviation) == pytest.approx(income["odds_ratio_per_deviation"], abs=1e-3)
    assert cells(text, "city")[1:4] == ["wald", f"{result['tests'][0]['statistic']:.2f}", "2"]
    for part in (
        "city=Rome vs Athens",
        f"AIC {result['aic']:.2f}",
        f"{result['lr_statistic']:.2f}",
    ):
        assert part in text


def test_a_near_miss_is_not_rounded_to_perfection(oddsmith):
    assert "accuracy 99.999% " in oddsmith.run("evaluate --counts 50000,1,0,49999").stdout


def test_columns_line_up_whatever_the_script(oddsmith):
    oddsmith.run("define --coef 年齢=1 --coef größe=2 --coef plain=3 --coef q\u0323=4 -o m.json")
    lines = oddsmith.run("explain -m m.json").stdout.partition("(intercept)")[2].splitlines()[1:5]

    def width(character):
        wide = unicodedata.east_asian_width(character) == "W"
        return 0 if unicodedata.combining(character) else 1 + wide

    assert len({sum(map(width, line)) for line in lines}) == 1


def test_explain_walks_from_the_reasons_to_the_verdict(oddsmith):
    oddsmith.run(
        "define --intercept -30 --coef temperature=0.5 -p broken --negative fine -o m.json"
    )
    model = oddsmith.run("explain -m m.json").stdout
    assert "z = -30 + 0.5 * temperature\n" in model
    assert "temperature = 60" in " ".join(model.split())

    case = oddsmith.run("explain -m m.json temperature=64").stdout
    assert cells(case, "temperature")[1:3] == ["64", "+32.000"]
    places = [case.index(part) for part in ("z = 2,", "7.389", "0.881", "Verdict      broken")]
    assert places == sorted(places)


def test_a_product_with_a_spline_is_one_curve_without_ratios(oddsmith):
    fit = "fit examples/patients.csv -t event --features age,sex --spline age --interact age:sex"
    lines = [line.split() for line in oddsmith.run(fit).stdout.splitlines() if "age:sex" in line]
    assert ["age:sex", "(a", "curve)"] in lines
    assert not any("=" in line[0] for line in lines)


@pytest.mark.parametrize(
    ("flag", "synonym", "word"),
    [
        ("threshold", "sensitivity=0.9", "recall=0.9"),
        ("threshold", "TPR=0.8", "recall=0.8"),
        ("threshold", "ppv=0.9", "precision=0.9"),
        ("penalty", "ridge", "l2"),
        ("penalty", "Lasso", "l1"),
        ("penalty", "elastic-net", "elasticnet"),
    ],
)
def test_a_synonym_gives_what_its_word_gives(oddsmith, flag, synonym, word):
    expected = oddsmith.json(f"{CANCER} --{flag} {word}")
    if flag == "threshold":
        expected["threshold_rule"] = synonym
    assert oddsmith.json(f"{CANCER} --{flag} {synonym}") == expected
