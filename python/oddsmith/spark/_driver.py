"""The driver's part: each round that the library asks for is one Spark job."""

from functools import partial
from typing import Any, NamedTuple

from pyspark import RDD, StorageLevel
from pyspark.serializers import NoOpSerializer
from pyspark.sql import DataFrame

from .. import _core
from .._data import read
from .._model import FitResult
from .._options import Settings, settings_for
from . import _tasks


def fit(df: DataFrame, target: object = None, positive: object = None, **options: Any) -> FitResult:
    """oddsmith.fit for a Spark DataFrame, whose rows stay on the executors.

    It measures on a hold-out of 20% unless `cv`, `holdout` or `fold_column` says otherwise. An
    option that needs the rows in one place, such as `spline`, is refused by name.
    """
    if not isinstance(df, DataFrame):
        raise TypeError(f"this fits a Spark DataFrame; give a {type(df).__name__} to oddsmith.fit")
    settings = settings_for(
        "fit", {"target": target, "positive": positive, "charts": True} | options
    )
    columns = read(df.limit(0).toArrow(), settings)
    rounds = Rounds(df, settings)
    try:
        handles = _core.fit_shards(columns.handle, rounds.run, settings)
    finally:
        rounds.close()
    return FitResult(*handles)


class Cache(NamedTuple):
    stored: "RDD[bytes]"
    blocks: "RDD[Any]"  # the Arrow tables that a task reads from those bytes


def cache_blocks(df: DataFrame) -> Cache:
    """The batches are those of `toArrow`, left on the executors. `mapInArrow` would convert the
    rows on the way to Python and back, which takes longer than all the arithmetic of a fit."""
    schema = df.limit(0).toArrow().schema
    batches = df._jdf.toArrowBatchRdd().toJavaRDD()
    stored: RDD[bytes] = RDD(batches, df.sparkSession.sparkContext, NoOpSerializer())
    if not any(map(_tasks.is_text, schema.types)):
        stored.persist(StorageLevel.MEMORY_AND_DISK)
        return Cache(stored, stored.mapPartitions(partial(_tasks.batch_blocks, schema)))
    stored = stored.mapPartitions(partial(_tasks.pack, schema))
    stored.persist(StorageLevel.MEMORY_AND_DISK)
    return Cache(stored, stored.mapPartitions(_tasks.packed_blocks))


class Rounds:
    """The first round caches the columns that it reads."""

    def __init__(self, df: DataFrame, settings: Settings) -> None:
        self._df = df
        self._reading = [setting for setting in settings if setting[0] == "numeric-booleans"]
        self._cache: Cache | None = None

    def run(self, request: bytes, columns: list[int]) -> bytes:
        """Columns go by their numbers, which no name can confuse Spark about."""
        every_name, fan_in = self._df.columns, _tasks.FAN_IN
        names = {str(column): every_name[column] for column in columns}
        if self._cache is None:
            numbered = self._df.toDF(*map(str, range(len(every_name))))
            self._cache = cache_blocks(numbered.select(*names))
        task = partial(_tasks.answer, request, names, self._reading)
        replies = self._cache.blocks.mapPartitions(task)
        while (count := replies.getNumPartitions()) > fan_in:
            groups = replies.groupBy(lambda reply: reply.part // fan_in, -(-count // fan_in), int)
            replies = groups.map(_tasks.merge)
        return _tasks.joined(replies.collect())

    def close(self) -> None:
        if self._cache is not None:
            self._cache.stored.unpersist()
