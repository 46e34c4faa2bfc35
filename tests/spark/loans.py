"""A small table with every kind of column, and the partitions that it is to lie in."""

import numpy as np
import pyarrow as pa

ROWS = 6000
PARTITION_ENDS = [5200, 5200, 5990, ROWS]  # a large one, an empty one, and a tiny one


def loans():
    random = np.random.default_rng(0)
    age, income = random.normal(40, 12, ROWS), random.lognormal(10, 1, ROWS)
    city = random.choice(["Rome", "Oslo", "Lima", None], ROWS, p=[0.5, 0.3, 0.15, 0.05])
    city[5200:5990:4] = "Åre"
    z = -1 + (age - 40) / 10 - np.log(income / 2e4) / 2 + (city == "Oslo") - (city == "Åre")
    late = random.random(ROWS) < 1 / (1 + np.exp(-z))
    late[5990:] = False
    return pa.table(
        {
            "age": pa.array(age, mask=random.random(ROWS) < 0.05),
            "net.`income`": income,
            "city": pa.array(city, pa.string()),
            "rooms": random.integers(1, 40, ROWS),
            "copies": random.integers(0, 4, ROWS),
            "half": random.integers(0, 2, ROWS),
            "status": np.where(late, "late", "paid"),
        }
    )


def partitioned(spark, table, ends=PARTITION_ENDS):
    """Each executor makes its own partitions, which are exactly those between `ends`."""
    starts = [0, *ends[:-1]]

    def rows(batches):
        for batch in batches:
            for k in batch["id"].to_pylist():
                yield from table.slice(starts[k], ends[k] - starts[k]).to_batches(500)

    schema = spark.createDataFrame(table.slice(0, 0)).schema
    return spark.range(0, len(ends), 1, len(ends)).mapInArrow(rows, schema)
