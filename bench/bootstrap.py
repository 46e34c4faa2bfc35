"""The race of `bootstrap`: the optimism of a model with splines, against rms::validate."""

import statistics
import subprocess
import tempfile
import time
import warnings
from pathlib import Path

import oddsmith
from bench import public_data
from bench.report import table

RESAMPLES, RUNS = 500, 7
SPLINES = ["age", "sysBP"]


def ours(path: Path) -> list[float]:
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        with warnings.catch_warnings(action="ignore"):
            found = oddsmith.fit(
                path, "y", penalty="none", spline=SPLINES, bootstrap=RESAMPLES, cv=0, charts=False
            ).bootstrap
        times.append(time.perf_counter() - start)
    corrected = (found[key]["corrected"] for key in ("auc", "calibration_slope"))
    return [statistics.median(times), *corrected]


def theirs(path: Path) -> list[float]:
    script = Path(__file__).with_suffix(".R")
    words = ["Rscript", str(script), str(path), str(RESAMPLES), *SPLINES]
    return [float(word) for word in subprocess.check_output(words).split()]


def markdown() -> str:
    if not public_data.has_table("framingham"):
        return f"The race of the bootstrap needs the public tables in {public_data.FOLDER}."
    x, y = public_data.raw_table("framingham")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.csv")
        x.assign(y=y).dropna().to_csv(path, index=False)
        found = {"oddsmith": ours(path), "`rms::validate`": theirs(path)}
    rows = [
        [
            name,
            f"{seconds:.2f} s",
            f"{seconds / found['oddsmith'][0]:.0f}×",
            f"{auc:.4f}",
            f"{slope:.3f}",
        ]
        for name, (seconds, auc, slope) in found.items()
    ]
    return table(
        (f"{RESAMPLES} resamples", "time", "ratio", "corrected AUC", "corrected slope"), rows
    )
