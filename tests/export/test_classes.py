"""Multinomial and ordinal models in SQL, C and ONNX agree with predict."""

import math
import random
import sqlite3
from contextlib import closing

import pytest
from random_models import (
    LEVELS,
    Builder,
    Case,
    many_levels_case,
    random_case,
    wide_case,
    with_classes,
)
from targets import assert_agreement, create_table, predictions, query, saved_model

plain_build = pytest.mark.plain_build
each_family = pytest.mark.parametrize("family", ["multinomial", "ordinal"])


def check(oddsmith, target, case, flags=""):
    case.save(oddsmith)
    expected = predictions(oddsmith)
    assert len(expected) == case.count
    assert_agreement(target(case, flags), expected)
    return expected


def line_case(family, labels, cells=(-2.0, 0.5, 3.0), name="x", weight=1):
    builder = Builder()
    builder.effect("number", builder.column(name, fill=0.0))
    return with_classes(Case(builder.model(lambda: weight), {name: list(cells)}), family, labels)


def numbered(count):
    return [f"c{k}" for k in range(count)]


@each_family
@pytest.mark.parametrize("seed", [2, *(pytest.param(s, marks=plain_build) for s in (0, 4, 6))])
def test_a_random_model_agrees_with_predict(oddsmith, target, family, seed):
    labels = random.Random(seed).sample(LEVELS, 2 + seed)
    expected = check(oddsmith, target, with_classes(random_case(seed), family, labels))
    assert {0, 1} <= {row[0] for row in expected}
    assert sum(0.01 < row[0] < 0.99 for row in expected) > 20


@plain_build
@pytest.mark.parametrize("family", ["multinomial", "ordinal --order rent,mortgage,own"])
def test_a_fitted_model_agrees_with_predict(oddsmith, target, family):
    oddsmith.run(
        f"fit examples/credit.csv -t housing --family {family} --cv 0 --missing flag --spline age "
        "--log income --bin amount --categorical months --interact age:purpose -o model.json"
    )
    model, table = saved_model(oddsmith), oddsmith.read_rows("examples/credit.csv")[:150]
    rows = {
        name: [(str if levels else float)(row[name]) if row[name] else None for row in table]
        for name, levels in zip(model["columns"]["name"], model["columns"]["levels"], strict=True)
    }
    check(oddsmith, target, Case(model, rows))


@plain_build
def test_77_classes_on_384_columns(oddsmith, target):
    check(oddsmith, target, with_classes(wide_case(384), "multinomial", numbered(77), 0.02))


@plain_build
@pytest.mark.parametrize("family", ["binomial", "multinomial", "ordinal"])
def test_postgres_may_cache_the_rows_of_a_wide_table(oddsmith, postgres, family):
    case = wide_case(200, count=50)
    if family != "binomial":
        case = with_classes(case, family, "abc", 0.02)
    case.save(oddsmith)
    with postgres() as connection:
        rows = create_table(connection, case)
        with connection.cursor().copy("COPY data FROM STDIN") as copy:
            for row in rows * 20:
                copy.write_row(row)
        connection.execute("ANALYZE data")
        scored = connection.execute(query(oddsmith, "postgres", "data")).fetchall()
    assert_agreement([row[200:] for row in scored], predictions(oddsmith) * 20)


@plain_build
@each_family
def test_more_classes_than_a_function_has_arguments(oddsmith, target, family):
    check(oddsmith, target, line_case(family, numbered(1025)))


@plain_build
def test_more_terms_than_a_select_has_columns(oddsmith, target):
    case = wide_case(65)
    pairs = [[a, b] for a in range(65) for b in range(a)]
    for key, value in {"kind": ["product"] * len(pairs), "of": pairs}.items():
        case.model["effects"][key] += value
    for key in ("points", "reference"):
        case.model["effects"][key] += [None] * len(pairs)
    case.model["terms"]["listed"] += [True] * len(pairs)
    case.model["terms"]["estimate"] += [0.001] * len(pairs)
    check(oddsmith, target, with_classes(case, "multinomial", "abc", 0.02))


@plain_build
def test_hundreds_of_levels(oddsmith, target):
    check(oddsmith, target, with_classes(many_levels_case(700), "multinomial", "abc"))


@plain_build
@each_family
def test_extreme_scores(oddsmith, target, family):
    cells = [sign * size for sign in (1, -1) for size in (5e-324, 30, 700, 745, 1500, 1e12, 1e300)]
    check(oddsmith, target, line_case(family, "abcd", map(float, cells)))


@plain_build
def test_cutpoints_that_meet_or_nearly_meet(oddsmith, target):
    case = line_case("ordinal", "abcde", [-720.0, 0.0, 720.0])
    case.model["cutpoints"]["estimate"] = [-1, -1, 0, 1e-30]
    case.save(oddsmith)
    for found, wanted in zip(target(case), predictions(oddsmith), strict=True):
        assert (found[1], found[-1]) == (0, wanted[-1])
        assert found[:-1] == pytest.approx(wanted[:-1], rel=0, abs=1e-15)


@plain_build
def test_of_equally_likely_classes_the_first_is_predicted(oddsmith, target):
    case = line_case("multinomial", "abc", [1.0, -1.0, 0.0])
    for own, slope in zip(case.model["by_class"], (0, 1, 1), strict=True):
        own["estimate"] = [0, slope]
    assert [row[-1] for row in check(oddsmith, target, case)] == ["b", "a", "a"]


@plain_build
@each_family
def test_a_model_that_reads_no_column(oddsmith, target, family):
    case = line_case(family, "abc", weight=0)
    for k, own in enumerate(case.model.get("by_class", [])):
        own["estimate"] = [k, 0]
    check(oddsmith, target, case)


@plain_build
@each_family
def test_a_row_that_predict_refuses_gets_no_score(oddsmith, target, family):
    builder = Builder()
    for name, points in {"number": None, "log1p": None, "bins": [0], "spline": [0, 1, 2]}.items():
        builder.effect(name, builder.column(name), points)
    names = builder.columns["name"]
    faults = [(name, None) for name in names] + [("log1p", -1.0), ("log1p", -2.0)]
    faults += [("number", math.inf), ("number", -math.inf), ("spline", math.inf)]
    rows = {name: [v if at == name else 1.0 for at, v in faults] + [1.0] for name in names}
    case = with_classes(Case(builder.model(lambda: 0.3), rows), family, "abc")
    if family == "multinomial":
        case.model["by_class"][0]["estimate"] = [0] * 7
        case.model["by_class"][2]["estimate"] = [0.3] * 7
    case.save(oddsmith)
    oddsmith.run("predict rows.csv -m model.json", code=1)
    *refused, scored = target(case)
    assert refused == [(None,) * 4] * len(faults)
    assert sum(scored[:-1]) == pytest.approx(1)


@plain_build
@each_family
def test_results_are_named_for_their_classes(oddsmith, target, family):
    labels = ['a "b"', "it's", "Rome", "rome", "é" * 30 + "1", "é" * 30 + "2"]
    case = line_case(family, labels, name="prediction")
    check(oddsmith, target, case, "--prefix risk")
    if target.name in ("sqlite", "duckdb"):
        labels[2:4] = ["Rome_3", "rome_4"]
    if target.name == "postgres":
        labels[4:] = ["é" * 22 + "_5", "é" * 22 + "_6"]
    if target.name != "c":
        assert case.result_names == [*(f"risk_probability_{c}" for c in labels), "risk_prediction"]


@plain_build
@each_family
def test_the_tables_other_columns_are_not_taken_for_the_steps(oddsmith, target, family):
    case = line_case(family, "abc", name="value")
    names = ["x1", "z", "z1", "p1", "zero", "best", "total", "s", "v", "json", "probability_a"]
    case.rows.update({name: [7.0] * case.count for name in names})
    case.table = "s1_0"
    check(oddsmith, target, case)


def test_sqlite_takes_the_query_as_a_view(oddsmith):
    case = line_case("multinomial", "abc")
    case.save(oddsmith)
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executemany("INSERT INTO data VALUES (?)", create_table(connection, case))
        connection.execute(f"CREATE TEMPORARY VIEW scored AS {query(oddsmith, 'sqlite', 'data')}")
        rows = connection.execute("SELECT * FROM scored WHERE x > 0 ORDER BY x DESC").fetchall()
    assert_agreement([row[1:] for row in rows], predictions(oddsmith)[:0:-1])


@pytest.mark.parametrize("dialect", ["sqlite", "postgres", "duckdb", "spark"])
def test_cells_are_read_no_more_often_for_more_classes(oddsmith, dialect):
    def readings(classes):
        with_classes(many_levels_case(5), "multinomial", numbered(classes)).save(oddsmith)
        sql = query(oddsmith, dialect, "data")
        return [sql.count(text) for text in ("size", "kind", "'shop 3'")]

    assert readings(3) == readings(9) > [0]


@each_family
@pytest.mark.parametrize(
    ("flags", "named"),
    [("--to scorecard", "--to scorecard"), ("--to sql --threshold 0.3", "--threshold")],
)
def test_what_needs_two_classes_is_refused(oddsmith, family, flags, named):
    line_case(family, "abc").save(oddsmith)
    message = oddsmith.refusal(f"export -m model.json {flags}", 2)
    assert f"{named} needs a binomial model, and this one is {family}" in message


@pytest.mark.parametrize(
    ("labels", "column", "flags", "words"),
    [
        ("abc", "probability_b", "onnx", "the name of a result"),
        ("abc", "Probability_B", "sql", "the name of a result"),
        (["a", "A", "a_1"], "x", "sql", "'probability_a_1' is that of another class too"),
        (["a", "b", "${c}"], "x", "sql --dialect spark", "holds ${"),
        (numbered(1999), "x", "sql", "SQLite has room for 2000"),
        (numbered(1663), "x", "sql --dialect postgres", "PostgreSQL has room for 1664"),
    ],
)
def test_what_a_target_cannot_hold_is_refused(oddsmith, labels, column, flags, words):
    line_case("multinomial", labels, name=column).save(oddsmith)
    assert words in oddsmith.refusal(f"export -m model.json --to {flags}", 1)
