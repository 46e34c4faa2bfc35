"""The measured figures, against pROC and R's own tests."""

from statistics import NormalDist

import pytest
from agreement import assert_figures, assert_rows

from tests.cli.samples import scores

pytestmark = pytest.mark.plain_build

ROC_CURVE = "pROC::roc(d$y, d$p, levels = 0:1, direction = '<')"

# Out-of-fold intervals are wider than these textbook ones.
ON_GIVEN_SCORES = pytest.mark.parametrize("evaluation", ["tied scores"], indirect=True)


@pytest.fixture(params=["tied scores", "out-of-fold predictions"])
def evaluation(request, oddsmith):
    """The figures of the probabilities p and the outcomes y that are left in data.csv."""
    if request.param == "tied scores":
        oddsmith.write("data.csv", scores())
        return oddsmith.json("evaluate data.csv -t y --score p")["evaluation"]
    result = oddsmith.json("fit examples/patients.csv -t event --save-predictions unseen.csv")
    rows = oddsmith.read_rows("unseen.csv")
    table = {"p": [row["probability"] for row in rows], "y": [row["outcome"] for row in rows]}
    oddsmith.write("data.csv", table)
    return result["evaluation"]


def test_auc_and_ks(evaluation, r):
    expected = r(
        f"""curve <- {ROC_CURVE}
        list(auc = as.numeric(curve$auc),
             ks = max(curve$sensitivities + curve$specificities - 1))"""
    )
    assert_figures(evaluation, expected, rel=1e-11)


@ON_GIVEN_SCORES
def test_delongs_standard_error(evaluation, r):
    """It is not a key of the JSON, so it is read back from the interval's width."""
    width = evaluation["auc_ci_high"] - evaluation["auc_ci_low"]
    expected = r(f"sqrt(pROC::var({ROC_CURVE}, method = 'delong'))")
    assert width / 2 / NormalDist().inv_cdf(0.975) == pytest.approx(expected, rel=1e-11)


@ON_GIVEN_SCORES
def test_wilsons_intervals_of_recall_and_precision(evaluation, r):
    expected = r(
        """wilson <- function(name, hits) {
            test <- prop.test(sum(hits), length(hits), correct = FALSE)
            setNames(as.list(c(test$estimate, test$conf.int)),
                     paste0(name, c("", "_ci_low", "_ci_high")))
        }
        c(wilson("recall", d$p[d$y == 1] >= 0.5), wilson("precision", d$y[d$p >= 0.5]))"""
    )
    assert_figures(evaluation, expected, rel=1e-11)


def test_calibration_slope_and_intercept(evaluation, r):
    expected = r(
        """list(calibration_slope = coef(logistic(y ~ qlogis(p), d))[[2]],
                calibration_intercept = coef(logistic(y ~ offset(qlogis(p)), d))[[1]],
                log_loss = -mean(dbinom(d$y, 1, d$p, log = TRUE)), brier = mean((d$p - d$y)^2))"""
    )
    assert_figures(evaluation, expected, rel=1e-11)


def test_calibration_bins(evaluation, r):
    """prop.test warns of its p-value in a small bin, which is not used."""
    expected = r(
        """bins <- unname(split(d, findInterval(d$p, 0:9 / 10)))
        limits <- sapply(bins, function(bin) {
            suppressWarnings(prop.test(sum(bin$y), nrow(bin), correct = FALSE))$conf.int
        })
        list(rows = sapply(bins, nrow), mean_probability = sapply(bins, function(bin) mean(bin$p)),
             ci_low = limits[1, ], ci_high = limits[2, ])"""
    )
    assert_rows([bin for bin in evaluation["calibration"] if bin["rows"]], expected, rel=1e-11)
