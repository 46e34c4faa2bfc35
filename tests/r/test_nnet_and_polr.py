"""Multinomial and ordinal fits, against nnet and MASS. Those two stop at a looser optimum."""

import pytest
from agreement import assert_figures, assert_rows

from tests.cli.test_families import drawn

pytestmark = pytest.mark.plain_build

FLAGS = "--penalty none --features x0,x1,city --cv 0"
MULTINOM = """fit <- nnet::multinom(factor(y) ~ x0 + x1 + city, d, reltol = 1e-15, maxit = 1000,
                                    trace = FALSE, Hess = TRUE)"""
POLR = """fit <- MASS::polr(factor(y) ~ x0 + x1 + city, d, Hess = TRUE,
                            control = list(reltol = 1e-15, ndeps = rep(1e-6, 8)))"""


def test_multinomial_estimates_errors_and_tests(oddsmith, r):
    result = oddsmith.fit(drawn(1, 500, 2, 3), f"--family multinomial {FLAGS}")
    expected = r(
        f"""{MULTINOM}
        b <- c(t(coef(fit))); v <- vcov(fit); city <- grep("city", colnames(v))
        list(terms = list(estimate = b, std_error = unname(sqrt(diag(v)))),
             whole = list(log_likelihood = c(logLik(fit)), aic = AIC(fit), lr_df = 10),
             city = list(statistic = sum(b[city] * solve(v[city, city], b[city])), df = 6))"""
    )
    assert_rows(result["coefficients"], expected["terms"], rel=1e-5)
    assert_figures(result, expected["whole"], rel=1e-11)
    assert_figures(result["tests"][-1], expected["city"], rel=1e-5)


@pytest.mark.parametrize("flag", ["--robust", "--cluster id"])
def test_multinomial_sandwiches(oddsmith, r, flag):
    table = drawn(2, 500, 2, 3) | {"id": [row % 45 for row in range(500)]}
    result = oddsmith.fit(table, f"--family multinomial {FLAGS} {flag}")
    expected = r(
        f"""{MULTINOM}
        x <- model.matrix(~ x0 + x1 + city, d); misses <- residuals(fit)
        scores <- cbind(x * misses[, 2], x * misses[, 3])
        if ({str("cluster" in flag).upper()}) scores <- rowsum(scores, d$id) * sqrt(45 / 44)
        list(std_error = unname(sqrt(diag(vcov(fit) %*% crossprod(scores) %*% vcov(fit)))))"""
    )
    assert_rows(result["coefficients"], expected, rel=1e-5)


def test_ordinal_estimates_and_errors(oddsmith, r):
    result = oddsmith.fit(drawn(3, 500, 2, 4, "ordinal"), f"--family ordinal {FLAGS}")
    expected = r(
        f"""{POLR}
        list(terms = list(estimate = unname(c(coef(fit), fit$zeta)),
                          std_error = unname(sqrt(diag(vcov(fit))))),
             whole = list(log_likelihood = c(logLik(fit)), aic = AIC(fit), lr_df = 5))"""
    )
    assert_rows(result["coefficients"] + result["cutpoints"], expected["terms"], rel=1e-5)
    assert_figures(result, expected["whole"], rel=1e-11)


def test_ordinal_clustered_errors(oddsmith, r):
    table = drawn(4, 500, 2, 4, "ordinal") | {"id": [row % 45 for row in range(500)]}
    result = oddsmith.fit(table, f"--family ordinal {FLAGS} --cluster id")
    expected = r(
        f"""{POLR}
        list(std_error = unname(sqrt(diag(sandwich::vcovCL(fit, d$id, type = "HC0")))))"""
    )
    assert_rows(result["coefficients"] + result["cutpoints"], expected, rel=1e-5)
