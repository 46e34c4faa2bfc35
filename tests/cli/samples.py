"""Seeded tables, each a dict of columns with the outcome in y, and ways to read a result."""

import numpy as np
import pytest
from scipy.special import expit

CITIES = ["Athens", "Oslo", "Rome"]


def people(rows=400, seed=0, missing=False):
    """Numbers in very different units, a column of levels and a column of noise."""
    random = np.random.default_rng(seed)
    age = random.uniform(20, 80, rows)
    income = random.lognormal(10.5, 0.5, rows)
    city = random.choice(CITIES, rows).astype(object)
    logit = 0.05 * (age - 55) - 1.2 * (np.log(income) - 10.5) + 0.9 * (city == "Rome") - 0.5
    table = {"age": age, "income": income, "city": city, "noise": random.normal(size=rows)}
    table["y"] = (random.random(rows) < expit(logit)).astype(int)
    if missing:
        age[random.random(rows) < 0.1] = np.nan
        city[random.random(rows) < 0.1] = ""
    return table


def numbers(rows, columns, seed=0, intercept=-0.5):
    """Correlated columns x0, x1, ... of which the first few matter."""
    random = np.random.default_rng(seed)
    x = (random.normal(size=(rows, columns)) + random.normal(size=(rows, 1))).round(4)
    logit = intercept + x @ ((-0.7) ** np.arange(columns))
    table = {f"x{j}": x[:, j] for j in range(columns)}
    return table | {"y": (random.random(rows) < expit(logit)).astype(int)}


def scores(rows=300, seed=0, decimals=2):
    """Probabilities p, rounded so that many tie, and outcomes that follow them loosely."""
    random = np.random.default_rng(seed)
    logit = random.normal(-0.5, 1.5, rows)
    y = (random.random(rows) < expit(0.3 + 0.8 * logit)).astype(int)
    return {"p": expit(logit).round(decimals).clip(0.01, 0.99), "y": y}


def two_by_two(exposed_events, exposed_others, other_events, other_others):
    counts = [exposed_events, exposed_others, other_events, other_others]
    return {"x": np.repeat([1, 1, 0, 0], counts), "y": np.repeat([1, 0, 1, 0], counts)}


def row_count(table):
    return len(table["y"])


def take(table, rows):
    return {name: column[rows] for name, column in table.items()}


def with_folds(table, count=4):
    return table | {"fold": np.arange(row_count(table)) % count}


def with_weights(table, seed=1):
    return table | {"w": np.random.default_rng(seed).integers(1, 5, row_count(table))}


def by_term(result, key="estimate"):
    return {entry["term"]: entry[key] for entry in result["coefficients"]}


def notices(result, code):
    """The messages of the notices with that code, by column."""
    return {n["column"]: n["message"] for n in result["notices"] if n["code"] == code}


def floats(rows, name):
    return np.array([float(row[name]) for row in rows])


def flattened(value, path=""):
    """Nested JSON as one dict of paths, which pytest.approx can compare."""
    if not isinstance(value, dict | list):
        return {path: value}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {p: leaf for key, part in parts for p, leaf in flattened(part, f"{path}/{key}").items()}


def nearly(leaves, **tolerance):
    """Flattened JSON whose numbers compare within the tolerance, and whose other leaves exactly."""
    return {
        path: pytest.approx(leaf, **tolerance) if type(leaf) in (int, float) else leaf
        for path, leaf in leaves.items()
    }
