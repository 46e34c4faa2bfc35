"""What must not matter: row order, units, label names, the form of weights, threads, kernels."""

import numpy as np
import pytest
from samples import (
    by_term,
    flattened,
    floats,
    nearly,
    numbers,
    people,
    take,
    with_folds,
    with_weights,
)

FITS = [
    "--penalty l2",
    "--penalty none",
    "--penalty firth",
    "--penalty elasticnet --C 0.1",
    "--penalty none --robust",
    "--spline age --bin income",
    "--missing flag --interact age:city --bins-by quantile",
    "--C auto --threshold f1",
    "--class-weight balanced --threshold flag=0.3",
]
FIGURES = ["rows", "positives", "C", "threshold", "objective", "log_likelihood", "aic"]
FIGURES += ["coefficients", "tests", "evaluation"]


def figures(result):
    return flattened({key: result[key] for key in FIGURES})


def assert_alike(a, b):
    assert figures(a) == nearly(figures(b), rel=1e-5, abs=1e-7)


@pytest.mark.parametrize("flags", FITS)
def test_row_order(oddsmith, flags):
    table = with_folds(people(missing=True))
    shuffled = take(table, np.random.default_rng(2).permutation(400))
    flags += " --fold-column fold"
    assert_alike(oddsmith.fit(table, flags), oddsmith.fit(shuffled, flags))


@pytest.mark.parametrize("flags", FITS)
def test_weight_three_equals_three_rows(oddsmith, flags):
    table = with_weights(with_folds(people(rows=250, missing=True)))
    table["w"][::17] = 0
    flags += " --fold-column fold"
    weighted = oddsmith.fit(table, f"{flags} --weights w")
    repeated = take(table, np.repeat(np.arange(250), table.pop("w")))
    assert_alike(weighted, oddsmith.fit(repeated, flags))


@pytest.mark.parametrize("flags", FITS)
def test_trials_equal_the_expanded_rows(oddsmith, flags):
    table = with_folds(people(rows=200, missing=True))
    random = np.random.default_rng(3)
    trials = random.integers(1, 6, 200)
    events = random.binomial(trials, 0.2 + 0.5 * table["y"])
    flags += " --fold-column fold"
    counted = oddsmith.fit(table | {"y": events, "n": trials}, f"{flags} --trials n")

    expanded = take(table, np.repeat(np.arange(200), trials))
    outcomes = [np.arange(n) < hits for n, hits in zip(trials, events, strict=True)]
    expanded["y"] = np.concatenate(outcomes).astype(int)
    assert_alike(counted, oddsmith.fit(expanded, flags))


@pytest.mark.parametrize("penalty", ["l2", "l1", "none", "firth"])
@pytest.mark.parametrize(("factor", "shift"), [(1e-9, 0), (1e12, 0), (-1, 1e7)])
def test_units(oddsmith, penalty, factor, shift):
    table = people(missing=True)
    plain = oddsmith.fit(table, f"--penalty {penalty}")
    changed = oddsmith.fit(table | {"age": factor * table["age"] + shift}, f"--penalty {penalty}")
    assert by_term(changed)["age"] * factor == pytest.approx(by_term(plain)["age"], rel=1e-5)
    assert changed["objective"] == pytest.approx(plain["objective"]) or penalty == "firth"
    assert flattened(changed["evaluation"]) == nearly(
        flattened(plain["evaluation"]), rel=1e-5, abs=1e-7
    )


@pytest.mark.parametrize("penalty", ["l2", "elasticnet", "none", "firth"])
def test_predicting_the_other_class_mirrors_the_fit(oddsmith, penalty):
    table = with_folds(people())
    table["y"] = np.where(table["y"], "sick", "well")
    flags = f"--penalty {penalty} --fold-column fold"
    sick, well = oddsmith.fit(table, f"{flags} -p sick"), oddsmith.fit(table, f"{flags} -p well")
    mirrored = {term: -estimate for term, estimate in by_term(well).items()}
    assert by_term(sick) == pytest.approx(mirrored, rel=1e-5, abs=1e-7)
    for a, b in [("tp", "tn"), ("fn", "fp"), ("auc", "auc"), ("log_loss", "log_loss")]:
        assert sick["evaluation"][a] == pytest.approx(well["evaluation"][b])


def test_column_order(oddsmith):
    table = people(missing=True)
    forwards, backwards = oddsmith.fit(table), oddsmith.fit(dict(reversed(table.items())))
    assert by_term(forwards) == pytest.approx(by_term(backwards))


def test_the_seed_moves_only_the_folds(oddsmith):
    first, second = oddsmith.fit(people(), "--seed 1"), oddsmith.fit(people(), "--seed 2")
    assert first["coefficients"] == second["coefficients"]
    assert first["evaluation"]["log_loss"] != second["evaluation"]["log_loss"]


@pytest.mark.threads
@pytest.mark.parametrize(
    ("rows", "flags"),
    [
        (40_000, "--penalty l2"),
        (40_000, "--penalty none --robust --spline age --cv 2"),
        (6_000, "--penalty l1 --C auto --threshold f1 --cv 3"),
        (6_000, "--penalty firth --ci profile"),
    ],
)
def test_the_same_bytes_on_any_threads_and_twice_over(oddsmith, rows, flags):
    oddsmith.write("data.csv", people(rows, missing=True))

    def outputs(threads):
        fit = f"fit data.csv -t y {flags} -o m.json --save-predictions p.csv --json"
        summary = oddsmith.run(f"{fit} --threads {threads}").stdout
        scored = oddsmith.run(f"predict data.csv -m m.json --threads {threads}").stdout
        return summary, scored, oddsmith.read("m.json"), oddsmith.read("p.csv")

    one, three, again = outputs(1), outputs(3), outputs(3)
    assert [a == b == c for a, b, c in zip(one, three, again, strict=True)] == [True] * 4


@pytest.mark.parametrize("isa", ["avx2", "avx512", "neon"])
@pytest.mark.parametrize("flags", ["--penalty none", "--penalty l1 --C 0.01"])
def test_instruction_sets_agree(oddsmith, isa, flags):
    if f"({isa})" not in oddsmith.run("--version", env={"ODDSMITH_ISA": isa}).stdout:
        pytest.skip(f"no {isa} kernels run here")
    oddsmith.write("data.csv", numbers(5003, 19))

    def outputs(name):
        env = {"ODDSMITH_ISA": name}
        assert f"({name})" in oddsmith.run("--version", env=env).stdout
        result = oddsmith.json(f"fit data.csv -t y {flags} -o m.json", env=env)
        oddsmith.run("predict data.csv -m m.json -o p.csv", env=env)
        return result, floats(oddsmith.read_rows("p.csv"), "probability")

    (portable, portable_scores), (tuned, tuned_scores) = outputs("portable"), outputs(isa)
    assert_alike(portable, tuned)
    assert portable_scores == pytest.approx(tuned_scores, abs=1e-7)
