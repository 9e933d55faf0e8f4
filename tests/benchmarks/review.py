"""How long a review takes, and how often a search of every position would find a later win.

    uv run python -m tests.benchmarks.review [--games 30] [--thorough]

The lost first rounds are played by a random player, by one who follows backward chains, and by
one who follows the coach for 25 moves and then plays at random.
"""

import argparse
from itertools import count, islice
from statistics import fmean

from tqdm import tqdm

from cogito_edu import cogito
from cogito_edu.cogito import bots
from cogito_edu.cogito.coach import rounds
from cogito_edu.cogito.rules.layouts import layouts_along
from tests.benchmarks.coach import timed


def lost_games():
    for deal in count(1):
        game = cogito.Game(deal)
        for move in cogito.plan(game.layout).moves[:25] if deal % 3 == 0 else ():
            game.play(move)
        while game.layout.moves():
            game.play((bots.backward if deal % 3 == 1 else bots.random_move)(game.layout))
        if game.layout.is_stuck:
            yield game


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=30)
    parser.add_argument("--thorough", action="store_true", help="also plan every later position")
    options = parser.parse_args()
    seconds, found, proved, missed = [], 0, 0, 0
    for game in tqdm(islice(lost_games(), options.games), total=options.games, disable=None):
        rounds._known_endings.cache_clear()  # a review must not profit from the hints before it
        review, spent = timed(cogito.review, game)
        seconds.append(spent)
        if review.turn is not None:
            assert layouts_along(game.history[review.turn].layout, review.better)[-1].is_won
            found, proved = found + 1, proved + review.lost
        if options.thorough:
            later = game.history[0 if review.turn is None else review.turn + 1 :]
            missed += any(cogito.plan(moment.layout).wins for moment in later)
    print(f"CPU seconds a review: mean {fmean(seconds):.1f}, most {max(seconds):.1f}")
    print(f"A win found in {found} of {options.games}; the next move proved to lose in {proved}")
    if options.thorough:
        print(f"A later position that the coach wins: in {missed}")


if __name__ == "__main__":
    main()
