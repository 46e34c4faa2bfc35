"""A value means the same from every source: long integers, decimals, booleans, ordered levels."""

import csv
import io
import pickle
import sqlite3
from decimal import Decimal
from random import Random

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from problems import MARKS, QUIET
from values import GRADES, ROLES, awkward_table, write_csv

import oddsmith
from oddsmith import LogisticRegression
from shards import fit_shards

pytestmark = [*MARKS, QUIET]

NULLABLE = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}
SOURCES = {
    "arrow": lambda table: table,
    "batches": lambda table: pa.Table.from_batches(table.to_batches(37)),
    "polars": pl.from_arrow,
    "pandas nullable": lambda table: table.to_pandas(types_mapper=NULLABLE.get),
    "pandas objects": lambda table: table.to_pandas(integer_object_nulls=True),
    "pandas on arrow": lambda table: table.to_pandas(types_mapper=pd.ArrowDtype),
    "lists": pa.Table.to_pydict,
    "arrow columns": lambda table: {name: table[name] for name in table.column_names},
    "polars columns": lambda table: pl.from_arrow(table).to_dict(),
}


def assert_same_model(found, wanted):
    assert found.terms == wanted.terms
    assert_allclose(found.estimates, wanted.estimates, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("source", SOURCES)
def test_every_source_gives_the_model_of_the_csv_file(source, seed, tmp_path):
    table = awkward_table(seed)
    path, given = write_csv(table, tmp_path), SOURCES[source](table)
    others = ["cluster", "group", "fold_column"]
    options = ROLES | {others[seed]: "site", "penalty": "none"}
    wanted, found = (oddsmith.fit(data, **options) for data in (path, given))
    assert sum(term.startswith("shop=") for term in wanted.model.terms) == 5
    assert_same_model(found.model, wanted.model)
    assert (found.model.classes, found.auc) == (wanted.model.classes, wanted.auc)
    assert_allclose(*(result.model.summary()["std_error"] for result in (found, wanted)), 1e-9)
    scores = wanted.model.decision_function(path)
    assert_allclose(wanted.model.decision_function(given, strict=True), scores, rtol=1e-13)

    kept = ["shop", "account", "card"]
    found.model.predict_csv(given, tmp_path / "out.csv", keep=kept, raw=True)
    cells = [
        [[row[name] for name in kept] for row in csv.DictReader(io.StringIO(file.read_text()))]
        for file in (tmp_path / "out.csv", path)
    ]
    assert cells[0] == cells[1]


def test_shards_give_the_model_of_the_csv_file(tmp_path):
    table = awkward_table(3).sort_by("shop")
    options = ROLES | {"fold_column": "site"}
    wanted = oddsmith.fit(write_csv(table, tmp_path), **options)
    found = fit_shards(table, [0, 50, 50, 300, len(table)], **options)
    assert (found.model.terms, found.model.classes) == (wanted.model.terms, wanted.model.classes)
    assert_allclose(found.model.estimates, wanted.model.estimates, atol=1e-4)
    assert (found.tp, found.fp) == (wanted.tp, wanted.fp)


@pytest.mark.parametrize("first", [10**15 - 1, 2**53, -(2**63), 2**63 - 3, 2**64 - 3])
def test_long_integers_in_arrays_and_plain_frames(first):
    ids = np.array([first + k % 3 for k in range(30)], np.uint64 if first > 2**63 else np.int64)
    y = (np.arange(30) % 7 < 3).astype(ids.dtype)
    matrix = np.stack([ids, y], axis=1)
    frame = pd.DataFrame({"c1": ids, "c2": y.astype(float)})
    masked = {"c1": np.ma.masked_array(ids), "c2": y}
    with_nan = {"c1": [*ids.tolist(), np.nan], "c2": [*y.tolist(), np.nan]}
    for data in matrix, frame, masked, with_nan:
        model = oddsmith.fit(data, "c2", categorical="c1", cv=0).model
        assert {*model.terms[1:]} == {f"c1={first + k}" for k in range(3)}
    scores = model.decision_function({"c1": ids.astype(str)})
    assert len({*scores}) > 1
    for rows in ids[:, None], ids[:, None].astype(object), ids[:, None].tolist():
        assert_array_equal(model.decision_function(rows, strict=True), scores)
        estimator = LogisticRegression().fit(frame[["c1"]].astype("category"), y)
        with pytest.warns(UserWarning, match="going by position"):
            assert_allclose(estimator.decision_function(rows), scores)


def test_integers_past_64_bits_stay_apart():
    ids = [10**40 + k % 2 for k in range(10)]
    model = oddsmith.fit({"x": ids, "y": [0, 1] * 5}, "y", categorical="x", cv=0).model
    assert model.terms[1:] == [f"x={number}" for number in ids[:2]]


def test_single_floats_keep_their_spelling_beside_doubles():
    frame = pd.DataFrame({"x": np.float32([0.1, 0.2] * 5), "y": [0.0, 1.0] * 5})
    for data in frame, frame.astype({"x": "Float32"}):
        assert oddsmith.fit(data, "y", categorical="x", cv=0).model.terms[1:] == ["x=0.1", "x=0.2"]


def test_numpy_times_are_read_as_those_of_a_frame():
    times = {"at": np.arange(8).astype("M8[D]").astype("M8[ns]"), "y": [0, 1] * 4}
    times["wait"] = np.arange(8).astype("m8[s]").astype("m8[ns]")
    fits = (oddsmith.fit(data, "y", cv=0, checks=False) for data in (times, pd.DataFrame(times)))
    assert_same_model(*(result.model for result in fits))


@pytest.mark.parametrize(
    "kind",
    [
        pa.decimal32(9, 30),
        pa.decimal64(18, 6),
        pa.decimal64(18, -25),
        pa.decimal128(38, 0),
        pa.decimal128(38, 18),
        pa.decimal128(38, 37),
        pa.decimal256(76, 38),
    ],
    ids=str,
)
def test_a_decimal_is_the_nearest_double_and_keeps_its_digits_as_a_level(kind):
    random, top = Random(0), 10**kind.precision
    wholes = [0, top - 1, 1 - top, 2365 * 10 ** max(kind.scale, 0) % top, (2**53 + 1) % top]
    for digits in random.choices(range(1, kind.precision + 1), k=500):
        zeros = random.choice([0, random.randint(0, kind.precision - digits)])
        wholes.append(random.randrange(1 - 10**digits, 10**digits) * 10**zeros)
    cells = b"".join(whole.to_bytes(kind.byte_width, "little", signed=True) for whole in wholes)
    column = pa.Array.from_buffers(kind, len(wholes), [None, pa.py_buffer(cells)])
    exact = [Decimal(f"{whole}e{-kind.scale}") for whole in wholes]
    for data in pa.table({"x": column}), pd.DataFrame({"x": exact}):
        assert oddsmith.define({"x": 1}).decision_function(data).tolist() == [*map(float, exact)]
    y = np.arange(len(exact)) % 2
    for data in pa.table({"x": column, "y": y}), {"x": exact, "y": y}:
        terms = oddsmith.fit(data, "y", categorical="x", cv=0, checks=False).model.terms
        assert sorted(Decimal(term[2:]) for term in terms[1:]) == sorted({*exact})


def test_long_spans_of_time_are_rounded_once():
    ticks = np.random.default_rng(0).integers(2**53, 2**62, 200)
    table = pa.table({"x": pa.array(ticks, pa.duration("ns"))})
    seconds = [float(f"{tick}e-9") for tick in ticks]
    assert oddsmith.define({"x": 1}).decision_function(table).tolist() == seconds


SPELLINGS = [(False, True), (0, 1), (0.0, 1.0), ("False", "True"), ("FALSE", "TRUE")]


def flags(spelling):
    random = np.random.default_rng(0)
    flag = random.random(80) < 0.5
    y = random.random(80) < 0.25 + flag / 2
    return pd.DataFrame({"flag": np.take(spelling, flag), "y": np.take(spelling, y)})


@pytest.mark.parametrize("categorical", [[], ["flag"]])
@pytest.mark.parametrize("fitted", SPELLINGS, ids=str)
def test_booleans_and_zeros_and_ones_score_alike(fitted, categorical, tmp_path):
    model = oddsmith.fit(flags(fitted), "y", True, categorical=categorical, cv=0).model
    scores, auc = model.decision_function(flags(fitted)), model.evaluate(flags(fitted)).auc
    for spelling in SPELLINGS:
        frame = flags(spelling)
        frame.to_csv(tmp_path / "flags.csv", index=False)
        for data in frame, pa.table(frame), frame.to_dict("list"), tmp_path / "flags.csv":
            assert_array_equal(model.decision_function(data, strict=True), scores)
            assert model.evaluate(data).auc == auc
        for row in frame.flag.drop_duplicates().index:
            assert model.explain({"flag": frame.flag[row]}, strict=True).logit == scores[row]


@pytest.mark.parametrize("fitted", SPELLINGS, ids=str)
def test_the_estimator_scores_booleans_and_zeros_and_ones_alike(fitted):
    frame = flags(fitted)
    estimator = LogisticRegression().fit(frame[["flag"]], frame.y)
    scores = [estimator.decision_function(flags(spelling)[["flag"]]) for spelling in SPELLINGS]
    assert_array_equal(scores, scores[:1] * len(scores))
    assert len({*scores[0]}) == 2


def test_true_is_not_one_among_other_numbers(tmp_path):
    (tmp_path / "ages.csv").write_text("age\n40\ntrue\n")
    for data in tmp_path / "ages.csv", {"age": ["40", "true"]}:
        with pytest.raises(oddsmith.DataError, match="'true' is not a number"):
            oddsmith.define({"age": 1}).predict(data)
    model = oddsmith.fit({"age": [30, 40, 50, 60], "y": [0, 1, 0, 1]}, "y", cv=0).model
    with pytest.raises(oddsmith.UsageError, match="age takes a number"):
        model.explain({"age": True})
    with pytest.raises(oddsmith.DataError, match="true"):
        oddsmith.define({"floor=1": 1, "floor=2": 2}).predict({"floor": True}, strict=True)


def graded():
    """The order has a level that no row has, and one that means missing."""
    random = np.random.default_rng(0)
    codes = random.integers(0, len(GRADES), 600)
    order = ["unused", *GRADES[:2], "NA", *GRADES[2:]]
    grade = pd.Categorical(np.take(GRADES, codes), order, ordered=True)
    grade[:9], grade[9:20] = "NA", None
    return pd.DataFrame({"grade": grade, "y": random.random(600) < 0.2 + codes / 6})


ORDERED = {
    "pandas": lambda frame: frame,
    "arrow": pa.table,
    "polars": lambda frame: pl.from_pandas(frame).cast({"grade": enum_of(frame)}),
    "pandas on arrow": lambda frame: pa.table(frame).to_pandas(types_mapper=pd.ArrowDtype),
    "pandas column": lambda frame: {"grade": frame.grade.array, "y": frame.y},
    "arrow column": lambda frame: {"grade": pa.array(frame.grade), "y": frame.y},
    "polars column": lambda frame: ORDERED["polars"](frame).to_dict(),
}
TERMS = [f"grade={level}" for level in [*GRADES, "(missing)"]]


def enum_of(frame):
    return pl.Enum(list(frame.grade.cat.categories))


@pytest.mark.parametrize("source", ORDERED)
def test_an_ordered_categorical_keeps_its_order(source):
    frame = graded()
    found = oddsmith.fit(ORDERED[source](frame), "y", penalty="none")
    assert (found.model.terms[1:], found.columns[0]["reference"]) == (TERMS, GRADES[0])
    numbered = frame.assign(grade=frame.grade.map({g: str(k) for k, g in enumerate(GRADES)}))
    wanted = oddsmith.fit(numbered.to_dict("list"), "y", penalty="none")
    assert_allclose(found.model.estimates, wanted.model.estimates, rtol=1e-9)
    assert found.auc == wanted.auc


def test_an_unordered_categorical_is_sorted():
    frame = graded().dropna().query("grade != 'NA'")
    frame["grade"] = frame.grade.cat.as_unordered()
    for data in frame, pa.table(frame.reset_index(drop=True)):
        assert oddsmith.fit(data, "y", cv=0).model.terms[1:] == sorted(TERMS[:-1])


def test_the_order_survives_saving_and_export(tmp_path):
    frame = graded()
    model = oddsmith.fit(frame, "y", penalty="none", cv=0).model
    model.save(tmp_path / "model.json")
    scores = model.predict_proba(frame)[:, 1]
    for copy in oddsmith.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model)):
        assert copy.terms[1:] == TERMS
        assert_array_equal(copy.predict_proba(frame.astype(object))[:, 1], scores)
    card = model.export("scorecard")
    assert sorted(GRADES, key=card.index) == GRADES
    database = sqlite3.connect(":memory:")
    frame.astype(object).to_sql("data", database)
    assert_allclose(pd.read_sql(model.export("sql"), database).probability, scores, rtol=1e-12)
    database.close()


def test_the_estimator_keeps_the_order():
    frame = graded().dropna().query("grade != 'NA'")
    assert list(LogisticRegression().fit(frame[["grade"]], frame.y).term_names_) == TERMS[:-1]


def in_parts(*orders):
    def part(order):
        grade = pa.DictionaryArray.from_arrays([*range(len(order))] * 6, order, ordered=True)
        return pa.table({"grade": grade, "y": np.arange(len(grade)) // len(order) % 2})

    return pa.concat_tables(map(part, orders))


@pytest.mark.parametrize("seed", range(5))
def test_batches_and_shards_that_each_know_a_part_of_the_order(seed):
    random = Random(seed)
    order = random.sample("abcdefgh", 8)
    parts = [order[k : k + 2] for k in range(7)] + [order[::3], order[4:5]]
    table = in_parts(*random.sample(parts, len(parts)))
    cuts = np.cumsum([0, *map(len, table.to_batches())]).tolist()
    for result in oddsmith.fit(table, "y", cv=0), fit_shards(table, cuts, cv=0):
        assert result.model.terms[1:] == [f"grade={level}" for level in order]


def test_of_orders_that_contradict_each_other_the_first_holds():
    model = oddsmith.fit(in_parts([*"cab"], [*"bac"]), "y", cv=0).model
    assert model.terms[1:] == ["grade=c", "grade=a", "grade=b"]
