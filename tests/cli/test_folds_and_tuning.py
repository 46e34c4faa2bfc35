"""Tuning finds the best C, held-out labels steer nothing, and the figures say what they are."""

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import chi2
from sklearn.metrics import roc_auc_score


def named(x):
    return {f"x{j}": column for j, column in enumerate(x.T)}


def outcomes(random, z):
    return (random.random(len(z)) < expit(z)).astype(int)


def by_term(result):
    return {term["term"]: term for term in result["coefficients"]}


@pytest.mark.parametrize("penalty", ["l2", "l1"])
@pytest.mark.parametrize("apart", [1e-2, 1e-3])
def test_tuning_finds_a_signal_in_the_difference_of_two_columns(oddsmith, penalty, apart):
    random = np.random.default_rng(1)
    x, signal = random.normal(size=(400, 12)), random.normal(size=400)
    x[:, 1] = x[:, 0] + apart * signal
    table = named(x) | {"y": outcomes(random, 3 * signal)}
    result = oddsmith.fit(table, f"--C auto --penalty {penalty} --cv 0")
    assert min(point["log_loss"] for point in result["path"]) < 0.45
    assert result["log_likelihood"] > 0.6 * result["null_log_likelihood"]
    strengths = [point["C"] for point in result["path"]]
    assert strengths == sorted(set(strengths))


@pytest.mark.parametrize("penalty", ["l2", "l1"])
@pytest.mark.parametrize(("rows", "code"), [(1000, 99999), (1000, 9999999), (30000, 9999999)])
@pytest.mark.parametrize("seed", range(3))
def test_tuning_finds_a_signal_in_a_column_with_one_far_out_cell(
    oddsmith, penalty, rows, code, seed
):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 3))
    y = outcomes(random, 2.5 * x[:, 0] + 0.5 * x[:, 1])
    x[:, 0] = 50 + 10 * x[:, 0]
    x[y.argmax(), 0] = code
    result = oddsmith.fit(named(x) | {"y": y}, f"--C auto --penalty {penalty} --cv 0")
    assert result["log_likelihood"] > 0.7 * result["null_log_likelihood"]


def test_tuning_passes_noise_in_large_units_to_reach_a_signal_in_small_ones(oddsmith):
    random = np.random.default_rng(2)
    x = random.normal(size=(300, 8))
    y = outcomes(random, 2 * x[:, 0])
    x[:, 1:] *= 1e5
    assert 0.1 <= oddsmith.fit(named(x) | {"y": y}, "--C auto --no-scale --cv 0")["C"] <= 100


@pytest.mark.parametrize(
    ("rows", "columns", "flags", "slack"),
    [
        (100, 60, "--C 1e8", 0),
        (100, 60, "--C 1e14", 0),
        (100, 60, "--C 1e4 --penalty l1", 0),
        (200, 5, "--C auto --threshold f1", 0),
        (2000, 2, "--tol 100", 0),
        (2000, 2, "", 1e-9),
    ],
)
def test_a_folds_scores_do_not_depend_on_its_own_labels(oddsmith, rows, columns, flags, slack):
    random = np.random.default_rng(3)
    x, y = random.normal(size=(rows, columns)), random.integers(0, 2, rows)
    fold = np.arange(rows) % 5

    def first_fold(labels):
        table = named(x) | {"fold": fold, "y": labels}
        oddsmith.fit(table, f"--fold-column fold --save-predictions seen.csv {flags}")
        seen = [row for row in oddsmith.read_rows("seen.csv") if row["fold"] == "0"]
        return [float(row["logit"]) for row in seen]

    assert first_fold(np.where(fold == 0, 1 - y, y)) == pytest.approx(first_fold(y), 0, slack)


def test_a_fold_that_runs_out_of_steps_keeps_nothing_of_the_whole_fit(oddsmith):
    random = np.random.default_rng(4)
    x, fold = random.normal(size=(3000, 2)), np.arange(3000) % 3
    y, seen = outcomes(random, 3 * x[:, 0]), []
    for labels in (y, np.where(fold == 0, 1 - y, y)):
        oddsmith.write("data.csv", named(x) | {"fold": fold, "y": labels})
        line = "fit data.csv -t y --fold-column fold --max-iter 1 --save-predictions seen.csv"
        oddsmith.run(line, code=3)
        seen.append([row["logit"] for row in oddsmith.read_rows("seen.csv") if row["fold"] == "0"])
    assert seen[0] == seen[1]


def test_auc_within_folds_counts_the_pairs_that_share_a_fold(oddsmith):
    random = np.random.default_rng(5)
    x, weight = random.integers(0, 2, 200), random.integers(1, 4, 200)
    table = {"x": x, "w": weight, "y": outcomes(random, x - 0.5)}
    found = oddsmith.fit(table, "--weights w --cv 20 --save-predictions seen.csv")["evaluation"]
    seen = oddsmith.read_rows("seen.csv")
    fold, y, w, z = (
        np.array([float(row[key]) for row in seen])
        for key in ("fold", "outcome", "weight", "logit")
    )
    folds = [fold == k for k in range(1, 21)]
    pairs = [(w * y)[k].sum() * (w * (1 - y))[k].sum() for k in folds]
    areas = [roc_auc_score(y[k], z[k], sample_weight=w[k]) for k in folds]
    assert found["auc_within_folds"] == pytest.approx(np.average(areas, weights=pairs), rel=1e-12)
    assert found["auc"] + 0.03 < found["auc_within_folds"] < found["auc_ci_high"]
    assert oddsmith.fit(table, "--holdout 0.3")["evaluation"]["auc_within_folds"] is None


@pytest.mark.parametrize("x", [[1, 2, 3, 11, 12, 13], [13, 12, 11, 3, 2, 1], [4] * 6])
def test_no_interval_has_zero_width(oddsmith, x):
    oddsmith.write("data.csv", {"x": x, "y": [0, 0, 0, 1, 1, 1]})
    for line in ("evaluate data.csv -t y --score x", "fit data.csv -t y --no-checks"):
        found = oddsmith.json(line)["evaluation"]
        assert found["auc_ci_low"] <= found["auc"] <= found["auc_ci_high"]
        assert found["auc_ci_high"] - found["auc_ci_low"] > 0.4


def test_copies_of_a_row_in_one_group_add_no_confidence(oddsmith):
    random = np.random.default_rng(6)
    x = random.normal(size=200)
    once = {"x": x, "id": np.arange(200), "y": outcomes(random, x)}
    tenfold = {name: np.repeat(column, 10) for name, column in once.items()}
    few, many = (oddsmith.fit(table, "--group id")["evaluation"] for table in (once, tenfold))
    for figure in ("auc", "recall", "precision"):
        widths = [found[f"{figure}_ci_high"] - found[f"{figure}_ci_low"] for found in (few, many)]
        assert widths[1] == pytest.approx(widths[0], rel=0.1), figure


def test_a_hold_out_of_groups_says_which_rows_it_took(oddsmith):
    table = {"x": np.arange(40) % 7, "id": np.arange(40) % 4, "y": np.arange(40) // 4 % 2}
    found = oddsmith.fit(table, "--group id --holdout 0.3 --in-order")["evaluation"]
    assert found["method"] == "a hold-out of 25%, in the groups of id that start last"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--C auto", "a tuned penalty"),
        ("--C 1se --robust", "not even those of --robust"),
        ("--categorical many --cluster id", "2,000 terms"),
        ("--penalty l1 --inference", "the lasso"),
        ("--solver gd --steps 2", "gradient descent"),
        ("--penalty l1", None),
        ("--C auto --no-inference", None),
    ],
)
def test_intervals_that_cannot_be_given_are_explained(oddsmith, flags, cause):
    random = np.random.default_rng(7)
    x, rows = random.normal(size=4200), np.arange(4200)
    table = {"x": x, "many": rows % 2100, "id": rows % 97, "y": outcomes(random, x)}
    result = oddsmith.fit(table, f"--cv 0 {flags}")
    assert result["intervals"] is None
    assert by_term(result)["x"]["ci_low"] is None
    said = [notice["message"] for notice in result["notices"] if notice["code"] == "no-intervals"]
    assert [cause in message for message in said] == [True] * bool(cause)


@pytest.mark.parametrize("flag", ["--cluster id", "--robust"])
def test_the_null_test_uses_the_errors_that_were_asked_for(oddsmith, flag):
    random = np.random.default_rng(8)
    x, luck = (np.repeat(random.normal(size=40), 10) for _ in range(2))
    table = {"x": x, "id": np.arange(400) // 10, "y": outcomes(random, 0.3 * x + 2 * luck)}
    result = oddsmith.fit(table, f"--features x --penalty none --cv 0 {flag}")
    assert result["lr_method"] == "wald"
    assert result["lr_p_value"] == pytest.approx(by_term(result)["x"]["p_value"], rel=1e-9)
    assert result["lr_p_value"] == pytest.approx(chi2.sf(result["lr_statistic"], 1), rel=1e-9)


@pytest.mark.parametrize("method", ["wald", "profile"])
def test_without_an_intercept_a_ratio_keeps_its_own_p_value(oddsmith, method):
    table = {"g": ["a"] * 50 + ["b"] * 50, "y": [1] * 40 + [0] * 10 + [1] * 42 + [0] * 8}
    flags = f"--penalty none --cv 0 --ci {method}"
    usual = by_term(oddsmith.fit(table, flags))["g=b"]
    bare = by_term(oddsmith.fit(table, f"{flags} --no-fit-intercept"))["g=b"]
    assert bare["odds_ratio_p_value"] == pytest.approx(usual["p_value"], rel=1e-6)
    assert bare["p_value"] < 1e-4 < 0.5 < usual["odds_ratio_p_value"]
    text = oddsmith.run(f"fit data.csv -t y {flags} --no-fit-intercept").stdout
    shown = {"wald": "0.603", "profile": "0.602"}[method]  # the latter by the likelihood ratio
    assert any("b vs a" in line and line.endswith(shown) for line in text.splitlines())


def test_separation_names_the_columns_that_suffice(oddsmith):
    random = np.random.default_rng(9)
    x = random.normal(size=(200, 9))
    for separating, names in [(x[:, 4], ["x4"]), (x[:, 2] - x[:, 7], ["x2", "x7"])]:
        oddsmith.write("data.csv", named(x) | {"y": (separating > 0).astype(int)})
        message = oddsmith.refusal("fit data.csv -t y --penalty none", 3)
        assert [name for name in named(x) if name in message] == names


def test_more_steps_are_advised_only_where_they_would_help(oddsmith):
    line = "fit data.csv -t y --cv 0 --penalty firth --no-checks"
    random, stalls = np.random.default_rng(11), 0
    for _ in range(12):
        x = random.standard_t(1, size=(40, 8))
        x[:, 1] = x[:, 0] * (1 + 1e-5 * random.normal(size=40))
        oddsmith.write("data.csv", named(x) | {"y": (x[:, 0] > 0).astype(int)})
        message = oddsmith.shell(f"oddsmith {line} || true").stderr
        assert "--max-iter" not in message
        stalls += "short of its optimum" in message
    assert stalls
    assert "--max-iter" in oddsmith.run(f"{line} --max-iter 2", code=3).stderr


def test_a_columns_strength_is_the_deviation_of_all_that_it_adds(oddsmith):
    random = np.random.default_rng(10)
    x, city = random.normal(size=(500, 2)), random.choice(["Lima", "Oslo", "Rome"], 500)
    table = named(x) | {"city": city, "y": outcomes(random, x[:, 0] ** 2 - 1 + (city == "Oslo"))}
    result = oddsmith.fit(table, "--spline x0 --cv 0 -o m.json")
    for column in result["columns"][:3]:
        alone = {
            name: cells if name == column["column"] else [cells[0]] * 500
            for name, cells in table.items()
        }
        oddsmith.write("alone.csv", alone)
        z = [float(row["logit"]) for row in oddsmith.rows("predict alone.csv -m m.json --logit")]
        assert column["strength"] == pytest.approx(np.std(z), rel=1e-9)


@pytest.mark.parametrize("penalty", ["l2", "l1"])
@pytest.mark.parametrize("seed", range(4))
def test_a_few_values_of_c_find_the_lowest_loss_of_the_whole_grid(oddsmith, penalty, seed):
    random = np.random.default_rng(seed)
    rows, columns = [(150, 40), (600, 25), (3000, 60), (400, 5)][seed]
    x = random.normal(size=(rows, columns)) + random.normal(size=(rows, 1))
    y = outcomes(random, x[:, :4] @ random.normal(size=4))
    oddsmith.write("data.csv", named(x) | {"fold": np.arange(rows) % 5, "y": y})
    line = f"fit data.csv -t y --fold-column fold --penalty {penalty} --no-inference --C"
    auto = oddsmith.json(f"{line} auto")
    assert len(auto["path"]) <= 13
    losses = [
        oddsmith.json(f"{line} {auto['C'] * 10 ** (step / 6)}")["evaluation"]["log_loss"]
        for step in (0, -6, -3, -2, -1, 1, 2, 3, 6)
    ]
    assert losses[0] <= min(losses) * (1 + 1e-3)
