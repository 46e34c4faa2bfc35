"""The outcomes as Markdown."""

import platform
import re
import statistics
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from importlib import metadata
from pathlib import Path

from bench import ours, peers
from bench.costs import Cost
from bench.race import Timing, fastest_of
from bench.workloads import GRIDS, LASSOS, TUNINGS, WORKLOADS, Outcome, by_origin

SUMMARY = ("workload", "data", "oddsmith", "fastest peer", "ratio", "bar")
EFFORT = ("passes", "plain reads", "memory")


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
    release = subprocess.check_output([ours.BUILD / "oddsmith", "--version"], text=True).strip()
    packages = ", ".join(f"{package} {version(package)}" for package in peers.PACKAGES)
    status, glmnet = subprocess.getstatusoutput(
        "Rscript -e 'cat(format(packageVersion(\"glmnet\")))'"
    )
    return (
        f"{models[0] if models else platform.machine()}, {ours.CORES} cores for every entrant, "
        f"{memory:.0f} GiB. {release}.\nPython {platform.python_version()}, {packages}, "
        f"glmnet {'(not installed)' if status else glmnet}."
    )


def seconds(timing: Timing) -> str:
    if timing.seconds is None:
        return ""
    return f"{timing.seconds:.3g} s" if timing.seconds >= 1 else f"{timing.seconds * 1e3:.3g} ms"


def ratio(one: Timing | None, other: Timing | None) -> float | None:
    return one.seconds / other.seconds if one and other and one.seconds and other.seconds else None


def lead_of(outcome: Outcome) -> float | None:
    return ratio(fastest_of(outcome.peers), outcome.ours)


def lead_text(outcome: Outcome) -> str:
    peer, lead = fastest_of(outcome.peers), lead_of(outcome)
    return f"{'over ' if peer.at_least else ''}{lead:.1f}×" if peer and lead else ""


def lasso_table(outcomes: dict[str, Outcome]) -> str:
    cells: dict[str, dict[str, str]] = {}
    for name, outcome in outcomes.items():
        _, data, c = name.split(":")
        peer = fastest_of(outcome.peers)
        rival = peer.name.split()[-1] if peer and not peer.at_least else "none"
        cell = f"{lead_text(outcome)} ({seconds(outcome.ours) or 'failed'}; {rival})"
        cells.setdefault(data, {})[f"C = {c}"] = cell
    heads = list({head: None for row in cells.values() for head in row})
    return table(["data", *heads], ([k, *(v.get(h, "") for h in heads)] for k, v in cells.items()))


def tuning_row(name: str, outcome: Outcome) -> list[str]:
    hasty = ratio(outcome.at_defaults, outcome.ours)
    return [*summary_row(name, outcome)[:5], f"{hasty:.1f}×" if hasty else ""]


def grid_summaries(outcomes: dict[str, Outcome]) -> Iterator[str]:
    for grid, names in GRIDS.items():
        leads = [lead for name in names if name in outcomes and (lead := lead_of(outcomes[name]))]
        if leads:
            middle = statistics.median(leads)
            yield f"{grid}: median {middle:.1f}×, worst {min(leads):.1f}×, of {len(leads)} races"


def memory(timing: Timing, numbers_bytes: int = 0) -> str:
    if "bytes" not in timing.facts:
        return ""
    size = timing.facts["bytes"]
    return f"{size / 1e6:.0f} MB" + (
        f" ({size / numbers_bytes:.2f})" if numbers_bytes > 1e7 else ""
    )


def passes(timing: Timing) -> str:
    return f"{timing.facts['passes']:g}" if "passes" in timing.facts else ""


def summary_row(name: str, outcome: Outcome) -> list[str]:
    peer, bar = fastest_of(outcome.peers), WORKLOADS[name].bar
    lead, reads = lead_of(outcome), ratio(outcome.ours, outcome.plain_read)
    return [
        name,
        outcome.data,
        seconds(outcome.ours) or "failed",
        f"{peer.name} {seconds(peer)}" if peer else "",
        lead_text(outcome),
        f"{bar:g}×" + (", missed" if lead and lead < bar else "") if bar else "",
        passes(outcome.ours),
        f"{reads:.1f}" if reads and outcome.numbers_bytes > 1e7 else "",
        memory(outcome.ours, outcome.numbers_bytes),
    ]


def detail_rows(outcomes: dict[str, Outcome]) -> Iterator[list[str]]:
    for name, outcome in outcomes.items():
        for timing in filter(None, (outcome.ours, outcome.plain_read, *outcome.peers)):
            yield [name, timing.name, seconds(timing), timing.note]


def cost_row(cost: Cost) -> list[str]:
    times = ratio(cost.timing, cost.base)
    limit = (
        f"{cost.limit:g}" + (", missed" if times and times > cost.limit else "")
        if cost.limit
        else ""
    )
    return [
        cost.case,
        seconds(cost.timing) or cost.timing.note,
        f"{times:.2f} × {cost.against}" if times else "",
        limit,
        passes(cost.timing),
        memory(cost.timing),
    ]


def markdown(outcomes: dict[str, Outcome], costs: Sequence[Cost]) -> str:
    parts = [setting()]
    for origin, group in by_origin(outcomes).items():
        rows = (summary_row(*item) for item in group.items())
        parts += [f"## {origin}", table(SUMMARY + EFFORT, rows)]
    if lassos := {name: outcomes[name] for name in LASSOS if name in outcomes}:
        parts += ["## The lasso", lasso_table(lassos)]
    if tunings := [tuning_row(name, outcomes[name]) for name in TUNINGS if name in outcomes]:
        parts += ["## Tuning", table((*SUMMARY[:5], "against its defaults"), tunings)]
    parts += grid_summaries(outcomes)
    if costs:
        heads = ("on the tall data", "time", "which is", "limit", "passes", "memory")
        parts.append(table(heads, map(cost_row, costs)))
    if outcomes:
        parts.append(
            table(("workload", "entrant", "time", "how it was timed"), detail_rows(outcomes))
        )
    return "\n\n".join(parts)
