"""The classic traps: each is noticed, and sound data that looks like one is not."""

import re

import numpy as np
import pytest
from samples import by_term, notices, numbers, people, scores, take
from scipy.special import expit

TRAPS = {"duplicates", "repeated-subject", "sentinel", "too-good", "overdispersion", "leak"}


def traps(result):
    return {notice["code"] for notice in result["notices"]} & TRAPS


def with_outcome(x, random):
    logit = (x - x.mean(0)) / x.std(0) @ random.normal(size=x.shape[1]) / x.shape[1] ** 0.5
    table = {f"x{j}": x[:, j] for j in range(x.shape[1])}
    return table | {"y": (random.random(len(x)) < expit(logit - 0.5)).astype(int)}


def related(random, rows, columns):
    return random.normal(size=(rows, columns)) + 2 * random.normal(size=(rows, 1))


def one_hot(random, rows):
    levels = (related(random, rows, 6) / 2 + 2).round().clip(0, 4).astype(int)
    return np.eye(5)[levels].reshape(rows, -1)


SOUND = {
    "few flags": lambda r, n: r.integers(0, 2, (n, 4)),
    "related flags": lambda r, n: (related(r, n, 20) > 0).astype(int),
    "ratings": lambda r, n: (related(r, n, 8) / 2 + 3).round().clip(1, 5),
    "one-hot": one_hot,
    "counts": lambda r, n: r.negative_binomial(1, 0.3, (n, 5)),
    "amounts": lambda r, n: r.lognormal(3, 1.5, (n, 5)).round(),
    "idle rows": lambda r, n: r.lognormal(3, 1, (n, 5)).round(1) * (r.random((n, 1)) < 0.6),
    "a bell down to -1": lambda r, n: r.binomial(8, 0.5, (n, 4)) - 1,
}


def fit_libsvm(oddsmith, x, y):
    lines = (
        f"{label} " + " ".join(f"{j + 1}:{row[j]}" for j in np.flatnonzero(row))
        for label, row in zip(y, x, strict=True)
    )
    oddsmith.write("data.svm", "\n".join(lines) + "\n")
    return oddsmith.json("fit data.svm --format libsvm --cv 0")


@pytest.mark.parametrize("rows", [300, 4000])
@pytest.mark.parametrize("shape", SOUND)
def test_sound_tables_raise_none(oddsmith, shape, rows):
    random = np.random.default_rng(rows)
    assert not traps(oddsmith.fit(with_outcome(SOUND[shape](random, rows), random)))


@pytest.mark.parametrize(("rows", "copies"), [(60, 60), (900, 100), (40000, 10000)])
def test_duplicates(oddsmith, rows, copies):
    table = take(people(rows), np.r_[:rows, :copies])
    (message,) = notices(oddsmith.fit(table, "--cv 0"), "duplicates").values()
    share = int(re.search(r"(\d+)%", message)[1])
    assert share == pytest.approx(100 * copies / (rows + copies), abs=1)


def test_duplicates_that_do_no_harm(oddsmith):
    assert not traps(oddsmith.fit(take(people(1000), np.r_[:1000, :30])))
    table = take(people() | {"pair": np.arange(400)}, np.r_[:400, :400])
    assert not traps(oddsmith.fit(table, "--group pair"))
    assert not traps(oddsmith.fit(table, "--no-checks"))
    assert not traps(oddsmith.fit(table | {"w": np.repeat([1, 0], 400)}, "--weights w"))


def test_sparse_tables(oddsmith):
    random = np.random.default_rng(0)
    x, y = one_hot(random, 2000), random.integers(0, 2, 2000)
    assert not traps(fit_libsvm(oddsmith, x, y))
    x = random.integers(1, 9, (2000, 40)) * (random.random((2000, 40)) < 0.2)
    x[::50, 3] = 999
    result = fit_libsvm(oddsmith, np.r_[x, x[:400]], np.r_[y, y[:400]])
    assert traps(result) == {"duplicates", "sentinel"}


@pytest.mark.parametrize("name", ["patient_id", "CustomerNo", "userid", "subject", "ID"])
@pytest.mark.parametrize("prefix", ["", "P"])
def test_repeated_subject(oddsmith, name, prefix):
    table = people() | {name: [f"{prefix}{row % 300}" for row in range(400)]}
    assert "25%" in notices(oddsmith.fit(table, "--cv 0"), "repeated-subject")[name]
    for flag in ["--group", "--cluster", "--ignore", "--categorical"]:
        assert not traps(oddsmith.fit(table, f"--cv 0 {flag} {name}"))


@pytest.mark.parametrize("subjects", [12, 5000])
def test_repeated_subject_in_a_large_table(oddsmith, subjects):
    table = numbers(40000, 1) | {"user_id": np.arange(40000) % subjects}
    assert traps(oddsmith.fit(table, "--cv 0")) == {"repeated-subject"}


def test_subjects_are_safe_only_within_groups(oddsmith):
    rows = np.arange(400)
    table = people() | {"patient": rows // 4, "ward": rows // 40, "day": rows % 10}
    assert not traps(oddsmith.fit(table, "--group ward"))
    assert traps(oddsmith.fit(table, "--group day")) == {"repeated-subject"}


@pytest.mark.parametrize("name", ["admission_type_id", "paid", "cost_per_customer", "num_users"])
def test_names_of_other_things(oddsmith, name):
    assert not traps(oddsmith.fit(people() | {name: np.arange(400) % 30}, "--cv 0"))


@pytest.mark.parametrize("codes", [[999], [-1], [-99], [99999999], [365243], [999, 998]])
@pytest.mark.parametrize(("rows", "step"), [(200, 20), (6000, 3)])
def test_sentinel(oddsmith, codes, rows, step):
    table = people(rows)
    table["age"][::step] = np.resize(codes, rows // step)
    message = notices(oddsmith.fit(table, "--cv 0"), "sentinel")["age"]
    assert f"{' or '.join(map(str, codes))} in {rows // step} rows" in message
    declared = " ".join(f"--na={code}" for code in codes)
    assert not traps(oddsmith.fit(table, f"--cv 0 {declared}"))


def test_a_sentinel_too_rare_for_the_sample(oddsmith):
    table = people(50000)
    table["age"][[7, 20001, 49000]] = 9999
    assert "3 rows" in notices(oddsmith.fit(table, "--cv 0"), "sentinel")["age"]


def test_values_that_are_no_sentinels(oddsmith):
    table = people() | {"percentile": np.arange(400) % 100, "sign": np.arange(400) % 3 - 1}
    table["dose"] = np.resize([0, 1, 10, 100, 1000], 400)
    table["age"][0] = 999
    assert not traps(oddsmith.fit(table, "--cv 0"))


def miscopied(y, step, start=0):
    return y ^ (np.arange(len(y)) % step == start)


@pytest.mark.parametrize(("rows", "flags"), [(400, ""), (400, "--penalty none"), (30000, "")])
def test_too_good(oddsmith, rows, flags):
    table = people(rows)
    table["treated"] = miscopied(table["y"], 50)
    result = oddsmith.fit(table, flags)
    assert set(notices(result, "too-good")) == {"treated"}
    unchecked = oddsmith.fit(table, f"{flags} --no-checks")
    assert not traps(unchecked)
    assert result["evaluation"] == unchecked["evaluation"]


def test_too_good_on_two_columns(oddsmith):
    table = numbers(1000, 4, intercept=0)
    table["y"] = miscopied(table["y"], 5)
    table |= {"billed": miscopied(table["y"], 40), "treated": miscopied(table["y"], 40, 7)}
    (message,) = notices(oddsmith.fit(table), "too-good").values()
    assert "billed" in message
    assert "treated" in message


def test_many_good_columns_are_not_too_good(oddsmith):
    for penalty in ["l2", "l1"]:
        assert not traps(
            oddsmith.json(f"fit examples/wdbc.csv -t diagnosis -p M --penalty {penalty}")
        )


@pytest.mark.parametrize("name", ["id", "k"])
@pytest.mark.parametrize("first", [2**53 - 100, 2**53, 10**17 + 7])
def test_long_numbers_that_count_up_are_an_identifier(oddsmith, name, first):
    table = scores()
    oddsmith.write("s.csv", table | {name: [str(first + row) for row in range(300)]})
    result = oddsmith.json("fit s.csv -t y")
    assert set(notices(result, "identifier")) == {name}
    assert not traps(result)


def test_long_numbers_that_do_not_count_up_are_kept(oddsmith):
    oddsmith.write("s.csv", scores() | {"k": [str(10**17 + 1000 * row) for row in range(300)]})
    assert not notices(oddsmith.json("fit s.csv -t y"), "identifier")


@pytest.mark.parametrize(("rows_a_fold", "found"), [(3, set()), (2, {"g"})])
def test_folds_that_cut_through_a_group(oddsmith, rows_a_fold, found):
    row = np.arange(300)
    oddsmith.write("s.csv", scores() | {"g": row // 3, "f": row // rows_a_fold % 4})
    result = oddsmith.json("fit s.csv -t y --group g --fold-column f")
    assert set(notices(result, "split-group")) == found


@pytest.mark.parametrize("flag", ["--group", "--cluster"])
def test_copies_within_a_group_do_not_narrow_a_test_files_intervals(oddsmith, flag):
    table = scores() | {"g": np.arange(300)}
    oddsmith.write("s.csv", table)
    oddsmith.write("copies.csv", take(table, np.arange(3000) % 300))
    oddsmith.write("bare.csv", scores())
    once, copied, bare = (
        oddsmith.json(f"fit s.csv -t y {flag} g --test {name}.csv")
        for name in ("s", "copies", "bare")
    )
    for key in ("auc_ci_low", "auc_ci_high", "recall_ci_low", "precision_ci_high"):
        assert copied["evaluation"][key] == pytest.approx(once["evaluation"][key], abs=1e-3)
    assert notices(bare, "ungrouped-test")
    assert not notices(copied, "ungrouped-test")


def test_reversed_on_a_test_file(oddsmith):
    table = scores()
    oddsmith.write("s.csv", table)
    oddsmith.write("other.csv", table | {"p": 1 - table["p"]})
    assert notices(oddsmith.json("fit s.csv -t y --test other.csv"), "reversed")
    assert not notices(oddsmith.json("fit s.csv -t y --test s.csv"), "reversed")


def test_reversed(oddsmith):
    table = scores()
    oddsmith.write("s.csv", table | {"q": 1 - table["p"], "noise": np.arange(300) % 7})
    for score, found in [("p", set()), ("noise", set()), ("q", {"q"})]:
        result = oddsmith.json(f"evaluate s.csv -t y --score {score}")
        assert set(notices(result, "reversed")) == found
    assert not notices(oddsmith.json("evaluate s.csv -t y --score q -p 0"), "reversed")
    oddsmith.write("s.csv", "y,p\n1,0.2\n0,0.8\n")
    assert notices(oddsmith.json("evaluate s.csv -t y --score p"), "reversed")


@pytest.mark.parametrize(
    ("weight", "flags", "found"),
    [(2.5, "--penalty none", {"w"}), (2, "--penalty none", set()), (2.5, "--penalty l1", set())],
)
def test_fractional_weights(oddsmith, weight, flags, found):
    result = oddsmith.fit(people() | {"w": np.resize([1, weight], 400)}, f"--weights w {flags}")
    assert set(notices(result, "fractional-weights")) == found


def batches(spread, most):
    random = np.random.default_rng(0)
    x, n = random.normal(size=80), random.integers(2, most, 80)
    return {"x": x, "n": n, "y": random.binomial(n, expit(x + spread * random.normal(size=80)))}


def test_overdispersion(oddsmith):
    flags = "--trials n --penalty none --cv 0"
    for most in [4, 500]:
        assert not traps(oddsmith.fit(batches(0, most), flags))
    table = batches(1, 40)
    result = oddsmith.fit(table, flags)
    p = expit(by_term(result)["(intercept)"] + by_term(result)["x"] * table["x"])
    pearson = np.sum((table["y"] - table["n"] * p) ** 2 / (table["n"] * p * (1 - p)))
    assert f"is {pearson:.4g} on 78 degrees" in notices(result, "overdispersion")[None]
    assert not traps(oddsmith.fit(table | {"batch": np.arange(80)}, f"{flags} --cluster batch"))


def test_a_count_of_bins_is_told_its_cuts(oddsmith):
    message = notices(oddsmith.fit(people(), "--bin age:10"), "empty-bin")["age"]
    assert "[-inf,10)" in message
    result = oddsmith.fit(people(), "--bin " + message.split("--bin ")[1])
    assert not notices(result, "empty-bin")
    assert sum(term.startswith("age=") for term in by_term(result)) == 10


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--bin age:40,90,100", "[90,100), nor in 1 more"),
        ("--spline age:50,90,100", "above the knot 90"),
        ("--spline age:1,2,3", "below the knot 2"),
        ("--bin age:50", None),
        ("--spline age:0,50,100", None),
    ],
)
def test_empty_bins(oddsmith, flags, words):
    found = notices(oddsmith.fit(people(), f"--cv 0 {flags}"), "empty-bin")
    assert words in found["age"] if words else not found


@pytest.mark.parametrize(
    ("name", "values", "are_codes"),
    [
        ("month", range(1, 13), True),
        ("zip", range(10001, 10301), True),
        ("region_code", range(101, 140), True),
        ("area", [10001, 94110, 60614, 30303, 73301], True),
        ("year", range(1990, 2020, 3), False),
        ("price", [1999, 2499, 4999, 9999], False),
        ("limit", [1000, 2500, 10000], False),
        ("years", range(1, 17), False),
    ],
)
def test_codes(oddsmith, name, values, are_codes):
    result = oddsmith.fit(people() | {name: np.resize(values, 400)}, "--cv 0")
    assert set(notices(result, "categorical")) == ({name} if are_codes else set())


@pytest.mark.parametrize("spell", [int, "v{}".format])
def test_a_leak_counts_rows_and_not_weights(oddsmith, spell):
    table = people()
    events = np.flatnonzero(table["y"])
    for marked, weight in [(3, 50), (40, 0.01)]:
        flag = np.isin(np.arange(400), events[:marked])
        table |= {"flag": [spell(int(x)) for x in flag], "w": np.full(400, weight)}
        found = notices(oddsmith.fit(table, "--cv 0 --weights w"), "leak")
        assert "all 40 rows" in found["flag"] if marked == 40 else not found


def test_one_pure_value_among_many_is_no_leak(oddsmith):
    table = people(2000)
    table["income"][np.flatnonzero(table["y"])[:40]] = 15024
    assert not traps(oddsmith.fit(table, "--cv 0"))


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("", "the mean is imputed"),
        ("--bin age", "the bin that holds the mean"),
        ("--bin age --missing flag", "a term of their own"),
        ("--spline age", "through the curve"),
        ("--log age --missing flag", "a term of their own"),
    ],
)
def test_missing_says_what_happens(oddsmith, flags, words):
    assert words in notices(oddsmith.fit(people(missing=True), f"--cv 0 {flags}"), "missing")["age"]


def test_a_spooled_table_gets_the_same_notices(oddsmith):
    table = numbers(100000, 30)
    table["x1"][::50] = 999
    table["user_id"] = np.arange(100000) // 2
    table = take(table, np.r_[:100000, :20000])
    whole = oddsmith.fit(table, "--cv 0")
    assert traps(whole) == {"duplicates", "sentinel", "repeated-subject"}
    spooled = oddsmith.json("fit data.csv -t y --cv 0 --memory 30M")
    assert [n for n in spooled["notices"] if n["code"] in TRAPS] == whole["notices"]


def test_every_code_is_in_the_manual(oddsmith):
    codes = set()
    for path in (oddsmith.root / "src").rglob("*.c"):
        for argument in re.findall(r"job_notice\([^,]+,([^,]+),", path.read_text()):
            codes |= set(re.findall(r'"([a-z-]+)"', argument))
    for path in (oddsmith.root / "python").rglob("*.py"):
        codes |= set(re.findall(r'"\[([a-z-]+)\] ', path.read_text()))
    assert codes > TRAPS
    rows = re.findall(r"^\| (`.*?) \|", (oddsmith.root / "docs/notices.md").read_text(), re.M)
    assert not codes - set(re.findall(r"`([a-z-]+)`", " ".join(rows)))
