"""On a terminal: colour, the progress bar, users' text, and Ctrl-C."""

import contextlib
import fcntl
import os
import pty
import re
import select
import signal
import struct
import subprocess
import termios
import time

import numpy as np
import pytest
from samples import numbers, people

XTERM = {"TERM": "xterm", "NO_COLOR": ""}
ENDLESS_FIT = "fit data.csv -t y --solver gd --steps 10000000 -o m.json"


def start_on_terminal(oddsmith, line, env, columns=120):
    screen, device = pty.openpty()
    fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", 50, columns, 0, 0))
    process = oddsmith.start(line, env, stdout=device, stderr=device)
    os.close(device)
    return process, screen


def read_screen(screen, until=None):
    shown, deadline = b"", time.monotonic() + 60
    with contextlib.suppress(OSError):  # Linux's word for a terminal that was closed
        while not (until and until in shown):
            assert time.monotonic() < deadline, "the command hangs"
            if select.select([screen], [], [], 1)[0]:
                shown += os.read(screen, 65536)
    return shown.decode().replace("\r\n", "\n")


def on_terminal(oddsmith, line, env=XTERM, columns=120):
    process, screen = start_on_terminal(oddsmith, line, env, columns)
    shown = read_screen(screen)
    os.close(screen)
    process.wait()
    return shown


def without_styles(shown):
    return re.sub(r"\r[^\r\n]*\x1b\[K|\x1b\[\d+m", "", shown)


def test_colour_only_on_a_terminal_that_wants_it(oddsmith):
    oddsmith.write("data.csv", people())
    line = "fit data.csv -t y"
    piped = oddsmith.run(line, env=XTERM)
    coloured = on_terminal(oddsmith, line)
    assert "\x1b" not in piped.stdout + piped.stderr
    assert "\x1b[32m" in coloured
    assert without_styles(coloured) == piped.stdout
    assert not re.search(r"\x1b\[\d+m", on_terminal(oddsmith, line, XTERM | {"NO_COLOR": "1"}))
    assert on_terminal(oddsmith, line, XTERM | {"TERM": "dumb"}) == piped.stdout


def test_notices_stand_between_the_columns_and_the_boxes(oddsmith):
    oddsmith.write("data.csv", people() | {"country": ["GR"] * 400})
    shown = without_styles(on_terminal(oddsmith, "fit data.csv -t y"))
    assert shown.index("Left out") < shown.index("notice [constant]") < shown.index("really 1")


@pytest.mark.parametrize(
    "line",
    [
        "fit examples/wdbc.csv -t diagnosis -p M",
        "fit examples/patients.csv -t event --ignore clinic --penalty none --spline age",
        "fit examples/clicks.csv -t clicks --trials impressions",
    ],
)
def test_the_summary_fits_80_columns(oddsmith, line):
    shown = on_terminal(oddsmith, line, columns=80)
    assert max(map(len, without_styles(shown).splitlines())) <= 80


@pytest.mark.parametrize("control", ["\x1b]0;x\x07", "\x9b2J", "\x08\x7f"])
def test_names_and_labels_cannot_steer_the_terminal(oddsmith, control):
    table = people()
    table[f"a{control}b"] = table.pop("age")
    table[f"k{control}k"] = np.ones(400)
    table["city"] = table["city"] + f"{control}!"
    table["y"] = np.where(table["y"], "sick", f"we{control}ll")
    oddsmith.write("data.csv", table)
    for line in [
        "fit data.csv -t y -p sick --penalty none -o m.json",
        "fit data.csv -t y -p sick --json",
        "fit data.csv -t y",
        "explain -m m.json",
        f"explain -m m.json 'city=Rome{control}!'",
        "evaluate data.csv -m m.json",
        "predict data.csv -m m.json --keep city",
        f"fit '--x{control}'",
    ]:
        shown = on_terminal(oddsmith, line, {"TERM": "dumb"})
        assert re.search(r"\\x|\\u00", shown), line
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", shown), line


@pytest.mark.threads
def test_a_long_fit_shows_progress_and_stops_at_ctrl_c(oddsmith):
    oddsmith.write("data.csv", numbers(20_000, 5))
    oddsmith.write("m.json", "older")
    process, screen = start_on_terminal(oddsmith, f"{ENDLESS_FIT} --threads 3", XTERM)
    try:
        assert re.match(r"\r\w+.*\x1b\[K", read_screen(screen, until=b"\x1b[K"))
        process.send_signal(signal.SIGINT)
        assert read_screen(screen).endswith("\r\x1b[K")
        assert process.wait(60) == -signal.SIGINT
    finally:
        process.kill()
        os.close(screen)
    assert oddsmith.read("m.json") == b"older"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("line", ["fit - -t y -o out", "predict - -m m.json -o out"])
def test_a_signal_ends_a_wait_for_input_and_leaves_no_file(oddsmith, line, number):
    oddsmith.run("define --coef x=1 -o m.json")
    with oddsmith.start(line, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write(b"x,y\n" + b"1,0\n2,1\n" * 500_000)  # returns once most is read
        process.stdin.flush()
        process.send_signal(number)
        assert process.wait(60) == -number
        assert process.stderr.read() == b""
    assert oddsmith.files() == ["m.json"]


def test_ctrl_c_ends_a_wait_for_the_reader(oddsmith):
    oddsmith.run("define --coef x=1 -o m.json")
    oddsmith.write("data.csv", "x\n" + "1\n" * 200_000)
    with oddsmith.start("predict data.csv -m m.json", stdout=subprocess.PIPE) as process:
        process.stdout.read(1)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
