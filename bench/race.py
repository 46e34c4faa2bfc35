"""The rules: no time counts before its answer is judged, and a peer gets the loosest tolerance that
is good enough."""

import math
import statistics
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Generic, TypeVar

from bench.child import Child, EntrantError, Solver
from bench.problems import Array

Problem = TypeVar("Problem")
Judge = Callable[[Array], float]

GOOD_ENOUGH = 1e-8
LIMIT_SECONDS = 60.0
LOOSEST, TIGHTEST = -4, 14  # tolerances of 1e4 and 1e-14; some peers' are absolute
OUR_RUNS, PEER_RUNS = 7, 3

# A peer this many times slower than the best so far is timed once, or is stopped.
TIMED_ONCE, STOPPED = 1.1, 1.25
WARM_UP_SECONDS = 0.5


@dataclass(frozen=True)
class Entrant(Generic[Problem]):
    name: str
    prepare: Callable[[Problem], Solver]  # in the child and untimed: imports and conversions
    first_tolerance: float = 0.1


@dataclass
class Timing:
    name: str
    seconds: float | None  # None when there is no time that counts
    note: str
    facts: dict[str, float] = field(default_factory=dict)
    answer: Array | None = None
    at_least: bool = False  # it was stopped


class Trial:
    """The runs of one entrant."""

    def __init__(self, name: str, child: Child, judge: Judge) -> None:
        self.name, self.child, self.judge = name, child, judge
        self.seconds, self.error = 0.0, math.inf
        self.facts: dict[str, float] = {}
        self.answer: Array | None = None

    def passes(self, tolerance: float, limit: float = LIMIT_SECONDS) -> bool:
        run = self.child.run(tolerance, limit)
        if run is None:
            raise TimeoutError
        self.seconds, self.answer, self.error = run.seconds, run.answer, self.judge(run.answer)
        self.facts = run.facts | self.facts  # only the first run shows the memory that it adds
        at = f" at {tolerance:.0e}" if tolerance else ""
        print(f"  {self.name}{at}: {self.seconds:.3g} s, off by {self.error:.1e}", file=sys.stderr)
        return self.error <= GOOD_ENOUGH

    def median(self, runs: int) -> float:
        """At the entrant's defaults, which must be good enough every time."""
        seconds = []
        for _ in range(runs):
            if not self.passes(0):
                raise EntrantError(f"its answer is off by {self.error:.1e}")
            seconds.append(self.seconds)
        return statistics.median(seconds)

    def search(self, first_tolerance: float, limit: float, fastest: float) -> Timing:
        """Tightens until the answer is good enough, then loosens by half-decades while it is."""
        exponent = -math.log10(first_tolerance)
        while not self.passes(10**-exponent, limit):
            if exponent >= TIGHTEST:
                note = f"stops {self.error:.0e} short at its tightest, after {self.seconds:.3g} s"
                return Timing(self.name, None, note)
            # The error falls with the square of most tolerances; a longer leap could overshoot.
            leap = math.log10(min(self.error, 1) / GOOD_ENOUGH) / 3
            exponent = min(exponent + max(math.floor(leap), 1), TIGHTEST)
        seconds, longest = self.seconds, max(LIMIT_SECONDS, 2 * self.seconds)
        while exponent > LOOSEST and self.passes(10 ** (0.5 - exponent), longest):
            exponent, seconds = exponent - 0.5, self.seconds
        tolerance = 10**-exponent
        if seconds > TIMED_ONCE * fastest:
            return Timing(self.name, seconds, f"tolerance {tolerance:.0e}; timed once")
        times = [seconds]
        while len(times) < PEER_RUNS:
            self.passes(
                tolerance, longest
            )  # a peer that varies by run gets the benefit of the doubt
            times.append(self.seconds)
        note = f"tolerance {tolerance:.0e}; median of {PEER_RUNS}"
        return Timing(self.name, statistics.median(times), note)


def time_at_defaults(
    entrant: Entrant[Problem], problem: Problem, judge: Judge, runs: int = OUR_RUNS
) -> Timing:
    try:
        with Child(partial(entrant.prepare, problem)) as child:
            trial = Trial(entrant.name, child, judge)
            seconds = trial.median(runs)
            note = f"defaults; median of {runs}"
            return Timing(entrant.name, seconds, note, trial.facts, trial.answer)
    except EntrantError as error:
        return Timing(entrant.name, None, f"failed: {error}")
    except TimeoutError:
        return Timing(entrant.name, None, f"failed: no answer in {LIMIT_SECONDS:.0f} s")


def time_peer(
    peer: Entrant[Problem], problem: Problem, judge: Judge, fastest: float, most: float
) -> Timing:
    limit = min(most, STOPPED * fastest + WARM_UP_SECONDS)
    try:
        with Child(partial(peer.prepare, problem)) as child:
            return Trial(peer.name, child, judge).search(peer.first_tolerance, limit, fastest)
    except EntrantError as error:
        return Timing(peer.name, None, f"would not run: {error}")
    except TimeoutError:
        if limit < most:
            return Timing(peer.name, None, f"dropped: still short after {limit:.1f} s")
        note = f"still short after {limit:.0f} s; counts with that time"
        return Timing(peer.name, limit, note, at_least=True)


def fastest_of(timings: Sequence[Timing]) -> Timing | None:
    counted = [timing for timing in timings if timing.seconds is not None]
    return min(counted, key=lambda timing: timing.seconds or 0, default=None)


def time_peers(
    peers: Sequence[Entrant[Problem]],
    problem: Problem,
    judge: Judge,
    timed: Sequence[Timing] = (),
    most: float = LIMIT_SECONDS,
) -> list[Timing]:
    """The race is shortest with the likely winner first."""
    timings = list(timed)
    for peer in peers:
        fastest = min((timing.seconds or math.inf for timing in timings), default=math.inf)
        timings.append(time_peer(peer, problem, judge, fastest, most))
    return timings
