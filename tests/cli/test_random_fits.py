"""Seeded random tables of unkind shapes, against scikit-learn, statsmodels and a linear program."""

import os
import warnings
from dataclasses import dataclass

import numpy as np
import pytest
import statsmodels.api as sm
from reference import assert_optimal, in_order, information, matrix, plain_terms
from samples import notices
from scipy.optimize import linprog
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

# ODDSMITH_SEEDS=25:2000 searches further. About one plain fit in 300 is then refused as undecided,
# with standard errors in the millions, though the linear program finds no separation.
SEEDS = range(*map(int, os.environ.get("ODDSMITH_SEEDS", "0:25").split(":")))


def random_number(random, rows, earlier):
    shapes = {
        "normal": lambda: random.normal(size=rows),
        "skewed": lambda: random.lognormal(0, 2, rows),
        "heavy tails": lambda: random.standard_cauchy(rows),
        "mostly zero": lambda: random.exponential(size=rows) * (np.arange(rows) % 9 == 0),
        "nearly a copy": lambda: earlier + 10 ** random.uniform(-3, 0) * random.normal(size=rows),
    }
    return shapes[random.choice(list(shapes))]()


def disguised(random, values):
    """In other units, and at times with an outlier or missing values."""
    values = values.copy()
    if random.random() < 0.15:
        values[random.integers(len(values))] = 10 ** random.uniform(2, 6)
    values = (values + random.choice([0, 0, 1e3])) * 10 ** random.uniform(-8, 8)
    if random.random() < 0.25:
        values[2:][random.random(len(values) - 2) < 0.15] = np.nan
    return values


@dataclass
class Problem:
    table: dict
    flags: str
    weights: np.ndarray
    offset: np.ndarray

    def terms(self, reference):
        return plain_terms(self.table, reference, self.weights, without=["shift"])


def random_problem(seed, sizes=(30, 80, 300, 2000)):
    random = np.random.default_rng(seed)
    rows = int(random.choice(sizes))
    table, signal, values = {}, np.zeros(rows), random.normal(size=rows)
    for j in range(random.integers(1, 7)):
        values = random_number(random, rows, values / values.std())
        signal += random.normal() * np.tanh(values)
        table[f"x{j}"] = disguised(random, values)
    for j in range(random.integers(0, 3)):
        count = random.integers(2, min(rows // 8, 12))
        codes = np.minimum(random.geometric(2 / (count + 1), rows), count) - 1
        codes[:2] = 0, 1
        signal += random.normal(size=count)[codes]
        table[f"g{j}"] = np.array([*"abcdefghijkl"[: count - 1], ""], dtype=object)[codes]
    logit = random.choice([0.3, 1, 1, 4, 20]) * (
        signal - np.quantile(signal, random.uniform(0.3, 0.95))
    )
    table["y"] = (random.random(rows) < expit(logit)).astype(int)
    table["y"][[logit.argmin(), logit.argmax()]] = 0, 1

    problem = Problem(table, "--cv 0", np.ones(rows), np.zeros(rows))
    if random.random() < 0.4:
        problem.weights = table["w"] = random.lognormal(0, random.choice([0.3, 2]), rows)
        problem.flags += " --weights w"
    if random.random() < 0.2:
        problem.offset = table["shift"] = random.normal(size=rows)
        problem.flags += " --offset shift"
    return problem, random


def standardised(terms, weights):
    x = matrix(terms)[:, 1:]
    x = x - np.average(x, axis=0, weights=weights)
    units = np.sqrt(np.average(x**2, axis=0, weights=weights))
    return x / np.where([term.scaled for term in terms], units, 1)


def orthonormal(terms, weights):
    """The same model in columns that lose no digits, and the way back to its coefficients."""
    x = standardised(terms, weights)
    basis, triangle = np.linalg.qr(np.column_stack([np.ones(len(x)), x]))
    return basis, np.linalg.inv(triangle)


def is_separated(x, y):
    """Whether some direction raises a margin and lowers none."""
    signed = x * np.where(y, 1, -1)[:, None] / np.linalg.norm(x, axis=1, keepdims=True)
    found = linprog(-signed.sum(0), A_ub=-signed, b_ub=np.zeros(len(y)), bounds=(-1, 1))
    return -found.fun > 1e-6


@pytest.mark.parametrize("seed", SEEDS)
def test_a_penalised_fit_is_optimal_and_scikit_learn_finds_no_better(oddsmith, seed):
    problem, random = random_problem(seed)
    c, l1 = 10 ** random.uniform(-3, 3), random.choice([0, 0, 0.5, 1])
    penalty = {0: "l2", 0.5: "elasticnet", 1: "l1"}[l1]
    result = oddsmith.fit(problem.table, f"{problem.flags} --penalty {penalty} --C {c}")
    terms, y, weights = problem.terms(reference=False), problem.table["y"], problem.weights
    assert_optimal(result, terms, y, c=c, l1=l1, weights=weights, offset=problem.offset)
    if l1 or problem.offset.any():
        return
    x = standardised(terms, weights)
    with warnings.catch_warnings(action="ignore"):
        peer = LogisticRegression(C=c, solver="newton-cholesky", tol=1e-10).fit(x, y, weights)
    z = peer.decision_function(x)
    objective = weights @ (np.logaddexp(0, z) - y * z) + np.sum(peer.coef_**2) / (2 * c)
    assert result["objective"] <= objective * (1 + 1e-9)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_plain_fit_is_statsmodels_or_is_rightly_refused(oddsmith, seed):
    problem, _ = random_problem(seed)
    terms, y, weights = problem.terms(reference=True), problem.table["y"], problem.weights
    basis, change = orthonormal(terms, weights)
    oddsmith.write("data.csv", problem.table)
    line = f"fit data.csv -t y {problem.flags} --penalty none"
    if is_separated(basis, y):
        assert "--penalty firth" in oddsmith.refusal(line, 3)
        return
    result = oddsmith.json(line)
    assert_optimal(result, terms, y, c=np.inf, weights=weights, offset=problem.offset)

    estimates = in_order(result, terms)
    if abs(matrix(terms) @ estimates).max() > 1e4:
        return  # statsmodels keeps p off 0 and 1, which gives such a wild row a weight
    peer = sm.GLM(y, basis, sm.families.Binomial(), offset=problem.offset, freq_weights=weights)
    with warnings.catch_warnings(action="ignore"):
        peer = peer.fit(basis.T @ matrix(terms) @ estimates, tol=1e-12)
    errors = np.sqrt(np.diag(change @ peer.cov_params() @ change.T))
    found = estimates / in_order(result, terms, "std_error")
    assert found[1:] == pytest.approx((change @ peer.params / errors)[1:], rel=1e-4, abs=1e-5)


# In the named ones, the profile has several branches or a refit fails on the way to a bound.
@pytest.mark.parametrize("seed", sorted({*SEEDS, 14, 47, 60, 101, 223, 343, 544, 546, 631}))
def test_firths_fit_and_its_intervals_always_exist(oddsmith, seed):
    problem, _ = random_problem(seed)
    terms, y, weights = problem.terms(reference=True), problem.table["y"], problem.weights
    flags = problem.flags + " --ci profile" * (len(y) < 100)
    result = oddsmith.fit(problem.table, f"{flags} --penalty firth")
    estimates, low, high, p_values = (
        in_order(result, terms, key) for key in ("estimate", "ci_low", "ci_high", "p_value")
    )
    assert np.all((low < estimates) & (estimates < high) & (p_values >= 0))
    assert list(p_values < 0.05) == list((low > 0) | (high < 0))

    x, z = orthonormal(terms, weights)[0], matrix(terms) @ estimates + problem.offset
    inverse = np.linalg.inv(information(x, z, weights))
    leverage = weights * expit(z) * expit(-z) * np.sum(x @ inverse * x, axis=1)
    score = x.T @ (weights * (y - expit(z)) + leverage * (0.5 - expit(z)))
    assert np.sqrt(score @ inverse @ score) < 1e-4  # in standard errors


@pytest.mark.parametrize(
    ("seed", "flags"),
    [
        # A fold's knots differ so much that the whole fit is a poor start.
        (116, "--spline x0"),
        (657, "--spline x0 --unpenalized x0"),
        # Terms are so nearly aliased that rounding shows in Firth's objective.
        (130, "--penalty firth --interact x1:g0"),
        (150, "--penalty firth --spline x0"),
        (868, "--penalty firth --spline x0"),
    ],
)
def test_every_fold_converges(oddsmith, seed, flags):
    problem, _ = random_problem(seed)
    result = oddsmith.fit(problem.table, f"{problem.flags} {flags} --cv 5 --threshold f1")
    assert result["converged"]
    assert not notices(result, "fold-not-converged")


def test_a_light_lasso_reaches_a_far_optimum(oddsmith):
    """Levels all but separate these rows, so on the way some terms lose their curvature."""
    problem, _ = random_problem(8, sizes=(20_000, 50_000))
    lasso = oddsmith.fit(problem.table, f"{problem.flags} --penalty l1 --C 768")
    ridge = oddsmith.json(f"fit data.csv -t y {problem.flags} --C 1e5")
    ridge_as_lasso = sum(abs(term["standardized"]) for term in ridge["coefficients"][1:]) / 768
    assert lasso["objective"] < ridge_as_lasso - ridge["log_likelihood"]
