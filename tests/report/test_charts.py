"""Charts are read back through their own axes, and compared with the command's numbers."""

import re

import numpy as np
import pytest
from pages import CANCER, CRESCENTS, FIT, axis, corners, is_rounded, mixed, number
from scipy.special import expit, logit

pytestmark = pytest.mark.plain_build


def curve(page, figure, across=np.asarray, up=np.asarray):
    x, y = corners(page, f"{figure} .curve")
    return axis(page, figure, "across", across)(x), axis(page, figure, "up", up)(y)


def spots(page, selector, keys="x y"):
    read = "(all, keys) => all.map((spot) => keys.map((key) => spot.getAttribute(key)))"
    places = page.eval_on_selector_all(selector, read, keys.split())
    x, y = np.vectorize(number)(places).T
    return x, 1 - y


def cells(page, selector):
    read = "(rows) => rows.map((row) => [...row.children].map((cell) => cell.innerText.trim()))"
    return page.eval_on_selector_all(selector, read)


@pytest.mark.parametrize("rows", [300, 20000])
def test_the_areas_under_the_curves_are_the_figures(oddsmith, visit, rows):
    oddsmith.write("data.csv", mixed(rows))
    page, result = visit(FIT)
    figures = result["evaluation"]
    base = figures["positives"] / rows
    areas = {
        "#roc": figures["auc"],
        "#precision-recall": figures["average_precision"],
        "#gains": base / 2 + (1 - base) * figures["auc"],
    }
    for figure, area in areas.items():
        x, y = curve(page, figure)
        assert np.trapezoid(y, x) == pytest.approx(area, abs=1e-3), figure


def test_the_bars_are_each_classs_shares(oddsmith, visit):
    page, _ = visit(f"{CRESCENTS} --save-predictions seen.csv")
    across = axis(page, "#spread", "across", logit)
    rows = oddsmith.read_rows("seen.csv")
    for style, label in (("positive", "upper"), ("negative", "lower")):
        scores = [float(row["logit"]) for row in rows if row["outcome"] == label]
        bars = np.clip(np.floor(48 * (scores - across(0)) / (across(1) - across(0))), 0, 47)
        counts = np.bincount(bars.astype(int), minlength=48)
        x, y = corners(page, f"#spread .bars.{style}")
        heights = np.zeros(48)
        heights[(48 * x[2::4]).astype(int)] = np.abs(y[2::4] - 0.5)
        assert np.abs(np.cumsum(300 * heights / heights.sum() - counts)).max() < 1.5


def test_calibration_is_that_of_quantile_bins(oddsmith, visit):
    page, _ = visit(CRESCENTS)
    bins = oddsmith.json(f"{CRESCENTS} --bins-by quantile")["evaluation"]["calibration"]
    keys = ["rows", "mean_probability", "observed_rate", "ci_low", "ci_high"]
    for (*row, interval), expected in zip(
        cells(page, "#calibration .figures tr")[1:], bins, strict=True
    ):
        for text, key in zip([*row, *interval.split(" to ")], keys, strict=True):
            assert is_rounded(text, expected[key]), key


@pytest.mark.parametrize(
    ("says", "events", "rows", "sentence"),
    [
        (0.7, 60, 100, "7 in 10, 6 in 10"),
        (0.251, 246, 1000, "25 in 100, 25 in 100"),
        (0.003, 2, 1000, "3 in 1,000, 2 in 1,000"),
    ],
)
def test_calibration_in_a_sentence(oddsmith, visit, says, events, rows, sentence):
    oddsmith.write("data.csv", {"p": [says] * 2, "n": [events, rows - events], "y": [1, 0]})
    page, _ = visit("evaluate data.csv -t y --score p --weights n")
    assert page.inner_text("#promise") == f"Where it says {sentence} were positive."


@pytest.mark.parametrize("penalty", ["none", "l2"])
def test_the_forest_shows_the_odds_ratios(oddsmith, visit, penalty):
    oddsmith.write("data.csv", mixed() | {"flag": np.arange(400) % 3 // 2})
    page, result = visit(f"{FIT} --penalty {penalty} --spline age")
    terms = {term["term"]: term for term in result["coefficients"]}
    names = page.locator(".forest tbody th > bdi").all_text_contents()
    levels = {"city=Oslo", "city=Rome", "city=(missing)"}
    assert set(names) == {"pay", "dose", "shift", "count", "flag"} | levels
    across = axis(page, ".forest", "across", np.log)
    places = across(spots(page, ".forest use")[0])
    for name, place, row in zip(names, places, cells(page, ".forest tbody tr"), strict=True):
        term = terms[name]
        step = 1 if name in levels | {"flag"} else term["deviation"]
        ratios = [term[f"odds_ratio{end}"] ** step for end in ("", "_low", "_high")]
        for text, ratio in zip(re.findall(r"[\d.,]+", row[2]), ratios, strict=True):
            assert is_rounded(text, ratio), name
        assert place == pytest.approx(np.log(ratios[0]), abs=0.005)
        if name in levels | {"flag"}:
            assert ("0 to 1" if name == "flag" else "against Athens") in row[0]
            assert not row[3]
        else:
            assert is_rounded(row[3], term["odds_ratio"])


@pytest.mark.parametrize("bend", ["--spline age", "--log age", "--spline age --interact age:pay"])
def test_an_effect_curve_is_the_models_score_along_its_column(oddsmith, visit, bend):
    oddsmith.write("data.csv", mixed())
    page, _ = visit(f"{FIT} --features age,pay,dose {bend} -o model.json")
    ages, heights = curve(page, "#effects", up=np.log)
    against = re.search(r"at ([\d.]*\d)", page.text_content("#effects figcaption"))[1]
    ages = [*ages, float(against)]
    oddsmith.write("ages.csv", {"age": ages} | dict.fromkeys(["pay", "dose"], [""] * len(ages)))
    rows = oddsmith.rows("predict ages.csv -m model.json --logit")
    *scores, base = (float(row["logit"]) for row in rows)
    assert heights == pytest.approx(np.array(scores) - base, abs=0.005)


def test_bins_are_steps_at_their_odds_ratios(oddsmith, visit):
    oddsmith.write("data.csv", mixed())
    page, result = visit(f"{FIT} --bin age:30,50,70")
    ages, heights = curve(page, "#effects", up=np.log)
    ratios = [term["odds_ratio"] for term in result["coefficients"] if term["column"] == "age"]
    assert ages[1:-1] == pytest.approx(np.repeat([30, 50, 70], 2), abs=0.05)
    assert heights == pytest.approx(np.repeat(np.log(ratios), 2), abs=0.005)


def test_the_path_and_the_trace_are_the_fits(visit):
    page, result = visit(f"{CANCER} --C auto")
    log_c, losses = curve(page, "#penalty-path", across=np.log)
    path = np.array([[np.log(point["C"]), point["log_loss"]] for point in result["path"]])
    assert np.interp(path[:, 0], log_c, losses) == pytest.approx(path[:, 1], abs=0.002)

    page, result = visit(f"{CANCER} --solver gd --steps 50 --trace")
    trace = np.array([[point["step"], point["loss"]] for point in result["trace"]])
    assert np.interp(trace[:, 0], *curve(page, "#trace")) == pytest.approx(trace[:, 1], abs=0.002)


def test_the_s_curve_is_the_model_over_the_rows(oddsmith, visit):
    page, result = visit(f"{CANCER} --features mean_radius")
    intercept, slope = (term["estimate"] for term in result["coefficients"])
    radii, probabilities = curve(page, "#s-curve")
    assert probabilities == pytest.approx(expit(intercept + slope * radii), abs=0.002)
    assert f"turns at {-intercept / slope:.3g}." in page.text_content("#s-curve figcaption")
    rows = oddsmith.read_rows("examples/wdbc.csv")
    malignant = [float(row["mean_radius"]) for row in rows if row["diagnosis"] == "M"]
    drawn = axis(page, "#s-curve", "across")(spots(page, "#s-curve use.positive")[0])
    assert drawn == pytest.approx(malignant, abs=0.01)


def test_the_rows_called_wrongly_are_the_ones_ringed(oddsmith, visit):
    page, _ = visit(f"{CRESCENTS} -o model.json")
    rows = oddsmith.rows("predict examples/crescents.csv -m model.json --keep x,y,crescent")
    wrong = [row for row in rows if row["prediction"] != row["crescent"]]
    places = spots(page, "#map circle.ring", "cx cy")
    for key, name, shares in zip("xy", ("across", "up"), places, strict=True):
        expected = sorted(float(row[key]) for row in wrong)
        assert sorted(axis(page, "#map", name)(shares)) == pytest.approx(expected, abs=0.002)


def test_a_map_without_a_boundary_says_so(oddsmith, visit):
    oddsmith.write("data.csv", mixed())
    for threshold, words in ((0.999, "Nowhere on this map"), (0.5, "On the line it is 0.5")):
        page, _ = visit(f"{FIT} --features pay,dose --threshold {threshold}")
        assert words in page.inner_text("#map figcaption")


def test_the_equation_has_every_term(oddsmith, visit):
    oddsmith.write("data.csv", mixed())
    page, result = visit(f"{FIT} --offset shift --spline age --interact dose:city")
    intercept, *summands, offset = page.locator(".sum > span").all_text_contents()
    first, *terms = result["coefficients"]
    assert float(intercept.removeprefix("z = ")) == pytest.approx(first["estimate"], rel=1e-6)
    assert offset == "+ shift"
    for summand, term in zip(summands, terms, strict=True):
        weight, name = summand.split(" × ")
        assert name.strip("[]") == term["term"]
        assert number(weight.replace(" ", "")) == pytest.approx(term["estimate"], rel=1e-6)
