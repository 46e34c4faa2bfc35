"""The key "charts" of the JSON holds the numbers behind the report, worked out again here."""

import numpy as np
from numpy.testing import assert_allclose
from pages import CANCER, CRESCENTS


def test_the_curves_and_stops_count_the_out_of_fold_rows(oddsmith):
    charts = oddsmith.json(f"{CANCER} --report r.html --save-predictions seen.csv")["charts"]
    rows = oddsmith.read_rows("seen.csv")
    z = np.array([float(row["logit"]) for row in rows])
    positive = np.array([row["diagnosis"] == "M" for row in oddsmith.read_rows(CANCER.split()[1])])

    stops = {key: np.array(value, float) for key, value in charts["thresholds"].items()}
    inner = stops["threshold"] < 1
    t = stops["threshold"][inner]
    called = 1 / (1 + np.exp(-z)) >= t[:, None]
    tp, fp = called[:, positive].sum(axis=1), called[:, ~positive].sum(axis=1)
    assert_allclose(stops["recall"][inner], tp / positive.sum())
    assert_allclose(stops["false_positive_rate"][inner], fp / (~positive).sum())
    assert_allclose(stops["net_benefit"][inner], (tp - fp * t / (1 - t)) / len(z), atol=1e-12)

    curves = charts["curves"]
    flagged = np.rint(np.array(curves["flagged"]) * len(z)).astype(int)
    caught = np.cumsum(positive[np.argsort(-z)])[flagged - 1]
    assert_allclose(curves["recall"], caught / positive.sum())
    assert_allclose(curves["precision"], caught / flagged)
    assert_allclose(sum(charts["histogram"]["positives"]), 1)
    assert "sample" not in charts


def test_an_effects_curve_and_the_map_are_the_models_scores(oddsmith):
    charts = oddsmith.json(f"{CRESCENTS} --spline x:5 --report r.html -o m.json")["charts"]

    def logits(x, y):
        oddsmith.write("grid.csv", {"x": np.array(x), "y": np.array(y)})
        scored = oddsmith.rows("predict grid.csv -m m.json --logit")
        return np.array([float(row["logit"]) for row in scored])

    (curve,) = charts["effects"]["curves"]
    z = logits([curve["against"], *curve["x"]], np.zeros(len(curve["x"]) + 1))
    assert_allclose(curve["log_ratio"], z[1:] - z[0], atol=1e-9)
    grid = charts["sample"]["map"]
    x, y = np.meshgrid(grid["x"], grid["y"], indexing="ij")
    assert_allclose(np.ravel(grid["logit"]), logits(x.ravel(), y.ravel()), atol=1e-9)
