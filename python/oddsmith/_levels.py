"""Warnings for the columns that the estimator reads as levels where numbers may have been meant."""

import re
from collections.abc import Iterator

from . import _core
from ._errors import Notice, warn

_KINDS = {
    "numbers as text or as categories": (
        re.compile(r"[-+]?([0-9][0-9,]*\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?|true|false", re.I),
        "convert it to a numeric type",
    ),
    "dates": (
        re.compile(r"([0-9]{4}[-/][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{2}).*"),
        "make a number of it, such as an age",
    ),
}


def _levels_by_column(columns: list[str], terms: list[str]) -> Iterator[tuple[str, list[str]]]:
    """A column's terms come together: its name alone, or column=level for each level."""
    place = 0
    for column in columns:
        if terms[place : place + 1] == [column]:
            place += 1
            continue
        first, prefix = place, f"{column}="
        while place < len(terms) and terms[place].startswith(prefix):
            place += 1
        yield column, [term.removeprefix(prefix) for term in terms[first:place]]


def warn_of_levels(model: "_core.Model") -> None:
    """For a model without bins or products."""
    columns, terms = _core.model_column_names(model), _core.model_term_names(model)[1:]
    for column, levels in _levels_by_column(columns, terms):
        for kind, (form, remedy) in _KINDS.items():
            if 2 * sum(form.fullmatch(level) is not None for level in levels) > len(levels):
                message = (
                    f"[as-levels] {column} holds {kind}, so it gets a coefficient for each of its "
                    f"levels ({len(levels)}), and the coefficients do not line up with the columns "
                    f"of X; for one coefficient, {remedy}"
                )
                warn(Notice(message, "as-levels", column))
