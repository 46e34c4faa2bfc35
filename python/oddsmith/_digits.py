"""Integers and decimals that have more digits than a float holds, as the library's fixed point."""

from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_LONG = 10**15  # a float tells apart all numbers of up to 15 digits
_WIDEST, _MOST_DIGITS = 32, 76  # bytes of a cell, and the digits that always fit in them


class FixedPoint(NamedTuple):
    """Signed integers of `width` bytes, the low byte first, in units of 10^-decimals."""

    cells: NDArray[np.uint8]
    width: int
    decimals: int


def has_long_numbers(numbers: NDArray[Any]) -> bool:
    """Whether integers would lose digits as floats, or floats may have lost them."""
    if numbers.dtype.kind not in "iuf" or numbers.itemsize < 8 or not numbers.size:
        return False
    low, high = np.fmin.reduce(numbers, axis=None), np.fmax.reduce(numbers, axis=None)
    return bool(high >= _LONG or float(low) <= -_LONG)


def of_integers(integers: NDArray[Any]) -> FixedPoint:
    """Unsigned ones get a high word, which leaves room for a sign."""
    if integers.dtype.kind == "i":
        return FixedPoint(np.require(integers, "<i8", "C").view(np.uint8), 8, 0)
    words = np.zeros((len(integers), 2), "<u8")
    words[:, 0] = integers
    return FixedPoint(words.ravel().view(np.uint8), 16, 0)


def of_objects(numbers: list[Any]) -> FixedPoint | None:
    """None where floats hold them all, or where the widest cell cannot."""
    exact = [
        number if isinstance(number, Decimal) else Decimal(int(number))
        for number in numbers
        if not isinstance(number, float | np.floating)
    ]
    if all(len(n.as_tuple().digits) <= 15 and n.adjusted() < 15 for n in exact):
        return None
    exact = [Decimal(str(number)) for number in numbers]
    if not all(number.is_finite() for number in exact):
        return None
    decimals = max(0, *(-int(number.as_tuple().exponent) for number in exact))
    if max(0, *(number.adjusted() for number in exact)) + decimals >= _MOST_DIGITS:
        return None
    wholes = (top * 10**decimals // bottom for top, bottom in map(Decimal.as_integer_ratio, exact))
    cells = b"".join(whole.to_bytes(_WIDEST, "little", signed=True) for whole in wholes)
    return FixedPoint(np.frombuffer(cells, np.uint8), _WIDEST, decimals)
