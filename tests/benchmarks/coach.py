"""The coach beside four simple players, on the same deals.

    uv run python -m tests.benchmarks.coach [--deals 200] [--first 1] [--effort N] [--scatter]

The coach was not tuned on these deals.
"""

import argparse
import sys
from collections import Counter
from statistics import fmean, stdev
from time import process_time

import psutil
from tqdm import tqdm

from cogito_edu import cogito
from cogito_edu.cogito import bots

PEERS = [bots.random_move, bots.greedy, bots.backward, bots.forward]


def timed(function, *arguments, **options):
    start = process_time()
    return function(*arguments, **options), process_time() - start


def coach_game(deal, effort, scatter):
    """The plan for each round of a deal, replayed through the rules, and its CPU seconds."""
    game, played = cogito.Game(deal, scatter=scatter), []
    while not game.layout.is_won:
        if played:
            game.new_round()
        plan, seconds = timed(cogito.plan, game.layout, effort, scatter=scatter)
        played.append((plan, seconds))
        for move in plan.moves:
            game.play(move)
    return played


def print_player(name, counts, seconds):
    error = stdev(counts) / len(counts) ** 0.5
    won = counts.count(1) / len(counts)
    print(f"{name:18}{won:10.1%}{fmean(counts):9.2f} ± {error:.2f}{max(counts):6}{seconds:14.2f}")


def peak_megabytes():
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 1e6
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--deals", type=int, default=200)
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--effort", type=int, default=cogito.DEFAULT_EFFORT)
    parser.add_argument("--scatter", action="store_true")
    options = parser.parse_args()
    deals = range(options.first, options.first + options.deals)

    games = [
        coach_game(deal, options.effort, options.scatter) for deal in tqdm(deals, disable=None)
    ]
    plans, seconds = zip(*(game[0] for game in games), strict=True)
    print(f"Deals {deals[0]} to {deals[-1]}, effort {options.effort}")
    print(f"First rounds: {dict(Counter(plan.verdict for plan in plans))}")
    median, most = sorted(seconds)[len(deals) // 2], max(seconds)
    print(
        f"CPU seconds a fresh deal: mean {fmean(seconds):.2f}, median {median:.2f}, most {most:.1f}"
    )
    print(f"Peak memory: {peak_megabytes():.0f} MB\n")

    print("player             one round     mean rounds  most  CPU s a game")
    a_game = fmean(sum(spent for _, spent in game) for game in games)
    print_player("coach", [len(game) for game in games], a_game)
    for bot in PEERS:
        race, spent = timed(cogito.race, bot, deals, scatter=options.scatter)
        print_player(bot.__name__, race.rounds[bot.__name__], spent / len(deals))


if __name__ == "__main__":
    main()
