"""oddsmith as a stage of a pyspark.ml Pipeline."""

import re
from typing import Any

import pyarrow as pa
from pyspark import ml
from pyspark.ml.functions import array_to_vector, vector_to_array
from pyspark.ml.linalg import VectorUDT
from pyspark.ml.param import Param, Params, TypeConverters, shared
from pyspark.ml.util import DefaultParamsReadable, DefaultParamsWritable
from pyspark.sql import Column, DataFrame, functions

from .. import _core
from .._errors import DataError, UsageError
from .._model import FitResult, Model
from ._driver import fit

__all__ = ["LogisticRegression", "LogisticRegressionModel"]

MOST_SLOTS = 5000  # of a vector, each of which becomes a dense column
_SLOT = re.compile(r"(.*)\[(\d+)\]", re.DOTALL)
_SCORES, _ARRAY = "oddsmith_scores", "oddsmith_array_"


def _param(name: str, meaning: str, converter: Any = None) -> Param[Any]:
    return Param(Params._dummy(), name, meaning, converter)


def _named(name: str) -> Column:
    return functions.col("`" + name.replace("`", "``") + "`")


def _vectors(df: DataFrame) -> list[str]:
    return [field.name for field in df.schema if isinstance(field.dataType, VectorUDT)]


def _slot_names(df: DataFrame, vector: str) -> list[str]:
    first = df.where(_named(vector).isNotNull()).select(_named(vector)).first()
    if first is None:
        raise DataError(f"the column {vector} holds no vector")
    if len(first[0]) > MOST_SLOTS:
        raise UsageError(
            f"{vector} has {len(first[0])} slots, and the limit is {MOST_SLOTS}; name the columns "
            "that it was made from in `featuresCols`, where text needs no encoding"
        )
    return [f"{vector}[{k}]" for k in range(len(first[0]))]


def _with_slots(df: DataFrame, names: list[str]) -> tuple[DataFrame, list[Column]]:
    """An expression for each name, where features[3] is a slot of the vector `features`."""
    vectors, arrays, columns = _vectors(df), {}, []
    own = {name.casefold() for name in df.columns}
    for name in names:
        slot = _SLOT.fullmatch(name)
        if name.casefold() in own:
            columns.append(_named(name))
            continue
        if not slot or slot[1] not in vectors:
            raise DataError(f"the DataFrame has no column '{name}'")
        array = f"{_ARRAY}{vectors.index(slot[1])}"
        arrays[array] = vector_to_array(_named(slot[1]))
        columns.append(functions.col(array)[int(slot[2])])
    return df.withColumns(arrays), columns


def _scorer(model: Model) -> Any:
    def score(*columns: pa.Array) -> pa.Array:
        table = pa.table(list(columns), model.columns)
        logits, probabilities, _ = model._score(table, {"threads": 1})
        return pa.StructArray.from_arrays([logits, probabilities], ["logit", "probability"])

    return functions.arrow_udf(score, "logit double, probability double")


class _Outputs(shared.HasPredictionCol, shared.HasProbabilityCol, shared.HasRawPredictionCol):
    threshold = _param(
        "threshold", "predict 1 from this probability up; else the model's", TypeConverters.toFloat
    )


class LogisticRegressionModel(
    ml.Model, _Outputs, DefaultParamsReadable[Any], DefaultParamsWritable
):
    """Adds MLlib's three columns, in which class 1 is the positive one. An empty name skips one.

    It wraps any oddsmith.Model. `result` is that of the fit which made it; it is not saved.
    """

    modelFile = _param("modelFile", "the text of the model file", TypeConverters.toString)

    def __init__(self, model: Model | None = None, **params: Any) -> None:
        super().__init__()
        self.result: FitResult | None = None
        self._set(**params)
        if model is not None:
            self._set(modelFile=_core.model_write(model._handle).decode())

    @property
    def model(self) -> Model:
        return Model(_core.model_parse(self.getOrDefault(self.modelFile).encode()))

    def _transform(self, dataset: DataFrame) -> DataFrame:
        model = self.model
        given = self.isSet(self.threshold)
        threshold = self.getOrDefault(self.threshold) if given else model.threshold
        z, p = (functions.col(f"{_SCORES}.{name}") for name in ("logit", "probability"))
        outputs = {
            self.getRawPredictionCol(): array_to_vector(functions.array(-z, z)),
            self.getProbabilityCol(): array_to_vector(functions.array(1 - p, p)),
            self.getPredictionCol(): (p >= threshold).cast("double"),
        }
        outputs.pop("", None)
        for name in outputs.keys() & dataset.columns:
            raise UsageError(
                f"the DataFrame has a column {name} already; name the output otherwise"
            )

        rows, inputs = _with_slots(dataset, model.columns)
        scored = rows.withColumn(_SCORES, _scorer(model)(*inputs)).withColumns(outputs)
        return scored.drop(_SCORES, *rows.columns[len(dataset.columns) :])


class LogisticRegression(
    ml.Estimator[LogisticRegressionModel],
    _Outputs,
    shared.HasFeaturesCol,
    shared.HasLabelCol,
    shared.HasWeightCol,
    DefaultParamsReadable[Any],
    DefaultParamsWritable,
):
    """oddsmith.spark.fit as an Estimator. Its keywords are its Params. It measures nothing, unless
    `options` ask for that."""

    featuresCols = _param(
        "featuresCols",
        "columns of numbers, text or vectors, in place of featuresCol",
        TypeConverters.toListString,
    )
    positive = _param("positive", "the label of class 1; known for 1, true and yes")
    penalty = _param("penalty", "l2, l1, elasticnet, none or firth", TypeConverters.toString)
    C = _param("C", "a smaller C is a stronger penalty", TypeConverters.toFloat)
    l1Ratio = _param("l1Ratio", "the share of L1 in elasticnet", TypeConverters.toFloat)
    options = _param("options", "a dict of any other keywords of oddsmith.spark.fit")

    def __init__(self, **params: Any) -> None:
        super().__init__()
        self.setParams(**params)

    def setParams(self, **params: Any) -> "LogisticRegression":
        for name in params:
            if not self.hasParam(name):
                known = ", ".join(param.name for param in self.params)
                raise UsageError(f"there is no Param `{name}`; there are {known}")
        self._set(**params)
        return self

    def _given(self, name: str) -> Any:
        return self.getOrDefault(name) if self.isDefined(name) else None

    def _keywords(self) -> dict[str, Any]:
        options = self._given("options") or {}
        keywords = {
            "target": self.getLabelCol(),
            "weights": self._given("weightCol"),
            "l1_ratio": self._given("l1Ratio"),
            "cv": None if options.keys() & {"holdout", "fold_column"} else 0,
        }
        keywords |= {name: self._given(name) for name in ("positive", "penalty", "C", "threshold")}
        return {**keywords, **options}

    def _fit(self, dataset: DataFrame) -> LogisticRegressionModel:
        keywords, vectors = self._keywords(), _vectors(dataset)
        names: list[str] = []
        for name in self._given("featuresCols") or [self.getFeaturesCol()]:
            names += _slot_names(dataset, name) if name in vectors else [name]
        names += [
            keywords[role] for role in ("target", "weights", "fold_column") if keywords.get(role)
        ]
        rows, columns = _with_slots(dataset, names)
        result = fit(rows.select(*columns).toDF(*names), **keywords)
        model = LogisticRegressionModel(result.model)
        self._copyValues(model)
        model.result = result
        return model
