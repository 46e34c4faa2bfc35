"""Scorecards: their scales, their rounding, and their points and reasons in SQL."""

import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import pytest
from cards import CARDS, SCALES, SPECIAL, WORDING, breakdown, fitted_case
from sklearn.metrics import roc_auc_score
from targets import assert_agreement, create_table, predictions, query

from tests.cli.applicants import applicants
from tests.cli.cohorts import column


@pytest.mark.plain_build
@pytest.mark.parametrize(
    "flags",
    [
        *CARDS.values(),
        f"{SPECIAL} --log income --interact income:job",
        f"{SPECIAL} --auto",
        f"{SPECIAL} --family multinomial",
    ],
)
def test_groups_and_special_values_hold_on_every_target(oddsmith, target, flags):
    case = fitted_case(oddsmith, flags)
    assert_agreement(target(case), predictions(oddsmith))


@pytest.mark.plain_build
@pytest.mark.parametrize("dialect", ["sqlite", "duckdb", "postgres"])
@pytest.mark.parametrize(
    ("model", "flags"),
    [
        *((card, f"--points {scale} {WORDING}") for card in CARDS.values() for scale in SCALES),
        (f"{SPECIAL} --spline age --interact age:job", "--reasons 9"),
    ],
)
def test_sql_gives_the_points_and_reasons_of_predict(oddsmith, request, dialect, model, flags):
    case = fitted_case(oddsmith, model)
    if dialect == "postgres":
        connection, mark = request.getfixturevalue("postgres")(), "%s"
    else:
        connection, mark = {"sqlite": sqlite3, "duckdb": duckdb}[dialect].connect(":memory:"), "?"
    with closing(connection):
        for row in create_table(connection, case):
            connection.execute(f"INSERT INTO data VALUES ({', '.join([mark] * len(row))})", row)
        rows = connection.execute(query(oddsmith, dialect, "data", flags)).fetchall()
    assert [row[len(case.rows) + 2 :] for row in rows] == breakdown(oddsmith, flags)


def test_a_barred_column_is_no_reason_and_the_next_moves_up(oddsmith):
    fitted_case(oddsmith, CARDS["crossed"])
    wording = {"income": "It's <low>, or unknown"}
    for every, asked in zip(
        breakdown(oddsmith, "--reasons 5"), breakdown(oddsmith, WORDING), strict=True
    ):
        allowed = [wording.get(name, name) for name in every if name and "job" not in name]
        assert [text for text in asked if text] == allowed[:3]
    assert "did you mean 'job'" in oddsmith.refusal(
        "predict rows.csv -m model.json --reasons 1 --not-reason jbo", 2
    )
    assert "--reasons" in oddsmith.refusal("predict rows.csv -m model.json --not-reason job", 2)


@pytest.mark.parametrize("model", CARDS.values(), ids=CARDS)
@pytest.mark.parametrize("scale", [*SCALES, "--higher riskier", "--max-points 3"])
def test_the_risk_table_and_evaluate_say_what_rounding_costs(oddsmith, model, scale):
    fitted_case(oddsmith, model)
    y, rows = applicants()["y"], oddsmith.rows(f"predict data.csv -m model.json --points {scale}")
    points, exact = column(rows, "points"), column(rows, "probability")
    table = {
        float(row["points"]): row
        for row in oddsmith.rows(f"export -m model.json --to risk-table {scale}")
    }
    risk, low, high = (
        column([table[p] for p in points], f"probability{end}") for end in ("", "_low", "_high")
    )
    assert np.all((low - 1e-12 <= exact) & (exact <= high + 1e-12))
    assert (np.corrcoef(points, exact)[0, 1] > 0) == ("riskier" in scale)
    result = oddsmith.json(f"evaluate data.csv -m model.json --points {scale}")
    assert result["evaluation"]["auc"] == pytest.approx(roc_auc_score(y, risk))
    assert result["rounding"]["auc"] == pytest.approx(roc_auc_score(y, exact))
    assert result["rounding"]["largest_change"] == pytest.approx(abs(risk - exact).max())
    gains = result["evaluation"]["gains"]
    assert {min(g["low_points"] for g in gains), max(g["high_points"] for g in gains)} == {
        points.min(),
        points.max(),
    }


def test_small_points_start_at_0_and_reach_the_most(oddsmith):
    fitted_case(oddsmith, CARDS["learnt"])
    lines = oddsmith.rows("export -m model.json --to scorecard --higher riskier --max-points 6")
    for name in {line["column"] for line in lines}:
        assert min(int(line["points"]) for line in lines if line["column"] == name) == 0
    assert column(lines, "points").max() == 6
    assert "--pdo" in oddsmith.refusal(
        "export -m model.json --to scorecard --max-points 6 --pdo 9", 2
    )


def test_the_gains_share_tied_rows_between_tenths(oddsmith):
    score, y = np.repeat([0.9, 0.5, 0.1], [15, 5, 80]), np.r_[[1] * 12, [0] * 8, [1] * 8, [0] * 72]
    oddsmith.write("s.csv", {"s": score, "y": y})
    gains = oddsmith.json("evaluate s.csv -t y --score s")["evaluation"]["gains"]
    assert [gain["positives"] for gain in gains] == pytest.approx([8, 4, *[1] * 8])
    assert [(gain["high"], gain["low"]) for gain in gains[:3]] == [
        (0.9, 0.9),
        (0.9, 0.5),
        (0.1, 0.1),
    ]
    assert (gains[1]["captured"], gains[1]["lift"], gains[1]["ks"]) == pytest.approx((0.6, 3, 0.5))
