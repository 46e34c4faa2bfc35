"""Study designs and their tests, against survey, survival, car, rms and mice, on random designs."""

import numpy as np
import pytest
from agreement import assert_figures, assert_rows

from tests.cli.cohorts import cohort
from tests.cli.studies import confounded, matched, survey

pytestmark = pytest.mark.plain_build

PLAIN = "--cv 0 --penalty none"
DESIGNS = {
    "weights": ("", "ids = ~1"),
    "strata": ("--strata stratum", "ids = ~1, strata = ~stratum"),
    "units": ("--cluster stratum", "ids = ~stratum"),
    "both": ("--strata stratum --cluster unit", "ids = ~unit, strata = ~stratum, nest = TRUE"),
}
SVYGLM = """
design <- survey::svydesign({design}, weights = ~w, data = d)
first <<- coef(survey::svyglm(y ~ x + site, design, family = quasibinomial, epsilon = 1e-14))
fit <- survey::svyglm(y ~ x + site, design, family = quasibinomial, start = first)
t <- coef(summary(fit)); ci <- unname(confint(fit)); test <- survey::regTermTest(fit, ~site)
list(list(estimate = unname(t[, 1]), std_error = unname(t[, 2]), p_value = unname(t[, 4]),
          ci_low = ci[, 1], ci_high = ci[, 2]),
     list(statistic = c(test$Ftest) * test$df, p_value = c(test$p)), fit$df.residual)"""


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("flags", "design"), DESIGNS.values(), ids=DESIGNS)
def test_a_survey_agrees_with_svyglm(oddsmith, r, flags, design, seed):
    """The later seeds are subpopulations, in which whole units have no row that counts."""
    table = survey(seed, strata=7)
    if seed:
        absent = (table["unit"] == 1) & (table["stratum"] < 2) | (table["x"] > 2)
        lacking = "x" if seed == 1 else "y"
        table[lacking] = np.where(absent, np.nan, table[lacking])
    features = "--features x,site --missing drop"
    result = oddsmith.fit(table, f"{features} --sampling-weights w {flags} {PLAIN}")
    coefficients, test, degrees = r(SVYGLM.format(design=design))
    assert_rows(result["coefficients"], coefficients, 1e-7)
    assert_figures(result["tests"][0], test, 1e-7)
    assert result["degrees_of_freedom"] == degrees


@pytest.mark.parametrize("design", ["strata", "both"])
def test_an_ordinal_survey_agrees_with_svyolr(oddsmith, r, design):
    flags, design = DESIGNS[design]
    oddsmith.write("data.csv", survey(5, strata=7))
    line = f"fit data.csv -t grade --family ordinal --features x,site --sampling-weights w {flags}"
    result = oddsmith.json(f"{line} {PLAIN}")
    expected = r(f"""
        design <- survey::svydesign({design}, weights = ~w, data = d)
        fit <- survey::svyolr(factor(grade) ~ x + site, design, control = list(reltol = 1e-14))
        list(estimate = unname(coef(fit)), std_error = unname(sqrt(diag(vcov(fit)))))""")
    assert_rows(result["coefficients"] + result["cutpoints"], expected, 1e-4)


CLOGIT = """
library(survival)
fit <- clogit(y ~ {terms} + strata(set), d, method = "exact", control = coxph.control(eps = 1e-11))
list(wald_table(fit), list(log_likelihood = fit$loglik[2], null_log_likelihood = fit$loglik[1]))"""


@pytest.mark.parametrize(
    ("seed", "sets", "size"),
    [(0, 90, (2, 3)), (1, 40, (2, 9)), (2, 12, (10, 40)), (3, 3, (200, 400))],
)
def test_matched_sets_agree_with_clogit(oddsmith, r, seed, sets, size):
    result = oddsmith.fit(matched(seed, sets, size), f"--matched set {PLAIN}")
    coefficients, likelihood = r(CLOGIT.format(terms="x + site"))
    assert_rows(result["coefficients"], coefficients, 1e-7)
    assert_figures(result, likelihood)


def test_a_matching_column_modifies_an_effect_beside_an_offset(oddsmith, r):
    table = matched(4, 80)
    table["known"] = np.random.default_rng(0).normal(size=len(table["y"]))
    result = oddsmith.fit(table, f"--matched set --interact x:age --offset known {PLAIN}")
    coefficients, likelihood = r(CLOGIT.format(terms="x + site + x:age + offset(known)"))
    assert_rows(result["coefficients"], coefficients, 1e-7)
    assert_figures(result, likelihood)


@pytest.mark.parametrize("seed", range(3))
def test_diagnostics_agree_with_glm_and_car(oddsmith, r, seed):
    table = cohort(200, seed)
    table["w"] = np.random.default_rng(seed).integers(1, 2 + seed, 200)
    result = oddsmith.fit(table, f"--weights w --diagnostics rows.csv --crude {PLAIN}")
    rows, inflation, figures, crude = r("""
        fit <- logistic(y ~ age + marker + sex + site, d, weights = w)
        alone <- logistic(y ~ site, d, weights = w)
        list(list(leverage = unname(hatvalues(fit)), deviance_residual = unname(residuals(fit)),
                  cooks_distance = unname(cooks.distance(fit))),
             list(vif = unname(car::vif(fit)[, 1])),
             list(deviance = deviance(fit), bic = deviance(fit) + 6 * log(sum(d$w))),
             list(crude_odds_ratio = unname(exp(coef(alone))[-1]),
                  crude_odds_ratio_high = unname(exp(confint.default(alone))[-1, 2])))""")
    written = [{k: float(v) for k, v in row.items()} for row in oddsmith.read_rows("rows.csv")]
    assert_rows(written, rows, 1e-7)
    assert [row["line"] for row in written] == list(range(2, 202))
    assert result["influential"] == sorted(written, key=lambda row: -row["cooks_distance"])[:5]
    assert_rows(result["columns"][:4], inflation, 1e-7)
    assert_figures(result, figures)
    assert_rows(result["coefficients"][-2:], crude, 1e-7)


def test_diagnostics_of_trials_agree_with_glm(oddsmith, r):
    random = np.random.default_rng(0)
    x, n = random.normal(size=40), random.integers(1, 30, 40)
    table = {"x": x, "n": n, "y": random.binomial(n, 1 / (1 + np.exp(-x)))}
    result = oddsmith.fit(table, f"--trials n --diagnostics rows.csv {PLAIN}")
    residuals, distances, deviance = r("""
        fit <- logistic(cbind(y, n - y) ~ x, d)
        list(unname(residuals(fit)), unname(cooks.distance(fit)), deviance(fit))""")
    rows = oddsmith.read_rows("rows.csv")
    assert [float(row["deviance_residual"]) for row in rows] == pytest.approx(residuals, rel=1e-7)
    assert [float(row["cooks_distance"]) for row in rows] == pytest.approx(distances, rel=1e-7)
    assert result["deviance"] == pytest.approx(deviance, rel=1e-9)


def test_anova_agrees_with_rms_where_a_spline_interacts(oddsmith, r):
    flags = "--features age,marker,site --spline age:35,50,62,75 --interact age:site"
    result = oddsmith.fit(cohort(900), f"{flags} {PLAIN}")
    expected = r("""
        suppressPackageStartupMessages(library(rms))
        fit <- lrm(y ~ rcs(age, c(35, 50, 62, 75)) * site + marker, d, eps = 1e-12, maxit = 50)
        tests <- unclass(anova(fit))[c(1, 3, 2, 6, 4, 5), ]
        list(statistic = unname(tests[, 1]), df = unname(tests[, 2]))""")
    parts = [f"{test['column']} {test['part']}" for test in result["anova"]]
    assert parts == [
        *("age overall", "age nonlinear", "age interaction"),
        *("marker overall", "site overall", "site interaction"),
    ]
    assert_rows(result["anova"], expected, 1e-6)


def test_multiple_imputation_is_within_chance_of_mice(oddsmith, r):
    """Two means of 100 imputations differ by a tenth of an error or so.

    Without a number to tell rows apart, mice gives all the rows of a cell the same five donors.
    """
    table = confounded(0, 800) | {"age": cohort(800)["age"]}
    result = oddsmith.fit(table, f"--missing multiple:100 {PLAIN}")
    expected = r("""
        imputed <- mice::mice(d, m = 100, seed = 1, printFlag = FALSE)
        fits <- with(imputed, glm(y ~ exposed + marker + grade + age, family = binomial))
        pooled <- mice::pool(fits)$pooled
        list(estimate = pooled$estimate, std_error = sqrt(pooled$t), fmi = pooled$fmi)""")
    for k, row in enumerate(result["coefficients"]):
        assert row["estimate"] == pytest.approx(expected["estimate"][k], abs=0.3 * row["std_error"])
        assert row["std_error"] == pytest.approx(expected["std_error"][k], rel=0.12)
        assert row["missing_information"] == pytest.approx(expected["fmi"][k], abs=0.13)
