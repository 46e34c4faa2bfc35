"""Standard errors, intervals and tests, against statsmodels and their definitions."""

import numpy as np
import pytest
import statsmodels.api as sm
from reference import (
    SPLINE_QUANTILES,
    deviation,
    firth_likelihood,
    in_order,
    information,
    matrix,
    plain_terms,
    spline,
)
from samples import by_term, notices, numbers, people, two_by_two
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import chi2, norm

PLAIN = "--cv 0 --penalty none"


def peer_fit(x, y, offset=None, **covariance):
    return sm.GLM(y, x, sm.families.Binomial(), offset=offset).fit(tol=1e-13, **covariance)


@pytest.mark.parametrize("level", [0.95, 0.8])
def test_wald_table(oddsmith, level):
    table = people()
    terms = plain_terms(table, reference=True)
    peer = peer_fit(matrix(terms), table["y"])
    low, high = peer.conf_int(1 - level).T
    result = oddsmith.fit(table, f"{PLAIN} --level {level}")
    expected = {
        "estimate": peer.params,
        "std_error": peer.bse,
        "p_value": peer.pvalues,
        "ci_low": low,
        "ci_high": high,
        "odds_ratio": np.exp(peer.params),
        "odds_ratio_low": np.exp(low),
        "odds_ratio_high": np.exp(high),
    }
    for key, values in expected.items():
        assert in_order(result, terms, key) == pytest.approx(values, rel=1e-5), key
    assert result["intervals"] == "wald"
    assert [entry["term"] for entry in result["coefficients"][1:]] == [t.name for t in terms]


def test_likelihood_figures(oddsmith):
    table = people()
    peer = sm.Logit(table["y"], matrix(plain_terms(table, reference=True))).fit(disp=False)
    result = oddsmith.fit(table, PLAIN)
    keys = ["log_likelihood", "null_log_likelihood", "aic", "lr_statistic", "lr_df", "lr_p_value"]
    expected = [peer.llf, peer.llnull, peer.aic, peer.llr, peer.df_model, peer.llr_pvalue]
    assert [result[key] for key in keys] == pytest.approx(expected, rel=1e-5)


def test_the_null_model_keeps_the_offset(oddsmith):
    table = people()
    null = peer_fit(np.ones((400, 1)), table["y"], offset=table["noise"])
    result = oddsmith.fit(table, f"{PLAIN} --offset noise")
    assert result["null_log_likelihood"] == pytest.approx(null.llf)


def test_a_two_by_two_table_has_woolfs_error(oddsmith):
    x = oddsmith.fit(two_by_two(30, 20, 10, 40), PLAIN)["coefficients"][1]
    assert x["odds_ratio"] == pytest.approx(6)
    assert x["std_error"] == pytest.approx(np.sqrt(1 / 30 + 1 / 20 + 1 / 10 + 1 / 40))


def test_odds_ratio_per_deviation(oddsmith):
    table = people()
    result = oddsmith.fit(table, PLAIN)
    expected = np.exp(by_term(result)["income"] * deviation(table["income"]))
    assert by_term(result, "odds_ratio_per_deviation")["income"] == pytest.approx(expected)
    assert by_term(result, "odds_ratio_per_deviation")["city=Rome"] is None


def test_robust_errors(oddsmith):
    table = people()
    terms = plain_terms(table, reference=True)
    peer = peer_fit(matrix(terms), table["y"], cov_type="HC0")
    result = oddsmith.fit(table, f"{PLAIN} --robust")
    assert in_order(result, terms, "std_error") == pytest.approx(peer.bse, rel=1e-6)
    assert result["intervals"] == "robust"


def test_clustered_errors(oddsmith):
    table = people()
    terms = plain_terms(table, reference=True)
    clinic = np.random.default_rng(1).integers(0, 15, 400)
    result = oddsmith.fit(table | {"clinic": clinic}, f"{PLAIN} --cluster clinic")

    x = matrix(terms)
    z = x @ in_order(result, terms)
    sums = np.eye(15)[clinic].T @ (x * (table["y"] - expit(z))[:, None])
    bread = np.linalg.inv(information(x, z))
    expected = np.sqrt(np.diag(bread @ sums.T @ sums @ bread) * 15 / 14)
    assert in_order(result, terms, "std_error") == pytest.approx(expected, rel=1e-6)
    assert result["intervals"] == "clustered"


def test_profile_limits_cost_half_the_critical_value(oddsmith):
    table = people(rows=120)
    terms = plain_terms(table, reference=True)
    x, y = matrix(terms), table["y"]
    best = peer_fit(x, y).llf
    result = oddsmith.fit(table, f"{PLAIN} --ci profile")

    def statistic(j, held):
        return 2 * (best - peer_fit(np.delete(x, j, 1), y, offset=held * x[:, j]).llf)

    for j, entry in enumerate(result["coefficients"]):
        assert entry["ci_low"] < entry["estimate"] < entry["ci_high"]
        for limit in ("ci_low", "ci_high"):
            assert statistic(j, entry[limit]) == pytest.approx(chi2.ppf(0.95, 1), rel=1e-4)
        assert entry["p_value"] == pytest.approx(chi2.sf(statistic(j, 0), 1), rel=1e-4)


def test_firth_errors_and_profile_limits(oddsmith):
    table = two_by_two(9, 0, 4, 11)
    x, y = matrix(plain_terms(table)), table["y"]
    result = oddsmith.fit(table, "--cv 0 --penalty firth --ci profile")
    estimates = np.array(list(by_term(result).values()))
    errors = np.sqrt(np.diag(np.linalg.inv(information(x, x @ estimates))))
    assert list(by_term(result, "std_error").values()) == pytest.approx(errors, rel=1e-6)
    assert result["aic"] is None

    def statistic(held):
        rest = minimize(lambda b: -firth_likelihood(x, y, np.r_[b, held]), [0.0], tol=1e-10)
        return 2 * (firth_likelihood(x, y, estimates) + rest.fun)

    slope = result["coefficients"][1]
    limits = [statistic(slope["ci_low"]), statistic(slope["ci_high"])]
    assert limits == pytest.approx([chi2.ppf(0.95, 1)] * 2, rel=1e-4)
    assert slope["p_value"] == pytest.approx(chi2.sf(statistic(0), 1), rel=1e-4)


@pytest.mark.parametrize(("ci", "method"), [("wald", "wald"), ("profile", "likelihood-ratio")])
def test_joint_tests(oddsmith, ci, method):
    table = people()
    terms = spline("age", table["age"], np.quantile(table["age"], SPLINE_QUANTILES))
    terms += plain_terms(table, reference=True, without=["age"])
    x, y = matrix(terms), table["y"]
    peer = peer_fit(x, y)
    tests = oddsmith.fit(table, f"{PLAIN} --spline age --ci {ci}")["tests"]

    assert [test["column"] for test in tests] == ["age", "city"]
    for test in tests:
        own = [j for j, term in enumerate(terms, 1) if term.name.startswith(test["column"])]
        if ci == "wald":
            b = peer.params[own]
            statistic = b @ np.linalg.solve(peer.cov_params()[np.ix_(own, own)], b)
        else:
            statistic = 2 * (peer.llf - peer_fit(np.delete(x, own, 1), y).llf)
        assert (test["method"], test["df"]) == (method, len(own))
        assert test["statistic"] == pytest.approx(statistic, rel=1e-5)
        assert test["p_value"] == pytest.approx(chi2.sf(statistic, len(own)), rel=1e-4)


def test_l2_has_gaussian_intervals_against_the_reference_level(oddsmith):
    table = people()
    terms = plain_terms(table)
    result = oddsmith.fit(table, "--cv 0 --C 0.2 --reference city=Oslo")
    x, estimates = matrix(terms), in_order(result, terms)
    prior = np.diag([0, *(term.values.var() if term.scaled else 1 for term in terms)]) / 0.2
    covariance = np.linalg.inv(information(x, x @ estimates) + prior)
    assert in_order(result, terms, "std_error") == pytest.approx(np.diag(covariance) ** 0.5)

    contrast = np.array([0, *({"city=Rome": 1, "city=Oslo": -1}.get(t.name, 0) for t in terms)])
    half = norm.ppf(0.975) * np.sqrt(contrast @ covariance @ contrast)
    keys = ["odds_ratio_low", "odds_ratio", "odds_ratio_high"]
    found = [by_term(result, key)["city=Rome"] for key in keys]
    assert found == pytest.approx(np.exp(contrast @ estimates + np.array([-half, 0, half])))
    assert (result["intervals"], result["aic"]) == ("gaussian", None)
    assert set(by_term(result, "p_value").values()) == {None}


@pytest.mark.parametrize("pair", ["age:city", "city:age", "city:income", "income:city"])
def test_odds_ratios_beside_a_product_mean_the_same_under_a_penalty(oddsmith, pair):
    flags = f"--cv 0 --bin income:35000 --reference city=Oslo --interact {pair}"
    plain = oddsmith.fit(people(), f"{flags} --penalty none")
    light = oddsmith.fit(people(), f"{flags} --C 1e6")
    for key in ("odds_ratio", "odds_ratio_low", "odds_ratio_high"):
        expected, found = by_term(plain, key), by_term(light, key)
        del expected["(intercept)"]
        assert {term: found[term] for term in expected} == pytest.approx(expected, rel=1e-3)


def test_a_products_reference_is_shown_as_one(oddsmith):
    oddsmith.write("data.csv", people())
    summary = oddsmith.run("fit data.csv -t y --features age,city --interact age:city -o m.json")
    assert "age:city=Rome" in summary.stdout
    assert "age:city=Athens" not in summary.stdout
    lines = oddsmith.run("explain -m m.json").stdout.splitlines()
    assert next(line for line in lines if "age:city=Athens" in line).split()[-1] == "reference"


@pytest.mark.parametrize("flags", ["--penalty l1", "--penalty elasticnet", "--no-inference"])
def test_fits_without_intervals(oddsmith, flags):
    result = oddsmith.fit(people(), f"--cv 0 {flags}")
    assert result["intervals"] is None
    for key in ("std_error", "p_value", "ci_low", "odds_ratio_high"):
        assert set(by_term(result, key).values()) == {None}


def separated(kind):
    table = numbers(200, 2)
    if kind == "complete":
        table["dose"] = table["y"] + np.linspace(0, 0.9, 200) ** 2
    elif kind == "quasi":
        table["dose"] = table["y"] * (np.arange(200) % 9 == 0)
    elif kind == "level":
        rare = (table["y"] == 0) & (np.arange(200) % 9 == 0)
        table["dose"] = np.where(rare, "none", np.where(np.arange(200) % 2, "low", "high"))
    else:
        table["dose"] = table["y"] - 0.5 - 3 * table["x0"]
    return table


@pytest.mark.parametrize("kind", ["complete", "quasi", "level", "two columns together"])
def test_separation_is_named_and_has_remedies(oddsmith, kind):
    oddsmith.write("data.csv", separated(kind))
    message = oddsmith.refusal("fit data.csv -t y --penalty none -o model.json", 3)
    assert "dose" in message
    assert "--penalty firth" in message
    assert oddsmith.files() == ["data.csv"]
    for remedy in ("firth", "l2"):
        assert oddsmith.json(f"fit data.csv -t y --cv 0 --penalty {remedy}")["converged"]


def test_an_unpenalized_column_can_separate(oddsmith):
    oddsmith.write("data.csv", separated("quasi"))
    assert "dose" in oddsmith.refusal("fit data.csv -t y --unpenalized dose", 3)


def test_one_overlap_is_enough_for_an_estimate(oddsmith):
    table = {"x": np.arange(40.0) ** 1.1, "y": np.r_[np.zeros(19), 1, 0, np.ones(19)].astype(int)}
    peer = peer_fit(matrix(plain_terms(table)), table["y"])
    assert list(by_term(oddsmith.fit(table, PLAIN)).values()) == pytest.approx(peer.params)


@pytest.mark.parametrize("penalty", ["none", "firth"])
def test_aliased_terms_are_dropped_and_named(oddsmith, penalty):
    table = people()
    alone = oddsmith.fit(table, f"--cv 0 --penalty {penalty}")
    table["total"] = 2 * table["age"] - table["noise"] + 7
    table["roman"] = (table["city"] == "Rome").astype(int)
    result = oddsmith.fit(table, f"--cv 0 --penalty {penalty}")
    assert set(notices(result, "aliased")) == {"total", "roman"}
    assert by_term(result) == pytest.approx(by_term(alone))
    assert by_term(result, "std_error") == pytest.approx(by_term(alone, "std_error"))


def test_a_fit_that_ran_out_of_steps_writes_no_model(oddsmith):
    oddsmith.write("data.csv", people())
    message = oddsmith.refusal("fit data.csv -t y --max-iter 1 -o model.json --json", 3)
    assert "--max-iter" in message
    assert oddsmith.files() == ["data.csv"]
