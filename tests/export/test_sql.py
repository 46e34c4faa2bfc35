"""What only SQL has to mind: types, names and limits."""

import functools
import json
import math
import shlex
import sqlite3
from contextlib import closing

import duckdb
import pytest
from awkward_cells import check, level_cases, void_cases
from random_models import Builder, Case, random_case, wide_case
from targets import (
    assert_agreement,
    predictions,
    query,
    run_embedded,
    run_postgres,
    run_sqlite,
    saved_model,
)


@pytest.fixture(params=["sqlite", "duckdb", "postgres"])
def database(request):
    """A dialect, and a connection that speaks it."""
    if request.param == "postgres":
        connection = request.getfixturevalue("postgres")()
    else:
        connection = {"sqlite": sqlite3, "duckdb": duckdb}[request.param].connect(":memory:")
    with closing(connection):
        yield request.param, connection


def scores(connection, sql):
    return [row[-2:] for row in connection.execute(sql).fetchall()]


@pytest.mark.plain_build
def test_columns_of_other_types_score_as_their_text_would(oddsmith, database):
    dialect, connection = database
    oddsmith.run(
        "define --intercept -1 --coef n=1 --coef n:n=-1e-19 --coef price=0.1 --coef code=7=0.5 "
        "--coef 'price=(missing)=3' --coef grade=2=0.25 --coef vip=True=2 -o model.json"
    )
    oddsmith.write(
        "rows.csv", "n,price,code,grade,vip\n1,2.5,7,2.0,true\n-2000000000,,8,3.0,false\n"
    )
    vip = "text" if dialect == "sqlite" else "boolean"
    connection.execute(
        f"CREATE TEMP TABLE data (n int, price numeric(5, 2), code int, grade float8, vip {vip})"
    )
    connection.execute(
        "INSERT INTO data VALUES (1, 2.5, 7, 2, 'true'), (-2000000000, NULL, 8, 3, 'false')"
    )
    assert_agreement(scores(connection, query(oddsmith, dialect, "data")), predictions(oddsmith))


@pytest.mark.plain_build
def test_nan_is_a_gap_and_the_table_may_be_in_a_schema(oddsmith, database):
    dialect, connection = database
    oddsmith.run("define --coef x=1 --coef 'x=(missing)=2' -o model.json")
    oddsmith.write("rows.csv", "x\nNaN\n0.5\n")
    connection.execute("ATTACH '' AS bank" if dialect == "sqlite" else "CREATE SCHEMA bank")
    connection.execute('CREATE TABLE bank."a.b" (x float8)')
    connection.execute("""INSERT INTO bank."a.b" VALUES ('NaN'), (0.5)""")
    sql = oddsmith.run(f"export -m model.json --to sql --dialect {dialect} --table 'bank.a\\.b'")
    connection.execute(f"CREATE TEMPORARY VIEW scored AS {sql.stdout}")
    found = scores(connection, "SELECT x, probability, prediction FROM scored")
    assert_agreement(found, predictions(oddsmith))


def runner(oddsmith, database):
    dialect, connection = database
    if dialect == "postgres":
        connection.execute(
            "CREATE COLLATION pg_temp.nocase "
            "(provider = icu, locale = 'und-u-ks-level2', deterministic = false)"
        )
    blind = "text COLLATE " + ("pg_temp.nocase" if dialect == "postgres" else "nocase")

    def run(kind, cells):
        kind = {"blind": blind, "double": "float8"}.get(kind, kind)
        connection.execute(f"CREATE TEMP TABLE data (x {kind})")
        for cell in cells:
            connection.execute(f"INSERT INTO data VALUES ({cell})")
        return scores(connection, query(oddsmith, dialect, "data"))

    return run


@pytest.mark.plain_build
@level_cases
def test_awkward_cells_score_as_in_predict(oddsmith, database, terms, kind, cells):
    check(oddsmith, runner(oddsmith, database), terms, kind, cells)


@pytest.mark.plain_build
@void_cases
def test_a_bad_cell_voids_only_its_own_row(oddsmith, database, terms, kind, cells):
    check(oddsmith, runner(oddsmith, database), terms, kind, cells, void=len(cells) - 1)


@pytest.mark.plain_build
def test_a_spline_takes_numbers_from_the_ends_of_their_range(oddsmith, database):
    builder = Builder()
    builder.effect("spline", builder.column("x", fill=0), [-0.002, 0, 0.001, 0.003])
    oddsmith.write("model.json", json.dumps(builder.model(lambda: 0.5)))
    cells = ["5e-324", "1e-200", "-1e306", "1e300", "0.002"]
    oddsmith.write("rows.csv", {"x": cells})
    found = runner(oddsmith, database)("double", [*cells, "1.7e308"])
    assert_agreement(found[:-1], predictions(oddsmith))


def test_sqlite_scores_a_csv_file_that_it_imported_as_text(oddsmith):
    oddsmith.run("fit examples/credit.csv -t defaulted --cv 0 --missing flag -o model.json")
    oddsmith.write("rows.csv", oddsmith.read("examples/credit.csv").replace(b",,", b",NA,", 20))
    rows = oddsmith.read_rows("rows.csv")
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute(f"CREATE TABLE data ({', '.join(f'{name} TEXT' for name in rows[0])})")
        connection.executemany(f"INSERT INTO data VALUES (:{', :'.join(rows[0])})", rows)
        found = scores(connection, oddsmith.run("export -m model.json --to sql").stdout)
    assert_agreement(found, predictions(oddsmith))


def test_sqlite_needs_no_math_function_but_exp_ln_and_power(oddsmith):
    case = random_case(0)
    case.save(oddsmith)
    called = set()

    def note(action, _, name, *__):
        if action == sqlite3.SQLITE_FUNCTION:
            called.add(name)
        return sqlite3.SQLITE_OK

    with closing(sqlite3.connect(":memory:")) as connection:
        connection.set_authorizer(note)
        run_embedded(connection, query(oddsmith, "sqlite", case.table), case)
    assert called - {"abs", "min", "max", "coalesce", "lower", "trim"} == {"exp", "ln", "power"}


def test_sqlite_reads_a_cut_to_the_last_bit(oddsmith):
    """SQLite 3.40 reads the shortest spelling of each of these as its neighbour."""
    cuts = [53.576708, 53.402393]
    bins = " ".join(f"--coef 'x{k}=[{cut!r},inf)=1'" for k, cut in enumerate(cuts))
    oddsmith.run(f"define {bins} -o model.json")
    rows = {f"x{k}": [math.nextafter(cut, 0), cut] for k, cut in enumerate(cuts)}
    case = Case(saved_model(oddsmith), rows)
    case.write_rows(oddsmith)
    assert_agreement(run_sqlite(oddsmith, case), predictions(oddsmith))


@pytest.mark.plain_build
def test_sqlite_takes_as_many_columns_as_the_limit_says(oddsmith):
    case = wide_case(1998)
    case.save(oddsmith)
    assert_agreement(run_sqlite(oddsmith, case), predictions(oddsmith))


def test_postgres_reads_backslashes_alike_under_its_old_rule(oddsmith, postgres):
    oddsmith.run(r"""define --coef "path=a\\'b=1" -p 'yes\' -o model.json""")
    case = Case(saved_model(oddsmith), {"path": ["a\\'b", "a'b"]})
    case.write_rows(oddsmith)
    connect = functools.partial(postgres, options="-c standard_conforming_strings=off")
    assert_agreement(run_postgres(connect, oddsmith, case), predictions(oddsmith))


def test_spark_gets_its_own_quotes_and_literals(oddsmith):
    term = shlex.quote(r"a`b=it's\${x}=0.1")
    oddsmith.run(f"define --coef {term} --coef n=2 -o model.json")
    sql = query(oddsmith, "spark", "my table")
    assert "t.`a``b`" in sql and "FROM `my table` AS t" in sql
    assert r"WHEN 'it\'s\\$\{x}' THEN 0.10000000000000001D" in sql
    assert "+ 2D * " in sql


@pytest.mark.parametrize(
    ("dialect", "names", "words"),
    [
        ("sqlite", ["Age", "age"], "cannot tell the column 'age' from 'Age'"),
        ("duckdb", ["Age", "age"], "ignores case"),
        ("spark", ["É", "é"], "ignores case"),
        ("postgres", ["a" * 62 + "é", "a" * 62 + "ü"], "63 bytes"),
        ("postgres", ["prediction"], "--prefix"),
        ("sqlite", ["Probability"], "--prefix"),
        ("duckdb", ["oddsmith_score"], "needs for itself"),
        ("spark", ["${env:HOME}"], "Spark replaces"),
        ("postgres", [""], "is empty"),
        ("postgres", [f"x{j}" for j in range(1601)], "room for 1600"),
        ("sqlite", [f"x{j}" for j in range(1999)], "room for 1998"),
    ],
)
def test_columns_that_a_dialect_cannot_hold_are_refused(oddsmith, dialect, names, words):
    builder = Builder()
    for name in names:
        builder.effect("number", builder.column(name, fill=0))
    oddsmith.write("model.json", json.dumps(builder.model(lambda: 1)))
    assert words in oddsmith.refusal(f"export -m model.json --to sql --dialect {dialect}", 1)


def test_a_column_whose_weight_is_zero_need_not_be_in_the_table(oddsmith):
    case = wide_case(3000)
    case.model["terms"]["estimate"][3:] = [0] * 2998
    case.save(oddsmith)
    narrow = Case(case.model, {name: case.rows[name] for name in ("x0", "x1")})
    assert_agreement(run_sqlite(oddsmith, narrow), predictions(oddsmith))
