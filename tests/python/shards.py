"""The fit that Spark runs, with a loop over slices for Spark, and a table to try it on."""

from itertools import pairwise

import numpy as np
import pyarrow as pa

import oddsmith
from oddsmith import _core
from oddsmith._data import read
from oddsmith._options import settings_for

ROWS = 4000
CUTS = [0, 0, 2500, 2500, 2501, 3300, 3900, ROWS]


def fit_shards(table, cuts=CUTS, sizes=None, **options):
    """`sizes` gains the bytes of each round's request and answers."""
    settings = settings_for("fit", {"target": "y", "charts": True} | options)

    def run_round(request, columns):
        answers = b""
        for first, end in pairwise(cuts):
            shard = read(table.select(columns).slice(first, end - first), settings)
            answers += _core.shard_answer(request, shard.handle, first, [])
        if sizes is not None:
            sizes.append((len(request), len(answers)))
        return answers

    columns = read(table.slice(0, 0), settings)
    return oddsmith.FitResult(*_core.fit_shards(columns.handle, run_round, settings))


def make_table(**changes):
    """Its shards differ: in their levels, means and missing values, and whether any row counts."""
    random = np.random.default_rng(1)
    x = random.normal(size=ROWS) + (np.arange(ROWS) > 3300)
    city = random.choice(["Rome", "Oslo", "NA", None], ROWS, p=[0.6, 0.3, 0.05, 0.05])
    city[3300:3900:3] = "Lima"
    city[3950] = "Uncounted"
    z = x - 1 + (city == "Oslo")
    y = np.where(random.random(ROWS) < 1 / (1 + np.exp(-z)), "yes", "no").astype(object)
    y[3950] = y[2500] = None
    columns = {
        "x": pa.array(x, mask=(np.arange(ROWS) < 2500) & (random.random(ROWS) < 0.1)),
        "far": 1e9 + random.normal(size=ROWS),
        "city": pa.array(city, pa.string()),
        "grade": random.choice([2, 10, 11], ROWS),
        "vip": random.random(ROWS) < 0.3,
        "by_shard": np.searchsorted(CUTS, np.arange(ROWS), "right") * 7.5,
        "w": np.where(np.arange(ROWS) < 3900, random.integers(0, 5, ROWS) / 2, 0),
        "fold": random.choice(["a", "b", "c"], ROWS),
        "y": pa.array(y, pa.string()),
    }
    return pa.table(columns | changes)


def notices(result):
    return [(notice.code, notice.column) for notice in result.notices]
