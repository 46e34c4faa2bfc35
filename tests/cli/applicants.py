"""Simulated loan applications, with the troubles of real ones."""

import numpy as np
from scipy.special import expit

CODE = 99999999
CARD = f"--auto-bin '*' --special income={CODE},-1"


def applicants(rows=4000, seed=0):
    """Risk falls with income, has a valley in age, and follows three groups of jobs.

    The column noise says nothing, and twin is income again with an effect against its own.
    """
    random = np.random.default_rng(seed)
    wealth, age = random.normal(size=rows), random.integers(18, 80, rows)
    job, owner = random.integers(0, 9, rows), (random.random(rows) < 0.4).astype(float)
    twin = wealth + 0.5 * random.normal(size=rows)
    coded, blank = random.random(rows) < 0.04, random.random(rows) < 0.06
    z = (
        -1.6
        - 1.2 * wealth
        + 0.5 * twin
        + ((age - 48) / 22) ** 2
        + 0.6 * (job % 3 - 1)
        - 0.5 * owner
    )
    y = random.random(rows) < expit(z - 1.5 * coded + blank)
    income = np.exp(10.5 + 0.5 * wealth).round()
    income[coded], income[random.random(rows) < 0.01], income[blank] = CODE, -1, np.nan
    owner[random.random(rows) < 0.03] = np.nan
    jobs = np.array([f"job {k} <&\"'" for k in range(9)], object)[job]
    jobs[random.random(rows) < 0.05] = None
    table = {"income": income, "age": age.astype(float), "job": jobs, "owner": owner}
    return table | {
        "twin": twin.round(3),
        "noise": random.random(rows).round(3),
        "y": y.astype(int),
    }


def newcomers(rows=150):
    """Cells as Python has them, with some that training never saw."""
    table = applicants(rows, seed=9)
    table["age"][:2], table["job"][2:4] = np.nan, "pilot"
    table["income"][4:7] = CODE, -1, 0
    del table["y"]
    return {
        name: [None if cell != cell else cell for cell in cells.tolist()]
        for name, cells in table.items()
    }
