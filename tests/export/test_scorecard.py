"""The points table and `predict --points`, against sums done here."""

import math
import re

import numpy as np
import pytest
from random_models import MISSING, random_case

CREDIT = "examples/credit.csv"
FIT = (
    f"fit {CREDIT} -t defaulted --cv 0 --features age,income,housing,purpose --bin age:30,50 "
    "--bin income -o model.json"
)


def card_of(oddsmith, flags=""):
    """The base line, and each column's lines by their bin, as a spreadsheet shows them."""
    base, *lines = oddsmith.rows(f"export -m model.json --to scorecard {flags}")
    assert base["column"] == "(base)"
    columns = {}
    for line in lines:
        column, name = (re.sub("^'(?=[-+=@])", "", line[key]) for key in ("column", "bin"))
        columns.setdefault(column, {})[name] = line
    return base, columns


def bin_of(lines, cell):
    """The line that someone with the card in hand would pick."""
    if cell in (None, "", "NA") and MISSING in lines:
        return MISSING
    if "(unseen)" in lines:
        return cell if cell in lines else "(unseen)"
    ranges = {name: re.fullmatch(r"\[(.*),(.*)\)", name) for name in lines if name != MISSING}
    (name,) = (n for n, ends in ranges.items() if float(ends[1]) <= float(cell) < float(ends[2]))
    return name


def add_up(base, columns, row):
    total = int(base["points"])
    for column, lines in columns.items():
        parts = [column] if column in row else column.split(":")
        name = ":".join(bin_of(columns[part], row[part]) for part in parts)
        total += int(lines[name]["points"])
    return total


def check_points(oddsmith, data, rows, flags="", base_points=600, base_odds=50, pdo=20):
    base, columns = card_of(oddsmith, flags)
    scored = oddsmith.rows(f"predict {data} -m model.json --points --logit {flags}")
    totals = np.array([int(row["points"]) for row in scored])
    assert totals.tolist() == [add_up(base, columns, row) for row in rows]
    odds_against = np.exp([-float(row["logit"]) for row in scored])
    exact = base_points + pdo * np.log2(odds_against / base_odds)
    assert np.abs(totals - exact).max() <= (len(columns) + 1) / 2


@pytest.mark.parametrize(
    "flags", ["", "--missing flag", "--penalty none", "--interact age:housing --missing flag"]
)
def test_a_rows_points_are_the_sum_of_its_lines(oddsmith, flags):
    oddsmith.run(f"{FIT} {flags}")
    check_points(oddsmith, CREDIT, oddsmith.read_rows(CREDIT))


def test_the_scale_is_the_users(oddsmith):
    oddsmith.run(FIT)
    flags = "--base-points -5000 --base-odds 0.25 --pdo 3000"
    check_points(oddsmith, CREDIT, oddsmith.read_rows(CREDIT), flags, -5000, 0.25, 3000)


@pytest.mark.parametrize("seed", [0, 1, 3, 4])
def test_awkward_names_gaps_and_unseen_levels_add_up_too(oddsmith, seed):
    case = random_case(seed, kinds=("bins", "levels"), products=0)
    case.save(oddsmith)
    rows = [
        dict(zip(case.rows, cells, strict=True)) for cells in zip(*case.rows.values(), strict=True)
    ]
    check_points(oddsmith, "rows.csv --header --delimiter ,", rows, "--pdo 500", pdo=500)


def test_fifty_to_one_is_600_points_and_each_doubling_20_more(oddsmith):
    oddsmith.run(
        f"define --intercept {-math.log(50)} --coef home=own={-math.log(2)} "
        f"--coef home=rent={math.log(4)} -o model.json"
    )
    assert oddsmith.run("export -m model.json --to scorecard").stdout == (
        "column,bin,points,count,events,event_rate,woe,information_value\n"
        "(base),,600,,,,,\nhome,own,20,,,,,\nhome,rent,-40,,,,,\nhome,(unseen),0,,,,,\n"
    )


@pytest.mark.parametrize("weights", ["", "--weights months"])
def test_counts_evidence_and_information_are_the_training_rows(oddsmith, weights):
    oddsmith.run(f"{FIT} --missing flag {weights}")
    base, columns = card_of(oddsmith)
    rows = oddsmith.read_rows(CREDIT)
    weight = np.array([float(row["months"]) if weights else 1 for row in rows])
    events = weight * [row["defaulted"] == "yes" for row in rows]
    assert (float(base["count"]), float(base["events"])) == (weight.sum(), events.sum())
    for column, lines in columns.items():
        bins, information = np.array([bin_of(lines, row[column]) for row in rows]), 0
        for name in set(bins):
            count, bad = weight[bins == name].sum(), events[bins == name].sum()
            safe, risky = (count - bad) / (weight - events).sum(), bad / events.sum()
            information += (safe - risky) * math.log(safe / risky)
            found = [float(lines[name][key]) for key in ("count", "events", "event_rate", "woe")]
            assert found[:2] == [count, bad]
            assert found[2:] == pytest.approx([bad / count, math.log(safe / risky)], rel=1e-10)
        assert all(lines[name]["count"] == "" for name in lines.keys() - set(bins))
        for line in lines.values():
            assert float(line["information_value"]) == pytest.approx(information, rel=1e-10)


def test_a_bin_of_one_class_gets_half_a_row_more_of_each(oddsmith):
    oddsmith.fit({"kind": [*"aaaabbb"], "y": [1, 1, 0, 0, 0, 0, 0]}, "--cv 0 -o model.json")
    lines = card_of(oddsmith)[1]["kind"]
    assert float(lines["a"]["woe"]) == pytest.approx(math.log((2 / 5) / (2 / 2)))
    assert float(lines["b"]["woe"]) == pytest.approx(math.log((3.5 / 5) / (0.5 / 2)))


def test_text_that_a_spreadsheet_would_run_stays_text(oddsmith):
    oddsmith.fit({"@x": ["=1+1", "-3", "+cmd"] * 2, "y": [0, 1] * 3}, "--cv 0 -o model.json")
    lines = oddsmith.rows("export -m model.json --to scorecard")[1:]
    assert {line["column"] for line in lines} == {"'@x"}
    assert [line["bin"] for line in lines] == ["'+cmd", "-3", "'=1+1", "(unseen)"]


@pytest.mark.parametrize(
    "command", ["export -m model.json --to scorecard", f"predict {CREDIT} -m model.json --points"]
)
@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--features age,housing", "--bin 'age'"),
        ("--features age --spline age", "--bin 'age'"),
        ("--features income --log income", "--bin 'income'"),
        ("--features housing --offset late_payments", "the offset 'late_payments'"),
    ],
)
def test_a_model_with_a_plain_number_is_refused_by_name(oddsmith, command, flags, words):
    oddsmith.run(f"fit {CREDIT} -t defaulted --cv 0 {flags} -o model.json")
    assert words in oddsmith.refusal(command, 1)
