"""The `r` fixture: R itself, started once and working in the folder of the `oddsmith` fixture."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def r_session():
    if not shutil.which("Rscript"):
        pytest.fail("these tests need R: run scripts/packages test", pytrace=False)
    command = ["Rscript", "--vanilla", Path(__file__).with_name("session.R")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        yield run


@pytest.fixture
def r(r_session, oddsmith):
    """r(code) is the value of R code, in which `d` is the table in the file `data`.

    A vector comes back as a list, and a named list as a dict. An error or a warning fails the test.
    """

    def evaluate(code, data="data.csv"):
        request = {"folder": str(oddsmith.folder), "data": data, "code": code}
        print(json.dumps(request), file=r_session.stdin, flush=True)
        line = r_session.stdout.readline()
        assert line, "R has stopped"
        reply = json.loads(line)
        assert "error" not in reply, reply["error"]
        return reply["value"]

    return evaluate
