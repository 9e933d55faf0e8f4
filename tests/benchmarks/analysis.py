"""Rounds for every position of 45 cards: the analysis, against playing each game to its end."""

import tracemalloc
from time import process_time

from cogito_edu import bulgarian

EVERY = 50


def main():
    started = process_time()
    rounds = bulgarian.all_rounds(45)
    analysed = process_time() - started

    sample = list(rounds)[::EVERY]
    started = process_time()
    lengths = [len(bulgarian.history(position)) - 1 for position in sample]
    played = (process_time() - started) * len(rounds) / len(sample)
    assert lengths == [rounds[position] for position in sample]

    print(f"all_rounds(45), {len(rounds):,} positions: {analysed:.2f} CPU seconds")
    print(f"one game at a time, scaled up from every {EVERY}th position: {played:.0f} CPU seconds")
    print(f"ratio: {played / analysed:.0f}")

    tracemalloc.start()
    largest = bulgarian.all_rounds(bulgarian.analysis.MAX_LISTED)
    peak = tracemalloc.get_traced_memory()[1]
    print(f"at the limit, {len(largest):,} positions: {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
