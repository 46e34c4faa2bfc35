"""A table of the values that a double cannot carry, for the tests here and those of Spark."""

import csv
from decimal import Decimal

import numpy as np
import pyarrow as pa

ROWS = 500
GRADES = ["poor", "fair", "good", "best"]
ROLES = {"target": "y", "positive": 2**60 + 1, "categorical": ["shop", "account", "card"]}


def awkward_table(seed):
    """Neighbours in each column of identifiers, the outcome too, round to one double."""
    random = np.random.default_rng(seed)

    def neighbours(first, count):
        return [first + int(step) for step in random.integers(0, count, ROWS)]

    def with_gaps(cells):
        return [None if random.random() < 0.1 else cell for cell in cells]

    price = [
        Decimal(f"{random.integers(10**17)}{random.integers(10**5):05}e-18") for _ in range(ROWS)
    ]
    vip = random.random(ROWS) < 0.4
    y = random.random(ROWS) < 0.3 + vip / 3
    columns = {
        "shop": pa.array(with_gaps(neighbours(-(2 ** int(random.integers(55, 63))), 4))),
        "account": pa.array(neighbours(2**64 - 3, 3), pa.uint64()),
        "card": pa.array(neighbours(10**27, 3), pa.decimal128(38, 0)),
        "site": pa.array(neighbours(2**62, 6)),
        "price": pa.array(with_gaps(price), pa.decimal128(38, 18)),
        "vip": pa.array(with_gaps(vip.tolist())),
        "y": 2**60 + y,
    }
    return pa.table(columns)


def write_csv(table, folder):
    path = folder / "table.csv"
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(table.column_names)
        for row in table.to_pylist():
            writer.writerow("" if cell is None else str(cell).lower() for cell in row.values())
    return path
