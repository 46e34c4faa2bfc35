"""The outcomes as Markdown."""

import platform
import re
from collections.abc import Iterable, Iterator, Sequence
from importlib import metadata
from pathlib import Path

from bench import ours, peers
from bench.library import Library
from bench.race import Timing, fastest_of
from bench.workloads import WORKLOADS, Outcome

SUMMARY = ("workload", "data", "oddsmith", "fastest peer", "ratio", "bar")
COSTS = ("passes", "plain reads", "memory")


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join(
        "| " + " | ".join(c.replace("|", r"\|") for c in line) + " |" for line in lines
    )


def version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return "(not installed)"


def setting() -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = int(re.findall(r"MemTotal:\s*(\d+)", Path("/proc/meminfo").read_text())[0]) / 2**20
    kernels = Library(ours.LIBRARY).c.odds_instruction_set().decode()
    packages = ", ".join(f"{package} {version(package)}" for package in peers.PACKAGES)
    return (
        f"{models[0] if models else platform.machine()}, {ours.CORES} cores for every entrant, "
        f"{memory:.0f} GiB, {kernels} kernels.\nPython {platform.python_version()}, {packages}."
    )


def seconds(timing: Timing) -> str:
    return "" if timing.seconds is None else f"{timing.seconds:#.3g} s"


def ratio(one: Timing | None, other: Timing | None) -> float | None:
    return one.seconds / other.seconds if one and other and one.seconds and other.seconds else None


def summary_row(name: str, outcome: Outcome) -> list[str]:
    peer, facts, bar = fastest_of(outcome.peers), outcome.ours.facts, WORKLOADS[name].bar
    lead, reads = ratio(peer, outcome.ours), ratio(outcome.ours, outcome.plain_read)
    memory = facts.get("bytes", 0)
    return [
        name,
        outcome.data,
        seconds(outcome.ours) or "failed",
        f"{peer.name} {seconds(peer)}" if peer else "",
        f"{lead:.1f}×" if lead else "",
        f"{bar:g}×" + (", missed" if lead and lead < bar else ""),
        f"{facts['passes']:g}" if facts else "",
        f"{reads:.1f}" if reads else "",
        f"{memory / 1e6:.0f} MB ({memory / outcome.numbers_bytes:.2f})" if facts else "",
    ]


def detail_rows(outcomes: dict[str, Outcome]) -> Iterator[list[str]]:
    for name, outcome in outcomes.items():
        for timing in filter(None, (outcome.ours, outcome.plain_read, *outcome.peers)):
            yield [name, timing.name, seconds(timing), timing.note]


def markdown(outcomes: dict[str, Outcome]) -> str:
    parts = [
        setting(),
        table(SUMMARY + COSTS, (summary_row(*item) for item in outcomes.items())),
        "Memory is what a fit adds to its arrays, or the whole process's peak for a file, and in\n"
        "brackets that over the size of the numbers as doubles.",
        table(("workload", "entrant", "time", "how it was timed"), detail_rows(outcomes)),
    ]
    return "\n\n".join(parts)
