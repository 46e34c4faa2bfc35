"""Multinomial and ordinal fits, against their conditions of optimality recomputed from the rows."""

import numpy as np
import pytest
from samples import notices, take
from scipy.special import expit, log_softmax
from sklearn import metrics


def drawn(seed, rows, columns, classes, family="multinomial", levels=4):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, columns)) + random.normal(size=(rows, 1))
    city = random.integers(0, levels, rows)
    if family == "ordinal":
        latent = x[:, 0] - x[:, -1] / 2 + city % 2 + random.logistic(size=rows)
        y = np.searchsorted(np.quantile(latent, np.arange(1, classes) / classes), latent)
    else:
        z = x @ random.normal(size=(columns, classes)) / np.sqrt(columns)
        z += random.normal(size=(levels, classes))[city] / 2
        y = np.argmax(z + random.gumbel(size=z.shape), axis=1)
    numbers = {f"x{j}": 5 * j + (1 + j % 3) * column for j, column in enumerate(x.T)}
    weights = random.integers(0, 4, rows)
    return numbers | {"city": np.array([f"c{k}" for k in city]), "w": weights, "y": y}


def slopes_of_the_loss(table, result, weights):
    """The loss; its slope in each listed coefficient; and in each cutpoint."""

    def column(term):
        name, _, level = term.partition("=")
        if term == "(intercept)":
            return np.ones(len(y))
        return (table[name] == level).astype(float) if level else table[name]

    y, rows = table["y"], np.arange(len(table["y"]))
    entries = result["coefficients"]
    x = np.array([column(entry["term"]) for entry in entries])
    estimates = np.array([entry["estimate"] for entry in entries])
    if result["family"] == "ordinal":
        cuts = np.r_[-np.inf, [cut["estimate"] for cut in result["cutpoints"]], np.inf]
        upper, lower = expit(cuts[y + 1] - estimates @ x), expit(cuts[y] - estimates @ x)
        up, down = (weights * p * (1 - p) / (upper - lower) for p in (upper, lower))
        by_cut = (np.bincount(y, down)[1:] - np.bincount(y, up)[:-1]).tolist()
        return -weights @ np.log(upper - lower), x @ (up - down), by_cut
    of_class = np.array([int(entry["class"]) for entry in entries])
    z = np.array([estimates[of_class == k] @ x[of_class == k] for k in range(y.max() + 1)])
    logs = log_softmax(z, axis=0)
    residuals = np.exp(logs)
    residuals[y, rows] -= 1
    return -weights @ logs[y, rows], np.sum(x * (weights * residuals)[of_class], axis=1), []


PENALTIES = ["l2", "l1", "elasticnet", "none", "l2 --unpenalized x0", "l2 --class-weight balanced"]
SIZES = {
    "by Newton": (400, 3, 4, 4),
    "two classes": (200, 2, 2, 3),
    "a shared covariance": (3000, 25, 9, 4),
    "many levels": (3000, 2, 3, 1300),
}
SLOW = {("many levels", "l1"), ("many levels", "elasticnet")}  # minutes, under a sanitizer


@pytest.mark.parametrize("family", ["multinomial", "ordinal"])
@pytest.mark.parametrize(
    ("size", "penalty"),
    [
        pytest.param(size, penalty, marks=[pytest.mark.plain_build] * ((size, penalty) in SLOW))
        for size in SIZES
        for penalty in PENALTIES
    ],
)
def test_a_fit_is_the_optimum(oddsmith, family, size, penalty):
    rows, columns, classes, levels = SIZES[size]
    if levels > 100 and penalty == "none":
        levels = 30
    table = drawn(1, rows, columns, classes, family, levels)
    flags = f"--family {family} --penalty {penalty} --weights w --cv 0 --no-inference --no-checks"
    result = oddsmith.fit(table, flags)
    weights = table["w"].astype(float)
    if "balanced" in penalty:
        weights *= (weights.sum() / classes / np.bincount(table["y"], weights))[table["y"]]
    loss, slopes, by_cut = slopes_of_the_loss(table, result, weights)
    ratio, objective = {"l1": 1, "elasticnet": 0.5}.get(penalty, 0), loss
    for entry, slope in zip(result["coefficients"], slopes, strict=True):
        unit, beta = entry["deviation"] or 1, entry["standardized"]
        exempt = ["(intercept)", *penalty.split()[2:]]
        strength = penalty != "none" and entry["term"] not in exempt
        objective += strength * ((1 - ratio) * beta**2 / 2 + ratio * abs(beta))
        pull = slope / unit + strength * (1 - ratio) * beta
        if beta == 0:
            assert abs(pull) <= ratio + 0.02, entry
        else:
            assert pull + strength * ratio * np.sign(beta) == pytest.approx(0, abs=0.3), entry
    assert by_cut == pytest.approx([0] * len(by_cut), abs=0.05)
    assert result["objective"] == pytest.approx(objective, rel=1e-8)
    tighter = oddsmith.fit(table, f"{flags} --tol 1e-11")
    assert result["objective"] == pytest.approx(tighter["objective"], rel=1e-8)


def test_penalised_intercepts_sum_to_zero_and_ratios_are_against_the_reference(oddsmith):
    result = oddsmith.fit(drawn(2, 300, 2, 3), "--family multinomial --reference y=1 --cv 0")
    found = {(entry["class"], entry["term"]): entry for entry in result["coefficients"]}
    assert sum(found[k, "(intercept)"]["estimate"] for k in "012") == pytest.approx(0, abs=1e-12)
    difference = found["2", "x0"]["estimate"] - found["1", "x0"]["estimate"]
    assert found["2", "x0"]["odds_ratio"] == pytest.approx(np.exp(difference), rel=1e-12)
    assert found["1", "x0"]["odds_ratio"] == 1


@pytest.mark.parametrize("family", ["multinomial", "ordinal"])
def test_two_classes_give_the_binomial_fit(oddsmith, family):
    table = drawn(3, 300, 2, 2)
    usual, found = (oddsmith.fit(table, f"--cv 0 --family {name}") for name in ("binomial", family))
    assert found["objective"] == pytest.approx(usual["objective"], rel=1e-12)
    for key in ("estimate", "std_error"):
        wanted = [entry[key] for entry in usual["coefficients"]]
        cuts = [cut[key] * (-1 if key == "estimate" else 1) for cut in found.get("cutpoints", [])]
        assert cuts + [entry[key] for entry in found["coefficients"]] == pytest.approx(wanted, 1e-7)


@pytest.mark.parametrize("family", ["multinomial", "ordinal"])
@pytest.mark.parametrize("flags", ["", "--holdout 0.4", "--C auto --cv 3", "--group city --cv 2"])
def test_the_figures_are_those_of_the_unseen_predictions(oddsmith, family, flags):
    table = drawn(4, 300, 2, 4, family, levels=6)
    table["x0"] = np.round(table["x0"])
    line = f"--family {family} --features x0 --weights w --save-predictions seen.csv {flags}"
    found = oddsmith.fit(table, line)["evaluation"]
    seen = oddsmith.read_rows("seen.csv")
    p = np.array([[float(row[f"probability_{k}"]) for k in range(4)] for row in seen])
    y, called, w = (
        np.array([int(row[key]) for row in seen]) for key in ("outcome", "prediction", "weight")
    )
    assert y.tolist() == table["y"][[int(row["line"]) - 2 for row in seen]].tolist()
    assert found["confusion"] == metrics.confusion_matrix(y, called, sample_weight=w).tolist()
    areas = [metrics.roc_auc_score(y == k, p[:, k], sample_weight=w) for k in range(4)]
    assert [entry["auc"] for entry in found["per_class"]] == pytest.approx(areas, rel=1e-12)
    wanted = {
        "auc": np.mean(areas),
        "log_loss": metrics.log_loss(y, p, sample_weight=w),
        "macro_f1": metrics.f1_score(y, called, average="macro", sample_weight=w),
        "balanced_accuracy": metrics.balanced_accuracy_score(y, called, sample_weight=w),
    }
    assert {key: found[key] for key in wanted} == pytest.approx(wanted, rel=1e-12)


@pytest.mark.parametrize("family", ["multinomial", "ordinal"])
@pytest.mark.parametrize("lone", [-1, 0.5, 9])
def test_a_class_of_one_row_is_absent_from_its_own_fold(oddsmith, family, lone):
    table = drawn(5, 100, 2, 3, family)
    table["y"] = np.r_[lone, table["y"][1:]]
    result = oddsmith.fit(table, f"--family {family} --ignore w --save-predictions seen.csv")
    seen = oddsmith.read_rows("seen.csv")
    assert len(result["classes"]) == 4
    first = next(row for row in seen if row["line"] == "2")
    trained_on = sum(row["fold"] != first["fold"] for row in seen)
    assert 79 <= trained_on <= 81
    own = float(first[f"probability_{first['outcome']}"])
    assert own == pytest.approx(0.5 / (trained_on + 0.5))
    assert sum(float(first[f"probability_{k}"]) for k in result["classes"]) == pytest.approx(1)


@pytest.mark.threads
def test_a_fit_has_the_same_bits_on_any_number_of_threads(oddsmith):
    oddsmith.write("data.csv", drawn(6, 6000, 30, 12))
    line = "fit data.csv -t y --family multinomial --cv 2 --json --threads"
    assert oddsmith.run(f"{line} 1").stdout == oddsmith.run(f"{line} 5").stdout


def test_sparse_rows_give_the_dense_fit(oddsmith):
    random = np.random.default_rng(7)
    x = np.round(random.random((500, 12)) * (random.random((500, 12)) < 0.3), 3)
    y = np.argmax(3 * x[:, :3] + random.gumbel(size=(500, 3)), axis=1)
    entries = (" ".join(f"{j + 1}:{v}" for j, v in enumerate(row) if v) for row in x)
    oddsmith.write("data.svm", "".join(f"{k} {row}\n" for k, row in zip(y, entries, strict=True)))
    flags = "--family multinomial --no-scale"
    sparse = oddsmith.json(f"fit data.svm {flags}")
    dense = oddsmith.fit({f"x{j}": column for j, column in enumerate(x.T)} | {"y": y}, flags)
    assert sparse["evaluation"]["log_loss"] == pytest.approx(dense["evaluation"]["log_loss"], 1e-9)
    for key in ("estimate", "std_error"):
        wanted = [entry[key] for entry in dense["coefficients"]]
        assert [entry[key] for entry in sparse["coefficients"]] == pytest.approx(wanted, abs=1e-8)


@pytest.mark.parametrize("family", ["multinomial", "ordinal"])
def test_separation_is_named(oddsmith, family):
    table = drawn(8, 200, 3, 3, family)
    table["x1"] = table["y"] + np.linspace(0, 0.5, 200)
    oddsmith.write("data.csv", table)
    assert " by x1," in oddsmith.refusal(f"fit data.csv -t y --family {family} --penalty none", 3)


def test_the_test_of_proportional_odds_keeps_its_level_and_finds_a_breach(oddsmith):
    def p_values(seed, spread):
        random = np.random.default_rng(seed)
        x = random.normal(size=(400, 3))
        latent = x.sum(axis=1) / 2 + np.exp(spread * x[:, 0]) * random.logistic(size=400)
        table = {f"x{j}": x[:, j] for j in range(3)} | {"y": np.digitize(latent, [-1, 0, 1])}
        tests = oddsmith.fit(table, "--family ordinal --penalty none --cv 0")["proportional_odds"]
        assert [test["df"] for test in tests] == [2] * 3
        return [test["p_value"] for test in tests]

    assert 0.02 < np.mean(np.array([p_values(seed, 0) for seed in range(100)]) < 0.05) < 0.08
    assert p_values(0, 0.7)[0] < 1e-6


@pytest.mark.parametrize(
    "flags",
    [
        "--family multinomial --threshold 0.3",
        "--family multinomial --penalty firth",
        "--family multinomial --trials w",
        "--family multinomial --offset x0",
        "--family ordinal --positive 1",
        "--family ordinal --solver gd",
        "--family ordinal --no-fit-intercept",
        "--family ordinal --order 0,1",
        "--family ordinal --order 0,1,1,2",
        "--family multinomial --reference y=7",
        "--family binomial --order 0,1,2",
    ],
)
def test_what_has_no_meaning_is_refused_by_name(oddsmith, flags):
    oddsmith.write("data.csv", drawn(9, 60, 2, 3))
    assert flags.split()[2] in oddsmith.refusal(f"fit data.csv -t y {flags}", 2)


def test_errors_under_a_weak_ridge_are_those_of_the_data_and_not_of_the_prior(oddsmith):
    table = drawn(4, 2000, 2, 3)
    weak, weaker = (oddsmith.fit(table, f"--family multinomial --cv 0 --C {c}") for c in (1, 100))
    for one, other in zip(weak["coefficients"], weaker["coefficients"], strict=True):
        if one["term"].startswith("x"):
            assert one["std_error"] == pytest.approx(other["std_error"], rel=0.02)


@pytest.mark.parametrize("robust", ["", "--robust"])
def test_errors_with_many_levels_are_those_of_the_whole_hessian(oddsmith, robust):
    table = drawn(8, 6000, 1, 3, levels=40)
    del table["w"]
    result = oddsmith.fit(table, f"--family multinomial --penalty none --cv 0 {robust}")
    entries = result["coefficients"]
    levels = [entry["term"].partition("=")[2] for entry in entries]
    x = np.array(
        [
            table["city"] == level if level else table.get(entry["term"], np.ones(6000))
            for entry, level in zip(entries, levels, strict=True)
        ]
    )
    of_class = np.array([int(entry["class"]) for entry in entries])
    parts = np.array([entry["estimate"] for entry in entries])[:, None] * x
    p = np.exp(log_softmax([parts[of_class == k].sum(axis=0) for k in range(3)], axis=0))
    weighted = x * p[of_class]
    covariance = np.linalg.inv(
        (of_class == of_class[:, None]) * (weighted @ x.T) - weighted @ weighted.T
    )
    if robust:
        influence = covariance @ (weighted - x * (table["y"] == of_class[:, None]))
        covariance = influence @ influence.T
    errors = [entry["std_error"] for entry in entries]
    assert errors == pytest.approx(np.sqrt(np.diag(covariance)), rel=1e-6)


@pytest.mark.parametrize("family", ["multinomial", "ordinal"])
def test_leaks_and_copies_are_noticed_and_a_sorted_file_is_none(oddsmith, family):
    table = drawn(9, 900, 3, 4, family, levels=300)
    table = take(table, np.argsort(table["y"]))
    flags = f"--family {family} --cv 0 --no-inference"
    sound = oddsmith.fit(table, flags)
    assert not notices(sound, "leak")
    assert not notices(sound, "duplicates")
    random = np.random.default_rng(0)
    table["measured"] = table["y"] + random.random(900)
    table["strong"] = table["y"] + 1.2 * random.random(900)
    table["ward"] = np.array([f"w{3 * y % 4}{random.integers(3)}" for y in table["y"]])
    assert set(notices(oddsmith.fit(table, flags), "leak")) == {"measured", "ward"}
    assert notices(oddsmith.fit(take(table, np.r_[0:900, 0:900:3]), flags), "duplicates")
