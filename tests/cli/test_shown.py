"""What the text prints is so: thresholds, rankings, steps, and folded notices."""

import re

import numpy as np
import pytest
from samples import by_term, numbers, people

RULES = ["youden", "f1", "recall=0.8", "precision=0.7", "cost=5:1"]
COUNTS = ("tp", "fn", "fp")


def cells(text, first):
    line = next(line for line in text.splitlines() if line.startswith(f"  {first}  "))
    return re.split(r" {2,}", line.strip())


def threshold_table(text):
    """{threshold as printed: [caught, missed, false alarms]}"""
    rows = [cells(text, name)[1:] for name in ("caught", "missed", "false alarms")]
    counts = [[int(cell.replace(",", "")) for cell in column] for column in zip(*rows, strict=True)]
    return dict(zip(cells(text, "with --threshold")[1:], counts, strict=True))


def counts_at(oddsmith, line, threshold):
    found = oddsmith.json(f"{line} --threshold={threshold}")["evaluation"]
    return [found[key] for key in COUNTS]


def strongest(text):
    table = text.partition("strongest columns")[2].splitlines()[2:]
    return [re.split(r" {2,}", line.strip()) for line in table if line.startswith("  ")]


def outcome(random, z):
    return (random.logistic(size=len(z)) < z).astype(int)


@pytest.mark.parametrize("seed", range(10))
def test_a_printed_threshold_gives_its_printed_counts(oddsmith, seed):
    """The scores crowd ever closer, around values at which rounding carries."""
    random = np.random.default_rng(seed)
    z = random.normal(size=300)
    centre, width = [0.63, 0.99999, -40, 1e-7, 1e6][seed % 5], 10.0 ** -(2 + seed)
    oddsmith.write("data.csv", {"s": centre * (1 + width * z), "y": outcome(random, 2 * z)})
    line = "evaluate data.csv -t y --score s"
    text = oddsmith.run(f"{line} --threshold {RULES[seed % len(RULES)]}").stdout
    table = threshold_table(text)
    used = re.search(r"at threshold (\S+)", text)[1]
    assert f"Caught {table[used][0]} of" in text
    assert {printed: counts_at(oddsmith, line, printed) for printed in table} == table


@pytest.mark.parametrize("how", ["", "--holdout 0.3", "--test data.csv"])
@pytest.mark.parametrize("rule", ["youden", "recall=0.8"])
def test_a_fits_table_of_thresholds_is_what_each_would_give(oddsmith, how, rule):
    oddsmith.write("data.csv", numbers(1500, 3))
    line = f"fit data.csv -t y {how}"
    text = oddsmith.run(f"{line} --threshold {rule}").stdout
    table = threshold_table(text)
    assert {printed: counts_at(oddsmith, line, printed) for printed in table} == table
    assert max(map(len, table)) <= 9
    assert ("own threshold" in text) == ("--test" not in how)
    assert ("ideal 0)" in text) == ("--test" in how)


def test_the_last_rows_keep_their_calibration_intercept(oddsmith):
    oddsmith.write("data.csv", numbers(400, 2))
    assert "ideal 0)" in oddsmith.run("fit data.csv -t y --holdout 0.3 --in-order").stdout


def test_a_typed_threshold_keeps_its_digits(oddsmith):
    oddsmith.write("data.csv", numbers(200, 2))
    for line in (
        "fit data.csv -t y --threshold 0.62996 -o m.json",
        "evaluate data.csv -m m.json",
        "calibrate data.csv -m m.json",
        "explain -m m.json",
        "explain -m m.json x0=1 x1=1",
    ):
        assert re.search(r"(threshold|probability) 0\.62996\b", oddsmith.run(line).stdout), line


def test_a_case_is_not_under_a_threshold_that_it_seems_to_equal(oddsmith):
    oddsmith.run("define --coef x=1 -o m.json")
    text = " ".join(oddsmith.run("explain -m m.json x=-0.000008").stdout.split())
    assert "probability 0.499998 is under the threshold 0.5" in text


def test_whole_columns_are_ranked(oddsmith):
    """The terms of noise's spline are large, and cancel; those of city are small, and add up."""
    random = np.random.default_rng(1)
    rows = 6000
    x, noise = random.normal(size=(2, rows))
    city = random.integers(12, size=rows)
    z = 0.6 * x + 2.0 * (city % 2) - 1
    table = {"noise": noise, "x": x, "city": [f"c{k}" for k in city], "y": outcome(random, z)}
    terms = by_term(oddsmith.fit(table, "--spline noise:7 --C 1e4"), "strength")
    assert max(terms[term] for term in terms if term.startswith("noise")) > terms["x"]
    shown = strongest(oddsmith.run("fit data.csv -t y --spline noise:7 --C 1e4").stdout)
    assert [row[0].partition("=")[0] for row in shown] == ["city"] * 6 + ["x", "noise"]
    assert float(shown[0][-1]) == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize(("low", "high"), [(0, 1), (1, 2), (-1, 1)])
def test_two_values_and_a_missing_cell_are_shown_from_one_to_the_other(oddsmith, low, high):
    random = np.random.default_rng(2)
    treated = random.random(1000) < 0.1
    column = np.where(treated, high, low).astype(float)
    column[0] = np.nan
    result = oddsmith.fit({"treated": column, "y": outcome(random, 1.2 * treated - 1)})
    row = cells(oddsmith.run("fit data.csv -t y").stdout, "treated")
    assert row[1] == f"{low} to {high}"
    ratio = by_term(result, "odds_ratio")["treated"] ** (high - low)
    assert float(row[2]) == pytest.approx(ratio, abs=0.005)
    assert "per SD" not in oddsmith.run("fit data.csv -t y --penalty none").stdout


@pytest.mark.parametrize("penalty", ["l2", "none"])
def test_a_main_effect_says_where_it_holds(oddsmith, penalty):
    flags = f"--penalty {penalty} --features age,city --interact age:city"
    result = oddsmith.fit(people(), f"{flags} -o m.json")
    places, ratios = by_term(result, "holds_at"), by_term(result, "odds_ratio")
    assert (places["age"], places["city=Rome"]) == ("city=Athens", "age=0")
    assert places["age:city=Rome"] is None

    def odds(age, city):
        return oddsmith.json(f"explain -m m.json age={age} city={city}")["odds"]

    assert odds(41, "Athens") / odds(40, "Athens") == pytest.approx(ratios["age"])
    assert odds(0, "Rome") / odds(0, "Athens") == pytest.approx(ratios["city=Rome"])
    for line in (f"fit data.csv -t y {flags}", "explain -m m.json"):
        text = oddsmith.run(line).stdout
        assert "at city=Athens" in " ".join(cells(text, "age"))
        assert "at age=0" in text


@pytest.mark.parametrize("scale", [1e-2, 1e-6])
@pytest.mark.parametrize("penalty", ["l2", "none"])
def test_a_ratio_is_for_a_step_that_the_column_spans(oddsmith, penalty, scale):
    random = np.random.default_rng(3)
    x = random.normal(size=500)
    result = oddsmith.fit({"x": 3 * scale * x, "y": outcome(random, x)}, f"--penalty {penalty}")
    text = oddsmith.run(f"fit data.csv -t y --penalty {penalty}").stdout
    ratio, step = re.search(r"([\d.]+) +per (\S*\d)", " ".join(cells(text, "x"))).groups()
    assert float(step) == scale
    assert float(ratio) == pytest.approx(
        np.exp(scale * by_term(result, "estimate")["x"]), abs=0.005
    )


def test_the_auc_within_folds_is_shown_when_it_differs(oddsmith):
    random = np.random.default_rng(4)
    flag = random.integers(2, size=200)
    found = oddsmith.fit({"x": flag, "y": outcome(random, flag - 0.5)}, "--cv 20")["evaluation"]
    text = oddsmith.run("fit data.csv -t y --cv 20").stdout
    assert f"{found['auc_within_folds']:.3f} within folds" in text
    oddsmith.write("data.csv", numbers(3000, 2))
    assert "within folds" not in oddsmith.run("fit data.csv -t y").stdout


def test_the_null_test_is_called_what_it_is(oddsmith):
    oddsmith.write("data.csv", people())
    line = "fit data.csv -t y --penalty none"
    assert "Null test    likelihood ratio" in oddsmith.run(line).stdout
    assert "Null test    Wald" in oddsmith.run(f"{line} --robust").stdout


def test_notices_are_folded_by_what_happens_and_the_gravest_leads(oddsmith):
    table = numbers(400, 3)
    for j in range(3):
        table[f"x{j}"][: 1 + 5 * j] = np.nan
    table["kind"] = np.array(["", "a", "b", "a"])[np.arange(400) % 4]
    table["after"] = table["y"] + np.arange(400) / 1e4
    result = oddsmith.fit(table)
    assert sum(notice["code"] == "missing" for notice in result["notices"]) == 4
    lines = oddsmith.run("fit data.csv -t y").stderr.splitlines()
    assert lines[0].startswith("notice [leak]: after ")
    of_numbers, of_text = lines[-2:]
    assert re.match(r"notice \[missing\]: x0 has 1 .* x1 \(6\), x2 \(11\); the mean", of_numbers)
    assert re.match(r"notice \[missing\]: kind has 100 .* the level", of_text)
