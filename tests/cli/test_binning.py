"""--auto-bin, --special and --prior."""

import itertools
import json

import numpy as np
import pytest
from scipy.special import expit, logit, xlogy

from tests.cli.applicants import CARD, CODE, applicants
from tests.cli.cohorts import column
from tests.cli.notices import codes


def estimates(result):
    return {row["term"]: row["estimate"] for row in result["coefficients"]}


def card_of(oddsmith, table, flags=CARD):
    result = oddsmith.fit(table, f"{flags} --cv 0 -o m.json")
    lines = {}
    for line in oddsmith.rows("export -m m.json --to scorecard --pdo 2000"):
        lines.setdefault(line["column"], []).append(line)
    return result, lines


def bins_of(lines):
    return [line for line in lines if line["bin"].startswith("[")]


def turns(lines):
    steps = np.sign(np.diff(column(bins_of(lines), "points")))
    return int((np.diff(steps[steps != 0]) != 0).sum())


@pytest.mark.parametrize("flags", ["", "--penalty none", "--penalty l1", "--C auto"])
@pytest.mark.parametrize("seed", range(2))
def test_a_card_keeps_its_rules_in_the_final_points(oddsmith, seed, flags):
    table = applicants(seed=seed)
    result, card = card_of(oddsmith, table, f"{CARD} {flags}")
    assert "noise" not in card and "no-signal" in codes(result)
    assert "noise" not in json.loads(oddsmith.read("m.json"))["columns"]["name"]
    assert (turns(card["income"]), turns(card["age"])) == (0, 1)
    assert np.all(np.diff(column(bins_of(card["income"]), "points")) > 0)
    assert np.all(np.diff(column(bins_of(card.get("twin", [])), "points")) > 0)
    for line in bins_of(card["income"]) + bins_of(card["age"]):
        assert float(line["count"]) >= 200 and 0 < float(line["events"]) < float(line["count"])
    cuts = [line["bin"][1:].split(",")[0] for line in bins_of(card["income"])[1:]]
    assert all(len(cut.rstrip("0")) <= 3 for cut in cuts)
    assert [line["bin"] for line in card["owner"]] == ["0", "1", "(missing)"]
    for name in ("income", "owner", "job"):
        counted = [line for line in card[name] if line["count"]]
        assert column(counted, "count").sum() == pytest.approx(4000)
        assert column(counted, "events").sum() == pytest.approx(table["y"].sum())
    by_bin = {line["bin"]: line for line in card["income"]}
    for name, rows in (
        (str(CODE), table["income"] == CODE),
        ("(missing)", np.isnan(table["income"])),
    ):
        assert float(by_bin[name]["count"]) == rows.sum()
        assert float(by_bin[name]["events"]) == table["y"][rows].sum()


def test_a_missing_value_that_training_never_saw_does_not_get_the_best_points(oddsmith):
    random = np.random.default_rng(0)
    late = random.poisson(0.4, 3000)
    y = (random.random(3000) < expit(late - 2)).astype(int)
    *bins, missing = card_of(oddsmith, {"late": late, "y": y}, "--auto-bin late")[1]["late"]
    assert float(missing["points"]) < column(bins, "points").max()


def likelihood(rows, events, cuts):
    n, k = (np.add.reduceat(v, [0, *cuts]) for v in (rows, events))
    rising = np.all(np.diff(k / n) > 0)
    if not rising or n.min() < 0.1 * rows.sum() or k.min() == 0 or (n - k).min() == 0:
        return -np.inf
    return (xlogy(k, k / n) + xlogy(n - k, 1 - k / n)).sum() - 0.3 * len(cuts)


@pytest.mark.parametrize("seed", range(5))
def test_the_cuts_are_the_best_of_all_that_the_rules_allow(oddsmith, seed):
    random = np.random.default_rng(seed)
    rows = random.integers(20, 90, 10)
    events = random.binomial(rows, expit(np.linspace(-2, 0.5, 10) + random.normal(0, 0.4, 10)))
    table = {"x": np.arange(10), "n": rows, "y": events}
    oddsmith.fit(table, "--trials n --auto-bin x --monotone x=up --min-bin 0.1 --cv 0 -o m.json")
    every = [c for k in range(10) for c in itertools.combinations(range(1, 10), k)]
    best = max(every, key=lambda cuts: likelihood(rows, events, cuts))
    assert json.loads(oddsmith.read("m.json"))["effects"]["points"][0] == list(best)


def test_levels_with_one_risk_are_grouped_and_score_alike(oddsmith):
    level = np.repeat([*"abcdef"], 400)
    y = np.concatenate([np.arange(400) < k for k in (40, 200, 40, 200, 41, 199)]).astype(int)
    result, card = card_of(oddsmith, {"g": level, "y": y}, "--auto-bin g --penalty none")
    assert [line["bin"] for line in card["g"]] == ["a | c | e", "b | d | f", "(unseen)"]
    assert "learnt-bins" in codes(result)
    risks = column(oddsmith.rows("predict - -m m.json", stdin="g\na\nE\nf\n"), "probability")
    assert risks == pytest.approx([121 / 1200, 121 / 1200, 599 / 1200])


def test_noise_is_seldom_kept_and_never_looks_like_skill(oddsmith):
    random = np.random.default_rng(0)
    table = {f"x{j}": random.normal(size=600).round(2) for j in range(150)}
    table |= {f"g{j}": random.choice([f"L{k}" for k in range(25)], 600) for j in range(50)}
    result = oddsmith.fit(table | {"y": random.integers(0, 2, 600)}, "--auto-bin '*'")
    assert sum(use["role"] != "no-signal" for use in result["columns"]) <= 1 + 0.1 * 200
    assert result["evaluation"]["auc"] < 0.56


def test_a_table_without_signal_gives_a_model_of_the_base_rate(oddsmith):
    table = {"x": np.tile(np.arange(10), 20), "y": np.repeat([0, 0, 0, 1], 50)}
    result = oddsmith.fit(table, "--auto-bin x -o m.json --report r.html")
    assert estimates(result) == {"(intercept)": pytest.approx(logit(0.25))}


@pytest.mark.parametrize("form", ["", "--log x", "--spline x", "--bin x:2,4", "--shape x"])
def test_a_special_value_stays_out_of_the_columns_form(oddsmith, form):
    random = np.random.default_rng(1)
    x = random.uniform(0, 6, 900).round(2)
    y = (random.random(900) < expit(0.5 * x - 1.5)).astype(int)
    flags = f"{form} --penalty none --cv 0"
    oddsmith.fit({"x": x, "y": y}, f"{flags} -o plain.json")
    table = {"x": np.r_[x, [-999] * 40, [999] * 10], "y": np.r_[y, [1, 0, 0, 0] * 10, [0, 1] * 5]}
    result = oddsmith.fit(table, f"{flags} --special x=999,-999 -o m.json")
    assert "sentinel" not in codes(result)
    ordinary = "x\n0.5\n3\n5.5\n"
    risks = column(
        oddsmith.rows("predict - -m m.json", stdin=f"{ordinary}-999\n999\n"), "probability"
    )
    plain = column(oddsmith.rows("predict - -m plain.json", stdin=ordinary), "probability")
    assert risks == pytest.approx([*plain, 0.25, 0.5], abs=0.02 if "shape" in form else 1e-7)
    assert not codes(oddsmith.json("evaluate data.csv -m m.json")) & {"out-of-range", "missing"}
    (effect,) = oddsmith.json("effects data.csv -m m.json --of x=1,5")["effects"]
    assert effect["odds_ratio"] > 3


def down_sampled(rows=60000):
    random = np.random.default_rng(2)
    x = random.normal(size=rows).round(3)
    y = (random.random(rows) < expit(x - 3.3)).astype(int)
    kept = (y == 1) | (random.random(rows) < 0.05)
    return {"x": x, "y": y}, {"x": x[kept], "y": y[kept]}


@pytest.mark.parametrize("flags", ["", "--class-weight balanced", "--auto", "--auto-bin x"])
def test_a_prior_gives_the_risks_and_the_figures_of_the_population(oddsmith, flags):
    everyone, sample = down_sampled()
    oddsmith.write("all.csv", everyone)
    result = oddsmith.fit(
        sample, f"{flags} --prior {everyone['y'].mean()} --threshold 0.1 -o m.json"
    )
    assert "class-weight" not in codes(result)
    claimed, true = result["evaluation"], oddsmith.json("evaluate all.csv -m m.json")["evaluation"]
    assert true["observed_expected"] == pytest.approx(1, abs=0.06)
    for figure in ("precision", "recall", "auc"):
        assert claimed[f"{figure}_ci_low"] < true[figure] < claimed[f"{figure}_ci_high"]
    assert claimed["recall_ci_high"] - claimed["recall_ci_low"] < 0.05


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--min-bin 0.1", "--auto-bin"),
        ("--auto-bin age --auto", "--auto"),
        ("--auto-bin age --bin age", "both name age"),
        ("--auto-bin age --interact age:job", "--interact"),
        ("--auto-bin age --family ordinal", "--family"),
        ("--auto-bin age --missing multiple", "--auto-bin"),
        ("--special job=3", "holds levels"),
        ("--special age=old", "takes numbers"),
        ("--special age", "COL=V"),
        ("--prior 0.1 --bootstrap 20", "--bootstrap"),
        ("--prior 0.1 --no-fit-intercept", "--no-fit-intercept"),
        ("--prior 1", "--prior"),
    ],
)
def test_flags_that_cannot_hold_are_refused_by_name(oddsmith, flags, words):
    oddsmith.write("data.csv", applicants(200))
    assert words in oddsmith.refusal(f"fit data.csv -t y {flags}", 2)


def test_a_saved_card_of_version_2_scores_as_it_did(oddsmith):
    path = oddsmith.root / "tests/fixtures/model-2-card.json"
    base, low, high, special, first, second = json.loads(path.read_text())["terms"]["estimate"]
    rows = oddsmith.rows(f"predict - -m {path}", stdin="x,g\n0,a\n5,b\n99,c\n")
    expected = [low + first, high + second, high + special + first]
    assert column(rows, "probability") == pytest.approx(expit(base + np.array(expected)))
    oddsmith.write("new.csv", "x,g\n0,a\n")
    assert oddsmith.json(f"monitor new.csv -m {path}")["columns"][0]["bins"][2]["bin"] == "99"


def test_a_peak_does_not_become_a_line_against_its_rates(oddsmith):
    random = np.random.default_rng(4)
    x = random.uniform(0, 10, 8000).round(1)
    hidden = np.where(x < 8, x, 0) + random.normal(size=8000)
    y = (random.random(8000) < expit(0.9 * hidden - 0.4 * x - 2)).astype(int)
    card = card_of(oddsmith, {"x": x, "hidden": hidden, "y": y}, "--auto-bin '*'")[1]
    lines = bins_of(card["x"])
    assert column(lines, "points").argmin() == column(lines, "event_rate").argmax()


def test_a_papers_table_counts_each_row_once(oddsmith):
    table = applicants()
    card = card_of(oddsmith, table, f"{CARD} --save-table t.csv")[1]
    rows = oddsmith.read_rows("t.csv")
    counts = {row["Characteristic"].strip(): row["n"].replace(",", "") for row in rows if row["n"]}
    assert [counts["income: " + line["bin"]] for line in bins_of(card["income"])] == [
        line["count"] for line in bins_of(card["income"])
    ]
