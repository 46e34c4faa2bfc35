"""The documented maths again, in plain NumPy and from the raw inputs."""

from dataclasses import dataclass

import numpy as np
import pytest
from samples import by_term
from scipy.special import expit
from scipy.stats import norm

SPLINE_QUANTILES = [0.05, 0.35, 0.65, 0.95]


@dataclass
class Term:
    name: str
    values: np.ndarray
    scaled: bool = True
    penalized: bool = True


def filled(column, weights=None):
    seen = ~np.isnan(column)
    mean = np.average(column[seen], weights=None if weights is None else weights[seen])
    return np.where(seen, column, mean)


def indicator(name, rows):
    return Term(name, rows.astype(float), scaled=False)


def levels(name, column, reference=False):
    """A term for each level, (missing) last; with `reference`, none for the first."""
    found = sorted(set(column), key=lambda level: (level == "", level))[int(reference) :]
    return [indicator(f"{name}={level or '(missing)'}", column == level) for level in found]


def spline(name, x, knots):
    """Harrell's restricted cubic basis, divided by the square of the knots' span."""
    *inner, before_last, last = knots

    def cube(knot):
        return np.maximum(x - knot, 0) ** 3

    terms = [Term(name, x)]
    for primes, knot in enumerate(inner, 1):
        tails = cube(before_last) * (last - knot) - cube(last) * (before_last - knot)
        curve = (cube(knot) - tails / (last - before_last)) / (last - knots[0]) ** 2
        terms.append(Term(name + "'" * primes, curve))
    return terms


def plain_terms(table, reference=False, weights=None, without=()):
    terms = []
    for name, column in table.items():
        if name in {"y", "w", "fold", *without}:
            continue
        if column.dtype == object:
            terms += levels(name, column, reference)
        else:
            terms.append(Term(name, filled(column.astype(float), weights)))
    return terms


def matrix(terms):
    """With the intercept's column first."""
    return np.column_stack([np.ones(len(terms[0].values)), *(term.values for term in terms)])


def in_order(result, terms, key="estimate"):
    found = by_term(result, key)
    names = ["(intercept)", *(term.name for term in terms)]
    assert sorted(found) == sorted(names)
    return np.array([found[name] for name in names], dtype=float)


def deviation(values, weights=None):
    mean = np.average(values, weights=weights)
    return np.sqrt(np.average((values - mean) ** 2, weights=weights))


def log_likelihood(z, y, weights=1):
    return np.sum(weights * (y * z - np.logaddexp(0, z)))


def information(x, z, weights=1):
    return x.T @ (x * (weights * expit(z) * expit(-z))[:, None])


def assert_optimal(result, terms, y, *, c=1.0, l1=0.0, weights=None, offset=0, scale=True):
    """No standardised coefficient can lower the objective, and `objective` is its value."""
    weights = np.ones(len(y)) if weights is None else weights
    x, estimates = matrix(terms), in_order(result, terms)
    z = x @ estimates + offset
    spreads = np.array([1, *(deviation(term.values, weights) for term in terms)])
    units = np.where([False, *(term.scaled and scale for term in terms)], spreads, 1)
    strength = np.array([0, *(term.penalized / c for term in terms)])
    beta = estimates * units

    slope = x.T @ (weights * (expit(z) - y)) / units + strength * (1 - l1) * beta
    pull = strength * l1
    excess = np.where(beta == 0, np.maximum(abs(slope) - pull, 0), slope + pull * np.sign(beta))
    curvature = np.diag(information(x, z, weights)) / units**2 + strength * (1 - l1)
    assert np.max(abs(excess) / np.sqrt(curvature)) < 1e-5  # in standard errors

    likelihood = log_likelihood(z, y, weights)
    penalty = np.sum(strength * ((1 - l1) / 2 * beta**2 + l1 * abs(beta)))
    assert result["converged"] is True
    assert result["log_likelihood"] == pytest.approx(likelihood, rel=1e-7)
    assert result["objective"] == pytest.approx(penalty - likelihood, rel=1e-9)


def firth_likelihood(x, y, estimates):
    z = x @ estimates
    return log_likelihood(z, y) + np.linalg.slogdet(information(x, z))[1] / 2


def firth_score(x, y, estimates, weights=1):
    z = x @ estimates
    p = expit(z)
    inverse = np.linalg.inv(information(x, z, weights))
    leverage = weights * p * (1 - p) * np.sum(x @ inverse * x, axis=1)
    return x.T @ (weights * (y - p) + leverage * (0.5 - p))


def wilson(hits, tries, level=0.95):
    z = norm.ppf((1 + level) / 2)
    half = z * np.sqrt(hits * (tries - hits) / tries + z * z / 4)
    return [(hits + z * z / 2 + side * half) / (tries + z * z) for side in (-1, 1)]


def delong(y, score, level=0.95):
    wins = (np.sign(score[y == 1, None] - score[None, y == 0]) + 1) / 2
    variance = sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
    half = norm.ppf((1 + level) / 2) * np.sqrt(variance)
    return [wins.mean() - half, wins.mean() + half]


def confusion_matrix(y, called):
    cells = {"tp": (1, True), "fn": (1, False), "fp": (0, True), "tn": (0, False)}
    return {key: int(np.sum((y == a) & (called == b))) for key, (a, b) in cells.items()}


def threshold_by_rule(rule, y, score):
    """Tries every observed score, and takes the highest of the best."""
    kind, _, argument = rule.partition("=")

    def merit(threshold):
        tp, fn, fp, tn = confusion_matrix(y, score >= threshold).values()
        if kind == "cost":
            miss, alarm = map(float, argument.split(":"))
            return -(miss * fn + alarm * fp)
        wanted = float(argument or 0)
        return {
            "recall": tp / (tp + fn) >= wanted,
            "precision": tp if tp / (tp + fp) >= wanted else -1,
            "f1": 2 * tp / (2 * tp + fp + fn),
            "youden": tp * (fp + tn) - fp * (tp + fn),
            "flag": tp + fp if (tp + fp) / len(y) <= wanted else -1,
        }[kind]

    return max(np.unique(score), key=lambda threshold: (merit(threshold), threshold))
