"""Runs one entrant in a process of its own, which can be stopped and whose threads disturb no
other's. The process is forked, so it sees the data without a copy."""

import multiprocessing
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from multiprocessing.connection import Connection

from bench.problems import Array

# Idle BLAS threads spin for a while after the last answer was judged.
SECONDS_TO_SETTLE = 0.15


@dataclass
class Answer:
    values: Array
    facts: dict[str, float] = field(default_factory=dict)
    repeats: int = 1  # of work so short that waking the cores would show in its time


# Takes a tolerance, which an entrant that runs at its defaults ignores. Only this call is timed.
Solver = Callable[[float], Answer]


class EntrantError(Exception):
    """An entrant that would not run."""


def serve(prepare: Callable[[], Solver], connection: Connection) -> None:
    warnings.simplefilter("ignore")
    try:
        solve = prepare()
        connection.send(None)
        while True:
            tolerance = connection.recv()
            start = time.perf_counter()
            answer = solve(tolerance)
            connection.send(((time.perf_counter() - start) / answer.repeats, answer))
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
        self.process.kill()
        self.process.join()
        self.connection.close()

    def receive(self) -> tuple[float, Answer] | None:
        try:
            reply: tuple[float, Answer] | EntrantError | None = self.connection.recv()
        except EOFError:
            raise EntrantError("its process died") from None
        if isinstance(reply, EntrantError):
            raise reply
        return reply

    def run(self, tolerance: float, limit: float) -> tuple[float, Answer] | None:
        """The seconds taken and the answer; None past the limit, after which the child is spent."""
        time.sleep(SECONDS_TO_SETTLE)
        self.connection.send(tolerance)
        return self.receive() if self.connection.poll(limit) else None
