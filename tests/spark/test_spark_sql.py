"""The export's Spark dialect, run by Spark, agrees with predict."""

import shlex

import pyarrow as pa
import pytest
from awkward_cells import check, level_cases, void_cases
from cards import CARDS, WORDING, breakdown, fitted_case
from random_models import Case, many_levels_case, random_case, wide_case, with_classes
from targets import assert_agreement, predictions, query, saved_model


def run_spark(spark, oddsmith, case, flags=""):
    kinds = {True: pa.string(), False: pa.float64()}
    rows = {name: pa.array(case.rows[name], kinds[text]) for name, text in case.is_text.items()}
    view = "`" + case.table.replace("`", "``") + "`"
    spark.createDataFrame(pa.table(rows)).createOrReplaceTempView(view)
    scored = spark.sql(query(oddsmith, "spark", case.table, flags)).collect()
    assert [row[: len(rows)] for row in scored] == list(zip(*case.rows.values(), strict=True))
    return [row[len(rows) :] for row in scored]


@pytest.mark.parametrize(
    ("make", "argument"),
    [*((random_case, seed) for seed in range(2)), (wide_case, 300), (many_levels_case, 2500)],
)
def test_a_model_agrees_with_predict(spark, oddsmith, make, argument):
    case = make(argument)
    case.save(oddsmith)
    assert_agreement(run_spark(spark, oddsmith, case), predictions(oddsmith))


@pytest.mark.parametrize("family", ["multinomial", "ordinal"])
def test_a_model_of_several_classes_agrees_with_predict(spark, oddsmith, family):
    case = with_classes(random_case(2), family, ["low", "it's", "high", "top"])
    case.save(oddsmith)
    assert_agreement(run_spark(spark, oddsmith, case), predictions(oddsmith))


@pytest.mark.parametrize("model", CARDS.values(), ids=CARDS)
def test_a_card_gives_the_points_and_reasons_of_predict(spark, oddsmith, model):
    rows = run_spark(spark, oddsmith, fitted_case(oddsmith, model), f"--points {WORDING}")
    assert_agreement([row[:2] for row in rows], predictions(oddsmith))
    assert [row[2:] for row in rows] == breakdown(oddsmith, f"--points {WORDING}")


def test_quotes_backslashes_and_variables_stay_text(spark, oddsmith):
    level = r"it's\${x}"
    oddsmith.run(
        f"define --coef {shlex.quote(f'a`b={level}=2')} -p {shlex.quote(level)} -o model.json"
    )
    case = Case(saved_model(oddsmith), {"a`b": [level, "other", None]}, "my table")
    case.write_rows(oddsmith)
    assert_agreement(run_spark(spark, oddsmith, case), predictions(oddsmith))


def test_columns_of_other_types_score_as_their_text_would(spark, oddsmith):
    oddsmith.run(
        "define --intercept -1 --coef n=1 --coef n:n=-1e-19 --coef price=0.1 --coef x=1"
        " --coef 'price=(missing)=3' --coef 'x=(missing)=2' --coef code=7=0.5 --coef grade=2=0.25"
        " --coef vip=True=2 -o model.json"
    )
    oddsmith.write(
        "rows.csv", "n,price,x,code,grade,vip\n1,2.5,NaN,7,2.0,true\n-2000000000,,1,8,3.0,false\n"
    )
    spark.sql(
        "SELECT * FROM VALUES (1, 2.5, double('NaN'), 7, 2D, true),"
        " (-2000000000, NULL, 1D, 8, 3D, false) AS rows(n, price, x, code, grade, vip)"
    ).createOrReplaceTempView("data")
    scored = spark.sql(query(oddsmith, "spark", "data")).collect()
    assert_agreement([row[-2:] for row in scored], predictions(oddsmith))


def runner(spark, oddsmith):
    def run(kind, cells):
        x = "CAST(x AS string) COLLATE UTF8_LCASE" if kind == "blind" else "x"
        kind = "string" if kind in ("text", "blind") else kind
        rows = ", ".join(f"(CAST({cell} AS {kind}))" for cell in cells)
        spark.sql(f"SELECT {x} AS x FROM VALUES {rows} AS rows(x)").createOrReplaceTempView("data")
        return [row[-2:] for row in spark.sql(query(oddsmith, "spark", "data")).collect()]

    return run


@level_cases
def test_awkward_cells_score_as_in_predict(spark, oddsmith, terms, kind, cells):
    check(oddsmith, runner(spark, oddsmith), terms, kind, cells)


@void_cases
def test_a_bad_cell_voids_only_its_own_row(spark, oddsmith, terms, kind, cells):
    check(oddsmith, runner(spark, oddsmith), terms, kind, cells, void=len(cells) - 1)
