"""The `target` fixture, which runs a case on each target in turn, and a PostgreSQL of our own."""

import functools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
import targets


def postgres_programs():
    on_path = shutil.which("initdb")
    found = [Path(on_path)] if on_path else list(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not found:
        pytest.fail("PostgreSQL is not installed: run scripts/packages postgres")
    return max(found).resolve().parent


@pytest.fixture(scope="session")
def postgres():
    """Connects to a new server, which listens only on a socket in its own temporary folder."""
    import psycopg

    programs = postgres_programs()
    user = "nobody" if os.geteuid() == 0 else None  # the server refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "--pgdata=data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, timeout=120)

        run("initdb", "--username=tests", "--auth=trust", "-EUTF8", "--no-locale", "--no-sync")
        settings = f"-h '' -k '{folder}' -p 5432 -F"
        run("pg_ctl", "start", "--wait", "--log=log", "--options", settings)
        try:
            yield functools.partial(
                psycopg.connect, host=folder, port=5432, user="tests", dbname="postgres"
            )
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


@pytest.fixture(
    params=["sqlite", "duckdb", pytest.param("postgres", marks=pytest.mark.postgres), "c", "onnx"]
)
def target(request, oddsmith):
    run = getattr(targets, f"run_{request.param}")
    server = [request.getfixturevalue("postgres")] if request.param == "postgres" else []
    bound = functools.partial(run, *server, oddsmith)
    bound.name = request.param
    return bound
