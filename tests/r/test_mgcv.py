"""Shapes and their bands against mgcv's, and a spline's band against glm's."""

import numpy as np
import pytest

from tests.cli.shapes import by_column, outcomes

pytestmark = pytest.mark.plain_build

TRUTHS = {"u": lambda x: np.sin(2 * np.pi * x), "v": lambda x: 6 * (x - 0.4) ** 2}
GRID = np.linspace(0.03, 0.97, 40)


def simulated(seed, rows=3000):
    """The two columns are correlated, which widens their bands."""
    random = np.random.default_rng(seed)
    u = random.random(rows)
    v = np.where(
        random.random(rows) < 0.5, np.abs(u - 0.1 * random.random(rows)), random.random(rows)
    )
    treated = random.integers(0, 2, rows)
    z = TRUTHS["u"](u) + TRUTHS["v"](v) + 0.5 * treated - 1
    return {"u": u, "v": v, "treated": treated, "y": outcomes(random, z)}


def on_grid(shape):
    keys = ("logit", "logit_ci_low", "logit_ci_high")
    return (np.interp(GRID, shape["knots"], shape[key]) for key in keys)


@pytest.mark.parametrize("seed", range(3))
def test_the_curves_and_the_other_terms_are_near_to_mgcvs(oddsmith, r, seed):
    result = oddsmith.fit(simulated(seed), "--shape u,v --penalty none --cv 0")
    theirs = r(
        """fit <- mgcv::gam(y ~ s(u) + s(v) + treated, binomial, d, method = "REML")
        x <- seq(0.03, 0.97, length.out = 40)
        at <- predict(fit, data.frame(u = x, v = x, treated = 0), type = "terms", se.fit = TRUE)
        list(u = unname(at$fit[, "s(u)"]), u_error = unname(at$se.fit[, "s(u)"]),
             v = unname(at$fit[, "s(v)"]), v_error = unname(at$se.fit[, "s(v)"]),
             treated = unname(summary(fit)$p.table["treated", 1:2]))"""
    )
    for name, shape in by_column(result["shapes"]).items():
        curve, low, high = on_grid(shape)
        error = np.array(theirs[f"{name}_error"])
        assert np.sqrt(np.mean(((curve - theirs[name]) / error) ** 2)) < 1
        assert 1 < np.mean((high - low) / (2 * 1.96 * error)) < 1.8
    treated = result["coefficients"][-1]
    assert (treated["estimate"], treated["std_error"]) == pytest.approx(theirs["treated"], rel=0.03)


def test_the_bands_cover_the_true_curves(oddsmith):
    covered = []
    for seed in range(40):
        table = simulated(seed)
        for name, shape in by_column(oddsmith.fit(table, "--auto --cv 0")["shapes"]).items():
            _, low, high = on_grid(shape)
            truth = TRUTHS[name](GRID) - TRUTHS[name](table[name]).mean()
            covered.append((low <= truth) & (truth <= high))
    assert 0.93 < np.mean(covered) < 0.998
