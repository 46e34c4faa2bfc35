"""What export refuses, where it writes, and what only C and ONNX have to mind."""

import json
import re

import pytest
from random_models import LEVELS, NAMES, Builder, Case, random_case
from targets import WARNINGS, assert_agreement, compile_c, predictions


def save_numbers(oddsmith, names):
    builder = Builder()
    for name in names:
        builder.effect("number", builder.column(name, fill=0))
    oddsmith.write("model.json", json.dumps(builder.model(lambda: 1)))


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("", "export needs --to c, sql, onnx, scorecard, risk-table or pmml"),
        ("--to java", "c|sql|onnx|scorecard|risk-table|pmml, not 'java'"),
        ("--to sql --dialect oracle", "sqlite|postgres|duckdb|spark, not 'oracle'"),
        ("--to c --dialect duckdb", "--dialect is only for --to sql"),
        ("--to onnx --table t", "--table is only for --to sql"),
        ("--to sql --pdo 40", "--pdo needs --points"),
        ("--to c --pdo 40", "--pdo is only for --to scorecard"),
        ("--to scorecard --threshold 0.2", "--threshold is only for --to c, sql or onnx"),
        ("--to scorecard --pdo 0", "--pdo takes a number above 0"),
        ("--to scorecard --pdo 1e300", "too large to add up exactly"),
        ("--to sql --threshold f1", "needs labelled rows"),
        ("--to sql --table bank.", "a name in 'bank.' is empty"),
        ("--to c --prefix 2nd", "--prefix takes"),
        ("--to c --prefix 'a b'", "--prefix takes"),
        ("--to c data.csv", "'data.csv' is left over"),
    ],
)
def test_wrong_usage_is_named_and_leaves_the_old_file(oddsmith, flags, words):
    oddsmith.run("define --coef city=Rome=1 -o model.json")
    oddsmith.write("out", "old")
    assert words in oddsmith.refusal(f"export -m model.json -o out {flags}", 2)
    assert oddsmith.files() == ["model.json", "out"]
    assert oddsmith.read("out") == b"old"


def test_a_scale_without_points_is_refused(oddsmith):
    oddsmith.run("define --coef city=Rome=1 -o model.json")
    assert "needs --points" in oddsmith.refusal(
        "predict - -m model.json --pdo 9", 2, "city\nRome\n"
    )


@pytest.mark.parametrize(("name", "words"), [("", "has no name"), ("probability", "--prefix")])
def test_a_column_that_onnx_cannot_name_is_refused(oddsmith, name, words):
    save_numbers(oddsmith, ["x", name])
    assert words in oddsmith.refusal("export -m model.json --to onnx", 1)


@pytest.mark.parametrize("to", ["c", "sql", "onnx", "scorecard"])
def test_a_file_and_standard_output_get_the_same_bytes(oddsmith, to):
    random_case(1, kinds=("bins", "levels")).save(oddsmith)
    line = f"export -m model.json --to {to}"
    assert oddsmith.run(f"{line} -o named").stdout == ""
    oddsmith.shell(f"oddsmith {line} > piped")
    assert oddsmith.read("named") == oddsmith.read("piped") != b""
    assert "would overwrite the model" in oddsmith.refusal(f"{line} -o model.json", 2)


@pytest.mark.plain_build
def test_every_awkward_name_and_level_stays_text(oddsmith, target):
    builder = Builder(positive="*/ '\\", negative='"; --')
    for name in NAMES:
        builder.effect("levels", builder.column(name, levels=LEVELS))
    rows = {
        name: [LEVELS[(i + j) % len(LEVELS)] for i in range(len(LEVELS))]
        for j, name in enumerate(NAMES)
    }
    weights = ((k * k % 101 - 50) / 200 for k in range(10**6))
    case = Case(builder.model(weights.__next__), rows, table='*/ "my" t.able')
    case.save(oddsmith)
    expected = predictions(oddsmith)
    assert len({label for _, label in expected}) == 2
    assert_agreement(target(case), expected)


def test_members_are_named_as_the_docs_say(oddsmith):
    members = {
        "Torque [Nm]": "torque_nm",
        "a b": "a_b_2",
        "a_b": "a_b",
        "int": "int_",
        "2nd": "column_2nd",
        "年齢": "column",
    }
    save_numbers(oddsmith, members)
    source = oddsmith.run("export -m model.json --to c").stdout
    struct = source[: source.index("} model_row;")]
    assert re.findall(r"double (\w+);", struct) == list(members.values())


@pytest.mark.plain_build
def test_the_c_file_needs_only_math_h_and_two_fit_in_one_program(oddsmith):
    random_case(2).save(oddsmith)
    for prefix in ("risk", "churn"):
        oddsmith.run(f"export -m model.json --to c --prefix {prefix} -o {prefix}.c")
    assert re.findall(r"#include (.*)", oddsmith.read("risk.c").decode()) == ["<math.h>"]
    oddsmith.write("both.c", '#include "risk.c"\n#include "churn.c"\n')
    compile_c(oddsmith, f"-std=c99 -O2 -fno-stack-protector {WARNINGS} -c both.c")
    needed = oddsmith.shell("nm --undefined-only --just-symbols both.o").stdout.split()
    assert set(needed) == {"exp", "log1p"}
    compile_c(oddsmith, "-x c++ -Wall -Wextra -Werror -fsyntax-only both.c")
