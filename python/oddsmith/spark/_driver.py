"""The driver's part: each round that the library asks for is one Spark job."""

from functools import partial
from typing import Any

from pyspark import StorageLevel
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


class Rounds:
    """The first round packs the columns that it reads into blocks, which Spark caches."""

    def __init__(self, df: DataFrame, settings: Settings) -> None:
        self._df = df
        self._reading = [setting for setting in settings if setting[0] == "numeric-booleans"]
        self._blocks: DataFrame | None = None
        self._partitions = 0

    def _pack(self, columns: list[int]) -> DataFrame:
        """Columns go by their numbers, which no name can confuse Spark about."""
        numbered = self._df.toDF(*map(str, range(len(self._df.columns))))
        blocks = numbered.select(*map(str, columns)).mapInArrow(_tasks.pack, _tasks.BLOCKS)
        return blocks.persist(StorageLevel.MEMORY_AND_DISK)

    def run(self, request: bytes, columns: list[int]) -> bytes:
        if self._blocks is None:
            self._blocks = self._pack(columns)
            self._partitions = self._blocks.rdd.getNumPartitions()
        every_name = self._df.columns
        names = {str(column): every_name[column] for column in columns}
        task = partial(_tasks.answer, request, names, self._reading)
        replies, count = self._blocks.mapInArrow(task, _tasks.REPLIES), self._partitions
        while count > _tasks.FAN_IN:
            groups = replies.withColumn("part", (replies["part"] / _tasks.FAN_IN).cast("long"))
            replies = groups.groupBy("part").applyInArrow(_tasks.merge, _tasks.REPLIES)
            count = -(-count // _tasks.FAN_IN)
        return _tasks.joined(sorted(replies.collect()))

    def close(self) -> None:
        if self._blocks is not None:
            self._blocks.unpersist()
