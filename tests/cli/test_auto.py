"""--auto, --shape and --pairs, and patterns of columns."""

import json
import shlex

import numpy as np
import pytest
from shapes import by_column, crossed, curves, logits, outcomes, pairs_of

from tests.cli.notices import codes

plain_build = pytest.mark.plain_build


def test_each_column_gets_the_form_that_it_has(oddsmith):
    result = oddsmith.fit(curves(), "--auto --cv 0")
    shapes = by_column(result["shapes"])
    assert shapes["noise"]["form"] == "flat" and not any(shapes["noise"]["logit"])
    assert shapes["line"]["form"] == "straight, rising"
    step = np.interp([0.3, 0.7], shapes["step"]["knots"], shapes["step"]["logit"])
    assert np.diff(step) == pytest.approx(1.5, abs=0.3)
    assert by_column(result["columns"])["kind"]["strength"] < 0.06
    assert result["pairs"] == [] and result["learnt"] and result["C"] is None
    x = np.linspace(-1.9, 1.9, 50)
    found = np.interp(x, shapes["wave"]["knots"], shapes["wave"]["logit"])
    assert np.sqrt(np.mean((found - np.sin(2 * x)) ** 2)) < 0.15


@plain_build
def test_most_idle_columns_go_flat_and_most_straight_ones_stay_straight(oddsmith):
    forms = [by_column(oddsmith.fit(curves(seed=s), "--auto --cv 0")["shapes"]) for s in range(20)]
    assert sum(f["noise"]["form"] == "flat" for f in forms) >= 14
    assert sum(f["line"]["form"] == "straight, rising" for f in forms) >= 14
    assert np.mean([f["noise"]["strength"] for f in forms]) < 0.02


@pytest.mark.parametrize(
    ("curve", "form"),
    [
        (lambda x: -(x**2), "peaks near "),
        (lambda x: x**2, "dips near "),
        (lambda x: 2 * np.minimum(x, -0.3), "rises until "),
        (lambda x: -2 * np.maximum(x, 0.3), "falls past "),
        (lambda x: 2 * np.sin(4 * x), "rises and falls"),
    ],
)
@plain_build
def test_a_shape_in_words(oddsmith, curve, form):
    random = np.random.default_rng(0)
    x = random.uniform(-2, 2, 20000)
    z = curve(x)
    result = oddsmith.fit({"x": x, "y": outcomes(random, z - z.mean())}, "--shape x --cv 0")
    assert result["shapes"][0]["form"].startswith(form)


def test_every_kind_of_pair_is_found_and_no_other(oddsmith):
    result = oddsmith.fit(crossed(), "--auto --cv 0")
    assert pairs_of(result) == {*map(frozenset, ["ab", "cg", "gh", ("d", "flag")])}
    assert len(oddsmith.fit(crossed(), "--auto --pairs 2 --cv 0")["pairs"]) == 2
    assert oddsmith.fit(crossed(), "--auto --pairs 0 --cv 0")["pairs"] == []


def test_a_pair_is_found_though_neither_column_says_anything_alone(oddsmith):
    random = np.random.default_rng(0)
    table = {f"x{j}": random.normal(size=2000) for j in range(12)}
    table["y"] = outcomes(random, 3 * np.sign(table["x3"] * table["x9"]))
    result = oddsmith.fit(table, "--pairs auto --cv 2")
    assert pairs_of(result) == {frozenset(["x3", "x9"])}
    assert result["evaluation"]["auc"] > 0.92


@plain_build
def test_on_noise_the_measured_auc_is_that_of_chance(oddsmith):
    aucs, pairs = [], 0
    for seed in range(12):
        random = np.random.default_rng(seed)
        table = {f"x{j}": random.normal(size=400) for j in range(15)}
        table |= {"g": random.integers(0, 30, 400), "y": random.integers(0, 2, 400)}
        result = oddsmith.fit(table, "--auto --categorical g")
        aucs.append(result["evaluation"]["auc"])
        pairs += len(result["pairs"])
        assert result["evaluation"]["log_loss"] < 1.04 * np.log(2)
    assert abs(np.mean(aucs) - 0.5) < 0.025 and pairs <= 3


def test_a_fold_is_scored_by_a_model_of_the_other_rows_alone(oddsmith):
    table = crossed(1500) | {"fold": np.arange(1500) % 2}
    oddsmith.fit(table, "--auto --fold-column fold --save-predictions unseen.csv")
    unseen = np.array([float(row["logit"]) for row in oddsmith.read_rows("unseen.csv")])
    even, odd = ({name: cells[k::2] for name, cells in table.items()} for k in (0, 1))
    assert oddsmith.fit(even, "--auto --ignore fold --cv 0 -o model.json")["pairs"]
    np.testing.assert_allclose(unseen[1::2], logits(oddsmith, odd), atol=1e-3)


def test_awkward_columns(oddsmith):
    random = np.random.default_rng(0)
    rows = 5000
    zeros = np.where(random.random(rows) < 0.93, 0, random.lognormal(size=rows))
    skewed, tied = random.lognormal(0, 3, rows), random.integers(0, 3, rows)
    gaps = np.where(random.random(rows) < 0.3, np.nan, random.normal(size=rows))
    shop = random.integers(0, 2500, rows) // random.integers(1, 50, rows)
    z = 2 * (zeros > 0) + 0.4 * np.log(skewed) + (tied == 1) + 1.5 * np.isnan(gaps) - 1
    z += random.normal(0, 0.7, 2500)[shop]
    table = {"zeros": zeros, "skewed": skewed, "tied": tied, "gaps": gaps, "shop": shop}
    table |= {"far": 1e9 + random.normal(size=rows), "y": outcomes(random, z)}
    auto, plain = (oddsmith.fit(table, f"--categorical shop --cv 2 {f}") for f in ("--auto", ""))
    assert auto["evaluation"]["log_loss"] < 0.85 * plain["evaluation"]["log_loss"]
    assert "gaps=(missing)" in {term["term"] for term in auto["coefficients"]}


@pytest.mark.parametrize("others", [{}, {"same": [7] * 40, "id": [f"k{i}" for i in range(40)]}])
def test_without_a_column_the_fit_is_the_intercept(oddsmith, others):
    table = others | {"y": [1, 0, 0, 0] * 10}
    result = oddsmith.fit(table, "--auto -o model.json --report report.html")
    assert [term["estimate"] for term in result["coefficients"]] == pytest.approx([-np.log(3)])
    assert logits(oddsmith, table) == pytest.approx(-np.log(3))
    assert "same probability" in oddsmith.run("fit data.csv -t y --auto").stdout


def test_a_weight_is_the_row_so_many_times(oddsmith):
    table = crossed(800)
    times = np.random.default_rng(0).integers(0, 4, 800)
    oddsmith.fit(table | {"w": times}, "--auto --weights w --cv 0 -o weighted.json")
    oddsmith.fit({k: np.repeat(v, times) for k, v in table.items()}, "--auto --cv 0 -o model.json")
    weighted = logits(oddsmith, table, "weighted.json")
    np.testing.assert_allclose(weighted, logits(oddsmith, table), atol=1e-4)


@pytest.mark.threads
def test_the_model_has_the_same_bits_on_any_number_of_threads(oddsmith):
    for threads in (1, 3):
        oddsmith.fit(
            crossed(6000), f"--auto --monotone d=up --cv 0 --threads {threads} -o {threads}.json"
        )
    assert oddsmith.read("1.json") == oddsmith.read("3.json")


def test_the_likelihood_and_the_strengths_are_those_of_the_saved_model(oddsmith):
    table = crossed() | {"shift": np.linspace(-1, 1, 3000)}
    result = oddsmith.fit(table, "--auto --offset shift --cv 0 -o model.json")
    z = logits(oddsmith, table)
    assert result["log_likelihood"] == pytest.approx(
        -np.logaddexp(0, z * (1 - 2 * table["y"])).sum()
    )
    shape = by_column(result["shapes"])["a"]
    part = np.interp(table["a"], shape["knots"], shape["logit"])
    assert (part.mean(), part.std()) == pytest.approx((0, shape["strength"]), abs=1e-6)
    assert oddsmith.json("explain -m model.json")["pairs"] == result["pairs"]


def test_explain_and_reasons_add_up(oddsmith):
    table = crossed()
    oddsmith.fit(table, "--auto --cv 0 -o model.json")
    z = logits(oddsmith, table)
    reasons = oddsmith.rows("predict rows.csv -m model.json --reasons 1")
    for row in range(8):
        cells = {name: cells[row] for name, cells in table.items() if name != "y"}
        words = shlex.join(f"{name}={cell}" for name, cell in cells.items())
        case = oddsmith.json(f"explain -m model.json {words}")
        parts = {part["column"]: part["logit"] for part in case["contributions"]}
        assert case["logit"] == z[row] and "a:b" in parts
        assert case["baseline_logit"] + sum(parts.values()) == pytest.approx(z[row], abs=1e-12)
        assert case["baseline_logit"] == pytest.approx(z.mean(), abs=1e-6)
        assert reasons[row]["reason_1"] == max(parts, key=parts.get)


def test_a_shape_is_level_outside_the_rows_and_can_be_solved_within_them(oddsmith):
    oddsmith.fit(curves(), "--auto --features line,step --cv 0 -o model.json")
    z = logits(oddsmith, {"line": [2, 3, 1e9], "step": [-2, -7, -1e9]})
    assert z == pytest.approx(z[0], abs=1e-2) and z[1] == z[2]
    solved = oddsmith.json("explain -m model.json line=0 --solve step --probability 0.55")
    assert solved["probability"] == pytest.approx(0.55) and 0.2 < solved["solved"]["value"] < 0.8


def test_calibrating_scales_the_shapes(oddsmith):
    before = oddsmith.fit(curves(), "--auto --cv 0 -o model.json")["shapes"][0]
    oddsmith.write("new.csv", curves(seed=1))
    slope = oddsmith.json("calibrate new.csv -m model.json -o new.json")["slope"]
    after = oddsmith.json("explain -m new.json")["shapes"][0]
    assert after["logit"] == pytest.approx(slope * np.array(before["logit"]))
    assert after["strength"] == pytest.approx(slope * before["strength"])


def test_other_flags_override_the_parts_of_auto(oddsmith):
    flags = "--auto --cv 0 --spline a --interact b:g --unpenalized d --missing impute --C 0.5"
    result = oddsmith.fit(crossed(), flags)
    roles = {column["column"]: column["role"] for column in result["columns"]}
    assert [roles[name] for name in "abcd"] == ["spline", "number", "shape", "number"]
    assert result["C"] == 0.5 and "learnt" not in result
    assert not any("missing" in term["term"] for term in result["coefficients"])
    assert all(pair <= {"c", "h", "flag"} for pair in pairs_of(result))


def test_the_summary_ranks_columns_and_pairs(oddsmith):
    oddsmith.write("data.csv", crossed() | {"idle": np.arange(3000) % 7})
    lines = oddsmith.run("fit data.csv -t y --auto --cv 0 -o model.json").stdout.splitlines()
    ranked = [line.split() for line in lines if line.startswith("  ") and line[2] != " "][1:]
    strengths = [float(words[-1]) for words in ranked if "to" not in words[-2:]]
    assert strengths == sorted(strengths, reverse=True)
    assert ["a:b", "a", "pair"] in [words[:3] for words in ranked]
    assert any(line.split() == ["Flat", "idle"] for line in lines)
    assert "f(a:b): a table of" in oddsmith.run("explain -m model.json").stdout


@pytest.mark.parametrize("own", ["--auto", "--shape line", "--pairs 2", "--monotone line=up"])
def test_what_does_not_go_with_them_is_refused_by_name(oddsmith, own):
    others = ["--family multinomial", "--family ordinal", "--penalty l1", "--penalty elasticnet"]
    others += ["--penalty firth", "--solver gd", "--ci profile", "--robust", "--cluster kind"]
    for other in [*others, "--trace"]:
        message = oddsmith.refusal(f"fit absent.csv -t y {own} {other}", 2)
        assert own.split()[0] in message and other.split()[0] in message


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--shape kind", "needs numbers"),
        ("--shape line --bin line", "one shape"),
        ("--shape line --interact line:kind", "--pairs"),
        ("--auto --no-fit-intercept", "--no-fit-intercept"),
        ("--pairs many", "or auto"),
        ("--shape 'q*'", "fits the pattern"),
    ],
)
def test_wrong_usage(oddsmith, flags, words):
    oddsmith.write("data.csv", curves(100))
    assert words in oddsmith.refusal(f"fit data.csv -t y {flags}", 2)


def test_too_many_numbers_are_refused_and_many_sparse_ones_stay_lines(oddsmith):
    random = np.random.default_rng(0)
    oddsmith.write("data.csv", {f"x{j}": random.random(8) for j in range(2001)} | {"y": [0, 1] * 4})
    assert "2000 columns" in oddsmith.refusal("fit data.csv -t y --auto", 2)
    lines = [f"{i % 2} {1 + i % 2 * (i % 3)}:1 {4 + i % 900}:1\n" for i in range(2000)]
    oddsmith.write("wide.svm", "".join(lines))
    result = oddsmith.json("fit wide.svm --auto --cv 2")
    assert "sparse-lines" in codes(result) and result["evaluation"]["auc"] > 0.8


def test_a_scorecard_has_no_place_for_a_shape(oddsmith):
    oddsmith.fit(crossed(), "--auto --features g,h --cv 0 -o model.json")
    assert "--pairs 0" in oddsmith.refusal("export -m model.json --to scorecard", 1)


@pytest.mark.parametrize(
    ("flags", "roles"),
    [
        ("--shape '*'", "shape shape shape shape levels"),
        ("--spline '*e' --bin line", "spline bins number spline levels"),
        ("--ignore '*i*'", "number ignored number ignored ignored"),
        ("--features 'w*,*p'", "number ignored number ignored ignored"),
        ("--features '*' --shape 'n*' --log ''", "number number number shape levels"),
    ],
)
def test_a_pattern_takes_the_columns_that_it_suits(oddsmith, flags, roles):
    result = oddsmith.fit(curves(300), f"{flags} --cv 0")
    assert [column["role"] for column in result["columns"]] == [*roles.split(), "target"]


def test_a_name_with_a_star_is_no_pattern(oddsmith):
    table = curves(300)
    result = oddsmith.fit({"w*": table["line"]} | table, "--ignore 'w*' --cv 0")
    assert [column["role"] for column in result["columns"][:2]] == ["ignored", "number"]


@pytest.mark.parametrize(("flag", "points"), [("spline", 4), ("bin", 4)])
def test_splines_and_bins_cope_with_a_column_of_mostly_zeros(oddsmith, flag, points):
    random = np.random.default_rng(0)
    x = np.where(random.random(4000) < 0.97, 0, random.lognormal(size=4000))
    table = {"x": x, "y": outcomes(random, 2.0 * (x > 0) - 1)}
    oddsmith.fit(table, f"--{flag} x -o model.json")
    (placed,) = json.loads(oddsmith.read("model.json"))["effects"]["points"]
    assert len(placed) == points and placed[0] <= x[x > 0].min() < placed[1]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda m: m["effects"]["of"][-1].reverse(), "effects."),
        (lambda m: m["effects"]["points"][0].reverse(), "rising"),
        (lambda m: m["effects"]["strength"].pop(), "effects.strength"),
        (lambda m: m["effects"]["of"].__setitem__(-1, [1, 1]), "two columns"),
    ],
)
def test_a_damaged_surface_is_refused(oddsmith, change, words):
    oddsmith.fit(crossed(), "--auto --features c,g --cv 0 -o model.json")
    model = json.loads(oddsmith.read("model.json"))
    assert (model["version"], model["effects"]["kind"][-1]) == (2, "surface")
    change(model)
    oddsmith.write("model.json", json.dumps(model))
    assert words in oddsmith.refusal("explain -m model.json", 1)


def test_a_saved_model_of_shapes_scores_as_its_format_says(oddsmith):
    """By hand: the intercept, age, dose, the levels, age:dose, city:age and city:smokes."""
    rows = {"age": [29, 100, np.nan], "dose": [0.5, -1, 2], "city": ["Oslo", "Rome", "Paris"]}
    parts = [
        [-1, -0.35, -0.25, -0.2 + 0.3, 0.225, 0.25 - 0.6 * 11 / 62, -0.15],
        [-1, 0.9, -0.5, 0.2 - 0.3, -0.7, 0.45, -0.05],
        [-1, 0.1 + 0.4, 0.5, 0.3, -0.1 + 0.9 / 8, 0, 0],
    ]
    model = oddsmith.root / "tests/fixtures/model-2-shapes.json"
    z = logits(oddsmith, rows | {"smokes": ["yes", "no", "yes"]}, model)
    assert z == pytest.approx([sum(row) for row in parts], abs=1e-14)


def repeated(kind):
    """A straight truth, in 400 rows that each come several times over."""
    random = np.random.default_rng(5)
    a, b, c = random.normal(size=(3, 400)).round(4)
    table = {"a": a, "b": b, "c": c}
    if kind == "weights":
        return table | {"w": random.integers(1, 9, 400), "y": outcomes(random, a)}
    if kind == "shares":
        return table | {"w": np.full(400, 1 / 400), "y": outcomes(random, a)}
    subjects = {
        name: np.repeat(cells, 8) for name, cells in (table | {"who": np.arange(400)}).items()
    }
    return subjects | {"y": outcomes(random, np.repeat(a + 1.5 * random.normal(size=400), 8))}


@pytest.mark.plain_build
@pytest.mark.parametrize(
    ("kind", "flags"),
    [("weights", "--weights w"), ("shares", "--weights w"), ("subjects", "--group who")],
)
def test_rows_that_come_several_times_over_are_not_learnt_by_heart(oddsmith, kind, flags):
    default, learnt = (oddsmith.fit(repeated(kind), f"{flags} {more}") for more in ("", "--auto"))
    assert learnt["evaluation"]["log_loss"] < 1.02 * default["evaluation"]["log_loss"]
    assert not learnt["pairs"]


def test_a_level_in_a_pair_keeps_its_doubt(oddsmith):
    random = np.random.default_rng(1)
    c, g = random.normal(size=3000).round(2), random.choice([*"pqrs"], 3000)
    result = oddsmith.fit(
        {"c": c, "g": g, "y": outcomes(random, 2 * c * (g == "p"))}, "--auto --cv 0"
    )
    levels = [
        term for term in result["coefficients"] if term["column"] == "g" and term["odds_ratio_low"]
    ]
    assert result["pairs"]
    assert min(term["odds_ratio_high"] / term["odds_ratio_low"] for term in levels) > 1.3
