"""The library's failures as exceptions and its notices as warnings, in Python's spelling."""

import inspect
import re
import warnings
from typing import NoReturn

from . import _core


class Error(Exception):
    """Any failure that the library reports."""


class DataError(Error, ValueError):
    """The rows or the model cannot be used."""


class UsageError(Error, ValueError):
    """An unknown option or column, or an impossible value."""


class NoFitError(Error, ValueError):
    """No estimate exists, as when the classes are separated."""


class FileError(Error, OSError):
    """A file could not be opened, read or written."""


class Notice(UserWarning):
    """Something to know about a result. `code` names its kind, and `column` may be None."""

    def __init__(self, message: str, code: str = "", column: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.column = column


_BY_STATUS = {1: DataError, 2: UsageError, 3: NoFitError, 4: FileError, 5: MemoryError}
_TAKES = {name: value for name, value, _, _ in _core.OPTIONS}
_FLAG = re.compile(r"(?<![\w'-])--(no-)?(\w[\w-]*)( [\w=:.]*\w)?")


def _as_keyword(flag: re.Match[str]) -> str:
    negated, name, rest = flag.groups("")
    if name not in _TAKES:
        refused = flag.string.startswith(f"there is no option {flag[0]}")
        return f"`{flag[0][2:].replace('-', '_')}`" if refused else flag[0]
    keyword, takes, value = name.replace("-", "_"), _TAKES[name], rest.strip()
    if takes is None:
        return f"{keyword}={not negated}{rest}"
    if "=" in value or (value.islower() and value in (*takes.split("|"), "f1", "youden")):
        return f'{keyword}="{value}"'
    if value == takes or re.fullmatch(r"[\d.]+", value):
        return f"{keyword}={value}"
    return f"`{keyword}`{rest}"


def in_keywords(message: str) -> str:
    """Respells the command's flags: --penalty firth becomes penalty="firth"."""
    return _FLAG.sub(_as_keyword, message)


def raise_error(status: int, message: str) -> NoReturn:
    """Called by the extension."""
    raise _BY_STATUS.get(status, Error)(in_keywords(message))


def warn(warning: Warning) -> None:
    """Warns at the line that called into the package."""
    level, frame = 1, inspect.currentframe()
    while frame and str(frame.f_globals.get("__package__")).split(".")[0] == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(warning, stacklevel=level)


def notices_of(result: "_core.Result") -> list[Notice]:
    return [
        Notice(f"[{code}] {in_keywords(message)}", code, column)
        for code, column, message in _core.result_notices(result)
    ]


def warn_of_notices(result: "_core.Result") -> None:
    for notice in notices_of(result):
        warn(notice)
