"""Fits a file whose numbers take ten times --memory, and the same file with room for all of it."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

COMMAND = Path(os.environ.get("ODDSMITH", Path(__file__).parent.parent / "build/oddsmith"))
MEGABYTE = 2**20
COLUMNS = 100
BUDGETS = 10
BLOCK_ROWS = 10_000
DECIMALS = 4
RUNS = 3
MOST_BUDGETS, MOST_TIME, MOST_IN_MEMORY = 1.25, 2.0, 1.3
JOBS = {"fit, standard errors and 5 folds": [], "fit and standard errors": ["--cv", "0"]}


def write_table(path: Path, rows: int) -> None:
    """Correlated numbers such as -1.2345, spelt by array arithmetic."""
    random = np.random.default_rng(0)
    weights = random.standard_normal(COLUMNS) / np.sqrt(COLUMNS)
    with path.open("wb") as file:
        file.write(",".join([*(f"x{j}" for j in range(COLUMNS)), "y\n"]).encode())
        for _ in range(rows // BLOCK_ROWS):
            common = random.standard_normal((BLOCK_ROWS, 1))
            x = (random.standard_normal((BLOCK_ROWS, COLUMNS)) + common).clip(-9, 9)
            y = random.logistic(size=BLOCK_ROWS) < x @ weights - 1
            cells = np.full((*x.shape, DECIMALS + 4), ord(","), np.uint8)
            cells[..., 0], cells[..., 2] = np.where(x < 0, ord("-"), 0), ord(".")
            digits = np.abs(x * 10**DECIMALS).astype(np.int32)
            for place in [*range(DECIMALS + 2, 2, -1), 1]:
                cells[..., place] = digits % 10 + ord("0")
                digits //= 10
            ends = np.column_stack([y + ord("0"), np.full(BLOCK_ROWS, ord("\n"))]).astype(np.uint8)
            lines = np.hstack([cells.reshape(BLOCK_ROWS, -1), ends])
            file.write(lines.tobytes().replace(b"\0", b""))


@dataclass
class Run:
    seconds: float
    processor_seconds: float
    peak_bytes: int
    model: bytes


def fit(table: Path, flags: list[str]) -> Run:
    model = table.with_suffix(".json")
    # GNU time is small, where a child of this process would inherit its peak memory.
    command = ["time", "--format=%U %S %M", str(COMMAND), "fit", str(table), "-t", "y"]
    start = time.perf_counter()
    done = subprocess.run([*command, "-o", str(model), *flags], capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if done.returncode:
        sys.exit(done.stderr)
    user, system, kilobytes = done.stderr.split()[-3:]
    return Run(seconds, float(user) + float(system), 1024 * int(kilobytes), model.read_bytes())


def summary(runs: list[Run]) -> Run:
    """The best times and the worst peak."""
    return Run(
        min(run.seconds for run in runs),
        min(run.processor_seconds for run in runs),
        max(run.peak_bytes for run in runs),
        runs[0].model,
    )


def compare(table: Path, flags: list[str], budget: int) -> tuple[Run, Run]:
    roomy = [*flags, "--memory", str(2 * BUDGETS * budget)]
    tight = [*flags, "--memory", str(budget)]
    pairs = [(fit(table, roomy), fit(table, tight)) for _ in range(RUNS)]
    return summary([pair[0] for pair in pairs]), summary([pair[1] for pair in pairs])


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m bench.memory",
        description=__doc__,
        epilog="The file and the spool go to TMPDIR, and take about 20 budgets.",
    )
    parser.add_argument("--megabytes", type=int, default=128, help="the budget; default 128")
    budget = parser.parse_args(arguments).megabytes * MEGABYTE
    rows = BLOCK_ROWS * -(-BUDGETS * budget // (8 * COLUMNS * BLOCK_ROWS))
    numbers = 8 * COLUMNS * rows

    print(
        f"{rows:,} rows of {COLUMNS} numbers take {numbers / MEGABYTE:,.0f} MB as doubles; "
        f"the budget is {budget // MEGABYTE} MB. Best time and worst peak of {RUNS} runs.\n\n"
        f"| job | in memory | its peak in numbers (limit {MOST_IN_MEMORY}) | spooled "
        f"| its peak in budgets (limit {MOST_BUDGETS}) | time ratio (limit {MOST_TIME:g}) "
        "| processor time ratio | model |\n|---|--:|--:|--:|--:|--:|--:|---|"
    )
    same = True
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "table.csv"
        write_table(table, rows)
        for job, flags in JOBS.items():
            held, spooled = compare(table, flags, budget)
            same &= held.model == spooled.model
            print(
                f"| {job} | {held.seconds:.2f} s | {held.peak_bytes / numbers:.2f} "
                f"| {spooled.seconds:.2f} s | {spooled.peak_bytes / budget:.2f} "
                f"| {spooled.seconds / held.seconds:.2f} "
                f"| {spooled.processor_seconds / held.processor_seconds:.2f} "
                f"| {'same bytes' if held.model == spooled.model else 'DIFFERS'} |",
                flush=True,
            )
    return 0 if same else 1


if __name__ == "__main__":
    sys.exit(main())
