"""The `oddsmith` fixture: the real command, run in an empty folder of its own."""

import csv
import io
import json
import math
import os
import re
import shlex
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("ODDSMITH", ROOT / "build" / "oddsmith")).resolve()
SECONDS_TO_A_HANG = 120
UNSPELT_OPTION = re.compile(r" \{[a-zA-Z][a-z1-]*( [\w=:.-]+)?\}")  # see src/base/message.h


def refuse_constant(name):
    raise ValueError(f"{name} is not JSON")


def heed_ctrl_c():
    """A shell's background job ignores SIGINT, and so would every process that it starts."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def as_cell(value):
    if isinstance(value, float):
        return "" if math.isnan(value) else repr(float(value))
    return value


class Oddsmith:
    """Each `line` is what follows the word oddsmith, quoted as in a shell."""

    root = ROOT

    def __init__(self, folder):
        self.folder = folder
        self.environment = {**os.environ, "PATH": f"{BINARY.parent}:{os.environ['PATH']}"}
        (folder / "examples").symlink_to(ROOT / "examples")

    def start(self, line, env=None, **streams):
        command = [BINARY, *shlex.split(line)]
        env = self.environment | (env or {})
        return subprocess.Popen(
            command, cwd=self.folder, env=env, preexec_fn=heed_ctrl_c, **streams
        )

    def _finish(self, command, code, stdin, env):
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=self.environment | (env or {}),
            input=stdin.encode(),
            capture_output=True,
            timeout=SECONDS_TO_A_HANG,
            check=False,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Sanitizer" not in done.stderr, done.stderr
        assert "runtime error" not in done.stderr, done.stderr
        assert not UNSPELT_OPTION.search(done.stderr), done.stderr
        assert done.returncode == code, done.stderr
        return done

    def run(self, line, code=0, stdin="", env=None):
        return self._finish([BINARY, *shlex.split(line)], code, stdin, env)

    def shell(self, script, code=0):
        return self._finish(["bash", "-e", "-o", "pipefail", "-c", script], code, "", None)

    def refusal(self, line, code, stdin=""):
        """The message of a command that must fail with `code`, and print nothing else."""
        done = self.run(line, code, stdin)
        assert done.stdout == ""
        return done.stderr

    def json(self, line, env=None):
        return json.loads(
            self.run(f"{line} --json", env=env).stdout, parse_constant=refuse_constant
        )

    def rows(self, line, stdin=""):
        return list(csv.DictReader(io.StringIO(self.run(line, stdin=stdin).stdout, newline="")))

    def read_rows(self, name):
        with (self.folder / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def read(self, name):
        return (self.folder / name).read_bytes()

    def files(self):
        return sorted(path.name for path in self.folder.iterdir() if path.name != "examples")

    def write(self, name, content):
        """Bytes, text, or a table as a dict of columns, in which NaN is a missing value."""
        if isinstance(content, dict):
            text = io.StringIO()
            writer = csv.writer(text, lineterminator="\n")
            writer.writerow(content)
            writer.writerows(zip(*(map(as_cell, c) for c in content.values()), strict=True))
            content = text.getvalue()
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def fit(self, table, flags=""):
        """The JSON of a fit to the column y of `table`, which is left in data.csv."""
        self.write("data.csv", table)
        return self.json(f"fit data.csv -t y {flags}")


@pytest.fixture
def oddsmith(tmp_path):
    if not BINARY.exists():
        pytest.exit(f"{BINARY} is not there: run make, or name the command in ODDSMITH", 1)
    return Oddsmith(tmp_path)
