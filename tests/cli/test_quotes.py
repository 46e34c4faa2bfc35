"""Stray quotes swallow no row in silence, and --quote says what a quote is."""

import csv
import io
import random

import pytest

FIT = "fit t.csv -t y --features x --cv 0"


def table(notes, column=2, delimiter=",", rows=40, end="\n"):
    """Rows of x, y and a note, which `notes` gives by line number."""
    lines = []
    for line in range(1, rows + 2):
        cells = [str(line % 7), str(line % 3 % 2)] if line > 1 else ["x", "y"]
        cells.insert(column, notes.get(line, "ok" if line > 1 else "note"))
        lines.append(delimiter.join(cells) + end)
    return "".join(lines)


def swallowed(result):
    return [n["message"] for n in result["notices"] if n["code"] == "multi-line-cell"]


@pytest.mark.parametrize("column", [0, 1, 2])
@pytest.mark.parametrize(("delimiter", "end"), [(",", "\n"), ("\t", "\r\n"), (";", "\r")])
@pytest.mark.parametrize(("opening", "closing"), [('"', '"'), ('"big', 'pipe 5"')])
@pytest.mark.parametrize("last", [6, 30])
def test_stray_quotes_are_found_and_can_be_plain_text(
    oddsmith, column, delimiter, end, opening, closing, last
):
    oddsmith.write("t.csv", table({5: opening, last: closing}, column, delimiter, end=end))
    (message,) = swallowed(oddsmith.json(FIT))
    assert f"opens on line 5 and closes on line {last}" in message
    assert "--quote none" in message
    plain = oddsmith.json(f"{FIT} --quote none")
    assert (plain["rows"], swallowed(plain)) == (40, [])


def test_every_command_that_reads_says_so(oddsmith):
    oddsmith.write("t.csv", table({5: '"', 30: '"'}))
    oddsmith.write("sound.csv", table({}))
    oddsmith.run("fit sound.csv -t y --features x -o m.json")
    lines = [f"{name} t.csv -m m.json" for name in ["predict", "evaluate", "calibrate"]]
    for line in [*lines, "fit sound.csv -t y --features x --test t.csv"]:
        assert "[multi-line-cell]" in oddsmith.run(line).stderr
        assert "[multi-line-cell]" not in oddsmith.run(f"{line} --quote none").stderr
    assert len(oddsmith.rows("predict t.csv -m m.json --quote none")) == 40


def test_the_first_is_named_on_any_number_of_threads(oddsmith):
    oddsmith.write(
        "t.csv", table(dict.fromkeys([400_000, 400_009, 450_000, 450_002], '"'), rows=500_000)
    )
    for threads in [1, 3]:
        (message,) = swallowed(oddsmith.json(f"{FIT} --threads {threads}"))
        assert "line 400000 and closes on line 400009" in message


@pytest.mark.parametrize("column", [0, 1, 2])
@pytest.mark.parametrize(
    "text",
    [
        "Once upon \na time",
        "\nWhere is my card?\n",
        "Dear Sir, Madam, or other\nthanks, and again, thanks\nyours, as ever, Ann",
        "12 High St,Leeds,UK\nFlat 2,rear,left\nring twice",
        "1,2\n3,4\n5,6",
    ],
)
def test_text_of_several_lines_is_no_alarm(oddsmith, column, text):
    oddsmith.write("t.csv", table({5: f'"{text}"'}, column))
    result = oddsmith.json(FIT)
    assert (result["rows"], swallowed(result)) == (40, [])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (table({5: '"'}), "line 5"),
        (table({5: '"', 9: '"a" b'}), "line 5"),
        (table({5: '"'}).replace("\n1,0,ok", '\n",0,ok', 1), "carry on to line 8"),
    ],
)
def test_an_error_from_a_stray_quote_names_the_flag(oddsmith, text, words):
    oddsmith.write("t.csv", text)
    message = oddsmith.refusal(FIT, 1)
    assert words in message
    assert "--quote none" in message


@pytest.mark.parametrize("quote", ["'", "|", "~", '"'])
def test_any_quote_reads_what_pythons_csv_writes(oddsmith, quote):
    draw = random.Random(1)
    notes = ["a" + "".join(draw.choices("ab ,\n'|~\"", k=6)) + "z" for _ in range(200)]
    text = io.StringIO()
    writer = csv.writer(text, quotechar=quote, quoting=csv.QUOTE_ALL)
    writer.writerows([("x", "the, note"), *enumerate(notes)])
    oddsmith.write("t.csv", text.getvalue())
    oddsmith.run("define --coef x=1 -o m.json")
    spelt = "'\"'" if quote == '"' else f'"{quote}"'
    rows = oddsmith.rows(f"predict t.csv -m m.json --keep 'the, note' --quote {spelt}")
    assert [row["the, note"] for row in rows] == notes


@pytest.mark.parametrize(
    "line",
    [
        f"{FIT} --quote ab",
        f"{FIT} --quote 1",
        f"{FIT} --quote ''",
        f"{FIT} --quote '|' --delimiter pipe",
        "fit t.svm --quote none",
        "fit t.svm --quote none --format libsvm",
        "evaluate --counts 1,2,3,4 --quote none",
        "explain -m m.json --quote none",
    ],
)
def test_a_quote_that_cannot_apply_is_refused(oddsmith, line):
    oddsmith.write("t.csv", table({}))
    oddsmith.write("t.svm", "1 1:1\n0 1:2\n" * 10)
    assert "--quote" in oddsmith.refusal(line, 2)
