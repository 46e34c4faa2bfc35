"""The tests of the package that the command's build folder holds."""

import os
import sys
import warnings
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = Path(os.environ.get("ODDSMITH", ROOT / "build/oddsmith")).resolve().with_name("python")
sys.path.insert(0, str(PACKAGES))


def pytest_configure(config):
    config.addinivalue_line("markers", "thread_unsafe: a mark on some of scikit-learn's tests")


def pytest_ignore_collect(config):
    """Every test here is marked plain_build, and a sanitized build has no package to import."""
    return "not plain_build" in config.option.markexpr or None


@pytest.fixture
def command(oddsmith):
    """The fixture `oddsmith`, under a name that leaves the module's free."""
    return oddsmith


@pytest.fixture
def child_environment():
    return os.environ | {"PYTHONPATH": str(PACKAGES)}


@pytest.fixture
def without_notices():
    """A notice's message starts with its code in brackets."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"\[[a-z-]+\] ")
        yield
