"""Holds a result of oddsmith's to the figures that R gives under the same keys."""

import pytest

# A small p-value magnifies the relative error of its statistic, by about the square of z.
P_VALUE_FACTOR = 100


def assert_figures(found, expected, rel=1e-8):
    """The tolerance is only relative, so a coefficient that R puts at 0 must be exactly 0."""
    assert expected
    for key, value in expected.items():
        tolerance = rel * P_VALUE_FACTOR if key.endswith("p_value") else rel
        assert found[key] == pytest.approx(value, rel=tolerance, abs=0), key


def assert_rows(rows, expected, rel=1e-8):
    """`rows` is a list of the JSON, and `expected` has a vector for some of its keys."""
    assert_figures({key: [row[key] for row in rows] for key in expected}, expected, rel)
