"""oddsmith as an entrant, and the plain read that its cost is counted in."""

import ctypes
import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from bench.child import Answer, Solver
from bench.library import Library
from bench.problems import Dense, TableFile
from bench.race import Entrant

COMMAND = Path(os.environ.get("ODDSMITH", Path(__file__).parent.parent / "build/oddsmith"))
LIBRARY = COMMAND.resolve().with_name("liboddsmith.so")
CORES = len(os.sched_getaffinity(0))
READS_PER_RUN = 5

# The peers' job and no more: no scaling, folds or standard errors.
BARE_FIT = {
    "scale": "false",
    "cv": "0",
    "inference": "false",
    "checks": "false",
    "missing": "error",
}
BARE_FLAGS = ["--no-scale", "--cv", "0", "--no-inference"]


def peak_bytes() -> int:
    status = Path("/proc/self/status").read_text()
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", status)[0])


def prepare_fit(problem: Dense) -> Solver:
    library = Library(LIBRARY)
    peak_before = peak_bytes()

    def solve(_: float) -> Answer:
        coefficients, passes = library.fit(problem.x, problem.y, BARE_FIT)
        return Answer(coefficients, {"passes": passes, "bytes": peak_bytes() - peak_before})

    return solve


def prepare_command(problem: TableFile) -> Solver:
    # GNU time is small, where a child of this process would inherit its peak memory.
    command = ["time", "--format=%M", str(COMMAND), "fit", str(problem.path), "-t", "y", "--json"]

    def solve(_: float) -> Answer:
        done = subprocess.run(command + BARE_FLAGS, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stderr)
        result = json.loads(done.stdout)
        facts = {"passes": result["passes"], "bytes": 1024 * int(done.stderr.split()[-1])}
        return Answer(np.array([term["estimate"] for term in result["coefficients"]]), facts)

    return solve


def prepare_read(problem: Dense) -> Solver:
    plain_read = ctypes.CDLL(str(LIBRARY.parent / "bench/libplain_read.so")).plain_read
    plain_read.restype, plain_read.argtypes = ctypes.c_double, [ctypes.c_void_p, ctypes.c_int64]
    parts = np.array_split(problem.x.ravel(order="K"), CORES)
    threads = ThreadPoolExecutor(CORES)

    def solve(_: float) -> Answer:
        for _read in range(READS_PER_RUN):
            sums = list(threads.map(lambda part: plain_read(part.ctypes.data, part.size), parts))
        return Answer(np.array(sums), repeats=READS_PER_RUN)

    return solve


FIT = Entrant("oddsmith", prepare_fit)
WHOLE_PROCESS = Entrant("oddsmith, whole process", prepare_command)
PLAIN_READ = Entrant("plain read of the matrix", prepare_read)
