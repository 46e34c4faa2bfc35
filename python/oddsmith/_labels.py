"""The two classes of an array of labels, by scikit-learn's rules."""

from typing import Any

import numpy as np

from ._data import Array, as_column, is_gap, is_series
from ._errors import DataError


def _refuse(labels: Array, name: str) -> DataError:
    cells = labels.tolist()
    if any(is_gap(cell) or cell in (np.inf, -np.inf) for cell in cells):
        return DataError(f"{name} holds NaN, infinity or a missing label; remove those rows")
    if any(isinstance(cell, float) and not cell.is_integer() for cell in cells):
        return DataError(f"Unknown label type: {name} is continuous, where two classes are needed")
    if len({isinstance(cell, str) for cell in cells}) > 1:
        return DataError(f"{name} mixes text and numbers; convert the labels to one kind")
    classes = sorted(set(cells))
    listed = ", ".join(map(repr, classes[:5])) + (", ..." if len(classes) > 5 else "")
    return DataError(
        f"Only binary classification is supported. {name} has {len(classes)} classes ({listed}); "
        "compare one with the rest, or wrap the estimator in OneVsRestClassifier"
    )


def _is_label(cell: Any) -> bool:
    return cell.is_integer() if isinstance(cell, float) else cell is not None


def split_classes(values: Any, name: str) -> tuple[Array, Array]:
    """The one or two classes in sort order, and which rows have the last. It sorts no rows."""
    if is_series(values) and values.dtype.kind == "O":  # quicker than comparing objects
        codes, distinct = values.factorize(use_na_sentinel=False)
        classes, in_last = split_classes(distinct, name)
        return classes, in_last.take(codes)
    labels = as_column(name, values)
    if not len(labels):
        raise DataError(f"{name} is empty")
    try:
        in_first = labels == labels[0]
        other = int(in_first.argmin())
        in_other = labels == labels[other]
        pair = labels[[0, other]] if other else labels[:1].copy()
        cells = pair.tolist()
        found = np.count_nonzero(in_first) + (np.count_nonzero(in_other) if other else 0)
        if found == len(labels) and all(map(_is_label, cells)):
            return (pair, in_other) if cells[0] <= cells[-1] else (pair[::-1].copy(), in_first)
    except TypeError:  # labels that cannot be compared
        pass
    raise _refuse(labels, name)


def as_outcome(values: Any, classes: Array, in_last: Array) -> Array:
    """`in_last` or, where the library can read them as they lie, the labels themselves."""
    ready = type(values) is np.ndarray and values.ndim == 1 and values.dtype == np.float64
    return values if ready and classes.tolist() == [0, 1] else in_last
