"""The distinct values of an array, and each row's place among them, sorting no rows if it can."""

import numpy as np

from ._data import Array


def _of_objects(labels: Array) -> tuple[Array, Array]:
    cells = labels.tolist()
    places = {cell: place for place, cell in enumerate(sorted({*cells}))}
    return (
        np.fromiter(places, object, len(places)),
        np.fromiter(map(places.__getitem__, cells), np.intp, len(cells)),
    )


def _small_integers(labels: Array) -> tuple[int, Array] | None:
    """The least label and each one's step above it, if they are whole and fewer than the rows."""
    low, high = labels.min().item(), labels.max().item()
    if not (-(2**31) < low <= high < 2**31 and high - low < len(labels)):
        return None
    whole = labels.astype(np.intp, copy=False)
    if labels.dtype.kind == "f" and (whole != labels).any():
        return None
    return int(low), whole - int(low)


def distinct_values(labels: Array) -> tuple[Array, Array]:
    """As np.unique with return_inverse."""
    if labels.dtype.kind == "O":
        return _of_objects(labels)
    if labels.dtype.kind in "iuf" and (found := _small_integers(labels)):
        low, steps = found
        present = np.bincount(steps) > 0
        classes = (np.flatnonzero(present) + low).astype(labels.dtype)
        return classes, steps if present.all() else (present.cumsum() - 1).take(steps)
    classes = np.unique(labels)
    return classes, classes.searchsorted(labels)
