"""Public data, raced when they lie in ../shared/data. A table is given to every entrant as users
prepare it: numbers standardised and imputed, and a 0/1 column for each level."""

import lzma
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.datasets import load_svmlight_file
from sklearn.feature_extraction.text import TfidfVectorizer

from bench.data import indicators
from bench.problems import Ridge

FOLDER = Path(__file__).parents[2] / "shared/data"
SENTENCES = FOLDER / "banking77/train.csv.xz"
FAILURE_MODES = ["TWF", "HDF", "PWF", "OSF", "RNF"]
MOST_DENSE_COLUMNS = 2000  # past this, users keep the 0/1 columns sparse


def prepared(column: Any) -> Any:
    if not pd.api.types.is_numeric_dtype(column):
        return pd.Categorical(pd.factorize(column, use_na_sentinel=False)[0])
    return ((column - column.mean()) / column.std()).fillna(0)


class Table(NamedTuple):
    file: str
    outcome: object
    unused: tuple[str, ...] = ()
    dialect: Mapping[str, Any] = MappingProxyType({})


TABLES = {
    "german": Table("german/german.data", 20, (), {"sep": " ", "header": None}),
    "telco": Table("telco/churn.csv", "Churn", ("customerID",), {"na_values": " "}),
    "ai4i": Table("ai4i/ai4i2020.csv", "Machine failure", ("UDI", "Product ID", *FAILURE_MODES)),
    "criteo": Table("clicks/criteo_train.tiny.csv", "Label", ("Id",)),
    "adult": Table("adult/adult.data.xz", 14, (), {"header": None, "skipinitialspace": True}),
    "spambase": Table("spambase/spambase.data.xz", 57, (), {"header": None}),
    "bank": Table("bank/bank.csv.xz", "y", (), {"sep": ";"}),
    "credit-card": Table(
        "credit-card/UCI_Credit_Card.csv.xz", "default.payment.next.month", ("ID",)
    ),
    "framingham": Table("framingham/framingham.csv", "TenYearCHD"),
}


def has_table(name: str) -> bool:
    return (FOLDER / TABLES[name].file).exists()


def raw_table(name: str) -> tuple[Any, Any]:
    """The features as they are read, and the outcome as 0 and 1."""
    file, outcome, unused, dialect = TABLES[name]
    raw = pd.read_csv(FOLDER / file, **dialect).drop(columns=[*unused])
    y = np.asarray(pd.factorize(raw.pop(outcome), sort=True)[0], float)
    return raw, y


def of_table(name: str) -> Ridge:
    raw, y = raw_table(name)
    x = indicators(pd.DataFrame({f"x{j}": prepared(raw[column]) for j, column in enumerate(raw)}))
    x.eliminate_zeros()
    return Ridge(x.toarray() if x.shape[1] <= MOST_DENSE_COLUMNS else x, y)


def tables(*names: str) -> dict[str, tuple[str, Callable[[Path], Ridge]]]:
    return {
        name: (TABLES[name].file, partial(lambda name, _: of_table(name), name)) for name in names
    }


def libsvm(path: Path) -> Ridge:
    with lzma.open(path) as file:
        x, y = load_svmlight_file(file)
    x.indices, x.indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)
    return Ridge(x, (y > 0).astype(float))


def tf_idf(path: Path, longest: int = 1, rows: int | None = None) -> Ridge:
    """Phrases of up to `longest` words, and the commonest class against the rest."""
    sentences = pd.read_csv(path)
    if rows:
        sentences = sentences.sample(rows, random_state=0)
    x = TfidfVectorizer(ngram_range=(1, longest)).fit_transform(sentences["text"])
    classes = sentences["category"]
    return Ridge(x.sorted_indices(), (classes == classes.mode()[0]).to_numpy(float))


SETS: dict[str, tuple[str, Callable[[Path], Ridge]]] = {
    **tables("german", "telco", "ai4i", "criteo", "adult"),
    "a9a": ("libsvm/a9a.xz", libsvm),
    **tables("spambase", "bank", "credit-card"),
    "words": ("banking77/train.csv.xz", tf_idf),
    "phrases": ("banking77/train.csv.xz", partial(tf_idf, longest=3, rows=4000)),
}


@cache
def load(name: str, _rows: int = 0) -> Ridge:
    file, read = SETS[name]
    return read(FOLDER / file)


def found() -> dict[str, Callable[[int], Ridge]]:
    return {name: partial(load, name) for name in SETS if (FOLDER / SETS[name][0]).exists()}
