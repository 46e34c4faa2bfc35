"""Seeded fits that are hard to finish, each judged by its optimality conditions."""

import os

import numpy as np
import pytest
from problems import MARKS
from scipy import sparse
from scipy.special import expit

import oddsmith

pytestmark = MARKS

PROMISED = 1e-8  # of the objective

# ODDSMITH_HARD_SEEDS=150:5000 searches further.
SEEDS = range(*map(int, os.environ.get("ODDSMITH_HARD_SEEDS", "0:150").split(":")))


def raw_units(random, rows):
    """Amounts, with their products and the cubes that a spline makes of them."""
    amounts = random.lognormal(random.uniform(0, 10, 3), 0.6, (rows, 3))
    knots = np.quantile(amounts[:, 0], np.linspace(0.1, 0.9, 5))
    cubes = np.maximum(amounts[:, :1] - knots, 0) ** 3 / np.ptp(knots) ** 2
    return np.column_stack([amounts, amounts[:, 0] * amounts[:, 1], cubes])


def near_copies(random, rows):
    columns = random.integers(2, 60)
    apart = 10 ** random.uniform(-4, 0, columns) * (random.random(columns) < 0.9)
    return random.normal(size=(rows, 1)) + apart * random.normal(size=(rows, columns))


def one_hot(random, rows):
    count = random.integers(3, 300)
    codes = np.minimum(random.geometric(4 / (count + 4), rows), count) - 1
    return np.hstack([np.eye(count)[codes], np.eye(count // 3 + 1)[codes // 3]])


def scattered(random, rows):
    shape = rows, random.integers(20, 700)
    return random.normal(size=shape) * (random.random(shape) < 0.02)


def heavy_tails(random, rows):
    return random.standard_t(2, (rows, random.integers(1, 250)))


def hard_fit(seed):
    random = np.random.default_rng(seed)
    rows = random.choice([25, 80, 250, 700])
    kinds = random.choice([raw_units, near_copies, one_hot, scattered, heavy_tails], 2)
    x = np.hstack([kind(random, rows) for kind in kinds[: random.integers(1, 3)]])
    weights = random.normal(size=x.shape[1]) * (random.random(x.shape[1]) < 0.3)
    z = x @ (weights / (x.std(axis=0) + 1e-300 + (x.std(axis=0) == 0)))
    z = (z - np.quantile(z, random.uniform(0.4, 0.95))) / (z.std() + 1e-300)
    y = random.random(rows) < expit(random.choice([0.5, 2, 20]) * z)
    y[:2] = False, True
    settings = {
        "C": 10 ** random.uniform(-2, 4),
        "l1_ratio": random.choice([0, 0.5, 0.95, 1, 1]),
        "fit_intercept": bool(random.random() < 0.85),
    }
    row_weights = random.lognormal(0, 1, rows) if random.random() < 0.3 else np.ones(rows)
    return x, y, row_weights, settings, random.random() < 0.5


def objective_of(x, y, row_weights, model):
    w, z = model.coef_[0], model.intercept_ + x @ model.coef_[0]
    penalty = model.l1_ratio * abs(w).sum() + (1 - model.l1_ratio) * w @ w / 2
    return row_weights @ np.logaddexp(0, np.where(y, -z, z)) + penalty / model.C


def gain_left(x, y, row_weights, model):
    """The most that one term, with the intercept, could yet lower the objective, relatively."""
    w, lasso, ridge = model.coef_[0], model.l1_ratio / model.C, (1 - model.l1_ratio) / model.C
    z = model.intercept_ + x @ w
    residuals, h = row_weights * (expit(z) - y), row_weights * expit(z) * expit(-z)
    objective = objective_of(x, y, row_weights, model)
    centred = x - model.fit_intercept * (h @ x) / h.sum()
    slope, bend = residuals @ centred + ridge * w, h @ centred**2 + ridge + 1e-30
    pull = bend * w - slope
    step = np.sign(pull) * np.maximum(abs(pull) - lasso, 0) / bend - w
    gains = -slope * step - bend * step**2 / 2 - lasso * (abs(w + step) - abs(w))
    return (gains.max() + model.fit_intercept * residuals.sum() ** 2 / h.sum() / 2) / objective


# The named ones have an empty working set, a support far beyond the rank, rows that saturate,
# or units too large for the rows' space.
@pytest.mark.parametrize("seed", sorted({*SEEDS, 1815, 2002, 2335, 5452, 6713, 7278, 8357, 11680}))
def test_a_hard_fit_converges_to_its_optimum(seed):
    x, y, row_weights, settings, is_sparse = hard_fit(seed)
    model = oddsmith.LogisticRegression(**settings)
    model.fit(sparse.csr_matrix(x) if is_sparse else x, y, row_weights)
    assert gain_left(x, y, row_weights, model) < PROMISED
    model.coef_ *= 1.1
    assert gain_left(x, y, row_weights, model) > PROMISED or not model.coef_.any()


@pytest.mark.parametrize("seed", [492, 1591, 1825, 2708])
def test_a_lasso_does_not_stop_in_a_flat_valley(seed):
    """No single term shows the way on here, so the judge is a far tighter fit."""
    x, y, row_weights, settings, _ = hard_fit(seed)
    found, tight = (
        oddsmith.LogisticRegression(**settings, tol=tol).fit(sparse.csr_matrix(x), y, row_weights)
        for tol in (1e-4, 1e-10)
    )
    lowest = objective_of(x, y, row_weights, tight)
    assert objective_of(x, y, row_weights, found) < lowest * (1 + PROMISED)
