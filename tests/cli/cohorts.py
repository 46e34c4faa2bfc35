"""Simulated patients, for the tests of validation."""

import datetime

import numpy as np

from tests.cli.shapes import outcomes


def cohort(rows=600, seed=0):
    random = np.random.default_rng(seed)
    age, marker = random.uniform(30, 80, rows).round(1), random.normal(size=rows).round(3)
    sex, site = random.integers(0, 2, rows), random.choice([*"abc"], rows)
    z = 0.05 * (age - 55) + 0.8 * marker + 0.5 * sex + 0.6 * (site == "b") - 1
    return {"age": age, "marker": marker, "sex": sex, "site": site, "y": outcomes(random, z)}


def graded(rows=600, seed=0):
    """The same patients, with an outcome of three ordered classes."""
    table = cohort(rows, seed)
    latent = table["marker"] + np.random.default_rng(seed + 1).logistic(size=rows)
    return table | {"y": np.digitize(latent, [-0.7, 0.9])}


def drifting(days=300, each=6, seed=0):
    """Shuffled rows, in which x raises the risk for 200 days and then lowers it."""
    random = np.random.default_rng(seed)
    day = random.permutation(np.repeat(np.arange(days), each))
    x = random.normal(size=len(day)).round(3)
    return {"day": day, "x": x, "y": outcomes(random, np.where(day < 200, 2, -2) * x)}


def as_dates(days, form):
    start = datetime.datetime(2023, 11, 5)
    return [(start + datetime.timedelta(days=float(day))).strftime(form) for day in days]


def column(rows, name):
    return np.array([float(row[name]) for row in rows])
