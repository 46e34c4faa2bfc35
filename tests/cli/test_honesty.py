"""A row is judged by a fit, a C and a threshold that owe nothing to it."""

from collections import Counter

import numpy as np
import pytest
from reference import confusion_matrix, threshold_by_rule
from samples import by_term, flattened, floats, notices, numbers, people, take, with_folds
from sklearn.metrics import log_loss, roc_auc_score

LEARNERS = [
    "",
    "--penalty none --spline age --bin income --missing flag",
    "--C auto",
    "--penalty l1 --C 1se",
    "--threshold f1",
    "--C auto --threshold recall=0.8",
    "--class-weight balanced --threshold cost=5:1",
]
SPLITS = {
    "--fold-column fold": np.arange(400) % 4 == 0,
    "--ignore fold --holdout 0.25 --in-order": np.arange(400) >= 300,
}


def saved(oddsmith, table, flags):
    """The result, and its saved predictions by row of the table."""
    result = oddsmith.fit(table, f"{flags} --save-predictions seen.csv")
    return result, {int(row["line"]) - 2: row for row in oddsmith.read_rows("seen.csv")}


def assert_same_verdicts(before, after, rows):
    before, after = [before[row] for row in rows], [after[row] for row in rows]
    for key in ("logit", "threshold"):
        assert floats(after, key) == pytest.approx(floats(before, key), abs=1e-5), key
    assert [row["prediction"] for row in after] == [row["prediction"] for row in before]


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("split", SPLITS)
def test_held_out_labels_teach_nothing(oddsmith, learner, split):
    table, held_out = with_folds(people(missing=True)), SPLITS[split]
    honest, before = saved(oddsmith, table, f"{split} {learner}")
    table["y"] = np.where(held_out, 1 - table["y"], table["y"])
    flipped, after = saved(oddsmith, table, f"{split} {learner}")
    assert_same_verdicts(before, after, np.flatnonzero(held_out))
    assert flipped["evaluation"]["auc"] < honest["evaluation"]["auc"]


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("split", SPLITS)
def test_held_out_values_move_no_mean_knot_or_level(oddsmith, learner, split):
    table = with_folds(people(missing=True))
    held_out = np.flatnonzero(SPLITS[split])
    _, before = saved(oddsmith, table, f"{split} {learner}")
    changed, watched = held_out[::2], held_out[1::2]
    table["age"][changed] += 40
    table["income"][changed] *= 5
    table["city"][changed] = "Aachen"
    _, after = saved(oddsmith, table, f"{split} {learner}")
    assert_same_verdicts(before, after, watched)


@pytest.mark.parametrize("learner", LEARNERS[:2])
def test_a_fold_is_scored_by_a_fit_to_the_other_rows(oddsmith, learner):
    table = with_folds(people(missing=True))
    table["city"][[0, 4, 8]] = "Zagreb"
    table["y"][[0, 4, 8]] = [0, 1, 0]
    _, seen = saved(oddsmith, table, f"--fold-column fold {learner}")
    for fold in range(4):
        inside = table["fold"] == fold
        oddsmith.fit(take(table, ~inside), f"--ignore fold --cv 0 -o m.json {learner}")
        oddsmith.write("fold.csv", take(table, inside))
        expected = floats(oddsmith.rows("predict fold.csv -m m.json --logit"), "logit")
        found = floats([seen[row] for row in np.flatnonzero(inside)], "logit")
        assert found == pytest.approx(expected, abs=1e-5)


def test_the_evaluation_pools_the_saved_predictions(oddsmith):
    table = people()
    result, seen = saved(oddsmith, table, "--threshold youden")
    rows = [seen[row] for row in range(400)]
    assert ",".join(rows[0]) == "line,fold,outcome,weight,logit,probability,threshold,prediction"
    y, p = table["y"], floats(rows, "probability")
    assert list(floats(rows, "outcome")) == list(y)

    evaluation = result["evaluation"]
    assert evaluation["auc"] == pytest.approx(roc_auc_score(y, p))
    assert evaluation["log_loss"] == pytest.approx(log_loss(y, p))
    assert confusion_matrix(y, p >= floats(rows, "threshold")).items() <= evaluation.items()
    assert result["threshold"] == pytest.approx(threshold_by_rule("youden", y, p))
    assert len({row["threshold"] for row in rows}) > 1


def test_folds_are_stratified(oddsmith):
    _, seen = saved(oddsmith, people(), "--cv 7")
    for outcome in "01":
        sizes = Counter(row["fold"] for row in seen.values() if row["outcome"] == outcome)
        assert len(sizes) == 7
        assert max(sizes.values()) - min(sizes.values()) <= 1


@pytest.mark.parametrize("split", ["--cv 5", "--holdout 0.3"])
def test_a_group_never_spans_folds(oddsmith, split):
    family = np.random.default_rng(1).integers(0, 40, 400)
    result, seen = saved(oddsmith, people() | {"family": family}, f"--group family {split}")
    places = {(family[row], seen.get(row, {}).get("fold")) for row in range(400)}
    assert len(places) == 40
    assert "family" not in by_term(result)


def test_a_holdout_measures_some_rows_and_the_model_uses_all(oddsmith):
    result, seen = saved(oddsmith, people(), "--holdout 0.25")
    assert result["evaluation"]["rows"] == len(seen) == pytest.approx(100, abs=1)
    assert by_term(result) == pytest.approx(by_term(oddsmith.fit(people(), "--cv 0")))


def test_a_test_file_is_scored_by_the_saved_model(oddsmith):
    oddsmith.write("later.csv", people(seed=5, missing=True))
    during = oddsmith.fit(people(), "--test later.csv --threshold f1 -o m.json")["evaluation"]
    after = oddsmith.json("evaluate later.csv -m m.json")["evaluation"]
    del during["method"], after["method"]
    assert flattened(during) == pytest.approx(flattened(after))


def test_tuning_on_noise_finds_no_skill(oddsmith):
    table = numbers(120, 60)
    random, aucs = np.random.default_rng(0), []
    for _ in range(10):
        table["y"] = random.permutation(table["y"])
        aucs.append(oddsmith.fit(table, "--penalty l1 --C auto")["evaluation"]["auc"])
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.05)  # one AUC has a deviation of about 0.05


def test_auto_takes_the_lowest_loss_and_1se_the_strongest_near_it(oddsmith):
    table = with_folds(numbers(200, 15))
    auto = oddsmith.fit(table, "--fold-column fold --C auto")
    best = min(auto["path"], key=lambda point: point["log_loss"])
    assert auto["C"] == best["C"]
    fixed = oddsmith.fit(table, f"--fold-column fold --C {best['C']}")
    assert fixed["evaluation"]["log_loss"] == pytest.approx(best["log_loss"], rel=1e-4)
    assert by_term(fixed) == pytest.approx(by_term(auto), abs=1e-6)

    near = [p["C"] for p in auto["path"] if p["log_loss"] <= best["log_loss"] + best["std_error"]]
    assert oddsmith.fit(table, "--fold-column fold --C 1se")["C"] == min(near) < best["C"]


def test_too_few_events_mean_fewer_folds(oddsmith):
    table = numbers(60, 1) | {"y": (np.arange(60) < 3).astype(int)}
    result, seen = saved(oddsmith, table, "")
    assert len({row["fold"] for row in seen.values()}) == 3
    assert any("fold" in notice["message"] for notice in result["notices"])


def test_a_separated_fold_is_scored_by_firth(oddsmith):
    y = np.r_[np.zeros(19), 1, 0, np.ones(19)].astype(int)
    table = with_folds({"x": np.arange(40.0) ** 1.1, "y": y})
    result, seen = saved(oddsmith, table, "--penalty none --fold-column fold")
    assert any("firth" in notice["message"].lower() for notice in result["notices"])
    assert not notices(result, "not-converged")

    oddsmith.fit(take(table, table["fold"] != 0), "--ignore fold --penalty firth --cv 0 -o m.json")
    expected = oddsmith.json("explain -m m.json x=0")["logit"]
    assert float(seen[0]["logit"]) == pytest.approx(expected, rel=1e-5)
