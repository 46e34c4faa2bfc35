"""Checks that no #include points up the order of folders that src/CMakeLists.txt declares."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def usable_folders() -> dict[str, set[str]]:
    """For each folder of src: itself, and those that it may use directly or through another."""
    usable: dict[str, set[str]] = {}
    listing = (ROOT / "src/CMakeLists.txt").read_text(encoding="utf-8")
    for arguments in re.findall(r"^add_folder\((.*?)\)", listing, re.MULTILINE | re.DOTALL):
        folder, *uses = arguments.split()
        usable[folder] = {folder}.union(*(usable[used] for used in uses))
    return usable


def faults(folder: Path, may_use: set[str], layers: set[str]) -> Iterator[str]:
    for source in sorted(folder.rglob("*")):
        if source.suffix not in {".c", ".h", ".cpp"}:
            continue
        for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1):
            included = re.match(r'\s*#\s*include\s*["<]([^/">]+)/', line)
            if included and included[1] in (layers | {".."}) - may_use:
                yield f"{source.relative_to(ROOT)}:{number}: may not use {included[1]}/"


def main() -> int:
    usable = usable_folders()
    rules = {ROOT / "src" / folder: may_use for folder, may_use in usable.items()}
    rules |= {ROOT / folder: set() for folder in ("include", "cli", "python", "examples")}
    found = [fault for rule in rules.items() for fault in faults(*rule, set(usable))]
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
