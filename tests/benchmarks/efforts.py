"""What each effort buys: first rounds won, and the wait for the search that it adds.

uv run python -m tests.benchmarks.efforts [--deals 200] [--first 1] [--effort 8]
"""

import argparse
from statistics import fmean

from cogito_edu import cogito
from cogito_edu.cogito.plans import EFFORTS
from tests.benchmarks.coach import peak_megabytes, timed


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--deals", type=int, default=200, choices=range(1, 257), metavar="1..256")
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--effort", type=int, default=EFFORTS[-1])
    options = parser.parse_args()
    undecided = [cogito.Game(options.first + n).layout for n in range(options.deals)]
    won, total = 0, 0.0
    print("effort     won  CPU s a deal  deals searched  CPU s a search  peak MB")
    # The coach remembers its searches of 256 layouts, so each effort pays only for its own.
    for effort in range(1, options.effort + 1):
        plans, seconds = zip(*(timed(cogito.plan, each, effort) for each in undecided), strict=True)
        won, total = won + sum(plan.wins for plan in plans), total + sum(seconds)
        print(
            f"{effort:6}{won / options.deals:8.1%}{total / options.deals:14.2f}"
            f"{len(plans):16}{fmean(seconds):16.2f}{peak_megabytes():9.0f}",
            flush=True,
        )
        undecided = [plan.layout for plan in plans if plan.verdict == "no win found"]
        if not undecided:
            break


if __name__ == "__main__":
    main()
