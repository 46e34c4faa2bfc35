"""The `target` fixture, which runs a case on each target in turn, and a PostgreSQL of our own."""

import functools
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest
import targets

LOOPBACK = "127.0.0.1"


def postgres_programs():
    on_path = shutil.which("initdb")
    found = [Path(on_path)] if on_path else list(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not found:
        pytest.fail("PostgreSQL is not installed: run scripts/packages test")
    return max(found).resolve().parent


def free_port():
    with socket.create_server((LOOPBACK, 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture(scope="session")
def postgres():
    """Connects to a new server on loopback, which lives in a temporary folder."""
    programs = postgres_programs()
    user = "nobody" if os.geteuid() == 0 else None  # the server refuses to run as root
    password = secrets.token_hex()
    with tempfile.TemporaryDirectory() as folder:
        secret = Path(folder, "password")
        secret.write_text(password)
        if user:
            shutil.chown(folder, user)
            shutil.chown(secret, user)

        def run(program, *arguments):
            command = [programs / program, "--pgdata=data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, timeout=120)

        login = ("--username=tests", "--auth=scram-sha-256", "--pwfile=password")
        run("initdb", *login, "--encoding=UTF8", "--no-locale", "--no-sync")
        port = free_port()
        run("pg_ctl", "start", "--wait", "--log=log", f"--options=-h {LOOPBACK} -p {port} -k '' -F")
        try:
            address = f"postgresql://tests:{password}@{LOOPBACK}:{port}/postgres"
            yield functools.partial(psycopg.connect, address)
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


@pytest.fixture(params=["sqlite", "duckdb", "postgres", "c", "onnx"])
def target(request, oddsmith):
    run = getattr(targets, f"run_{request.param}")
    server = [request.getfixturevalue("postgres")] if request.param == "postgres" else []
    bound = functools.partial(run, *server, oddsmith)
    bound.name = request.param
    return bound
