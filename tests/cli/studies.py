"""Simulated studies: a survey, matched sets, and a cohort with missing values."""

import numpy as np
from scipy.special import expit


def survey(seed, strata=5, units=(2, 6), size=(4, 16)):
    """Units are numbered from 1 in each stratum. Their rows are alike, and the weights follow y."""
    random = np.random.default_rng(seed)
    places = [(h, u + 1) for h in range(strata) for u in range(random.integers(*units))]
    sizes = random.integers(*size, len(places))
    stratum, unit = np.repeat(places, sizes, axis=0).T
    rows = len(unit)
    shared = np.repeat(random.normal(size=(len(places), 2)), sizes, axis=0)
    x, site = (shared[:, 0] + random.normal(size=rows)).round(3), random.choice([*"abc"], rows)
    latent = 0.6 * x + 0.5 * (site == "b") + 0.2 * stratum + 0.5 * shared[:, 1] - 0.5
    latent = latent + random.logistic(size=rows)
    y, grade = (latent > 0).astype(int), np.digitize(latent, [-0.8, 0.9])
    w = (random.lognormal(3, 0.5, rows) * (1 + stratum) * (2 - y)).round(2)
    return {"stratum": stratum, "unit": unit, "w": w, "x": x, "site": site, "grade": grade, "y": y}


def matched(seed, sets=40, size=(2, 9), slope=0.8):
    """Shuffled sets with any number of cases, each with a risk of its own that x follows."""
    random = np.random.default_rng(seed)
    sizes = random.integers(*size, sets)
    group, own = np.repeat(np.arange(sets), sizes), np.repeat(random.normal(size=sets), sizes)
    rows = len(group)
    x, site = (own + random.normal(size=rows)).round(3), random.choice([*"abc"], rows)
    y = random.random(rows) < expit(slope * (x - own) + 0.6 * (site == "b") + 0.7 * own)
    table = {"set": group, "age": (50 + 8 * own).round(), "x": x, "site": site, "y": y.astype(int)}
    order = random.permutation(rows)
    return {name: cells[order] for name, cells in table.items()}


def confounded(seed, rows=500, missing=0.35):
    """The log odds ratios are 0.5 for the exposure, 1 for the marker and 0.8 for the grade.

    Both confound the exposure, and go missing by it and by the outcome.
    """
    random = np.random.default_rng(seed)
    marker, high = random.normal(size=rows), random.random(rows) < 0.4
    exposed = (random.random(rows) < expit(1.2 * marker + high - 0.4)).astype(int)
    y = (random.random(rows) < expit(0.5 * exposed + marker + 0.8 * high - 1)).astype(int)
    chance = missing * (0.6 + 0.5 * y + 0.4 * exposed)
    grade = np.where(high, "two", "one").astype(object)
    marker[random.random(rows) < chance] = np.nan
    grade[random.random(rows) < chance / 2] = None
    return {"exposed": exposed, "marker": marker.round(4), "grade": grade, "y": y}
