"""The two classes of an array of labels, by scikit-learn's rules."""

from typing import Any

import numpy as np

from ._data import Array, is_gap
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


def split_classes(labels: Array, name: str) -> tuple[Array, Array]:
    """The one or two classes in sort order, and which rows have the last. It sorts no rows."""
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
