"""Cells that an engine spells, compares or computes in its own way, in a table of one column x."""

import pytest
from targets import assert_agreement, predictions

LEVELS = ["0.0001", "10000000", "1e15", "-2.5e-7", "7", "9007199254740993", "(missing)"]
NUMBERED = " ".join(f"--coef 'x={level}={k + 1}e-1'" for k, level in enumerate([*LEVELS, "other"]))
CASED = "--coef x=a=1 --coef x=A=2 --coef x=Rome=3 --coef x=Oslo=0 --coef x=İ=4 --coef x=i=5"

# The terms, the column's type, and its cells.
LEVEL_CASES = [
    (NUMBERED, "double", ["0.0001", "10000000", "1e15", "-2.5e-7", "7", "0.00011", ""]),
    (NUMBERED, "decimal(20, 8)", ["0.0001", "10000000", "-0.00000025", "7", "8"]),
    (NUMBERED, "bigint", ["10000000", "1000000000000000", "9007199254740993", "9007199254740992"]),
    (NUMBERED, "text", ["07", "7.00", "1E-4", "7d", "0x7", "1e999", "1e-999", "n/a", " other "]),
    ("--coef x=True=1 --coef x=False=2", "boolean", ["true", "false", ""]),
    ("--coef x=TRUE=1 --coef x=FALSE=2", "double", ["1", "0", "2"]),
    ("--coef x=1=1 --coef x=0=2 --coef x=other=0", "boolean", ["true", "false"]),
    ("--coef x=1 --coef 'x=(missing)=2'", "boolean", ["true", "false", ""]),
    (CASED, "text", ["a", "A", "Rome", "ROME", "oslo", "İ", "i", "b"]),
    (CASED, "blind", ["a", "A", "Rome", "ROME", "oslo", "İ", "i", "b"]),
    ("--coef x=1 --coef 'x=(missing)=2'", "text", ["1.5", " 2 ", "NA", "null", "?", "", "1e-999"]),
    ("--coef x=1e-9 --coef x:x=0.01", "double", ["5e-324", "-1e-200", "1e-160", "1e100", "3"]),
]

# Of these cells, all but the last leave their row without a score.
VOID_CASES = [
    ("--coef x=1e10", "double", ["1e300", "-1.7e308", "1e-10"]),
    ("--coef x:x=1", "double", ["1e200", "1"]),
    ("--coef x=1 --coef 'log1p(x)=1' --coef x:x=1", "double", ["1.7e308", "1"]),
    ("--coef x=1 --coef 'x=(missing)=2'", "text", ["abc", "12 kg", "1e999", "1"]),
    ("--coef 'x=[0,inf)=1'", "text", ["abc", "1e999", "1"]),
    ("--coef x=0 --coef 'x=(missing)=2'", "text", ["abc", "NA"]),
]

level_cases = pytest.mark.parametrize(("terms", "kind", "cells"), LEVEL_CASES)
void_cases = pytest.mark.parametrize(("terms", "kind", "cells"), VOID_CASES)


def literal(kind, cell):
    if kind in ("text", "blind"):
        return f"'{cell}'"
    return cell or "NULL"


def check(oddsmith, run, terms, kind, cells, void=0):
    """`run` takes the column's kind and its cells as SQL. The first `void` rows have no score."""
    oddsmith.run(f"define {terms} -o model.json")
    oddsmith.write("rows.csv", {"x": cells[void:], "other": ["o"] * (len(cells) - void)})
    found = [tuple(pair) for pair in run(kind, [literal(kind, cell) for cell in cells])]
    assert found[:void] == [(None, None)] * void
    assert_agreement(found[void:], predictions(oddsmith))
