"""Validation against rms, pROC and glm."""

from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from tests.cli.cohorts import cohort, column, graded

DEFINE = "define --intercept -3.5 --coef age=0.04 --coef marker=1.1 -o model.json"
SCORE = "z <- -3.5 + 0.04 * d$age + 1.1 * d$marker; p <- plogis(z);"


def with_bounds(figures, key):
    return [figures[key], figures[f"{key}_ci_low"], figures[f"{key}_ci_high"]]


def evaluated(oddsmith, table, flags=""):
    oddsmith.write("data.csv", table)
    oddsmith.run(DEFINE)
    return oddsmith.json(f"evaluate data.csv -m model.json {flags}")["evaluation"]


def test_the_calibration_figures_and_their_intervals(oddsmith, r):
    ours = evaluated(oddsmith, cohort())
    theirs = r(
        SCORE
        + """exact <- glm.control(1e-13)
        wald <- function(fit, k) unname(c(coef(fit)[k], confint.default(fit)[k, ]))
        wilson <- function(hits) c(mean(hits),
            prop.test(sum(hits), length(hits), correct = FALSE)$conf.int)
        list(calibration_slope = wald(glm(d$y ~ z, binomial, control = exact), 2),
             calibration_intercept = wald(glm(d$y ~ offset(z), binomial, control = exact), 1),
             npv = wilson(d$y[p < 0.5] == 0), specificity = wilson(p[d$y == 0] < 0.5),
             flagged = wilson(p >= 0.5), observed_expected = wilson(d$y == 1) / mean(p))"""
    )
    for key, expected in theirs.items():
        assert with_bounds(ours, key) == pytest.approx(expected, rel=1e-5), key
    dxy = r(SCORE + 'unname(rms::val.prob(p, d$y, pl = FALSE)["Dxy"])')
    assert ours["gini"] == pytest.approx(dxy, rel=1e-10)


def test_groups_get_the_sandwich(oddsmith, r):
    ours = evaluated(oddsmith, cohort() | {"ward": np.arange(600) // 15}, "--group ward")
    theirs = r(
        SCORE
        + """bounds <- function(fit, k) unname(coef(fit)[k] + c(0, -1, 1) * qt(0.975, 39) *
            sqrt(sandwich::vcovCL(fit, d$ward, type = "HC0")[k, k]))
        list(calibration_slope = bounds(glm(d$y ~ z, binomial), 2),
             calibration_intercept = bounds(glm(d$y ~ offset(z), binomial), 1))"""
    )
    for key, expected in theirs.items():
        assert with_bounds(ours, key) == pytest.approx(expected, rel=1e-4), key


@pytest.mark.parametrize(
    ("rows", "knots", "near"), [(200, 3, 1e-6), (600, 4, 1e-6), (20000, 4, 2e-3)]
)
def test_the_smooth_curve_is_a_spline_of_the_logit(oddsmith, r, rows, knots, near):
    curve = evaluated(oddsmith, cohort(rows))["calibration_curve"]
    oddsmith.write("at.csv", {"p": [point["probability"] for point in curve]})
    shares = {3: "0.1, 0.5, 0.9", 4: "0.05, 0.35, 0.65, 0.95"}[knots]
    theirs = r(
        SCORE
        + f"""k <- sort(z)[ceiling(c({shares}) * length(z) - 1e-9)]
        fit <- glm(d$y ~ splines::ns(z, knots = k[-c(1, {knots})], Boundary.knots = range(k)),
                   binomial, control = glm.control(1e-13))
        at <- predict(fit, data.frame(z = qlogis(read.csv("at.csv")$p)), se.fit = TRUE)
        lapply(list(observed_rate = 0, ci_low = -1, ci_high = 1),
               function(side) unname(plogis(at$fit + side * qnorm(0.975) * at$se.fit)))"""
    )
    for key, expected in theirs.items():
        assert [point[key] for point in curve] == pytest.approx(expected, abs=near), key


def test_a_comparison_is_delongs_and_the_paired_means(oddsmith, r):
    oddsmith.write("data.csv", cohort())
    oddsmith.run(DEFINE)
    oddsmith.run("define --intercept -3 --coef age=0.045 -o age.json")
    ours = oddsmith.json("compare data.csv -m age.json -m model.json")["difference"]
    theirs = r(
        SCORE
        + """q <- plogis(-3 + 0.045 * d$age)
        test <- pROC::roc.test(pROC::roc(d$y, p, quiet = TRUE), pROC::roc(d$y, q, quiet = TRUE))
        paired <- function(x) { e <- sd(x) / sqrt(length(x))
            c(mean(x) + c(0, -1, 1) * qnorm(0.975) * e, 2 * pnorm(-abs(mean(x) / e))) }
        list(auc = unname(c(-diff(test$estimate), test$conf.int, test$p.value)),
             log_loss = paired(dbinom(d$y, 1, q, log = TRUE) - dbinom(d$y, 1, p, log = TRUE)),
             brier = paired((p - d$y)^2 - (q - d$y)^2),
             accuracy = paired(((p >= 0.5) == d$y) - ((q >= 0.5) == d$y)))"""
    )
    for key, expected in theirs.items():
        assert [*with_bounds(ours, key), ours[f"{key}_p_value"]] == pytest.approx(
            expected, rel=1e-8
        )


@pytest.mark.plain_build
def test_the_optimism_is_that_of_rms(oddsmith, r):
    """Both are means over their own resamples, whose errors the tolerances are four of."""
    ours = oddsmith.fit(cohort(300), "--penalty none --bootstrap 4000 --cv 0")["bootstrap"]
    theirs = r(
        """set.seed(1)
        v <- rms::validate(rms::lrm(y ~ age + marker + sex + site, d, x = TRUE, y = TRUE), B = 400)
        list(auc = c(v["Dxy", 1] / 2 + 0.5, v["Dxy", 4] / 2), brier = unname(v["B", c(1, 4)]),
             calibration_slope = unname(v["Slope", c(1, 4)]))"""
    )
    for key, near in ("auc", 0.006), ("brier", 0.0025), ("calibration_slope", 0.028):
        assert ours[key]["apparent"] == pytest.approx(theirs[key][0], abs=2e-4)
        assert ours[key]["optimism"] == pytest.approx(theirs[key][1], abs=near)
        assert ours[key]["corrected"] == pytest.approx(
            ours[key]["apparent"] - ours[key]["optimism"]
        )


@pytest.mark.parametrize(
    ("flags", "formula", "covariance"),
    [
        ("", "age + marker + sex + site", "vcov(fit)"),
        ("--interact marker:site --robust", "age + marker * site + sex", "sandwich::sandwich(fit)"),
        ("--no-fit-intercept", "0 + age + marker + sex + site", "vcov(fit)"),
        (
            "--spline age:40,50,70 --offset sex",
            "splines::ns(age, knots = 50, Boundary.knots = c(40, 70))"
            " + marker + site + offset(sex)",
            "vcov(fit)",
        ),
    ],
)
def test_a_risks_interval_is_that_of_glm(oddsmith, r, flags, formula, covariance):
    oddsmith.fit(cohort(), f"--penalty none --cv 0 -o model.json {flags}")
    rows = oddsmith.rows("predict data.csv -m model.json --interval --level 0.9")
    theirs = r(
        f"""fit <- glm(y ~ {formula}, binomial, d, control = glm.control(1e-14))
        x <- model.matrix(fit); reach <- qnorm(0.95) * sqrt(rowSums(x %*% {covariance} * x))
        list(low = unname(plogis(predict(fit) - reach)),
             high = unname(plogis(predict(fit) + reach)))"""
    )
    case = " ".join(f"{name}={cells[0]}" for name, cells in cohort().items() if name != "y")
    explained = oddsmith.json(f"explain -m model.json --level 0.9 {case}")
    for side, expected in theirs.items():
        assert column(rows, f"probability_{side}") == pytest.approx(expected, rel=1e-6)
        assert explained[f"probability_{side}"] == float(rows[0][f"probability_{side}"])


def test_a_spline_of_rms_can_be_typed_in(oddsmith, r):
    oddsmith.write("data.csv", cohort())
    theirs = r(
        """rcs <- rms::rcs; fit <- rms::lrm(y ~ rcs(age, c(35, 48, 62, 75)) + marker, d)
        list(b = unname(coef(fit)), p = unname(plogis(fit$linear.predictors)))"""
    )
    names = ["(intercept)", "age", "age'", "age''", "marker"]
    terms = " ".join(f'--coef "{name}={b!r}"' for name, b in zip(names, theirs["b"], strict=True))
    oddsmith.run(f"define {terms} --knots age=35,48,62,75 -o model.json")
    ours = column(oddsmith.rows("predict data.csv -m model.json"), "probability")
    assert ours == pytest.approx(theirs["p"], rel=1e-9)


@pytest.mark.parametrize(
    ("family", "code"),
    [
        (
            "ordinal",
            "vcov(MASS::polr(factor(y) ~ age + marker, d, Hess = TRUE,"
            " control = list(reltol = 1e-14, ndeps = rep(1e-5, 4))))",
        ),
        ("multinomial", "vcov(nnet::multinom(y ~ age + marker, d, trace = FALSE, reltol = 1e-14))"),
    ],
)
@pytest.mark.plain_build
def test_the_covariance_of_several_classes(oddsmith, r, monkeypatch, family, code):
    monkeypatch.syspath_prepend(Path(__file__).resolve().parents[2] / "build/python")
    library = import_module("oddsmith")
    oddsmith.fit(graded(), f"--family {family} --features age,marker --penalty none -o model.json")
    ours, skipped = (
        library.load(oddsmith.folder / "model.json").covariance,
        1 if family == "ordinal" else 3,
    )
    assert not ours[:skipped].any()
    assert ours[skipped:, skipped:].ravel() == pytest.approx(r(f"c({code})"), rel=2e-3, abs=1e-8)
