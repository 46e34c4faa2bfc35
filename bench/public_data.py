"""Public data, raced when they lie in ../shared/data. Numbers are standardised and imputed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bench.data import indicators
from bench.problems import Ridge

FOLDER = Path(__file__).parents[2] / "shared/data"
FAILURE_MODES = ["TWF", "HDF", "PWF", "OSF", "RNF"]

# The file, its outcome, the columns to leave out, and how pandas must read it.
SETS: dict[str, tuple[str, object, list[str], dict[str, Any]]] = {
    "german": ("german/german.data", 20, [], {"sep": " ", "header": None}),
    "telco": ("telco/churn.csv", "Churn", ["customerID"], {"na_values": " "}),
    "ai4i": ("ai4i/ai4i2020.csv", "Machine failure", ["UDI", "Product ID", *FAILURE_MODES], {}),
    "criteo": ("clicks/criteo_train.tiny.csv", "Label", ["Id"], {}),
}


def prepared(column: Any) -> Any:
    if not pd.api.types.is_numeric_dtype(column):
        return pd.Categorical(pd.factorize(column, use_na_sentinel=False)[0])
    return ((column - column.mean()) / column.std()).fillna(0)


def load(name: str, _rows: int) -> Ridge:
    file, outcome, unused, reading = SETS[name]
    raw = pd.read_csv(FOLDER / file, **reading).drop(columns=unused)
    y = np.asarray(pd.factorize(raw.pop(outcome), sort=True)[0], float)
    table = pd.DataFrame({f"x{j}": prepared(raw[name]) for j, name in enumerate(raw)})
    return Ridge(indicators(table), y, table)


def found() -> dict[str, Callable[[int], Ridge]]:
    return {name: partial(load, name) for name in SETS if (FOLDER / SETS[name][0]).exists()}
