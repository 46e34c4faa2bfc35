"""Each fit is the optimum of the documented objective, judged from the raw inputs."""

import re

import numpy as np
import pytest
from reference import (
    SPLINE_QUANTILES,
    Term,
    assert_optimal,
    deviation,
    firth_score,
    in_order,
    indicator,
    information,
    levels,
    log_likelihood,
    matrix,
    plain_terms,
    spline,
)
from samples import by_term, numbers, people, take, two_by_two, with_weights
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

PENALTIES = {
    "--penalty l2": {},
    "--lambda 20": {"c": 0.05},
    "--penalty l1 --C 0.1": {"c": 0.1, "l1": 1},
    "--penalty elasticnet --l1-ratio 0.3 --C 0.05": {"c": 0.05, "l1": 0.3},
    "--penalty none": {"c": np.inf},
}
every_penalty = pytest.mark.parametrize("penalty", PENALTIES)


def is_plain(penalty):
    return penalty == "--penalty none"


def check(oddsmith, table, flags, penalty, terms, **rows):
    result = oddsmith.fit(table, f"--cv 0 {penalty} {flags}")
    assert_optimal(result, terms, table["y"], **PENALTIES[penalty], **rows)


@every_penalty
@pytest.mark.parametrize("missing", [False, True])
def test_numbers_levels_and_missing_values(oddsmith, penalty, missing):
    table = people(missing=missing)
    check(oddsmith, table, "", penalty, plain_terms(table, is_plain(penalty)))


@every_penalty
def test_flagged_missing_values(oddsmith, penalty):
    table = people(missing=True)
    flag = indicator("age=(missing)", np.isnan(table["age"]))
    terms = [*plain_terms(table, is_plain(penalty)), flag]
    check(oddsmith, table, "--missing flag", penalty, terms)


def test_dropped_missing_values(oddsmith):
    table = people(missing=True)
    whole = take(table, ~np.isnan(table["age"]) & (table["city"] != ""))
    result = oddsmith.fit(table, "--cv 0 --missing drop")
    assert_optimal(result, plain_terms(whole), whole["y"])
    assert result["rows_with_gaps"] == len(table["y"]) - len(whole["y"])


@every_penalty
def test_fractional_weights_and_an_offset(oddsmith, penalty):
    table = people(missing=True)
    table["w"] = np.random.default_rng(1).uniform(0.1, 3, 400)
    terms = plain_terms(table, is_plain(penalty), table["w"], without=["noise"])
    flags = "--weights w --offset noise"
    check(oddsmith, table, flags, penalty, terms, weights=table["w"], offset=table["noise"])


@every_penalty
def test_unscaled(oddsmith, penalty):
    table = people()
    check(
        oddsmith, table, "--no-scale", penalty, plain_terms(table, is_plain(penalty)), scale=False
    )


@every_penalty
@pytest.mark.parametrize("knots", ["", ":25,40,50,60,75"])
def test_spline(oddsmith, penalty, knots):
    table = people()
    at = [25, 40, 50, 60, 75] if knots else np.quantile(table["age"], SPLINE_QUANTILES)
    terms = spline("age", table["age"], at) + plain_terms(table, is_plain(penalty), without=["age"])
    check(oddsmith, table, f"--spline age{knots}", penalty, terms)


@every_penalty
def test_logarithm_and_product(oddsmith, penalty):
    table = people()
    terms = plain_terms(table, is_plain(penalty), without=["income"])
    terms.append(Term("log1p(income)", np.log1p(table["income"])))
    terms.append(Term("noise:age", table["noise"] * table["age"]))
    check(oddsmith, table, "--log income --interact noise:age", penalty, terms)


def test_product_of_a_number_and_levels(oddsmith):
    table = people()
    cities = levels("city", table["city"], reference=True)
    terms = plain_terms(table, reference=True)
    terms += [Term(f"age:{city.name}", table["age"] * city.values) for city in cities]
    check(oddsmith, table, "--interact age:city", "--penalty none", terms)


@every_penalty
@pytest.mark.parametrize("cuts", ["", ":30,45,60"])
def test_bins_hold_their_lower_end(oddsmith, penalty, cuts):
    table = people()
    table["age"] = table["age"].round()
    at = [30, 45, 60] if cuts else np.quantile(table["age"], [0.2, 0.4, 0.6, 0.8])
    result = oddsmith.fit(table, f"--cv 0 {penalty} --bin age{cuts}")

    names = [entry["term"] for entry in result["coefficients"] if entry["column"] == "age"]
    bins = range(int(is_plain(penalty)), len(at) + 1)
    terms = [
        indicator(name, np.digitize(table["age"], at) == index)
        for name, index in zip(names, bins, strict=True)
    ]
    terms += plain_terms(table, is_plain(penalty), without=["age"])
    assert_optimal(result, terms, table["y"], **PENALTIES[penalty])
    assert not cuts or "age=[30,45)" in names


@pytest.mark.parametrize("penalty", ["--lambda 20", "--penalty l1 --C 0.1"])
def test_unpenalized_columns_follow_the_rules_of_none(oddsmith, penalty):
    table = people()
    free = [Term("noise", table["noise"]), *levels("city", table["city"], reference=True)]
    for term in free:
        term.penalized = False
    terms = free + plain_terms(table, without=["noise", "city"])
    check(oddsmith, table, "--unpenalized noise,city", penalty, terms)


@every_penalty
@pytest.mark.parametrize("first_index", [0, 1])
def test_libsvm_is_not_scaled(oddsmith, penalty, first_index):
    table = numbers(300, 12)
    y = table.pop("y")
    x = np.column_stack(list(table.values()))
    x[np.random.default_rng(1).random(x.shape) < 0.6] = 0
    lines = [
        " ".join([f"{2 * label - 1:+}", *(f"{j}:{v}" for j, v in enumerate(row, first_index) if v)])
        for label, row in zip(y, x, strict=True)
    ]
    oddsmith.write("data.svm", " # a comment\n".join(lines))
    result = oddsmith.json(f"fit data.svm --cv 0 {penalty}")
    terms = [Term(f"f{j}", column) for j, column in enumerate(x.T, first_index)]
    assert_optimal(result, terms, y, **PENALTIES[penalty], scale=False)


@pytest.mark.threads
@pytest.mark.parametrize("penalty", ["--penalty l2", "--penalty l1 --C 0.1", "--penalty none"])
def test_many_sorted_rows_with_rare_events(oddsmith, penalty):
    table = numbers(60_000, 5, intercept=-6)
    table = take(table, np.argsort(table["y"], kind="stable"))
    check(oddsmith, table, "--threads 3 --no-inference", penalty, plain_terms(table))


@pytest.mark.parametrize(
    "penalty", ["--penalty l2", "--penalty elasticnet --l1-ratio 0.3 --C 0.05"]
)
def test_more_columns_than_rows(oddsmith, penalty):
    table = numbers(80, 300)
    check(oddsmith, table, "", penalty, plain_terms(table))


@pytest.mark.parametrize("penalty", ["--penalty l2", "--penalty none"])
def test_one_wild_cell(oddsmith, penalty):
    table = numbers(400, 3)
    table["x0"][np.argmax(table["y"])] = 999_999_999
    check(oddsmith, table, "", penalty, plain_terms(table))


def test_l1_gives_exact_zeros(oddsmith):
    estimates = by_term(oddsmith.fit(people(), "--cv 0 --penalty l1 --C 0.03"))
    assert estimates["noise"] == 0
    assert estimates["age"] > 0


def test_l2_agrees_with_scikit_learn(oddsmith):
    table = numbers(300, 6)
    terms = plain_terms(table)
    x = matrix(terms)[:, 1:]
    peer = LogisticRegression(C=0.3, solver="newton-cholesky", tol=1e-12)
    peer.fit((x - x.mean(0)) / x.std(0), table["y"])
    result = oddsmith.fit(table, "--cv 0 --C 0.3")
    assert in_order(result, terms, "standardized")[1:] == pytest.approx(peer.coef_[0], abs=1e-7)
    assert (result["C"], result["lambda"]) == pytest.approx((0.3, 1 / 0.3))


def test_no_intercept(oddsmith):
    table = numbers(300, 3)
    x = matrix(plain_terms(table))[:, 1:]
    found = by_term(oddsmith.fit(table, "--cv 0 --penalty none --no-fit-intercept"))
    assert found.pop("(intercept)", 0) == 0
    assert x.T @ (expit(x @ list(found.values())) - table["y"]) == pytest.approx(0, abs=1e-6)


def test_balanced_classes_weigh_the_same(oddsmith):
    table = people()
    weights = (len(table["y"]) / (2 * np.bincount(table["y"])))[table["y"]]
    terms = plain_terms(table)
    result = oddsmith.fit(table, "--cv 0 --class-weight balanced --no-scale")
    x, estimates = matrix(terms), in_order(result, terms)
    slope = x.T @ (weights * (expit(x @ estimates) - table["y"])) + np.r_[0, estimates[1:]]
    assert slope / abs(x).max(0) == pytest.approx(0, abs=1e-6)


def test_firth_solves_its_modified_score(oddsmith):
    table = with_weights(people(rows=60, missing=True))
    terms = plain_terms(table, reference=True, weights=table["w"])
    estimates = in_order(oddsmith.fit(table, "--cv 0 --penalty firth --weights w"), terms)
    x = matrix(terms)
    score = firth_score(x, table["y"], estimates, table["w"])
    assert score / abs(x).max(0) == pytest.approx(0, abs=1e-5)


def test_firth_adds_a_half_to_each_cell_of_a_two_by_two_table(oddsmith):
    found = by_term(oddsmith.fit(two_by_two(9, 0, 4, 11), "--cv 0 --penalty firth"))
    assert found["(intercept)"] == pytest.approx(np.log(4.5 / 11.5))
    assert found["x"] == pytest.approx(np.log(9.5 / 0.5 * 11.5 / 4.5))


def test_gradient_descent_takes_exactly_its_steps(oddsmith):
    table = numbers(100, 2)
    terms, y = plain_terms(table), table["y"]
    x = matrix([Term(t.name, (t.values - t.values.mean()) / deviation(t.values)) for t in terms])
    beta, losses = np.zeros(3), []
    for _ in range(26):
        last = beta
        losses.append((beta[1:] @ beta[1:] / 2 - log_likelihood(x @ beta, y)) / 100)
        beta = beta - 0.4 * (x.T @ (expit(x @ beta) - y) + np.r_[0, beta[1:]]) / 100

    flags = "--cv 0 --solver gd --learning-rate 0.4 --steps 25 --trace"
    result = oddsmith.fit(table, flags)
    assert (result["iterations"], result["converged"]) == (25, False)
    assert in_order(result, terms, "standardized")[1:] == pytest.approx(last[1:], rel=1e-9)

    printed = re.findall(
        r"step (\d+) +loss (\S+)", oddsmith.run(f"fit data.csv -t y {flags}").stderr
    )
    assert len(printed) >= 25
    assert [float(loss) for _, loss in printed] == pytest.approx(
        [losses[int(step)] for step, _ in printed], rel=1e-9
    )


def test_a_hundred_thousand_levels(oddsmith):
    random = np.random.default_rng(0)
    codes = np.tile(np.arange(100_000), 3)
    y = (random.random(len(codes)) < expit(codes % 7 - 4.0)).astype(int)
    result = oddsmith.fit({"site": [f"s{code}" for code in codes], "y": y}, "--cv 0")
    found = by_term(result)
    beta = np.array([found[f"site=s{code}"] for code in range(100_000)])
    residuals = expit(found["(intercept)"] + beta[codes]) - y
    assert np.max(abs(np.bincount(codes, residuals) + beta)) < 1e-4
    assert abs(residuals.mean()) < 1e-7
    assert result["intervals"] is None


def test_an_elastic_net_converges_on_cubes_and_products_in_raw_units(oddsmith):
    shapes = "--no-scale --spline income:7 --log amount --interact income:months"
    line = f"fit examples/credit.csv -t defaulted {shapes} --C 100 --penalty"
    result = oddsmith.json(f"{line} elasticnet")
    assert result["converged"]
    assert not [notice for notice in result["notices"] if "converged" in notice["code"]]
    ridge = oddsmith.json(f"{line} l2")
    weights = np.array([term["estimate"] for term in ridge["coefficients"][1:]])
    penalty = (abs(weights).sum() / 2 + weights @ weights / 4) / 100
    assert result["objective"] < penalty - ridge["log_likelihood"]


@pytest.mark.parametrize("flags", ["", "--no-fit-intercept", "--weights w --C 30"])
def test_errors_of_a_ridge_on_more_terms_than_rows_are_the_inverse_hessians(oddsmith, flags):
    random = np.random.default_rng(0)
    x, y = 3 + random.normal(size=(40, 200)), np.arange(40) % 2
    weights = random.uniform(0.5, 2, 40) * (np.arange(40) > 0) if "w " in flags else np.ones(40)
    table = {f"x{j}": column for j, column in enumerate(x.T)} | {"y": y}
    result = oddsmith.fit(table | ({"w": weights} if "w " in flags else {}), f"--cv 0 {flags}")
    found = result["coefficients"][-200 - ("no-fit" not in flags) :]
    columns = np.column_stack([np.ones(40), x])[:, -len(found) :]
    z = columns @ [term["estimate"] for term in found]
    ridge = np.array([0] + [deviation(column, weights) ** 2 for column in x.T]) / result["C"]
    hessian = information(columns, z, weights) + np.diag(ridge[-len(found) :])
    errors = np.sqrt(np.diag(np.linalg.inv(hessian)))
    assert [term["std_error"] for term in found] == pytest.approx(errors, rel=1e-7)
