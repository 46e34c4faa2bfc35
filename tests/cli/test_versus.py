"""--versus: a binomial fit of some labels against others."""

import json

import numpy as np
import pytest

LABELS = np.array(["ant", "bee", "cat, wild", "dog", "eel"])


def animals(seed, rows=200):
    random = np.random.default_rng(seed)
    k = random.integers(0, len(LABELS), rows)
    return {"x": k + 2 * random.normal(size=rows), "y": LABELS[k]}


def recoded(table, positives, negatives):
    kept = np.isin(table["y"], positives + negatives)
    return {"x": table["x"][kept], "y": np.isin(table["y"][kept], positives).astype(int)}


@pytest.mark.parametrize(
    ("flags", "positives", "negatives", "names"),
    [
        ("-p ant --versus eel", ["ant"], ["eel"], ["ant", "eel"]),
        ("-p ant,BEE --versus 'cat, wild'", ["ant", "bee"], [LABELS[2]], ["ant or bee", LABELS[2]]),
        ("-p ant --versus '*'", ["ant"], [*LABELS[1:]], ["ant", "not ant"]),
        ("-p dog,eel --versus '*'", ["dog", "eel"], [*LABELS[:3]], ["dog or eel", "other"]),
    ],
)
def test_it_is_the_fit_of_the_recoded_rows(oddsmith, flags, positives, negatives, names):
    table, new = animals(1), animals(2)
    plain = oddsmith.fit(recoded(table, positives, negatives), "-o plain.json")
    fit = oddsmith.fit(table, f"{flags} -o m.json")
    assert [fit["positive"], fit["negative"]] == names
    for key in ("rows", "positives", "objective"):
        assert fit[key] == pytest.approx(plain[key], rel=1e-9)
    others = 200 - plain["rows"]
    assert (fit.get("rows_of_other_labels", 0), fit["rows_without_outcome"]) == (others, 0)
    assert any(notice["code"] == "other-labels" for notice in fit["notices"]) == (others > 0)
    assert json.loads(oddsmith.read("m.json"))["version"] == 1

    oddsmith.write("new.csv", new)
    oddsmith.write("recoded.csv", recoded(new, positives, negatives))
    expected = oddsmith.json("evaluate recoded.csv -m plain.json")["evaluation"]
    for line in [
        "evaluate new.csv -m m.json",
        "evaluate recoded.csv -m m.json -p 1 --versus 0",
        f"evaluate new.csv -m plain.json {flags}",
        f"fit data.csv -t y {flags} --test new.csv",
    ]:
        got = oddsmith.json(line)["evaluation"]
        for key in ("rows", "positives", "log_loss", "auc"):
            assert got[key] == pytest.approx(expected[key], rel=1e-7), line
    assert (
        oddsmith.json(f"evaluate new.csv -t y --score x {flags}")["evaluation"]["rows"]
        == (expected["rows"])
    )
    oddsmith.run("calibrate new.csv -m m.json -o c.json")
    assert oddsmith.json("evaluate new.csv -m c.json")["evaluation"]["rows"] == expected["rows"]


def test_a_grouped_model_says_when_every_label_is_strange(oddsmith):
    oddsmith.write("other.csv", "x,y\n1,yes\n2,no\n")
    oddsmith.fit(animals(1), "-p ant --versus bee -o m.json")
    assert "no row is 'ant' or 'bee'" in oddsmith.refusal("evaluate other.csv -m m.json", 1)
    oddsmith.fit(animals(1), "-p ant --versus '*' -o m.json")
    assert "every row counts as negative" in oddsmith.run("evaluate other.csv -m m.json").stderr


@pytest.mark.parametrize(
    ("flags", "code", "words"),
    [
        ("", 1, ["--family", "--versus"]),
        ("--versus bee", 2, ["--versus needs --positive"]),
        ("-p ant --versus bea", 2, ["--versus", "no label 'bea'"]),
        ("-p ant,bee --versus bee", 2, ["both hold the label 'bee'"]),
        ("--versus bee --family multinomial", 2, ["--versus belongs to --family binomial"]),
    ],
)
def test_refusals(oddsmith, flags, code, words):
    oddsmith.write("data.csv", animals(1))
    message = oddsmith.refusal(f"fit data.csv -t y {flags}", code)
    assert all(word in message for word in words), message
