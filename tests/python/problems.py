"""Seeded random problems, and the marks that every test of the package carries."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

MARKS = [pytest.mark.plain_build, pytest.mark.filterwarnings("error")]
QUIET = pytest.mark.usefixtures("without_notices")


def numbers(seed, rows=300, columns=6):
    """Correlated columns of unequal means and scales."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, columns)) + random.normal(size=(rows, 1)) / 2
    weights = random.normal(size=columns) * (np.arange(columns) % 3 != 2)
    y = (random.random(rows) < expit(x @ weights / 2 - 0.5)).astype(int)
    return x * random.uniform(0.5, 3, columns) + random.normal(size=columns), y


def customers(seed, rows=400):
    """Numbers, text, a categorical and a flag; the outcome is `left`."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "age": random.integers(18, 80, rows),
            "spend": random.gamma(2, 30, rows),
            "city": random.choice(["Rome", "Oslo", "São Paulo de Olivença"], rows),
            "plan": pd.Categorical(random.choice(["basic", "plus"], rows)),
            "member": random.random(rows) < 0.4,
        }
    )
    z = (frame.age - 50) / 15 + (frame.city == "Oslo") - frame.member + frame.spend / 100 - 0.5
    return frame.assign(left=np.where(random.random(rows) < expit(z), "yes", "no"))


def estimates(model):
    return np.r_[model.intercept_, model.coef_[0]]
