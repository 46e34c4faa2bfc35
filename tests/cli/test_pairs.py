"""A large interaction has terms for only the pairs of levels that occur."""

import json

import numpy as np
import pytest

FIT = "--interact a:b --no-checks -o model.json"


def table(rows, left, right, classes=2):
    """Every level occurs."""
    random = np.random.default_rng(0)
    a, b = (random.permutation(rows) % count for count in (left, right))
    y = (a + b * (random.random(rows) < 0.3)) % classes
    return {"a": [f"a{k}" for k in a], "b": [f"b{k}" for k in b], "y": y}


def pairs_of(rows):
    return list(zip(rows["a"], rows["b"], strict=True))


def saved(oddsmith):
    return json.loads(oddsmith.read("model.json"))


def probabilities(oddsmith, line):
    rows = oddsmith.rows(f"predict {line}")
    return np.array([[float(row[k]) for k in row if k.startswith("probability")] for row in rows])


@pytest.mark.plain_build
def test_memory_and_the_file_follow_the_pairs_that_occur(oddsmith):
    rows = table(50_000, 3000, 3000)
    oddsmith.write("data.csv", rows)
    oddsmith.shell(
        f"ulimit -v 400000; oddsmith fit data.csv -t y --categorical a,b {FIT} --threads 1 "
        "--report page.html; oddsmith predict data.csv -m model.json --reasons 2 --threads 1; "
        "for to in c sql onnx scorecard; do oddsmith export -m model.json --to $to -o $to; done"
    )
    terms = 1 + 6000 + len(set(pairs_of(rows)))
    assert len(saved(oddsmith)["terms"]["estimate"]) == terms
    for name in ("model.json", "c", "sql", "onnx", "scorecard"):
        assert len(oddsmith.read(name)) < 120 * terms


@pytest.mark.parametrize(
    ("classes", "flags"),
    [
        (2, ""),
        (2, "--penalty elasticnet --C 10"),
        (3, "--family multinomial"),
        (3, "--family ordinal"),
    ],
)
def test_scores_are_those_of_a_column_that_names_the_pair(oddsmith, classes, flags):
    rows = table(1200, 110, 120, classes)
    rows["a"][:30] = [""] * 30
    fresh = {"a": [*rows["a"], "new"], "b": [*rows["b"][:600], *rows["b"][:600], "b1"]}
    assert len(set(pairs_of(fresh)) - set(pairs_of(rows))) > 300
    for name, columns in (("data.csv", rows), ("fresh.csv", fresh)):
        oddsmith.write(name, columns | {"ab": [f"{a}/{b}" for a, b in pairs_of(columns)]})
    fit = f"fit data.csv -t y --tol 1e-14 --cv 2 --no-inference {flags}"
    crossed = oddsmith.json(f"{fit} --categorical a,b --features a,b {FIT}")
    named = oddsmith.json(f"{fit} --categorical a,b,ab --no-checks -o named.json")
    assert saved(oddsmith)["effects"]["pairs"][2]
    assert probabilities(oddsmith, "fresh.csv -m model.json") == pytest.approx(
        probabilities(oddsmith, "fresh.csv -m named.json"), abs=1e-6
    )
    assert crossed["evaluation"]["log_loss"] == pytest.approx(
        named["evaluation"]["log_loss"], abs=1e-6
    )


def test_odds_ratios_count_a_pair_without_a_term_as_zero(oddsmith):
    terms = oddsmith.fit(table(3000, 110, 120), f"--categorical a,b --cv 0 {FIT}")["coefficients"]
    estimate = {term["term"]: term["estimate"] for term in terms}

    def logit(a, b):
        return estimate[a] + estimate[b] + estimate.get(f"{a}:{b}", 0)

    for term in terms[1:]:
        a, _, b = term["term"].partition(":")
        if b:
            wanted = logit(a, b) - logit(a, "b=b0") - logit("a=a0", b) + logit("a=a0", "b=b0")
        else:
            wanted = logit(*((a, "b=b0") if a[0] == "a" else ("a=a0", a))) - logit("a=a0", "b=b0")
        assert np.log(term["odds_ratio"]) == pytest.approx(wanted, abs=1e-12)


@pytest.mark.parametrize(("rows", "left"), [(1500, 100), (12_000, 101)])
def test_a_small_or_half_full_grid_keeps_every_pair(oddsmith, rows, left):
    oddsmith.fit(table(rows, left, 100), f"--categorical a,b --cv 0 {FIT}")
    model = saved(oddsmith)
    assert (model["version"], "pairs" in model["effects"]) == (1, False)
    assert len(model["terms"]["estimate"]) == 1 + left + 100 + left * 100


def test_the_first_grid_to_list_its_pairs_takes_no_dearer_a_fit(oddsmith):
    whole, listed = (
        oddsmith.fit(table(1500, left, 100), f"--categorical a,b --cv 0 {FIT}")
        for left in (100, 101)
    )
    assert saved(oddsmith)["version"] == 2
    assert listed["coefficients"][1]["std_error"] is whole["coefficients"][1]["std_error"] is None
    assert listed["passes"] < 1.5 * whole["passes"]


def test_a_saved_model_with_pairs_still_gives_its_scores(oddsmith):
    stem = oddsmith.root / "tests" / "fixtures" / "model-2-pairs"
    rows = oddsmith.rows(f"predict {stem}-scores.csv -m {stem}.json --keep expected --logit")
    logits, expected = ([float(row[key]) for row in rows] for key in ("logit", "expected"))
    assert logits == pytest.approx(expected, rel=1e-13)
    explained = oddsmith.json(f"explain -m {stem}.json shop=north item=ink age=30")
    assert explained["logit"] == pytest.approx(1.212, rel=1e-13)


@pytest.mark.parametrize(
    ("effect", "pairs", "fault"),
    [
        (0, [[0], [0]], "pairs[0] must be null, but for a product of levels or bins"),
        (3, 7, "pairs[3] must be a list of length 2"),
        (3, [[0, 1], [1]], "pairs[3] must be a list of length 2"),
        (3, [[], []], "pairs[3] must be at least one pair"),
        (3, [[0, 1, 1, 3], [1, 0, 2, 1]], "pairs[3] must be a whole number under 3"),
        (3, [[0, 1, 1, 2], [1, 0, 2, -1]], "pairs[3] must be a whole number under 3"),
        (3, [[0, 1, 1, 2], [1, 0, 0, 1]], "pairs[3] must be in rising order, without repeats"),
        (3, [[0, 1, 1, 2], [1, 2, 0, 1]], "pairs[3] must be in rising order"),
        (3, [[0], [1]], "terms.estimate must be a list of length 13"),
        (3, None, "terms.estimate must be a list of length 21"),
        (5, None, "pairs must be a list of length 5"),
    ],
)
def test_damaged_pairs_are_a_clear_error(oddsmith, effect, pairs, fault):
    model = json.loads((oddsmith.root / "tests/fixtures/model-2-pairs.json").read_text())
    model["effects"]["pairs"][effect : effect + 1] = [pairs]
    oddsmith.write("model.json", json.dumps(model))
    assert fault in oddsmith.refusal("explain -m model.json", 1)
