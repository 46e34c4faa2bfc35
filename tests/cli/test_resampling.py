"""--repeats, --bootstrap and --by."""

import numpy as np
import pytest

from tests.cli.cohorts import cohort, column, graded
from tests.cli.notices import codes
from tests.cli.shapes import outcomes


@pytest.mark.parametrize(
    ("table", "flags", "figure"),
    [
        (cohort(189), "", "auc"),
        (cohort(189), "--C auto --threshold f1 --spline age", "recall"),
        (cohort(189), "--holdout 0.3", "log_loss"),
        (graded(189), "--family multinomial", "macro_f1"),
    ],
)
def test_each_repeat_is_the_fit_of_the_next_seed(oddsmith, table, flags, figure):
    singles = [oddsmith.fit(table, f"{flags} --seed {seed}")["evaluation"] for seed in (7, 8, 9)]
    result = oddsmith.fit(table, f"{flags} --seed 7 --repeats 3")
    assert result["evaluation"] == singles[0]
    values = [single[figure] for single in singles]
    found = next(entry for entry in result["repeats"] if entry["figure"] == figure)
    assert min(values) < max(values)
    assert (found["low"], found["high"]) == (min(values), max(values))
    assert found["mean"] == pytest.approx(np.mean(values))


@pytest.mark.parametrize("flags", ["", "--C auto --group site2", "--auto"])
@pytest.mark.threads
def test_resampling_is_seeded_whatever_the_threads_and_the_memory(oddsmith, flags):
    table = cohort(200) | {"site2": np.arange(200) // 4}
    ways = ["--threads 1", "--threads 3", "--memory 1G", "--seed 1"]
    results = [oddsmith.fit(table, f"--bootstrap 6 --repeats 3 {flags} {way}") for way in ways]
    for key in "bootstrap", "repeats":
        assert results[0][key] == results[1][key] == results[2][key] != results[3][key]


def optimism(oddsmith, table, flags=""):
    result = oddsmith.fit(table, f"--bootstrap 300 --cv 0 --penalty none {flags}")
    return result["bootstrap"]["auc"]["optimism"]


@pytest.mark.plain_build
def test_groups_are_drawn_whole_and_counted_rows_singly(oddsmith):
    table = cohort(150)
    copies = {name: np.repeat(cells, 6) for name, cells in table.items()}
    alone, apart = optimism(oddsmith, table), optimism(oddsmith, copies)
    grouped = optimism(oddsmith, copies | {"who": np.arange(900) // 6}, "--group who")
    assert grouped == pytest.approx(alone, rel=1e-3)
    assert apart < alone / 3
    assert optimism(oddsmith, table | {"w": [6] * 150}, "--weights w") == pytest.approx(
        apart, abs=0.004
    )


@pytest.mark.plain_build
def test_the_bootstrap_repeats_the_search_for_curves(oddsmith):
    table = cohort(150, seed=3)
    assert (
        optimism(oddsmith, table, "--spline age:7 --bin marker") > optimism(oddsmith, table) + 0.02
    )


def test_a_small_table_is_told_that_the_correction_is_optimistic(oddsmith):
    assert "optimistic-bootstrap" in codes(oddsmith.fit(cohort(200), "--bootstrap 20"))
    assert "optimistic-bootstrap" not in codes(oddsmith.fit(cohort(2000), "--bootstrap 20"))


def test_separated_resamples_are_scored_and_reported(oddsmith):
    table = {"x": [1, 2, 3, 4, 5, 6, 7, 8], "y": [0, 0, 0, 1, 0, 1, 1, 1]}
    result = oddsmith.fit(table, "--penalty none --bootstrap 40 --cv 0 --no-checks")
    assert "separated-fold" in codes(result)
    assert 0 < result["bootstrap"]["auc"]["corrected"] < 1


@pytest.mark.parametrize(
    "flags",
    [
        "--repeats 2 --cv 0",
        "--repeats 2 --fold-column site",
        "--repeats 2 --test data.csv",
        "--repeats 2 --time age",
        "--bootstrap 2 --time age",
        "--bootstrap 2 --family ordinal",
        "--by site --cv 0",
        "--time age --fold-column site",
        "--time age --in-order --holdout 0.2",
    ],
)
def test_flags_that_conflict_are_refused_by_name(oddsmith, flags):
    message = oddsmith.refusal(f"fit absent.csv -t y {flags}", 2)
    assert flags.split()[0] in message
    assert flags.split()[2] in message


@pytest.mark.parametrize("by", ["site", "sex"])
def test_a_subgroups_figures_are_those_of_its_own_predictions(oddsmith, by):
    table = cohort()
    result = oddsmith.fit(table, f"--by {by} --save-predictions unseen.csv")
    assert result["evaluation"] == oddsmith.fit(table)["evaluation"]
    p = column(oddsmith.read_rows("unseen.csv"), "probability")
    assert [group["group"] for group in result["groups"]] == sorted({*map(str, table[by])})
    for group in result["groups"]:
        own = table[by].astype(str) == group["group"]
        oddsmith.write("own.csv", {"y": table["y"][own], "p": p[own]})
        alone = oddsmith.json("evaluate own.csv -t y --score p")["evaluation"]
        for key in "rows", "auc", "flagged", "npv", "calibration_slope", "observed_expected":
            assert group["evaluation"][key] == pytest.approx(alone[key], rel=1e-9)
        assert group["evaluation"]["auc_ci_low"] < alone["auc_ci_low"]


def test_small_and_one_class_groups_are_undefined_and_gaps_are_a_group(oddsmith):
    table = {
        "y": [1, 0, 1, 0, 1, 1, 0],
        "s": [0.9, 0.2, 0.4, 0.5, 0.7, 0.6, 3],
        "g": [*"aaaabb", ""],
    }
    oddsmith.write("data.csv", table)
    line = "evaluate data.csv -t y --score s --by g"
    groups = {group["group"]: group["evaluation"] for group in oddsmith.json(line)["groups"]}
    assert [(name, own["auc"]) for name, own in groups.items()] == [
        ("a", 0.75),
        ("b", None),
        ("(missing)", None),
    ]
    assert groups["a"]["brier"] is None  # one score of 3 shows that these are no probabilities
    assert "(missing)" in oddsmith.run(line).stdout


@pytest.mark.parametrize("family", ["multinomial", "ordinal"])
def test_subgroups_of_several_classes(oddsmith, family):
    table = graded()
    fitted = oddsmith.fit(table, f"--family {family} --by site --ignore site -o model.json")
    assert sum(group["evaluation"]["rows"] for group in fitted["groups"]) == 600
    tested = oddsmith.fit(table, f"--family {family} --by site --ignore site --test data.csv")
    for k, group in enumerate(oddsmith.json("evaluate data.csv -m model.json --by site")["groups"]):
        oddsmith.write(
            "own.csv", {n: cells[table["site"] == group["group"]] for n, cells in table.items()}
        )
        assert group["evaluation"] == oddsmith.json("evaluate own.csv -m model.json")["evaluation"]
        assert group["evaluation"]["auc"] == tested["groups"][k]["evaluation"]["auc"]


def test_too_many_subgroups_are_refused(oddsmith):
    oddsmith.write("data.csv", cohort(3000))
    assert "1000 values" in oddsmith.refusal("fit data.csv -t y --by marker", 2)


def test_net_benefit_counts_the_rows_at_each_threshold(oddsmith):
    random = np.random.default_rng(0)
    p = random.integers(1, 100, 500) / 100
    y = outcomes(random, np.log(p / (1 - p)))
    oddsmith.write("data.csv", {"y": y, "p": p})
    points = oddsmith.json("evaluate data.csv -t y --score p")["evaluation"]["net_benefit"]
    assert len(points) == 102
    for point in points:
        gain = np.where(y, 1, -point["threshold"] / (1 - point["threshold"]))
        assert point["net_benefit"] == pytest.approx(np.mean(gain * (p >= point["threshold"])))
        assert point["net_benefit_of_all"] == pytest.approx(np.mean(gain))
