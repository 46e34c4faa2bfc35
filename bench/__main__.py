"""Races oddsmith against its peers, and prints the outcome as Markdown."""

import argparse
import sys
from pathlib import Path

from bench import chart, costs
from bench.report import lead_of, markdown
from bench.workloads import WORKLOADS, Outcome, Settings, by_origin

NAMES = [*WORKLOADS, "costs"]


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m bench",
        description=__doc__,
        epilog="Every entrant uses all the cores that it may: choose them with taskset.",
    )
    parser.add_argument("workloads", nargs="*", help=f"any of {', '.join(NAMES)}; default all")
    parser.add_argument("--scale", type=float, default=1, help="multiply the rows by this")
    parser.add_argument("--only-ours", action="store_true", help="time no peers")
    parser.add_argument("--chart", type=Path, help="draw the ratios, as SVG")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.workloads if name not in NAMES]:
        parser.error(f"{unknown[0]} is not one of {', '.join(NAMES)}")
    if not arguments.scale >= 0.001:
        parser.error("--scale must be 0.001 or more")

    settings = Settings(arguments.scale, arguments.only_ours)
    outcomes: dict[str, Outcome] = {}
    measured: list[costs.Cost] = []
    for name in arguments.workloads or NAMES:
        print(name, file=sys.stderr)
        if name in WORKLOADS:
            outcomes[name] = WORKLOADS[name].race(settings)
        else:
            measured = list(costs.measure(settings))
    print(markdown(outcomes, measured))
    leads = {name: lead_of(outcome) for name, outcome in outcomes.items()}
    if arguments.chart and any(leads.values()):
        arguments.chart.write_text(chart.svg(by_origin({k: x for k, x in leads.items() if x})))
    timings = [outcome.ours for outcome in outcomes.values()] + [cost.timing for cost in measured]
    return 1 if any(timing.seconds is None for timing in timings) else 0


if __name__ == "__main__":
    sys.exit(main())
