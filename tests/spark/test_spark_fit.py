"""Spark's part of a fit. tests/python/test_shards.py tries the options, without Spark."""

import numpy as np
import pyarrow as pa
import pytest
from loans import loans, partitioned
from pyspark import TaskContext
from values import ROLES, awkward_table, write_csv

import oddsmith
import oddsmith.spark
from oddsmith.spark import _tasks


def assert_same_coefficients(found, wanted):
    """To a thousandth of a standard error."""
    assert found.model.terms == wanted.model.terms
    for ours, theirs in zip(found.coefficients, wanted.coefficients, strict=True):
        assert abs(ours["estimate"] - theirs["estimate"]) < 1e-3 * theirs["std_error"]
        assert ours["std_error"] == pytest.approx(theirs["std_error"], rel=1e-4)


def cached(spark):
    return len(spark.sparkContext._jsc.getPersistentRDDs())


def test_uneven_partitions_give_the_one_machine_fit_though_a_task_fails(
    spark, monkeypatch, tmp_path
):
    """Four partitions merge in a tree. One task fails, after it has sent its answer."""
    answer, failed = _tasks.answer, tmp_path / "failed"

    def answer_but_fail_once(request, *arguments):
        yield from answer(request, *arguments)
        if TaskContext.get().partitionId() == 2 and b"Oslo" in request and not failed.exists():
            failed.touch()
            raise OSError("a task failed")

    monkeypatch.setattr(_tasks, "answer", answer_but_fail_once)
    monkeypatch.setattr(_tasks, "FAN_IN", 3)
    table = loans()
    options = {"penalty": "none", "weights": "copies", "missing": "flag", "cv": 0}
    found = oddsmith.spark.fit(partitioned(spark, table), "status", "late", **options)

    assert isinstance(found, oddsmith.FitResult)
    assert "city=Åre" in found.model.terms
    assert_same_coefficients(found, oddsmith.fit(table, "status", "late", **options))
    assert failed.exists()
    assert found.passes <= 10
    assert cached(spark) == 0


def test_several_classes_give_the_one_machine_fit(spark):
    """Sorted by the outcome, so each partition lacks some classes."""
    table = loans().drop_null().sort_by("city")
    options = {"family": "multinomial", "features": ["age", "rooms"], "fold_column": "half"}
    found = oddsmith.spark.fit(partitioned(spark, table, [0, 2000, len(table)]), "city", **options)
    wanted = oddsmith.fit(table, "city", **options)

    assert found.model.classes == wanted.model.classes
    assert_same_coefficients(found, wanted)
    assert found.evaluation["confusion"] == wanted.evaluation["confusion"]
    assert found.log_loss == pytest.approx(wanted.log_loss, rel=1e-6)
    assert abs(found.auc - wanted.auc) <= found.auc_error + 1e-12


def test_unseen_rows_measure_as_on_one_machine(spark):
    table = loans().append_column("unread", pa.array([[1]] * len(loans())))
    options = {"ignore": "unread", "fold_column": "half"}
    found = oddsmith.spark.fit(partitioned(spark, table, [3000, 6000]), "STATUS", "late", **options)
    wanted = oddsmith.fit(table, "status", "late", **options)

    assert_same_coefficients(found, wanted)
    for figure in ("tp", "fn", "fp", "tn", "log_loss", "brier"):
        assert found[figure] == pytest.approx(wanted[figure], rel=1e-6)
    assert abs(found.auc - wanted.auc) <= found.auc_error < 1e-3


def test_a_bad_cell_is_the_usual_error_with_its_partition(spark):
    table = pa.table({"x": [1, 2, 3, np.inf], "y": [0, 1, 0, 1]})
    with pytest.raises(oddsmith.DataError, match="^partition 1: row 2, column x: .* infinite"):
        oddsmith.spark.fit(partitioned(spark, table, [2, 4]), "y")
    assert cached(spark) == 0


def test_mistakes_are_refused_before_any_row_is_read(spark):
    df = spark.sql("SELECT cast(raise_error('read') AS double) AS x, 1 AS y, array(1) AS z")
    with pytest.raises(oddsmith.UsageError, match="does not take `spline`"):
        oddsmith.spark.fit(df, "y", spline="x")
    with pytest.raises(oddsmith.UsageError, match="no column 'outcome'"):
        oddsmith.spark.fit(df, "outcome")
    with pytest.raises(oddsmith.DataError, match="column z holds neither numbers nor text"):
        oddsmith.spark.fit(df, "y")
    with pytest.raises(TypeError, match="give a Table to oddsmith.fit"):
        oddsmith.spark.fit(loans(), "status")


def test_a_dataframe_without_partitions_has_no_rows(spark):
    with pytest.raises(oddsmith.DataError, match="has no rows"):
        oddsmith.spark.fit(spark.sql("SELECT 1 AS x, 1 AS y").limit(0), "y")


def test_a_frame_without_text_gives_the_one_machine_fit(spark):
    """Its batches are cached as the JVM makes them, so each type must lie as its schema says."""
    df = spark.range(3000, numPartitions=3).selectExpr(
        "randn(1) AS double",
        "CAST(randn(2) AS float) AS float",
        "IF(id % 17 = 0, NULL, CAST(rand(3) * 90 AS short)) AS short",
        "CAST(rand(4) * 100 AS decimal(9, 2)) AS decimal",
        "rand(5) < 0.3 AS flag",
        "CAST(randn(1) + randn(6) > 0 AS int) AS y",
    )
    found = oddsmith.spark.fit(df, "y", penalty="none", cv=0)

    assert_same_coefficients(found, oddsmith.fit(df.toArrow(), "y", penalty="none", cv=0))
    assert cached(spark) == 0


def test_text_with_long_offsets_gives_the_one_machine_fit(spark):
    table, setting = loans(), "spark.sql.execution.arrow.useLargeVarTypes"
    options = {"penalty": "none", "cv": 0}
    df = partitioned(spark, table)
    spark.conf.set(setting, "true")
    try:
        found = oddsmith.spark.fit(df, "status", "late", **options)
    finally:
        spark.conf.unset(setting)

    assert_same_coefficients(found, oddsmith.fit(table, "status", "late", **options))


@pytest.mark.parametrize("batch_rows", [100, 6000])
def test_blocks_are_of_bounded_size_and_keep_every_row(monkeypatch, batch_rows):
    monkeypatch.setattr(_tasks, "BLOCK_BYTES", 50_000)
    table = loans()
    batches = [batch.serialize().to_pybytes() for batch in table.to_batches(batch_rows)]
    streams = list(_tasks.pack(table.schema, batches))

    assert max(map(len, streams)) < 2 * 50_000
    assert pa.concat_tables(_tasks.packed_blocks(streams)).to_pydict() == table.to_pydict()


def test_rows_are_numbered_by_partition_and_place(monkeypatch):
    monkeypatch.setattr(TaskContext, "_taskContext", TaskContext._getOrCreate())
    monkeypatch.setattr(TaskContext, "_partitionId", 3)
    monkeypatch.setattr(TaskContext, "_cpus", 1)
    first_rows = []
    monkeypatch.setattr(_tasks, "_answer_block", lambda *given: first_rows.append(given[3]))
    blocks = [pa.table({"x": np.zeros(rows)}) for rows in (5, 7, 2)]
    list(_tasks.answer(b"", {}, [], blocks))

    assert first_rows == [(3 << 40) + place for place in (0, 5, 12)]


def test_long_integers_decimals_and_booleans_give_the_model_of_the_csv_file(spark, tmp_path):
    """Spark has no unsigned integers. Seven rows have no outcome."""
    table = awkward_table(0).drop_columns("site")
    table = table.set_column(1, "account", table["account"].cast(pa.decimal128(20, 0)))
    table = table.set_column(5, "y", pa.array([None] * 7 + table["y"].to_pylist()[7:]))
    options = ROLES | {"C": np.inf, "cv": 0}
    with pytest.warns(oddsmith.Notice) as caught:
        found = oddsmith.spark.fit(partitioned(spark, table, [100, len(table)]), **options)
    assert any("[no-outcome] 7 rows" in str(warning.message) for warning in caught)
    assert_same_coefficients(found, oddsmith.fit(write_csv(table, tmp_path), **options))
    assert found.model.classes == (2**60, 2**60 + 1)
