"""Keywords as the library's options. Their names and checks all come from its table."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from . import _core
from ._errors import UsageError

Settings = list[tuple[str, str | bytes]]
FilePath = str | os.PathLike[str]

_COMMANDS = {name: commands.split() for name, _, commands, _ in _core.OPTIONS}
_LISTS = {name for name, _, _, repeatable in _core.OPTIONS if repeatable}
_FILES = {name for name, value, _, _ in _core.OPTIONS if value in ("FILE", "FOLDER")}
_METHODS = {
    "output": "model.save(path)",
    "report": "result.report(path)",
    "json": "result.to_dict()",
}


def spell(value: object) -> str:
    """A value as a file or a command line would have it."""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, float | np.floating):
        return str(value).removesuffix(".0")
    return str(value)


def _arguments(keyword: str, name: str, value: Any) -> Iterator[str | bytes]:
    several = isinstance(value, Iterable) and not isinstance(value, str)
    if name in _FILES:
        if not isinstance(value, str | os.PathLike):
            raise UsageError(f"`{keyword}` takes the path of a file, not a {type(value).__name__}")
        yield os.fsencode(value)
    elif not several:
        yield spell(value)
    elif name not in _LISTS:
        raise UsageError(f"`{keyword}` takes one value, not a {type(value).__name__}")
    elif isinstance(value, Mapping):
        yield from (_paired(name, key, item) for key, item in value.items())
    elif name == "interact":
        yield from (pair if isinstance(pair, str) else _paired(name, *pair) for pair in value)
    else:
        items = [spell(item) for item in value]
        yield from items if items or name != "na" else [""]


def _paired(name: str, key: object, item: object) -> str:
    """city=Rome for a reference or a coefficient; age:4, age:30,50 or age:city for the rest."""
    items = item if isinstance(item, Iterable) and not isinstance(item, str) else [item]
    return (
        spell(key) + ("=" if name in ("reference", "coef") else ":") + ",".join(map(spell, items))
    )


def settings_for(command: str, keywords: Mapping[str, Any]) -> Settings:
    """A keyword that is None is left at its default. The library refuses an unknown one."""
    settings: Settings = []
    for keyword, value in keywords.items():
        name = keyword.removesuffix("_").replace("_", "-")
        takers = _COMMANDS.get(name.removeprefix("no-"))
        if name in _METHODS:
            raise UsageError(f"in place of `{keyword}`, call {_METHODS[name]}")
        if takers and command not in takers:
            raise UsageError(f"`{keyword}` belongs to {', '.join(takers)}, not to {command}")
        if value is not None:
            settings += ((name, text) for text in _arguments(keyword, name, value))
    return settings
