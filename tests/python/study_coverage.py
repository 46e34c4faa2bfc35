"""How often the intervals of study designs hold the truth. The tests run a few hundred of each;
`python -m tests.python.study_coverage` runs those of docs/studies.md."""

import warnings

import numpy as np
from scipy.special import expit

import oddsmith
from tests.cli.studies import confounded

FIGURES = ("auc", "recall", "precision", "specificity", "npv", "calibration_slope")


def population(design, rows=200_000):
    """Scores p, outcomes y, and each row's stratum, unit and chance of being sampled."""
    random = np.random.default_rng(1)
    unit = np.arange(rows) // 50
    stratum, shared = unit % 10, random.normal(size=(2, rows // 50))[:, unit]
    x = random.normal(size=rows) + 0.5 * shared[0] + 0.1 * stratum
    intercept = -5.5 if design == "clicks" else -1.5
    y = random.random(rows) < expit(intercept + 1.2 * x + 0.5 * shared[1] * (design == "clusters"))
    chance = {
        "clicks": np.where(y, 0.1, 0.002),
        "unequal": 0.0005
        * (1 + stratum % 4)
        * (1 + 3 * y)
        * np.exp(0.5 * random.normal(size=rows)),
        "clusters": np.where(y, 0.6, 0.25),
    }[design]
    return {
        "x": x,
        "p": expit(intercept + 1.2 * x),
        "y": y.astype(int),
        "w": 1 / chance,
        "unit": unit,
        "stratum": stratum,
    }


def sample(everyone, design, random):
    taken = random.random(len(everyone["y"])) * everyone["w"] < 1
    if design == "clusters":
        units = [h + 10 * random.choice(400, 4, replace=False) for h in range(10)]
        taken &= np.isin(everyone["unit"], units)
    return {name: cells[taken] for name, cells in everyone.items()}


def survey_coverage(design, runs, weights="sampling_weights"):
    """Of a fixed model's figures, and of a fitted slope."""
    everyone, random = population(design), np.random.default_rng(0)
    cut = float(np.quantile(everyone["p"], 0.99 if design == "clicks" else 0.8))
    flags = {weights: "w"} | (
        {"strata": "stratum", "cluster": "unit"}
        if design == "clusters" and weights != "weights"
        else {}
    )
    fitting = {"features": "x", "penalty": "none", "cv": 0, "checks": False}
    census = oddsmith.fit(everyone, "y", **fitting)
    truth = census.model.evaluate(everyone, threshold=cut).to_dict()["evaluation"]
    held = dict.fromkeys((*FIGURES, "slope"), 0)
    for _ in range(runs):
        rows = sample(everyone, design, random)
        found = census.model.evaluate(rows, threshold=cut, **flags)
        for name in FIGURES:
            low, high = found[f"{name}_ci_low"], found[f"{name}_ci_high"]
            held[name] += low is not None and low <= truth[name] <= high
        slope = oddsmith.fit(rows, "y", **fitting, **flags).coefficients[1]
        held["slope"] += slope["ci_low"] <= census.coefficients[1]["estimate"] <= slope["ci_high"]
    return {name: count / runs for name, count in held.items()}


def imputation_coverage(missing, runs, rows=1000):
    truth = {"exposed": 0.5, "marker": 1, "grade=two": 0.8}
    held = dict.fromkeys(truth, 0)
    for seed in range(runs):
        fit = oddsmith.fit(
            confounded(seed, rows), "y", penalty="none", cv=0, missing=missing, seed=seed
        )
        for row in fit.coefficients:
            if row["term"] in truth:
                held[row["term"]] += row["ci_low"] <= truth[row["term"]] <= row["ci_high"]
    return {name: count / runs for name, count in held.items()}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for design in "clicks", "unequal", "clusters":
        for weights in "sampling_weights", "weights":
            print(design, weights, survey_coverage(design, 1000, weights))
    for missing in "multiple", "impute", "drop":
        print(missing, imputation_coverage(missing, 1000))
