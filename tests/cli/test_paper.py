"""The command describe, and the tables for a paper in their four formats."""

import re
from html.parser import HTMLParser

import numpy as np
import pytest

from tests.cli.cohorts import cohort, graded
from tests.cli.notices import codes

AWKWARD = [
    "=1+cmd|'/c calc'!A0",
    "<script>alert(1)</script> &amp;",
    r"\end{longtable}\input{x} 5% $a_b^c$ #~",
    "[a](http://b.c) *d* `e` | f",
    'a--b ,,c "d"',
    "Łódź ≥ 3 µg 東京 🙂",
]


class Cells(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.rows, self.tags, self.inside = [], set(), False
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        if tag == "tr":
            self.rows.append([])
        if tag in ("td", "th"):
            self.rows[-1].append("")
            self.inside = True

    def handle_endtag(self, tag):
        self.inside &= tag not in ("td", "th")

    def handle_data(self, data):
        if self.inside:
            self.rows[-1][-1] += data


def table_in(oddsmith, name):
    return Cells(oddsmith.read(name).decode()).rows


def test_describe_agrees_with_numpy(oddsmith):
    table = cohort(300)
    table["age"][::7] = np.nan
    oddsmith.write("data.csv", table | {"id": np.arange(300)})
    result = oddsmith.json("describe data.csv -t y")
    age, _, sex, site = result["columns"]
    assert codes(result) == {"identifier"}
    classes = [table["y"] == k for k in (0, 1)]
    assert result["rows_by_class"] == [rows.sum() for rows in classes]
    for found, rows in zip(
        [age["overall"], *age["by_class"]], [table["y"] >= 0, *classes], strict=True
    ):
        x = table["age"][rows]
        assert found["missing"] == np.isnan(x).sum()
        keys = ("mean", "deviation", "lower_quartile", "median", "upper_quartile")
        expected = [np.nanmean(x), np.nanstd(x, ddof=1), *np.nanquantile(x, [0.25, 0.5, 0.75])]
        assert [found[key] for key in keys] == pytest.approx(expected)
    a, b = age["by_class"]
    assert age["standardized_difference"] == pytest.approx(
        (b["mean"] - a["mean"]) / np.sqrt((a["deviation"] ** 2 + b["deviation"] ** 2) / 2)
    )
    p, q = (table["sex"][rows].mean() for rows in classes)
    assert (sex["kind"], sex["by_class"][1]["share"]) == ("flag", pytest.approx(q))
    assert sex["standardized_difference"] == pytest.approx(
        (q - p) / np.sqrt((p - p * p + q - q * q) / 2)
    )
    p, q = (np.array([np.mean(table["site"][rows] == k) for k in "bc"]) for rows in classes)
    spread = (np.diag(p + q) - np.outer(p, p) - np.outer(q, q)) / 2
    assert [level["share"] for level in site["by_class"][0]["levels"][1:]] == pytest.approx(p)
    assert site["standardized_difference"] ** 2 == pytest.approx(
        (q - p) @ np.linalg.solve(spread, q - p)
    )


def test_describe_under_either_kind_of_weight(oddsmith):
    table, w = graded(200), 1 + np.arange(200) % 3
    oddsmith.write("short.csv", table | {"w": w})
    oddsmith.write("long.csv", {name: np.repeat(cells, w) for name, cells in table.items()})
    for name, flags in ("long", ""), ("short", "--weights w"):
        oddsmith.run(f"describe {name}.csv -t y {flags} --save-table {name}.html")
    assert table_in(oddsmith, "short.html") == table_in(oddsmith, "long.html")
    sex = oddsmith.json("describe short.csv -t y --sampling-weights w")["columns"][2]["overall"]
    assert (sex["count"], sex["share"]) == (
        table["sex"].sum(),
        pytest.approx(np.average(table["sex"], weights=w)),
    )


def test_the_table_of_odds_ratios_has_references_counts_and_both_ratios(oddsmith):
    table = cohort(500)
    result = oddsmith.fit(
        table, "--penalty none --crude --reference site=b --cv 0 --save-table t.html"
    )
    head, *rows = table_in(oddsmith, "t.html")
    assert head == [
        "Characteristic",
        "n",
        "Events",
        "Crude OR (95% CI)",
        "p",
        "Adjusted OR (95% CI)",
        "p",
    ]
    assert [row[0] for row in rows] == ["age, per 1", "marker, per 1", "sex", "site", "a", "b", "c"]
    b = table["y"][table["site"] == "b"]
    assert rows[5][1:] == [str(len(b)), f"{b.sum()} ({b.mean():.1%})", *["1 (reference)", ""] * 2]
    sex = result["coefficients"][3]
    for cell, key in (rows[2][3], "crude_odds_ratio"), (rows[2][5], "odds_ratio"):
        assert cell == f"{sex[key]:.2f} ({sex[f'{key}_low']:.2f} to {sex[f'{key}_high']:.2f})"
    assert rows[2][1] == str(table["sex"].sum())
    assert rows[0][6] == "<0.001"


def test_a_ratio_near_1_keeps_its_digits_in_any_units(oddsmith):
    table = cohort(500)
    for factor, label in (20, "age, per 1"), (1e4, "age, per 100,000"), (1e-4, "age, per 0.001"):
        oddsmith.fit(
            table | {"age": table["age"] * factor}, "--penalty none --cv 0 --save-table t.html"
        )
        row = table_in(oddsmith, "t.html")[1]
        ratio, low, high = map(float, re.findall(r"[\d.]+", row[3]))
        assert row[0] == label
        assert 1 < low < ratio < high < 3


@pytest.fixture(params=["describe", "fit", "effects"])
def awkward_command(request, oddsmith):
    y = cohort(240)["y"]
    oddsmith.write("data.csv", {AWKWARD[2]: np.resize(AWKWARD, 240), AWKWARD[1]: y})
    oddsmith.run("fit data.csv -t 2 --penalty none --cv 0 -o model.json")
    flags = {
        "describe": "-t 2",
        "fit": "-t 2 --penalty none --crude --cv 0",
        "effects": "-m model.json",
    }
    return f"{request.param} data.csv {flags[request.param]} --save-table"


def has_every_level(labels):
    return all(any(level in label for label in labels) for level in AWKWARD)


def test_users_text_stays_text_in_html_and_csv(oddsmith, awkward_command):
    oddsmith.run(f"{awkward_command} t.html")
    page = Cells(oddsmith.read("t.html").decode())
    assert "script" not in page.tags
    assert has_every_level([row[0] for row in page.rows])
    oddsmith.run(f"{awkward_command} t.csv")
    rows = [list(row.values()) for row in oddsmith.read_rows("t.csv")]
    assert has_every_level([row[0] for row in rows])
    assert not any(cell.startswith("=") for row in rows for cell in row)


@pytest.mark.plain_build
def test_markdown_and_word_read_the_same_cells(oddsmith, awkward_command):
    for ending in "html", "md":
        oddsmith.run(f"{awkward_command} t.{ending}")
    oddsmith.shell(
        "pandoc -f gfm --wrap none t.md -o md.html; "
        "pandoc t.html -o t.docx; pandoc --wrap none t.docx -o word.html"
    )
    for name in "md.html", "word.html":
        assert [[cell.strip() for cell in row] for row in table_in(oddsmith, name)] == table_in(
            oddsmith, "t.html"
        )


@pytest.mark.plain_build
def test_the_latex_compiles(oddsmith, awkward_command):
    oddsmith.run(f"{awkward_command} t.tex")
    oddsmith.shell("pdflatex -halt-on-error -interaction batchmode t.tex")
    assert oddsmith.read("t.pdf").startswith(b"%PDF")


def test_an_unknown_format_is_refused_before_the_data_is_read(oddsmith):
    assert ".html, .md, .tex or .csv" in oddsmith.refusal(
        "describe absent.csv -t y --save-table t.docx", 2
    )
    oddsmith.write("data.csv", cohort(50))
    assert "would overwrite the data" in oddsmith.refusal(
        "fit data.csv -t y --save-table data.csv", 2
    )


def test_a_classical_fit_leads_with_all_its_coefficients(oddsmith):
    oddsmith.write("data.csv", cohort(900) | {"ward": [f"w{k % 30}" for k in range(900)]})
    text = oddsmith.run("fit data.csv -t y --penalty none").stdout
    assert text.index("ward=w9 ") < text.index("Measured on")


@pytest.mark.parametrize("flag", ["--crude", "--diagnostics d.csv", "--save-table t.md"])
def test_the_default_penalty_is_pointed_out_once(oddsmith, flag):
    assert "penalised" in codes(oddsmith.fit(cohort(200), flag))
    assert "penalised" not in codes(oddsmith.fit(cohort(200), f"{flag} --penalty l2"))
