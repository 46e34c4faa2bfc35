"""Races oddsmith against its peers, and prints the outcome as Markdown."""

import argparse
import sys

from bench.report import markdown
from bench.workloads import WORKLOADS, Outcome, Settings


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m bench",
        description=__doc__,
        epilog="ODDSMITH names the command of another build folder. Every entrant uses all the "
        "cores that it may: choose them with taskset.",
    )
    parser.add_argument("workloads", nargs="*", help=f"any of {', '.join(WORKLOADS)}; default all")
    parser.add_argument("--scale", type=float, default=1, help="multiply the rows by this")
    parser.add_argument("--only-ours", action="store_true", help="time no peers")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.workloads if name not in WORKLOADS]:
        parser.error(f"{unknown[0]} is not one of {', '.join(WORKLOADS)}")
    if not arguments.scale >= 0.001:
        parser.error("--scale must be 0.001 or more")

    settings = Settings(arguments.scale, arguments.only_ours)
    outcomes: dict[str, Outcome] = {}
    for name in arguments.workloads or WORKLOADS:
        print(name, file=sys.stderr)
        outcomes[name] = WORKLOADS[name].race(settings)
    print(markdown(outcomes))
    return 1 if any(outcome.ours.seconds is None for outcome in outcomes.values()) else 0


if __name__ == "__main__":
    sys.exit(main())
