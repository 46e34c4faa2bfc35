"""Surveys, matched sets and multiple imputation, beyond the figures that tests/r holds to R's."""

import itertools
import json

import numpy as np
import pytest
from scipy.special import expit, logsumexp, softmax
from scipy.stats import binomtest

from tests.cli.cohorts import cohort, column, graded
from tests.cli.notices import codes
from tests.cli.studies import confounded, matched, survey

SURVEY = "--features x,site --sampling-weights w"
DESIGN = f"{SURVEY} --strata stratum --cluster unit"


def estimates(result, key="estimate"):
    return [row[key] for row in result["coefficients"]]


def test_the_scale_of_sampling_weights_changes_nothing(oddsmith):
    table = survey(0)
    first, second = (oddsmith.fit(table | {"w": table["w"] * k}, DESIGN) for k in (1, 2.0**-20))
    assert first == second
    assert first["rows"] == len(table["y"])
    assert first["intervals"] == "design"
    assert "penalised" in codes(first)
    assert "fractional-weights" not in codes(first)


def test_a_stratum_of_one_unit_is_named(oddsmith):
    table = survey(0)
    oddsmith.write("data.csv", table | {"unit": np.where(table["stratum"] == 3, 1, table["unit"])})
    assert "stratum = 3 has only one" in oddsmith.refusal(f"fit data.csv -t y {DESIGN}", 1)


def test_folds_keep_a_surveys_units_whole_and_tell_them_apart_across_strata(oddsmith):
    table = survey(2)
    oddsmith.fit(table, f"{DESIGN} --save-predictions seen.csv")
    rows = oddsmith.read_rows("seen.csv")
    places = set(zip(table["stratum"], table["unit"], column(rows, "fold"), strict=True))
    assert (
        len(places) == len({place[:2] for place in places}) > len({place[1:] for place in places})
    )


def test_a_survey_model_is_measured_under_weights_when_asked(oddsmith):
    table = survey(3)
    oddsmith.write("test.csv", table)
    fit = oddsmith.fit(table, f"{DESIGN} --test test.csv -o model.json")
    line = "evaluate test.csv -m model.json"
    weighted = oddsmith.json(f"{line} --sampling-weights w --strata stratum --cluster unit")
    assert weighted["evaluation"] == fit["evaluation"] | {
        "method": weighted["evaluation"]["method"]
    }
    p = column(oddsmith.rows("predict test.csv -m model.json"), "probability")
    assert fit["evaluation"]["brier"] == pytest.approx(
        np.average((p - table["y"]) ** 2, weights=table["w"])
    )
    assert "unweighted-test" in codes(oddsmith.json(line))
    saved = json.loads(oddsmith.read("model.json"))
    assert (saved["version"], saved["training"]["intervals"]) == (1, "robust")


def test_rare_events_count_as_rows_and_not_by_their_weights(oddsmith):
    """A log that kept every click and one in 500 of the rest."""
    table = cohort(600)
    result = oddsmith.fit(
        table | {"w": np.where(table["y"], 1, 500)}, "--sampling-weights w --threshold 0.001"
    )
    assert result["positives"] < 2
    assert "few-events" not in codes(result)
    figures = result["evaluation"]
    clicks = int(table["y"].sum())
    plain = binomtest(round(figures["recall"] * clicks), clicks).proportion_ci(method="wilson")
    width = figures["recall_ci_high"] - figures["recall_ci_low"]
    assert 1 < width / (plain.high - plain.low) < 1.3
    assert 0.05 < figures["auc_ci_high"] - figures["auc_ci_low"] < 0.15


def test_sets_of_one_class_and_matching_columns_are_left_out(oddsmith):
    table = matched(0)
    result = oddsmith.fit(table, "--matched set --penalty none")
    mixed = np.array([len(set(table["y"][table["set"] == own])) == 2 for own in table["set"]])
    assert {"one-class-sets", "matched-on"} <= codes(result)
    assert result["rows"] == mixed.sum() < len(mixed)
    assert estimates(result, "term") == ["x", "site=b", "site=c"]
    kept = oddsmith.fit(
        {k: v[mixed] for k, v in table.items() if k != "age"}, "--matched set --penalty none"
    )
    assert estimates(kept) == pytest.approx(estimates(result), rel=1e-10)


def test_a_column_that_only_the_sets_determine_is_aliased(oddsmith):
    table = matched(1)
    result = oddsmith.fit(
        table | {"sum": table["x"] + table["age"]}, "--matched set --penalty none --cv 0"
    )
    assert "aliased" in codes(result)
    assert "sum" not in estimates(result, "term")


def test_probabilities_are_within_each_set(oddsmith):
    table = matched(2)
    oddsmith.fit(table, "--matched set --save-predictions seen.csv -o model.json")
    rows = oddsmith.rows("predict data.csv -m model.json --logit")
    z, p = column(rows, "logit"), column(rows, "probability")
    seen = oddsmith.read_rows("seen.csv")
    sets = table["set"][column(seen, "line").astype(int) - 2]
    for own in set(table["set"]):
        assert p[table["set"] == own] == pytest.approx(softmax(z[table["set"] == own]))
        assert len(set(column(seen, "fold")[sets == own])) <= 1
        assert column(seen, "probability")[sets == own].sum() == pytest.approx(
            column(seen, "outcome")[sets == own].sum()
        )
    assert json.loads(oddsmith.read("model.json"))["version"] == 2


def test_evaluate_conditions_on_the_number_of_cases(oddsmith):
    table = matched(3, 12)
    oddsmith.fit(table, "--matched set --cv 0 -o model.json")
    z = column(oddsmith.rows("predict data.csv -m model.json --logit"), "logit")
    errors, ordered = [], []
    for own in set(table["set"]):
        scores, y = z[table["set"] == own], table["y"][table["set"] == own]
        if 0 < y.sum() < len(y):
            ways = np.array(
                [way for way in itertools.product([0, 1], repeat=len(y)) if sum(way) == y.sum()]
            )
            errors += list(softmax(ways @ scores) @ ways - y)
            ordered += [a > b for a in scores[y == 1] for b in scores[y == 0]]
    figures = oddsmith.json("evaluate data.csv -m model.json")["evaluation"]
    assert figures["brier"] == pytest.approx(np.mean(np.square(errors)))
    assert figures["auc_within_sets"] == pytest.approx(np.mean(ordered))


def test_sets_of_a_thousand_with_strong_effects_do_not_overflow(oddsmith):
    table = matched(0, 2, (1000, 1300), slope=4)
    table["x"] = table["x"] + 1e4
    result = oddsmith.fit(table, "--matched set --features x --penalty none --cv 0")

    def likelihood(slope):
        total = 0
        for own in (0, 1):
            z, y = slope * (table["x"][table["set"] == own] - 1e4), table["y"][table["set"] == own]
            sums = np.r_[0, np.full(y.sum(), -np.inf)]
            for score in z:
                sums[1:] = logsumexp([sums[1:], sums[:-1] + score], axis=0)
            total += z @ y - sums[-1]
        return total

    (row,) = result["coefficients"]
    left, middle, right = (likelihood(row["estimate"] + step) for step in (-1e-3, 0, 1e-3))
    assert result["log_likelihood"] == pytest.approx(middle, rel=1e-10)
    assert abs(right - left) < 1e-7
    assert row["std_error"] == pytest.approx(1e-3 / np.sqrt(2 * middle - left - right), rel=1e-4)


def test_separation_within_sets_is_no_fit(oddsmith):
    sets, y = np.repeat(np.arange(20), 3), np.tile([1, 0, 0], 20)
    oddsmith.write("data.csv", {"set": sets, "x": sets + y * (sets % 2), "y": y})
    message = oddsmith.refusal("fit data.csv -t y --matched set --penalty none", 3)
    assert "separated by x" in message
    assert "firth" not in message


@pytest.mark.parametrize(
    "flags",
    [
        "--C auto",
        "--penalty l1",
        "--penalty none --ci profile --crude",
        "--holdout 0.3 --spline x --report r.html",
    ],
)
def test_matched_sets_go_with_other_flags(oddsmith, flags):
    result = oddsmith.fit(matched(5, 150), f"--matched set {flags}")
    assert result["converged"]
    assert result["evaluation"]["auc_within_sets"] > 0.6


@pytest.mark.parametrize(
    "line",
    [
        "export --to sql",
        "calibrate data.csv -o new.json",
        "explain x=1",
        "predict data.csv --interval",
        "predict data.csv --points",
    ],
)
def test_a_matched_model_gives_no_row_a_risk_of_its_own(oddsmith, line):
    oddsmith.fit(matched(0), "--matched set --cv 0 -o model.json")
    assert "matched sets" in oddsmith.refusal(f"{line} -m model.json", 2)


def test_an_imputed_model_scores_a_row_with_missing_values(oddsmith):
    table = confounded(0)
    result = oddsmith.fit(table, "--missing multiple:5 --penalty none --cv 0 -o model.json")
    assert estimates(result, "term") == ["(intercept)", "exposed", "marker", "grade=two"]
    oddsmith.write(
        "new.csv", f"exposed,marker,grade\n0,,one\n0,{np.nanmean(table['marker'])},one\n0,0,\n"
    )
    rows = oddsmith.rows("predict new.csv -m model.json --logit --interval --strict")
    z, (intercept, _, _, two) = column(rows, "logit"), estimates(result)
    assert z[0] == pytest.approx(z[1])
    assert (z[2] - intercept) / two == pytest.approx(0.4, abs=0.06)
    assert column(rows, "probability_low")[2] < expit(z[2]) < column(rows, "probability_high")[2]


@pytest.mark.parametrize(
    "flags",
    [
        "--penalty none --crude",
        "--penalty firth",
        "",
        "--family multinomial",
        "--family ordinal --penalty none",
        "--penalty none --sampling-weights w --log age",
    ],
)
def test_with_next_to_nothing_missing_imputing_gives_the_complete_fit(oddsmith, flags):
    table = (graded if "--family" in flags else cohort)(1500) | {"w": 1 + np.arange(1500) % 3}
    table["age"] = table["age"] + 1e5 * ("--log" not in flags)
    flags = f"--features age,marker,sex,site --cv 0 {flags}"
    whole = oddsmith.fit(table, flags)
    table["site"] = table["site"].astype(object)
    table["age"][3], table["site"][5] = np.nan, None
    pooled = oddsmith.fit(table, f"--missing multiple:3 {flags}")
    for a, b in zip(
        pooled["coefficients"] + pooled.get("cutpoints", []),
        whole["coefficients"] + whole.get("cutpoints", []),
        strict=True,
    ):
        assert a["estimate"] == pytest.approx(b["estimate"], abs=0.15 * b["std_error"])
        assert a["std_error"] == pytest.approx(b["std_error"], rel=0.02)
        if b.get("crude_odds_ratio_low"):
            assert a["crude_odds_ratio_low"] == pytest.approx(b["crude_odds_ratio_low"], rel=0.02)


def test_unseen_rows_are_filled_without_their_outcome(oddsmith):
    """Were their outcomes used, rows without the marker would be ranked as well as the rest."""
    table = cohort(1000)
    lacking = np.arange(1000) % 2
    table = {
        "marker": np.where(lacking, np.nan, table["marker"] + 2 * table["y"]),
        "lacking": lacking,
        "y": table["y"],
    }
    result = oddsmith.fit(table, "--missing multiple:5 --features marker --by lacking")
    known, unknown = (group["evaluation"]["auc"] for group in result["groups"])
    assert known > 0.9
    assert unknown < 0.56


@pytest.mark.threads
def test_imputations_follow_the_seed_alone(oddsmith):
    def fit(flags):
        return estimates(oddsmith.fit(confounded(1, 200), f"--missing multiple:4 --cv 2 {flags}"))

    assert fit("--threads 1") == fit("--threads 2") != fit("--seed 1")


@pytest.mark.parametrize(
    ("flags", "named"),
    [("--penalty none", True), ("", False), ("--penalty none --spline marker", False)],
)
def test_the_notice_names_multiple_imputation_where_it_would_help(oddsmith, flags, named):
    notices = oddsmith.fit(confounded(0), f"--cv 0 {flags}")["notices"]
    assert ["--missing multiple" in n["message"] for n in notices if n["code"] == "missing"] == [
        named
    ] * 2


@pytest.mark.parametrize(
    ("first", "others"),
    [
        (
            "--missing multiple",
            [
                "--spline x",
                "--bin x",
                "--interact x:g",
                "--auto",
                "--shape x",
                "--weights w",
                "--diagnostics d.csv",
            ],
        ),
        (
            "--matched g",
            [
                "--weights w",
                "--robust",
                "--cluster g",
                "--penalty firth",
                "--family ordinal",
                "--group g",
                "--auto",
                "--missing multiple",
            ],
        ),
        ("--sampling-weights w", ["--weights v", "--trials v", "--robust", "--penalty firth"]),
        ("--diagnostics d.csv", ["--penalty l1", "--C auto", "--family ordinal", "--auto"]),
    ],
)
def test_flags_that_cannot_go_together_are_refused_before_the_data_is_read(oddsmith, first, others):
    for other in others:
        message = oddsmith.refusal(f"fit absent.csv -t y {first} {other}", 2)
        assert first.split()[0] in message
        assert other.split()[0] in message


def test_a_saved_matched_model_of_version_2_scores_as_it_did(oddsmith):
    oddsmith.write("new.csv", "set,x,site\na,1,a\nb,0,c\na,0,b\n")
    path = oddsmith.root / "tests/fixtures/model-2-matched.json"
    _, x, _, b, _ = json.loads(path.read_text())["terms"]["estimate"]
    found = column(oddsmith.rows(f"predict new.csv -m {path}"), "probability")
    assert found == pytest.approx([expit(x - b), 1, expit(b - x)])
