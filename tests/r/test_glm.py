"""Fits without a penalty, against R's glm, MASS and sandwich."""

import pytest
from agreement import assert_figures, assert_rows

from tests.cli.samples import people, with_weights

pytestmark = pytest.mark.plain_build

PLAIN = "--cv 0 --penalty none"
PATIENTS = "examples/patients.csv"
RISKS = "-t event --features age,sex,smoking,systolic_bp,cholesterol,bmi,diabetes"
RISKS_FORMULA = "event ~ age + sex + smoking + systolic_bp + cholesterol + bmi + diabetes"
COMPLETE_RISKS = f"{PATIENTS} {RISKS} {PLAIN} --missing drop"
LIKELIHOOD = """list(
    log_likelihood = as.numeric(logLik(fit)), aic = AIC(fit), lr_df = fit$df.null - fit$df.residual,
    lr_statistic = fit$null.deviance - deviance(fit),
    lr_p_value = pchisq(fit$null.deviance - deviance(fit), fit$df.null - fit$df.residual,
                        lower.tail = FALSE))"""

# The table, oddsmith's flags, and the arguments of the same fit in R.
FITS = {
    "numbers": (
        "examples/wdbc.csv",
        "-t diagnosis -p M --features mean_radius,mean_texture,mean_smoothness",
        "diagnosis ~ mean_radius + mean_texture + mean_smoothness, d",
    ),
    "complete rows": (PATIENTS, f"{RISKS} --missing drop", f"{RISKS_FORMULA}, d"),
    "mean imputation": (
        "examples/credit.csv",
        "-t defaulted --features income,amount",
        "defaulted ~ replace(income, is.na(income), mean(income, na.rm = TRUE)) + amount, d",
    ),
    "levels": ("data.csv", "-t y --features age,income,city", "y ~ age + income + city, d"),
    "reference level": (
        "data.csv",
        "-t y --features city --reference city=Rome",
        "y ~ relevel(city, 'Rome'), d",
    ),
    "interaction": ("data.csv", "-t y --features age,city --interact age:city", "y ~ age*city, d"),
    "logarithm": ("data.csv", "-t y --features income --log income", "y ~ log1p(income), d"),
    "bins": (
        "data.csv",
        "-t y --features age --bin age",
        "y ~ cut(age, c(-Inf, quantile(age, 1:4 / 5), Inf), right = FALSE), d",
    ),
    "weights": ("data.csv", "-t y --features age,city --weights w", "y ~ age + city, d, weights=w"),
    "offset": ("data.csv", "-t y --features age --offset noise", "y ~ age + offset(noise), d"),
}


@pytest.fixture(autouse=True)
def generated_table(oddsmith):
    oddsmith.write("data.csv", with_weights(people()))


@pytest.mark.parametrize(("data", "flags", "arguments"), FITS.values(), ids=FITS)
def test_coefficients_and_likelihood(oddsmith, r, data, flags, arguments):
    result = oddsmith.json(f"fit {data} {flags} {PLAIN}")
    table, figures = r(f"fit <- logistic({arguments}); list(wald_table(fit), {LIKELIHOOD})", data)
    assert_rows(result["coefficients"], table)
    assert_figures(result, figures)


def test_events_out_of_trials(oddsmith, r):
    """R's log likelihood also counts the ways to order the events of a row."""
    data = "examples/clicks.csv"
    flags = "-t clicks --trials impressions --features device,position"
    result = oddsmith.json(f"fit {data} {flags} {PLAIN}")
    table, figures = r(
        f"""fit <- logistic(cbind(clicks, impressions - clicks) ~ device + position, d)
        figures <- {LIKELIHOOD}
        orders <- sum(lchoose(d$impressions, d$clicks))
        figures$log_likelihood <- figures$log_likelihood - orders
        figures$aic <- figures$aic + 2 * orders
        list(wald_table(fit), figures)""",
        data,
    )
    assert_rows(result["coefficients"], table)
    assert_figures(result, figures)


@pytest.mark.parametrize(("knots", "outer"), [(3, 0.1), (4, 0.05), (7, 0.025)])
def test_a_restricted_cubic_spline_is_rs_natural_spline(oddsmith, r, knots, outer):
    """The two bases span the same curves, so all but the coefficients agree."""
    flags = f"-t y --features age --spline age:{knots} -o model.json"
    result = oddsmith.json(f"fit data.csv {flags} {PLAIN}")
    scored = oddsmith.rows("predict data.csv -m model.json")
    fitted, figures, wald = r(
        f"""at <- quantile(d$age, seq({outer}, 1 - {outer}, length.out = {knots}))
        ends <- c(1, {knots})
        fit <- logistic(y ~ splines::ns(age, knots = at[-ends], Boundary.knots = at[ends]), d)
        b <- coef(fit)[-1]
        list(unname(fitted(fit)), {LIKELIHOOD}, sum(b * solve(vcov(fit)[-1, -1], b)))"""
    )
    found = {"probability": [float(row["probability"]) for row in scored]}
    assert_figures(found, {"probability": fitted})
    assert_figures(result, figures)
    assert_rows(result["tests"], {"statistic": [wald], "df": [knots - 1]})


@pytest.mark.parametrize("level", [0.95, 0.8])
def test_profile_intervals(oddsmith, r, level):
    """MASS interpolates between points of the profile, which are set close together here."""
    oddsmith.write("data.csv", people(rows=120))
    flags = f"-t y --features age,city --ci profile --level {level}"
    result = oddsmith.json(f"fit data.csv {flags} {PLAIN}")
    limits = r(
        f"""loadNamespace("MASS")
        steps <- profile(logistic(y ~ age + city, d), alpha = 0.02, del = 0.15, maxsteps = 40)
        limits <- unname(confint(steps, level = {level}))
        list(ci_low = limits[, 1], ci_high = limits[, 2])"""
    )
    assert_rows(result["coefficients"], limits, rel=2e-5)


def test_likelihood_ratio_tests(oddsmith, r):
    result = oddsmith.json(f"fit data.csv -t y --features age,income,city --ci profile {PLAIN}")
    numbers, city = r(
        """tests <- drop1(logistic(y ~ age + income + city, d), test = "LRT")
        list(list(p_value = tests[c("age", "income"), "Pr(>Chi)"]),
             setNames(as.list(tests["city", c("LRT", "Df", "Pr(>Chi)")]),
                      c("statistic", "df", "p_value")))"""
    )
    assert_rows(result["coefficients"][1:3], numbers)
    assert_figures(result["tests"][0], city)


@pytest.mark.parametrize(
    ("flag", "covariance"),
    [
        ("", "vcov(fit)"),
        ("--robust", "sandwich::vcovHC(fit, type = 'HC0')"),
        ("--cluster clinic", "sandwich::vcovCL(fit, d$clinic, type = 'HC0')"),
    ],
    ids=["wald", "robust", "clustered"],
)
def test_errors_and_the_joint_wald_test(oddsmith, r, flag, covariance):
    result = oddsmith.json(f"fit {COMPLETE_RISKS} {flag} --level 0.9")
    table, smoking = r(
        f"""d <- na.omit(d)
        fit <- logistic({RISKS_FORMULA}, d)
        v <- {covariance}
        own <- startsWith(names(coef(fit)), "smoking")
        wald <- sum(coef(fit)[own] * solve(v[own, own], coef(fit)[own]))
        list(wald_table(fit, v, 0.9),
             list(statistic = wald, p_value = pchisq(wald, sum(own), lower.tail = FALSE)))""",
        PATIENTS,
    )
    assert_rows(result["coefficients"], table)
    tests = {test["column"]: test for test in result["tests"]}
    assert_figures(tests["smoking"], smoking)


def test_robust_errors_count_a_weight_as_that_many_rows(oddsmith, r):
    result = oddsmith.json(f"fit data.csv -t y --features age,city --weights w --robust {PLAIN}")
    table = r(
        """fit <- logistic(y ~ age + city, d[rep(seq_len(nrow(d)), d$w), ])
        wald_table(fit, sandwich::vcovHC(fit, type = "HC0"))"""
    )
    assert_rows(result["coefficients"], table)
