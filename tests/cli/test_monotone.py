"""--monotone holds everywhere, and gives the constrained optimum."""

import itertools

import numpy as np
import pytest
from scipy.optimize import lsq_linear, minimize
from shapes import by_column, crossed, curves, logits, outcomes, pairs_of


def estimates(result):
    return {term["term"]: term["estimate"] for term in result["coefficients"]}


def zigzag(seed):
    random = np.random.default_rng(seed)
    u, v, w = random.normal(size=(3, 600))
    v += 0.6 * u
    z = random.normal(0, 0.7, 6)[np.digitize(u, [-1, -0.5, 0, 0.5, 1])] + random.normal(0, 0.3) * v
    return {"u": u, "v": v, "w": w, "y": outcomes(random, z + w)}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("ridge", [0, 2])
def test_bins_and_a_line_reach_the_optimum_of_a_bounded_solver(oddsmith, seed, ridge):
    table, cuts = zigzag(seed), [-1, -0.5, 0, 0.5, 1]
    penalty = f"--lambda {ridge} --no-scale" if ridge else "--penalty none"
    flags = f"--bin u:{','.join(map(str, cuts))} --monotone u=up,v=down {penalty}"
    result = oddsmith.fit(table, f"{flags} --cv 0 -o model.json")
    x = np.column_stack(
        [np.ones(600), np.eye(6)[np.digitize(table["u"], cuts)], table["v"], table["w"]]
    )
    steps = np.eye(9)  # from the first bin and the rises, to each bin's own coefficient
    steps[1:7, 1:7] = np.tri(6)

    def objective(rises):
        beta = steps @ rises
        z, penalised = x @ beta, np.append(0, beta[1:])
        value = (np.logaddexp(0, z) - table["y"] * z).sum() + ridge * penalised @ penalised / 2
        return value, steps.T @ (x.T @ (1 / (1 + np.exp(-z)) - table["y"]) + ridge * penalised)

    free, tight = (None, None), {"ftol": 1e-16, "gtol": 1e-10}
    bounds = [free, free, *[(0, None)] * 5, (None, 0), free]
    best = minimize(objective, np.zeros(9), jac=True, bounds=bounds, options=tight)
    assert result["objective"] == pytest.approx(best.fun, rel=1e-9)
    np.testing.assert_allclose(logits(oddsmith, table), x @ steps @ best.x, atol=2e-6)
    assert (estimates(result)["v"] == 0) == (best.x[7] == 0)
    assert by_column(result["monotone"])["v"]["binds"] == (best.x[7] == 0)


def test_a_direction_that_the_data_has_changes_nothing(oddsmith):
    flags = "--penalty none --cv 2"
    free, held = (oddsmith.fit(curves(), f"{flags} {more}") for more in ("", "--monotone line=up"))
    for key in ("estimate", "std_error", "p_value", "odds_ratio_low"):
        expected = [term[key] for term in free["coefficients"]]
        assert [term[key] for term in held["coefficients"]] == pytest.approx(expected, rel=1e-6)
    assert (held["aic"], held["lr_p_value"]) == pytest.approx((free["aic"], free["lr_p_value"]))
    assert held["tests"] == [pytest.approx(test) for test in free["tests"]]
    assert held["evaluation"]["auc"] == pytest.approx(free["evaluation"]["auc"])
    assert held["notices"] == free["notices"]


def test_pooling_gives_an_optimum_to_a_bin_of_one_class_and_a_value_to_an_empty_one(oddsmith):
    table = {"x": np.repeat([0, 1, 3], 10), "y": [1] * 4 + [0] * 16 + [1] * 7 + [0] * 3}
    flags = "--bin x:0.5,1.5,2.5 --penalty none --cv 0 -o model.json"
    result = oddsmith.fit(table, f"{flags} --monotone x=up")
    assert "monotone" in {notice["code"] for notice in result["notices"]}
    z = logits(oddsmith, {"x": [0, 1, 2, 3]})
    assert z[0] == z[1] == z[2] and 1 / (1 + np.exp(-z[2:])) == pytest.approx([0.2, 0.7])


def test_classes_that_are_separated_in_the_allowed_direction_still_have_no_fit(oddsmith):
    oddsmith.write("data.csv", {"x": range(20), "y": [0] * 10 + [1] * 10})
    line = "fit data.csv -t y --penalty none --cv 0 --monotone"
    assert "separat" in oddsmith.refusal(f"{line} x=up", 3)
    assert estimates(oddsmith.json(f"{line} x=down"))["x"] == 0


def test_a_shape_comes_near_to_the_isotonic_curve(oddsmith):
    table = curves(20000)
    shape = oddsmith.fit(table, "--auto --monotone wave=up --cv 0")["shapes"][0]
    assert (np.diff(shape["logit"]) >= 0).all()
    x = np.linspace(-2, 2, 60)
    rises = lsq_linear(np.tri(60), np.sin(2 * x), ([-np.inf, *[0] * 59], np.inf)).x
    assert np.abs(np.interp(x, shape["knots"], shape["logit"]) - np.cumsum(rises)).max() < 0.2


@pytest.mark.parametrize("asked", ["--auto", "--pairs auto --penalty none"])
def test_it_holds_to_the_last_bit_with_pairs(oddsmith, asked):
    directions = {"a": 1, "b": -1, "c": 1, "flag": 1}
    flags = "--monotone a,c,flag=up --monotone b=down"
    result = oddsmith.fit(crossed(), f"{asked} {flags} --cv 0 -o model.json")
    assert {*map(frozenset, ["ab", "cg", ("d", "flag")])} <= pairs_of(result)
    random, sweep = np.random.default_rng(1), np.linspace(-5, 5, 401)
    others = [
        dict(zip("abcd", random.normal(0, 1.5, 4), strict=True), g=g, h=h, flag=flag)
        for g, h, flag in itertools.product(["north", "east", "unseen"], "xy", (0, 1))
    ]
    for column, direction in directions.items():
        table = {name: np.repeat([row[name] for row in others], 401) for name in others[0]}
        z = logits(oddsmith, table | {column: np.tile(sweep, len(others))}).reshape(-1, 401)
        assert (direction * np.diff(z) >= 0).all(), column
        assert np.ptp(z, axis=1).max() > 0.3, column


def test_a_pair_keeps_what_the_direction_allows(oddsmith):
    """The slope along `a` is 0 in one group and 2 in the other: both can be kept."""
    random = np.random.default_rng(0)
    a, g = random.normal(size=6000), random.choice(["flat", "steep"], 6000)
    table = {"a": a, "g": g, "y": outcomes(random, 2 * a * (g == "steep"))}
    oddsmith.fit(table, "--auto --monotone a=up --cv 0 -o model.json")
    z = logits(oddsmith, {"a": [-1, 1, -1, 1], "g": ["flat", "flat", "steep", "steep"]})
    assert z == pytest.approx([0, 0, -2, 2], abs=0.25)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--monotone line", "COL=up or COL=down"),
        ("--monotone line=rising", "COL=up or COL=down"),
        ("--monotone line=up --monotone line=down", "both up and down"),
        ("--monotone kind=up", "needs numbers"),
        ("--monotone line=up --spline line", "--spline"),
        ("--monotone line=up --interact line:step", "--interact"),
        ("--monotone y=up", "no feature"),
    ],
)
def test_wrong_usage(oddsmith, flags, words):
    oddsmith.write("data.csv", curves(100))
    assert words in oddsmith.refusal(f"fit data.csv -t y {flags}", 2)
