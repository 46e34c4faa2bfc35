"""y, sample_weight and class_weight as columns of the library's data."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ._data import Array, Data, Floats
from ._errors import DataError, UsageError
from ._labels import as_outcome, listed, number_classes
from ._matrices import is_number, require
from ._options import Settings

ClassWeight = Mapping[Any, float] | str | None

# A class without weight has its optimum at an intercept of -inf, and the library leaves it out.
# This share of the weight keeps its place in the model.
LEAST_SHARE = 1e-10


def row_weights(sample_weight: Any, rows: int) -> Floats:
    if is_number(sample_weight):
        sample_weight = np.full(rows, sample_weight)
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.shape != (rows,):
        raise DataError(f"sample_weight has the shape {weights.shape}, but there are {rows} rows")
    if not weights.any():
        raise DataError("every sample_weight is zero, so no row counts")
    return weights


def _class_factors(class_weight: Mapping[Any, float], classes: Array) -> Floats:
    labels = classes.tolist()
    strangers = [label for label in class_weight if label not in labels]
    if strangers and not all(label in class_weight for label in labels):
        raise UsageError(f"class_weight names {strangers}, but the classes are {labels}")
    factors = [class_weight.get(label, 1) for label in labels]
    sound = all(is_number(factor) and 0 <= factor < np.inf for factor in factors) and any(factors)
    require(sound, "class_weight", class_weight, "0 or more for each class, and not 0 for all")
    return np.array(factors, dtype=np.float64)


def _ranks(classes: Array, order: Sequence[Any]) -> Array:
    """Each class's place among those of `order` that occur."""
    places = {label: place for place, label in enumerate(order)}
    require(len(places) == len(order), "order", order, "a list with each class once")
    strangers = np.array([label not in places for label in classes.tolist()])
    if strangers.any():
        raise UsageError(f"y has labels that `order` does not list: {listed(classes[strangers])}")
    return np.argsort([places[label] for label in classes.tolist()]).argsort()


class Outcome:
    """Adds the columns to `data`, and has the `settings` that name them.

    `classes` is in sort order. The model's labels are 0, 1, ...: a class's place in `classes` or,
    given an `order`, its `ranks`. With `folded`, `train_on` may choose the rows later.
    """

    def __init__(
        self,
        data: Data,
        labels: Any,
        sample_weight: Any,
        class_weight: ClassWeight,
        order: Sequence[Any] | None = None,
        folded: bool = False,
    ) -> None:
        self.classes, self.places = classes, places = number_classes(labels, "y")
        if len(places) != data.rows:
            raise DataError(
                "Found input variables with inconsistent numbers of samples: "
                f"y has {len(places)} values, but X has {data.rows} rows"
            )
        if len(classes) < 2:
            raise DataError(f"y has only one class, {listed(classes)}; a fit needs rows of two")
        self.data = data
        target = data.spare_name("y")
        self.settings: Settings = [("target", target)]
        if order is None:
            data.add_numbers(target, as_outcome(labels, classes, places))
            self.settings += [("family", "multinomial")] * (len(classes) > 2)
        else:
            self.ranks = _ranks(classes, order)
            data.add_numbers(target, self.ranks.take(places))
            self.settings.append(("family", "ordinal"))

        self.weightless = np.zeros(len(classes), dtype=bool)
        weights = self._weigh(sample_weight, class_weight, folded)
        if weights is not None:
            self._whole = weights
            self._weights = weights.copy() if folded else self._with_every_class(weights)
            name = data.spare_name("sample_weight")
            data.add_numbers(name, self._weights)
            self.settings.append(("weights", name))

    def _totals(self, weights: Floats | None) -> Array:
        return np.bincount(self.places, weights, len(self.classes))

    def _weigh(self, sample_weight: Any, class_weight: ClassWeight, folded: bool) -> Floats | None:
        rows = len(self.places)
        weights = None if sample_weight is None else row_weights(sample_weight, rows)
        if class_weight is None:
            return np.ones(rows) if folded and weights is None else weights
        if isinstance(class_weight, Mapping):
            factors = _class_factors(class_weight, self.classes)
        else:
            balanced = isinstance(class_weight, str) and class_weight == "balanced"
            require(balanced, "class_weight", class_weight, 'a dict, "balanced" or None')
            totals = self._totals(weights)
            if not folded and totals.all():
                self.settings.append(("class-weight", "balanced"))
                return weights
            factors = totals[totals != 0].mean() / np.where(totals != 0, totals, np.inf)
        by_row: Floats = np.abs(factors).take(self.places)
        return by_row if weights is None else weights * by_row

    def _with_every_class(self, weights: Floats) -> Floats:
        self.weightless[:] = False
        if weights.all():
            return weights
        totals = self._totals(weights)
        if totals.all() or not 0 < totals.sum() < np.inf:
            return weights
        self.weightless = totals == 0
        least = np.where(self.weightless, LEAST_SHARE * totals.sum() / self._totals(None), 0)
        return weights + least.take(self.places)

    def train_on(self, rows: Array | slice) -> None:
        """Gives the other rows no weight, so that a fold needs no copy of X."""
        count = len(self._whole)
        times = np.bincount(np.arange(count)[rows], minlength=count)
        self._weights[:] = self._with_every_class(self._whole * times)
