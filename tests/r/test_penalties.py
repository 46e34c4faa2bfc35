"""Firth's fit against brglm2, and the ridge, the lasso and the elastic net against glmnet."""

import pytest
from agreement import assert_rows

from tests.cli.samples import numbers, people, two_by_two, with_weights

pytestmark = pytest.mark.plain_build

FIRTH_TABLES = {"few rows": people(rows=50), "separated": two_by_two(9, 0, 4, 11)}


@pytest.mark.parametrize("table", FIRTH_TABLES.values(), ids=FIRTH_TABLES)
def test_firths_fit(oddsmith, r, table):
    result = oddsmith.fit(table, "--cv 0 --penalty firth")
    expected = r(
        """wald_table(glm(y ~ ., binomial, d, method = brglm2::brglmFit, type = "AS_mean",
                          epsilon = 1e-12, maxit = 500))"""
    )
    assert_rows(result["coefficients"], expected, rel=2e-8)


@pytest.mark.parametrize("scale", ["--scale", "--no-scale"])
@pytest.mark.parametrize(
    ("penalty", "alpha"), [("l2", 0), ("elasticnet --l1-ratio 0.3", 0.3), ("l1", 1)]
)
def test_glmnets_lambda_is_one_over_c_times_n(oddsmith, r, penalty, alpha, scale):
    flags = f"--cv 0 --weights w --penalty {penalty} --C 0.05 {scale}"
    result = oddsmith.fit(with_weights(numbers(300, 12)), flags)
    estimates = r(
        f"""fit <- glmnet::glmnet(as.matrix(d[1:12]), d$y, "binomial", d$w, alpha = {alpha},
                                  lambda = 1 / (0.05 * sum(d$w)), thresh = 1e-22,
                                  standardize = {str(scale == "--scale").upper()})
        as.numeric(coef(fit))"""
    )
    assert (0 in estimates) == (alpha > 0)
    assert_rows(result["coefficients"], {"estimate": estimates}, rel=2e-8)


def test_the_lasso_selects_glmnets_columns_of_the_breast_cancer_data(oddsmith, r):
    data = "examples/wdbc.csv"
    result = oddsmith.json(f"fit {data} -t diagnosis -p M --cv 0 --penalty l1 --C 0.2")
    estimates = r(
        """as.numeric(coef(glmnet::glmnet(as.matrix(d[-1]), d$diagnosis, "binomial",
                                          lambda = 1 / (0.2 * nrow(d)), thresh = 1e-22)))""",
        data,
    )
    assert_rows(result["coefficients"], {"estimate": estimates}, rel=2e-8)
