"""The Estimator and its Model among MLlib's own stages."""

import numpy as np
import pyarrow as pa
import pytest
from loans import loans
from pyspark.errors import PySparkException
from pyspark.ml import Pipeline, PipelineModel
from pyspark.ml.evaluation import MulticlassClassificationEvaluator
from pyspark.ml.feature import VectorAssembler
from pyspark.ml.functions import array_to_vector

import oddsmith
from oddsmith.spark.ml import LogisticRegression, LogisticRegressionModel


def outputs_of(scored):
    return map(np.array, zip(*scored[scored.columns[-3:]].collect(), strict=True))


def test_a_pipeline_fits_scores_and_survives_saving(spark, tmp_path):
    table = loans()
    df = spark.createDataFrame(table).coalesce(2)
    estimator = LogisticRegression(
        featuresCols=["features", "age", "city", "net.`income`"],
        labelCol="status",
        positive="late",
        weightCol="copies",
        threshold=0.3,
        options={"missing": "flag"},
    )
    assembler = VectorAssembler(inputCols=["rooms", "half"], outputCol="features")
    estimator.save(str(tmp_path / "estimator"))
    estimator = LogisticRegression.load(str(tmp_path / "estimator"))
    fitted = Pipeline(stages=[assembler, estimator]).fit(df, {estimator.C: 0.01})
    fitted.save(str(tmp_path / "model"))
    scored = PipelineModel.load(str(tmp_path / "model")).transform(df)

    options = {"weights": "copies", "C": 0.01, "missing": "flag", "cv": 0}
    wanted = oddsmith.fit(table, "status", "late", **options).model
    assert fitted.stages[-1].result.C == 0.01
    assert fitted.stages[-1].model.columns[:3] == ["features[0]", "features[1]", "age"]
    assert scored.columns == [*df.columns, "features", "rawPrediction", "probability", "prediction"]
    raw, probability, prediction = outputs_of(scored)
    z = wanted.decision_function(table)
    np.testing.assert_allclose(raw, np.stack([-z, z], axis=1), atol=1e-6)
    np.testing.assert_allclose(probability, wanted.predict_proba(table), atol=1e-6)
    assert list(prediction) == list(wanted.predict(table, threshold=0.3) == "late")


def test_three_labels_give_vectors_of_three(spark, tmp_path):
    table = loans().select(["age", "city", "rooms"])
    stars = np.digitize(table["rooms"].to_numpy() + np.arange(len(table)) % 30, [28, 42]) + 1
    table = table.append_column("label", pa.array(stars))
    df = spark.createDataFrame(table).coalesce(2)
    estimator = LogisticRegression(featuresCols=["age", "city", "rooms"])
    estimator.fit(df).save(str(tmp_path / "model"))
    stage = LogisticRegressionModel.load(str(tmp_path / "model"))
    scored = stage.transform(df)

    wanted = oddsmith.fit(table, "label", family="multinomial", cv=0).model
    raw, probability, prediction = outputs_of(scored)
    assert stage.model.classes == (1, 2, 3)
    np.testing.assert_allclose(raw, wanted.decision_function(table), atol=1e-6)
    np.testing.assert_allclose(probability, wanted.predict_proba(table), atol=1e-6)
    assert list(prediction) == list(wanted.predict(table))
    accuracy = MulticlassClassificationEvaluator(metricName="accuracy").evaluate(scored)
    assert accuracy == pytest.approx(wanted.evaluate(table).accuracy)
    with pytest.raises(oddsmith.UsageError, match="`threshold` needs two classes"):
        stage.setParams(threshold=0.3).transform(df)


def test_ordered_words_are_predicted_by_their_places(spark):
    rows = {"x": [1.0, 2, 3, 4, 5, 6], "y": ["low", "low", "mid", "mid", "high", "high"]}
    model = oddsmith.fit(rows, "y", family="ordinal", order="low,mid,high", C=100, cv=0).model
    df = spark.createDataFrame(pa.table(rows)).coalesce(1)
    raw, probability, prediction = outputs_of(LogisticRegressionModel(model).transform(df))
    np.testing.assert_allclose(probability, model.predict_proba(rows))
    np.testing.assert_allclose(np.exp(raw), probability)
    assert list(prediction) == [0, 0, 1, 1, 2, 2]


def test_any_model_scores_a_dataframe(spark):
    model = oddsmith.define({"x": 1, "city=Rome": 2}, threshold=0.8)
    df = spark.sql("SELECT * FROM VALUES ('Rome', 0), ('Paris', 1) AS rows(city, x)").coalesce(1)
    scored = LogisticRegressionModel(model, probabilityCol="", rawPredictionCol="").transform(df)
    assert [tuple(row) for row in scored.collect()] == [("Rome", 0, 1.0), ("Paris", 1, 0.0)]
    with pytest.raises(oddsmith.UsageError, match="has a column prediction already"):
        LogisticRegressionModel(model).transform(scored)
    with pytest.raises(oddsmith.DataError, match="no column 'x'"):
        LogisticRegressionModel(model).transform(df.drop("x"))


def test_a_vector_of_another_size_is_refused(spark):
    stage = LogisticRegressionModel(oddsmith.define({"v[0]": 1}), slotCounts={"v": 1})
    df = spark.sql("SELECT array(1D, 2D) AS a").select(array_to_vector("a").alias("v"))
    with pytest.raises(PySparkException, match="every vector of the column v needs 1 slots"):
        stage.transform(df).collect()


def test_an_unknown_param_is_refused_with_the_known_ones(spark):
    with pytest.raises(oddsmith.UsageError, match="no Param `regParam`; there are C, "):
        LogisticRegression(regParam=0.1)
