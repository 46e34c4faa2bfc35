"""The threshold slider against --json and the saved predictions; the steepness slider."""

import numpy as np
import pytest
from pages import CANCER, CRESCENTS, FIT, axis, corners, is_rounded, mixed, number, shown
from scipy.special import expit, logit

pytestmark = pytest.mark.plain_build

MATRIX = ["tp", "fn", "fp", "tn"]
SCORES = ["recall", "precision", "specificity", "accuracy", "f1", "mcc"]

EVERY_STOP = """(ids) => {
    const slider = document.getElementById("threshold");
    return Array.from({length: Number(slider.max) + 1}, (_, stop) => {
        slider.value = stop;
        slider.dispatchEvent(new Event("input"));
        return ids.map((id) => document.getElementById(id).textContent);
    });
}"""


def threshold_in(flag):
    return float(flag.removeprefix("--threshold "))


def unseen(oddsmith, positive):
    rows = oddsmith.read_rows("seen.csv")
    probability, weight = (np.array([float(r[k]) for r in rows]) for k in ("probability", "weight"))
    return probability, np.array([row["outcome"] == positive for row in rows]), weight


def counts_at(threshold, probability, positive, weight):
    called = probability >= threshold
    cells = [called & positive, ~called & positive, called & ~positive, ~called & ~positive]
    return [weight[cell].sum() for cell in cells]


@pytest.mark.parametrize(
    "line", [CANCER, f"{FIT} --weights count --threshold youden", f"{FIT} --holdout 0.4 --C 1e-4"]
)
def test_the_counts_are_exact_at_every_stop(oddsmith, visit, line):
    oddsmith.write("data.csv", mixed())
    page, result = visit(f"{line} --save-predictions seen.csv")
    assert threshold_in(page.text_content("#flag")) == result["threshold"]
    rows = unseen(oddsmith, result["positive"])
    stops = page.evaluate(EVERY_STOP, ["flag", *MATRIX])
    thresholds = [threshold_in(stop[0]) for stop in stops]
    assert len(stops) >= 50
    assert thresholds == sorted(set(thresholds))
    assert thresholds[0] <= rows[0].min()
    assert thresholds[-1] > rows[0].max() or thresholds[-1] == 1
    for threshold, (_, *cells) in zip(thresholds, stops, strict=True):
        assert [number(cell) for cell in cells] == counts_at(threshold, *rows), threshold


@pytest.mark.parametrize("line", [CANCER, "evaluate examples/patients.csv -t event --score bmi"])
def test_the_flag_reproduces_what_the_slider_shows(oddsmith, visit, line):
    page, _ = visit(line)
    slider = page.get_by_label("Threshold", exact=True)
    for stop in np.linspace(0, int(slider.get_attribute("max")), 6).astype(int):
        slider.fill(str(stop))
        figures = oddsmith.json(f"{line} {page.text_content('#flag')}")["evaluation"]
        assert [number(cell) for cell in shown(page, *MATRIX)] == [figures[cell] for cell in MATRIX]
        for key, text in zip(SCORES, shown(page, *SCORES), strict=True):
            assert is_rounded(text, figures[key]), key


def test_rare_events_get_stops_where_they_score(oddsmith, visit):
    random = np.random.default_rng(0)
    probability = np.append(expit(random.normal(-8, 1.5, 999)), 0.9)
    weight = np.concatenate([probability, 1 - probability]) * 1e6
    table = {"p": np.tile(probability, 2), "w": weight.round(), "y": np.repeat([1, 0], 1000)}
    oddsmith.write("data.csv", {key: np.delete(column, 999) for key, column in table.items()})
    page, _ = visit("evaluate data.csv -t y --score p --weights w")
    recalls = [number(text) for (text,) in page.evaluate(EVERY_STOP, ["recall"])]
    assert np.abs(np.diff(recalls)).max() < 0.07


def test_under_a_rule_the_page_says_why_the_slider_and_the_verdict_differ(visit):
    assert visit(f"{CANCER} --threshold f1")[0].is_visible("#one-threshold")
    assert not visit(CANCER)[0].is_visible("#one-threshold")


def test_costs_price_the_mistakes_and_find_the_cheapest_stop(visit):
    page, _ = visit(CRESCENTS)
    page.get_by_label("Cost of a miss").fill("10")
    page.get_by_label("Cost of a false alarm").fill("1.5")
    stops = page.evaluate(EVERY_STOP, ["fn", "fp", "cost", "cost-per-row"])
    costs = [10 * number(fn) + 1.5 * number(fp) for fn, fp, _, _ in stops]
    for cost, (_, _, total, per_row) in zip(costs, stops, strict=True):
        assert is_rounded(total, cost) and is_rounded(per_row, cost / 600)

    page.get_by_role("button", name="Go to the cheapest").click()
    assert number(page.text_content("#cost")) == min(costs)
    page.get_by_role("button", name="Reset").click()
    assert page.text_content("#flag") == "--threshold 0.5"
    page.get_by_label("Cost of a miss").fill("-1")
    assert page.text_content("#cost") == "undefined"


def test_each_marker_stands_where_its_axes_say(visit):
    page, _ = visit(CRESCENTS)
    for stop in (20, 70):
        page.get_by_label("Threshold", exact=True).fill(str(stop))
        t = threshold_in(page.text_content("#flag"))
        tp, fn, fp, tn = map(number, shown(page, *MATRIX))
        expected = {
            "#roc": (fp / (fp + tn), tp / (tp + fn)),
            "#precision-recall": (tp / (tp + fn), tp / (tp + fp)),
            "#gains": ((tp + fp) / 600, tp / (tp + fn)),
            "#benefit": (t, (tp - fp * t / (1 - t)) / 600),
        }
        for figure, place in expected.items():
            x, y = (number(page.get_attribute(f"{figure} .marker", key)) for key in "xy")
            found = axis(page, figure, "across")(x), axis(page, figure, "up")(1 - y)
            assert found == pytest.approx(place, rel=1e-3, abs=2e-4), figure
        fence = number(page.get_attribute("#spread .fence", "x"))
        assert axis(page, "#spread", "across", logit)(fence) == pytest.approx(logit(t), abs=0.01)


# At each point: the visible shades of the positive class, less those of the negative.
DEPTHS = """(points) => points.map(([x, y]) => [...document.querySelectorAll("#map .shade")]
    .filter((shade) => getComputedStyle(shade).display !== "none")
    .filter((shade) => shade.isPointInFill(new DOMPoint(10000 * x, 10000 * (1 - y))))
    .reduce((sum, shade) => sum + (shade.classList.contains("positive") ? 1 : -1), 0))"""


def test_the_map_is_the_models_and_steepness_narrows_the_band_around_a_fixed_boundary(
    oddsmith, visit
):
    page, _ = visit(f"{CRESCENTS} --spline x:5 --C 10 --threshold 0.3 -o model.json")
    across, up = axis(page, "#map", "across"), axis(page, "#map", "up")

    def margins(x, y):
        oddsmith.write("places.csv", {"x": across(x), "y": up(y)})
        rows = oddsmith.rows("predict places.csv -m model.json --logit")
        return np.array([float(row["logit"]) for row in rows]) - logit(0.3)

    boundary = corners(page, "#map .boundary")
    assert np.abs(margins(*boundary)).max() < 0.05
    points = np.random.default_rng(0).uniform(0.01, 0.99, (400, 2))
    margin, in_band = margins(*points.T), []
    for stop, steepness in ((0, 0.25), (4, 1), (8, 4)):
        page.get_by_label("Steepness").fill(str(stop))
        assert page.text_content("#map output") == f"× {steepness}"
        beyond = np.abs(margin)[:, None] - np.log([3, 9, 81]) / steepness
        clear = np.abs(beyond).min(axis=1) > 0.05
        depths = np.array(page.evaluate(DEPTHS, points.tolist()))
        assert (depths == np.sign(margin) * (beyond > 0).sum(axis=1))[clear].all()
        assert np.array_equal(corners(page, "#map .boundary"), boundary)
        in_band.append(np.sum(depths == 0))
    assert in_band[0] > in_band[1] > in_band[2] > 0
