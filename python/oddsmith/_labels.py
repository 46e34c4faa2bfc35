"""The classes of an array of labels, by scikit-learn's rules."""

from typing import Any

import numpy as np

from ._data import Array, as_column, is_gap, is_series
from ._distinct import distinct_values
from ._errors import DataError


def _refuse(labels: Array, name: str) -> DataError:
    cells = labels.tolist()
    if any(is_gap(cell) or cell in (np.inf, -np.inf) for cell in cells):
        return DataError(f"{name} holds NaN, infinity or a missing label; remove those rows")
    if any(isinstance(cell, float) and not cell.is_integer() for cell in cells):
        return DataError(f"Unknown label type: {name} is continuous, where classes are needed")
    return DataError(f"{name} mixes text and numbers; convert the labels to one kind")


def _is_label(cell: Any) -> bool:
    return cell.is_integer() if isinstance(cell, float) else not is_gap(cell)


def _distinct(labels: Array) -> tuple[Array, Array]:
    """Two classes take two comparisons, and no rows are sorted."""
    in_first = labels == labels[0]
    other = int(in_first.argmin())
    if not other and in_first[0]:
        return labels[:1].copy(), ~in_first
    in_other = labels == labels[other]
    if np.count_nonzero(in_first) + np.count_nonzero(in_other) == len(labels):
        pair = labels[[0, other]]
        cells = pair.tolist()
        return (pair, in_other) if cells[0] <= cells[1] else (pair[::-1].copy(), in_first)
    return distinct_values(labels)


def number_classes(values: Any, name: str) -> tuple[Array, Array]:
    """The classes in sort order, and each row's place among them: a boolean, up to two classes."""
    if is_series(values) and values.dtype.kind == "O":  # quicker than comparing objects
        codes, distinct = values.factorize(use_na_sentinel=False)
        classes, places = number_classes(distinct, name)
        return classes, places.take(codes)
    labels = as_column(name, values)
    if not len(labels):
        raise DataError(f"{name} is empty")
    try:
        classes, places = _distinct(labels)
        if all(map(_is_label, classes.tolist())):
            return classes, places
    except TypeError:  # labels that cannot be compared
        pass
    raise _refuse(labels, name)


def listed(classes: Array) -> str:
    return ", ".join(map(repr, classes[:5].tolist())) + (", ..." if len(classes) > 5 else "")


def split_classes(values: Any, name: str) -> tuple[Array, Array]:
    """The one or two classes in sort order, and which rows have the last."""
    classes, places = number_classes(values, name)
    if len(classes) > 2:
        raise DataError(
            f"{name} has {len(classes)} classes ({listed(classes)}), and this takes two; compare "
            "one with the rest"
        )
    return classes, places if len(classes) == 2 else ~places


def as_outcome(values: Any, classes: Array, places: Array) -> Array:
    """`places` or, where the library can read them as they lie, the labels themselves."""
    ready = type(values) is np.ndarray and values.ndim == 1 and values.dtype == np.float64
    return values if ready and classes.tolist() == [0, 1] else places
