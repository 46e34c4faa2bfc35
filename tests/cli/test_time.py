"""--time: measuring forward."""

from datetime import date, timedelta

import numpy as np
import pytest

from tests.cli.cohorts import as_dates, column, drifting, graded
from tests.cli.notices import codes

TABLE = drifting()


def unseen(oddsmith, table, flags=""):
    result = oddsmith.fit(table, f"--time day --save-predictions unseen.csv {flags}")
    rows = oddsmith.read_rows("unseen.csv")
    return result, column(rows, "line").astype(int) - 2, column(rows, "fold"), rows


def test_drift_shows_forward_and_not_in_shuffled_folds(oddsmith):
    assert oddsmith.fit(TABLE, "--ignore day")["evaluation"]["auc"] > 0.6
    result, rows, _, _ = unseen(oddsmith, TABLE, "--holdout 0.3")
    assert result["evaluation"]["auc"] < 0.25
    assert sorted(rows) == list(np.flatnonzero(TABLE["day"] >= 210))
    assert [(c["column"], c["role"]) for c in result["columns"]][0] == ("day", "time")


@pytest.mark.parametrize("flags", ["", "--C auto --threshold youden", "--spline x --penalty none"])
def test_a_period_is_scored_by_a_fit_to_the_time_before_it(oddsmith, flags):
    result, rows, folds, lines = unseen(oddsmith, TABLE, flags)
    assert list(folds) == list(TABLE["day"][rows] // 50)
    assert [period["group"] for period in result["periods"]][::4] == ["50 to 99", "250 to 299"]
    oddsmith.fit(
        {n: cells[TABLE["day"] < 150] for n, cells in TABLE.items()},
        f"--time day {flags} -o past.json",
    )
    oddsmith.write("next.csv", {"x": TABLE["x"][rows[folds == 3]]})
    expected = oddsmith.rows("predict next.csv -m past.json")
    assert column(lines, "probability")[folds == 3] == pytest.approx(
        column(expected, "probability"), abs=1e-4
    )


def test_the_future_cannot_reach_an_earlier_period(oddsmith):
    flipped = TABLE | {"y": np.where(TABLE["day"] >= 150, 1 - TABLE["y"], TABLE["y"])}
    (_, _, folds, one), (_, _, _, other) = (
        unseen(oddsmith, t, "--C auto --threshold f1") for t in (TABLE, flipped)
    )
    for name in "logit", "threshold":
        assert list(column(one, name)[folds <= 3]) == list(column(other, name)[folds <= 3])


def test_tuning_goes_forward_too(oddsmith):
    """Each month has a level of its own, which shuffled folds can learn and the future cannot."""
    random = np.random.default_rng(0)
    month = np.repeat(np.arange(30), 60)
    x = random.normal(size=(8, 30))[:, month] + random.normal(size=(8, 1800)) / 100
    y = (random.random(1800) < random.uniform(0.1, 0.9, 30)[month]).astype(int)
    table = {"day": month, "y": y} | {f"x{k}": cells for k, cells in enumerate(x)}
    forward, shuffled = (
        oddsmith.fit(table, f"--C auto {way}")["C"] for way in ("--time day", "--ignore day")
    )
    assert forward < shuffled / 10


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%Y%m%d",
        "%d/%m/%Y",
        "%m/%d/%y",
        "%d.%m.%Y",
        "%d %b %Y",
        "%A, %B %d, %Y",
        "%d-%b-%y",
        "%Y-%m-%dT%H:%M:%S+02:00",
        "%m/%d/%Y %I:%M %p",
        "%Y年%m月%d日",
    ],
)
def test_every_spelling_gives_the_same_periods(oddsmith, form):
    spelt = oddsmith.fit(TABLE | {"day": as_dates(TABLE["day"], form)}, "--time day")
    assert spelt["evaluation"] == oddsmith.fit(TABLE, "--time day")["evaluation"]


def test_clocks_and_zones_order_the_rows(oddsmith):
    rising = [
        "2024-02-28 11:59 PM",
        "2024-02-29 12:01 AM",
        "2024-02-29T03:00+02:00",
        "2024-02-29 01:00:00.5Z",
        "2024-02-28T23:30-0200",
        "2024-02-29 12:30 pm",
        "2024-02-29 1:00 p.m.",
        "2024-03-01",
    ]
    table = {"day": rising[::-1] * 4, "x": [*range(32)], "y": [0] * 16 + [1] * 16}
    result = oddsmith.fit(table, "--time day --cv 7 --no-checks")
    assert [period["group"] for period in result["periods"]] == rising[1:]


def test_a_day_and_month_that_could_be_swapped_must_be_settled(oddsmith):
    table = TABLE | {"day": [f"{day % 12 + 1}/{day // 25 + 1}/2024" for day in TABLE["day"]]}
    oddsmith.write("data.csv", table)
    assert "--date-order dmy or mdy" in oddsmith.refusal("fit data.csv -t y --time day", 1)
    first = (
        oddsmith.fit(table, f"--time day --date-order {o}")["periods"][0]["group"]
        for o in ("dmy", "mdy")
    )
    assert [group.split(" to ")[0] for group in first] == ["1/3/2024", "3/1/2024"]


def test_a_short_year_that_may_come_first_must_be_settled(oddsmith):
    table = TABLE | {"day": as_dates(TABLE["day"], "%y-%m-%d")}
    oddsmith.write("data.csv", table)
    assert "ymd" in oddsmith.refusal("fit data.csv -t y --time day", 1)
    settled = oddsmith.fit(table, "--time day --date-order ymd")
    assert settled["evaluation"] == oddsmith.fit(TABLE, "--time day")["evaluation"]


@pytest.mark.parametrize("cell", ["", "soon", "2023-02-29", "Jan 5"])
def test_a_cell_that_is_no_time_is_named(oddsmith, cell):
    days = as_dates(TABLE["day"], "%Y-%m-%d")
    oddsmith.write("data.csv", TABLE | {"day": [*days[:10], cell, *days[11:]]})
    assert "line 12, column day" in oddsmith.refusal("fit data.csv -t y --time day", 1)


def test_few_times_give_fewer_periods_and_one_is_an_error(oddsmith):
    result = oddsmith.fit(TABLE | {"day": TABLE["day"] // 150}, "--time day --C auto")
    assert result["evaluation"]["rows"] == 900
    assert {"fewer-folds", "not-tuned"} <= {notice["code"] for notice in result["notices"]}
    oddsmith.write("data.csv", TABLE | {"day": [1] * 1800})
    assert "nothing to measure on" in oddsmith.refusal("fit data.csv -t y --time day", 1)


def test_the_first_fit_waits_for_both_classes(oddsmith):
    _, rows, _, _ = unseen(oddsmith, TABLE | {"y": TABLE["y"] * (TABLE["day"] >= 120)})
    assert TABLE["day"][rows].min() > 120


def test_a_group_is_scored_whole_where_it_starts(oddsmith):
    who = np.arange(1800) // 3
    table = TABLE | {"who": who, "day": who // 2 + np.arange(1800) % 3 * 40}
    _, rows, folds, _ = unseen(oddsmith, table, "--group who")
    assert list(folds) == list(who[rows] // 100)


@pytest.mark.parametrize("family", ["multinomial", "ordinal"])
def test_several_classes_go_forward(oddsmith, family):
    result, rows, _, _ = unseen(
        oddsmith, graded() | {"day": np.arange(600)[::-1]}, f"--family {family} --C auto"
    )
    assert sorted(rows) == [*range(500)]
    assert [period["evaluation"]["rows"] for period in result["periods"]] == [100] * 5


def test_the_notice_of_a_date_names_the_flag(oddsmith):
    notices = oddsmith.fit(TABLE | {"day": as_dates(TABLE["day"], "%Y-%m-%d")})["notices"]
    assert "--time" in next(notice["message"] for notice in notices if notice["code"] == "date")


@pytest.mark.parametrize(
    ("who", "warned"), [(np.arange(1800) % 12, True), (TABLE["day"] // 2, False)]
)
def test_groups_that_last_the_whole_study_are_warned_of(oddsmith, who, warned):
    table = TABLE | {"who": who, "day": TABLE["day"] + np.arange(1800) % 12 / 2}
    result = oddsmith.fit(table, "--time day --group who --holdout 0.3")
    assert ("long-groups" in codes(result)) == warned
    assert "groups of who" in result["evaluation"]["method"]


@pytest.mark.parametrize(
    ("start", "spelling", "warned"),
    [
        (2020, "%d%m%Y", True),
        (2020, "%m.%Y", True),
        (1968, "%d/%m/%y", True),
        (2020, "%Y%m%d", False),
        (2020, "%Y%m", False),
        (1968, "%d/%m/%Y", False),
    ],
)
def test_times_that_sort_out_of_order_are_warned_of(oddsmith, start, spelling, warned):
    days = [date(start, 6, 1) + timedelta(int(day)) for day in TABLE["day"]]
    table = TABLE | {"day": [day.strftime(spelling) for day in days]}
    order = "--date-order dmy" if "/" in spelling else ""
    assert ("time-order" in codes(oddsmith.fit(table, f"--time day {order}"))) == warned
