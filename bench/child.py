"""Runs one entrant in a process of its own, which can be stopped and whose threads disturb no
other's. The process is forked, so it sees the data without a copy."""

import contextlib
import multiprocessing
import os
import signal
import statistics
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection

from bench.problems import Array

# Idle BLAS threads spin for a while after the last answer was judged.
SECONDS_TO_SETTLE = 0.15
SHORTEST_RUN = 0.05


@dataclass
class Solver:
    solve: Callable[[float], Array]  # takes a tolerance, 0 for its default; only this is timed
    facts: Callable[[], dict[str, float]] = dict


@dataclass
class Run:
    seconds: float
    answer: Array
    facts: dict[str, float]


class EntrantError(Exception):
    """An entrant that would not run."""


def run_timed(solver: Solver, tolerance: float) -> Run:
    """Work so short that waking the cores would show in its time is repeated."""
    times: list[float] = []
    while sum(times) < SHORTEST_RUN:
        start = time.perf_counter()
        answer = solver.solve(tolerance)
        times.append(time.perf_counter() - start)
    return Run(statistics.median(times), answer, solver.facts())


def serve(prepare: Callable[[], Solver], connection: Connection) -> None:
    os.setpgid(0, 0)  # so that its own children are stopped with it
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # some peers print
    warnings.simplefilter("ignore")
    try:
        solver = prepare()
        connection.send(None)
        while True:
            connection.send(run_timed(solver, connection.recv()))
    except Exception as error:
        connection.send(EntrantError(f"{type(error).__name__}: {error}".splitlines()[0]))


class Child:
    def __init__(self, prepare: Callable[[], Solver]) -> None:
        context = multiprocessing.get_context("fork")
        self.connection, self.far_end = context.Pipe()
        self.process = context.Process(target=serve, args=(prepare, self.far_end))

    def __enter__(self) -> "Child":
        self.process.start()
        self.far_end.close()
        try:
            self.receive()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        assert self.process.pid
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.join()
        self.connection.close()

    def receive(self) -> Run | None:
        try:
            reply: Run | EntrantError | None = self.connection.recv()
        except EOFError:
            raise EntrantError("its process died") from None
        if isinstance(reply, EntrantError):
            raise reply
        return reply

    def run(self, tolerance: float, limit: float) -> Run | None:
        """None past the limit, after which the child is spent."""
        time.sleep(SECONDS_TO_SETTLE)
        self.connection.send(tolerance)
        return self.receive() if self.connection.poll(limit) else None
