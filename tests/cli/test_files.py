"""Files are written only when asked for, whole or not at all, and never over an input."""

import os
import subprocess

import pytest
from samples import people

WRITERS = [
    "fit data.csv -t y -o",
    "fit data.csv -t y --save-predictions",
    "predict data.csv -m m.json -o",
    "calibrate data.csv -m m.json -o",
]
PRINTERS = [
    "fit data.csv -t y",
    "fit data.csv -t y --json",
    "predict data.csv -m m.json",
    "explain -m m.json",
    "--help",
]


@pytest.fixture(autouse=True)
def _model(oddsmith):
    oddsmith.fit(people(), "-o m.json")


def test_nothing_is_written_unasked(oddsmith):
    for line in [*PRINTERS, "define --intercept 1", "calibrate data.csv -m m.json"]:
        oddsmith.run(line)
    assert oddsmith.files() == ["data.csv", "m.json"]


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("name", ["data.csv", "./data.csv", "symbolic", "hard"])
def test_the_data_is_never_overwritten(oddsmith, writer, name):
    before = oddsmith.read("data.csv")
    oddsmith.shell("ln -s data.csv symbolic; ln data.csv hard")
    assert "overwrite the data" in oddsmith.refusal(f"{writer} {name}", 2)
    assert oddsmith.read("data.csv") == before


@pytest.mark.parametrize(
    "line",
    [
        "fit - -t y -o data.csv < data.csv",
        "fit other.csv -t y --test data.csv -o data.csv",
        "fit data.csv -t y -o new --save-predictions ./new",
        "fit data.csv -t y -o m.json --save-predictions m.json",
        "predict data.csv -m m.json -o m.json",
    ],
)
def test_other_collisions_are_refused(oddsmith, line):
    assert "would overwrite" in oddsmith.shell(f"oddsmith {line}", code=2).stderr
    assert oddsmith.files() == ["data.csv", "m.json"]


def test_calibrate_may_replace_its_own_model(oddsmith):
    oddsmith.run("calibrate data.csv -m m.json -o copy.json")
    oddsmith.run("calibrate data.csv -m m.json -o m.json")
    assert oddsmith.read("m.json") == oddsmith.read("copy.json")


@pytest.mark.parametrize("path", ["nowhere/m.json", "nowhere/", "examples", "m.json/m.json"])
def test_an_unwritable_path_fails_before_any_reading(oddsmith, path):
    assert f"cannot write {path}" in oddsmith.refusal(f"fit absent.csv -t y -o {path}", 1)


@pytest.mark.parametrize("writer", WRITERS)
def test_a_full_disk_keeps_the_older_file(oddsmith, writer):
    oddsmith.write("out", "older")
    done = oddsmith.shell(f"ulimit -f 0; oddsmith {writer} out", code=1)
    assert "cannot write out" in done.stderr
    assert oddsmith.read("out") == b"older"
    assert oddsmith.files() == ["data.csv", "m.json", "out"]


@pytest.mark.parametrize("writer", WRITERS)
def test_a_full_device_is_an_error(oddsmith, writer):
    assert "No space left" in oddsmith.refusal(f"{writer} /dev/full", 1)


@pytest.mark.parametrize("line", PRINTERS)
def test_a_full_standard_output_is_an_error(oddsmith, line):
    assert "No space left" in oddsmith.shell(f"oddsmith {line} > /dev/full", code=1).stderr


def into_closed_pipe(oddsmith, line):
    reader, writer = os.pipe()
    os.close(reader)
    process = oddsmith.start(line, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    return process.communicate()[1]


@pytest.mark.parametrize("line", PRINTERS)
def test_a_closed_pipe_is_quiet(oddsmith, line):
    assert into_closed_pipe(oddsmith, line) == b""


def test_a_closed_pipe_does_not_cost_the_model(oddsmith):
    into_closed_pipe(oddsmith, "fit data.csv -t y -o again.json")
    assert oddsmith.read("again.json") == oddsmith.read("m.json")


def test_predict_writes_the_same_to_a_file(oddsmith):
    printed = oddsmith.run("predict data.csv -m m.json -o -").stdout
    assert oddsmith.run("predict data.csv -m m.json -o out.csv").stdout == ""
    assert oddsmith.read("out.csv").decode() == printed


def test_a_bad_last_row_leaves_no_half_scored_file(oddsmith):
    header, _, rows = oddsmith.read("data.csv").partition(b"\n")
    oddsmith.write("long.csv", header + b"\n" + rows * 200 + b"1,2\n")
    assert "80002" in oddsmith.refusal("predict long.csv -m m.json -o out.csv", 1).replace(",", "")
    assert oddsmith.files() == ["data.csv", "long.csv", "m.json"]
