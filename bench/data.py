"""The data of the races, from one seed."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from bench.problems import Array, Lasso, Matrix, Ranking, Ridge, logistic

Codes = NDArray[np.int64]

SEED = 0
NEIGHBOUR_CORRELATION = 0.8
SCORE_MEAN, SCORE_DEVIATION = -1.5, 2.0
UNKIND_EVENT_RATE = 0.01
RARE_COLUMN_RATES = (1e-2, 3e-3, 1e-3, 3e-4, 1e-4)
LEVEL_COUNTS = (2, 3, 5, 10, 20, 40, 70, 130, 220, 500)
CLICK_LEVEL_COUNTS = np.geomspace(10, 100_000, 20).round().astype(int)
BREAST_CANCER = Path(__file__).parent.parent / "examples/wdbc.csv"


def correlate_neighbours(columns: Array) -> Array:
    for j in range(1, len(columns)):
        columns[j] *= np.sqrt(1 - NEIGHBOUR_CORRELATION**2)
        columns[j] += NEIGHBOUR_CORRELATION * columns[j - 1]
    return columns


def true_scores(random: np.random.Generator, x: Matrix) -> Array:
    """Scores of mean 0, to which half of the columns contribute."""
    weights = random.standard_normal(x.shape[1])
    weights[random.permutation(len(weights))[: len(weights) // 2]] = 0
    z = x @ weights
    return np.asarray((z - z.mean()) * SCORE_DEVIATION / z.std())


def outcomes(random: np.random.Generator, x: Matrix) -> Array:
    z = SCORE_MEAN + true_scores(random, x)
    return (random.random(len(z)) < logistic(z)).astype(float)


def intercept_for(rate: float, z: Array) -> float:
    low, high = -50.0, 50.0
    while high - low > 1e-3:
        middle = (low + high) / 2
        low, high = (middle, high) if logistic(z + middle).mean() < rate else (low, middle)
    return low


def kind(rows: int, width: int) -> Ridge:
    random = np.random.default_rng(SEED)
    x = np.ascontiguousarray(correlate_neighbours(random.standard_normal((width, rows))).T)
    return Ridge(x, outcomes(random, x))


def unkind(rows: int, width: int) -> Ridge:
    """Tails of Student's t with 3 degrees, a few 0/1 columns that are almost always 0 and matter
    when they are not, 1% events, and rows sorted by outcome."""
    random = np.random.default_rng(SEED)
    columns = correlate_neighbours(random.standard_t(3, (width, rows)))
    z = true_scores(random, columns[: -len(RARE_COLUMN_RATES)].T)
    for j, rate in enumerate(RARE_COLUMN_RATES, 1):
        columns[-j] = random.random(rows) < rate
        z += (2 if j % 2 else -2) * columns[-j]
    y = random.random(rows) < logistic(z + intercept_for(UNKIND_EVENT_RATE, z))
    order = np.argsort(y, kind="stable")
    return Ridge(np.ascontiguousarray(columns.T)[order], y[order].astype(float))


def breast_cancer(standardised: bool = True) -> Ridge:
    table = pd.read_csv(BREAST_CANCER)
    y = (table.pop("diagnosis") == "M").to_numpy(float)
    x = np.ascontiguousarray(table.to_numpy(float))
    return Ridge((x - x.mean(axis=0)) / x.std(axis=0) if standardised else x, y)


def zipf(random: np.random.Generator, levels: int, count: int) -> Codes:
    """The commonest level is not the first."""
    chances = 1 / np.arange(1, levels + 1)
    return random.permutation(levels)[random.choice(levels, count, p=chances / chances.sum())]


def indicators(table: Any) -> Matrix:
    """As scikit-learn's OneHotEncoder leaves a frame, with its numbers passed through."""
    places, values, width = [], [], 0
    for _, column in table.items():
        coded = isinstance(column.dtype, pd.CategoricalDtype)
        places.append(width + (column.cat.codes.to_numpy(np.int32) if coded else 0 * table.index))
        values.append(np.ones(len(column)) if coded else column.to_numpy(float))
        width += len(column.cat.categories) if coded else 1
    starts = np.arange(len(table) + 1, dtype=np.int32) * len(places)
    cells = (np.column_stack(values).ravel(), np.column_stack(places).astype(np.int32).ravel())
    return sparse.csr_matrix((*cells, starts), (len(table), width))


def from_columns(random: np.random.Generator, numbers: list[Array], codes: list[Codes]) -> Ridge:
    table = pd.DataFrame(
        {f"x{j}": column for j, column in enumerate(numbers)}
        | {f"g{j}": pd.Categorical(column) for j, column in enumerate(codes)}
    )
    x = indicators(table)
    return Ridge(x, outcomes(random, x), table)


def levels(rows: int) -> Ridge:
    random = np.random.default_rng(SEED)
    numbers = list(correlate_neighbours(random.standard_normal((10, rows))))
    return from_columns(random, numbers, [zipf(random, count, rows) for count in LEVEL_COUNTS])


def clicks(rows: int, nested: bool = False) -> Ridge:
    """Nested, every other column is a coarser view of the next: the domain of a site."""
    random = np.random.default_rng(SEED)
    codes = [zipf(random, count, rows) for count in CLICK_LEVEL_COUNTS]
    for j in range(0, len(codes) * nested, 2):
        codes[j] = zipf(random, CLICK_LEVEL_COUNTS[j], CLICK_LEVEL_COUNTS[j + 1])[codes[j + 1]]
    return from_columns(random, [], codes)


def text(rows: int, words: int = 100_000, length: int = 80) -> Ridge:
    """Documents of Zipf words as TF-IDF rows of length 1."""
    random = np.random.default_rng(SEED)
    documents = np.repeat(np.arange(rows), random.poisson(length, rows) + 1)
    cells = (documents, zipf(random, words, len(documents)))
    x = sparse.csr_matrix((np.ones(len(documents)), cells))
    x = x[:, x.getnnz(axis=0) > 0]
    x = x @ sparse.diags(1 + np.log(rows / x.getnnz(axis=0)))
    x = sparse.csr_matrix(sparse.diags(1 / sparse.linalg.norm(x, axis=1)) @ x).sorted_indices()
    return Ridge(x, outcomes(random, x))


def scattered(rows: int, width: int = 2500, share: float = 0.01) -> Ridge:
    """Normal entries in random cells. With more columns than rows, the classes are separated."""
    random = np.random.default_rng(SEED)
    x = sparse.random(rows, width, share, "csr", None, random, random.standard_normal)
    return Ridge(x, outcomes(random, x))


def one_column(rows: int, count: int = 5000) -> Ridge:
    """Five numbers, and a column of `count` levels that are equally common."""
    random = np.random.default_rng(SEED)
    numbers = list(random.standard_normal((5, rows)))
    return from_columns(random, numbers, [random.integers(0, count, rows)])


def text_lasso(rows: int) -> Lasso:
    problem = text(rows)
    return Lasso(problem.x, problem.y, np.ones(1))


def path(rows: int, width: int = 1000, count: int = 100) -> Lasso:
    """Down to 1% of the penalty at which every weight is 0."""
    problem = kind(rows, width)
    largest = np.abs(problem.x.T @ (problem.y - problem.y.mean())).max()
    return Lasso(problem.x, problem.y, 1 / np.geomspace(largest, largest / 100, count))


def ranking(rows: int) -> Ranking:
    random = np.random.default_rng(SEED)
    chances = logistic(SCORE_MEAN + SCORE_DEVIATION * random.standard_normal(rows))
    return Ranking(chances, (random.random(rows) < chances).astype(float))
