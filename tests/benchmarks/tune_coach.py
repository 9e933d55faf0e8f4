"""Teach the coach, by letting it play. `docs/architecture.md` explains both methods.

    uv run python -m tests.benchmarks.tune_coach score [--fresh] [--generations N] [--games N]
    uv run python -m tests.benchmarks.tune_coach endings [--games N]

Each rewrites its half of the stored weights. Tune the score first: the endings rest on it.
"""

import argparse
from functools import partial
from itertools import accumulate, combinations_with_replacement, count
from pathlib import Path

import numpy as np
from tqdm import tqdm

from cogito_edu.cogito import Game, Layout, redeals
from cogito_edu.cogito.coach import positions, weights
from cogito_edu.cogito.coach.evaluation import Score, ending_cost, tables
from cogito_edu.cogito.coach.features import by_kind, features
from cogito_edu.cogito.coach.positions import GAP, SPOTS, TWO, WALL
from cogito_edu.cogito.coach.search import WON, search
from cogito_edu.cogito.coach.slices import finished
from cogito_edu.cogito.rules.dealing import redeal

# As `features` yields them.
FAMILIES = ("neighbours", "blocker", "wanted", "links", "at home", "next gap", "gap")
FIRST_DEAL = 10**9  # far above the deals that people play and the benchmark uses
UNIT = 100  # a stored weight of 100 multiplies the odds of being chosen by e
RIVALS = 7  # losers that each position of a good game is compared with
NEAR_WIN = 40  # sorted cards that make a game worth learning from
BATCH, STEPS, RATE, DECAY = 1024, 300, 0.005, 0.02


def random_counts(rng):
    """Sorted counts as rounds really end: mostly near each other, now and then far apart."""
    spread = rng.choice([1, 2, 4, 8])
    counts = np.clip(rng.integers(0, 12) + rng.integers(-spread, spread + 1, 4), 0, 12)
    return counts.tolist() if counts.sum() < 48 else random_counts(rng)


def redealt(counts, deal, scatter):
    return redeal(redeals(counts, 1)[0], deal, 2, scatter)


# The score


def first_guess():
    """Enough to win now and then: sort cards, keep them near home, keep gaps away from 2s."""
    pairs = np.zeros((len(FAMILIES), 3, 16, 16))
    with_right, with_column, _ = pairs[FAMILIES.index("neighbours")]
    with_right[GAP, GAP], with_right[TWO, GAP], with_right[TWO, WALL] = 2.7, -2.1, 0.9
    with_right[WALL, GAP] = with_right[WALL, 0] = -1
    with_column[: TWO + 1] = -0.14 * abs(np.arange(16) - 1 - np.arange(TWO + 1)[:, None])
    pairs[FAMILIES.index("blocker"), 0] = np.arange(16)[:, None]
    return pairs * UNIT


def fingerprints(batch):
    """A number for each position that does not depend on which gap is which."""
    card_spots = batch[:, SPOTS:][:, list(positions.PIECES.values())]
    return card_spots @ np.random.default_rng(0).integers(1 << 50, size=card_spots.shape[1])


def contests(layout, width, score, rng):
    """Play a round. If it goes well, set each position on its path beside rivals from its beam."""
    beams = []

    def recording(beam):
        beams.append(beam)
        return score(beam)

    found = finished(
        search(layout, width, recording, lambda ends: 48 - positions.sorted_counts(ends).sum(0))
    )
    if found.cost > 48 - NEAR_WIN:
        return False, []
    path = accumulate(found.moves, Layout.after, initial=layout)
    on_path = fingerprints(np.concatenate([positions.from_layout(step) for step in path]))
    return found.cost == WON, [
        beam[[winner, *rng.integers(len(beam), size=RIVALS)]]
        for beam in beams
        for winner in np.flatnonzero(np.isin(fingerprints(beam), on_path))
    ]


def entries(batch):
    """Each position's features, as indices into all the families' tables laid end to end."""
    neighbours, *others = features(batch)
    families = [by_kind(neighbours), *others]
    return np.concatenate([noticed + 4096 * n for n, noticed in enumerate(families)]).T


def fitted(pairs, examples, rng):
    """Make the winner of each contest the likeliest (softmax regression, by Adam)."""
    pairs, mean, square = pairs / UNIT, 0, 0
    for step in range(1, STEPS + 1):
        chosen = entries(examples[rng.integers(len(examples), size=BATCH)].reshape(-1, 2 * SPOTS))
        scores = tables(pairs).take(chosen).sum(axis=1).reshape(BATCH, -1)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        errors = odds / odds.sum(axis=1, keepdims=True) - np.eye(1, RIVALS + 1)
        cubes = np.bincount(chosen.ravel(), errors.repeat(chosen.shape[1]), 4096 * len(pairs))
        cubes = cubes.reshape(-1, 16, 16, 16) / BATCH
        slope = np.stack([cubes.sum(axis=3), cubes.sum(axis=2), cubes.sum(axis=1)], axis=1)
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
        direction = mean / (np.sqrt(square / (1 - 0.99**step)) + 2e-4)
        pairs -= RATE * (1 - step / STEPS) * (direction + DECAY * pairs)
    return pairs * UNIT


def tune_score(learned, options, deals, rng):
    pairs, examples = first_guess() if options.fresh else learned.pairs, []
    for generation in range(1, options.generations + 1):
        score, wins = Score(np.rint(pairs).astype(np.int16)), []
        for game in tqdm(range(options.games), leave=False, disable=None):
            layout = Game(next(deals)).layout
            if is_redeal := game % 5 == 0:
                layout = redealt(random_counts(rng), next(deals), rng.random() < 0.25)
            won, found = contests(layout, options.width, score, rng)
            wins += [] if is_redeal else [won]
            examples += found
        print(f"Generation {generation} won {np.mean(wins):.1%} of its fresh deals.", flush=True)
        pairs = fitted(pairs, np.array(examples), rng)
    return learned._replace(pairs=np.rint(pairs).astype(np.int16))


# The endings


def terms(counts):
    """What the rounds to come may depend on: products of the counts, and how many rows are done."""
    rising = np.sort(counts, axis=1)
    factors = [np.ones(len(rising)), *(rising.T / 6 - 1)]
    products = [a * b * c for a, b, c in combinations_with_replacement(factors, 3)]
    return np.stack([*products, *(rising.T[1:] == 12)], axis=1)


def poisson_fit(inputs, targets):
    """Weights such that exp(inputs @ weights) is the expected target (Newton's method)."""
    fit, ridge = np.zeros(inputs.shape[1]), 0.3 * np.eye(inputs.shape[1])
    for _ in range(25):
        expected = np.exp(inputs @ fit)
        slope = inputs.T @ (targets - expected) - ridge @ fit
        fit += np.linalg.solve(inputs.T * expected @ inputs + ridge, slope).clip(-1, 1)
    return fit


def further_rounds(starts, ends):
    """From rounds played: a table that holds 1, plus its own value for where that round ends."""
    every = np.indices((13,) * 4).reshape(4, -1).T
    table = np.ones((13,) * 4)
    for _ in range(20):
        table[12, 12, 12, 12] = 0
        fit = poisson_fit(terms(starts), table[tuple(ends.T)])
        table = 1 + np.exp(terms(every) @ fit).reshape(table.shape).clip(max=8)
    table[12, 12, 12, 12] = 0
    is_rising = (np.diff(every) >= 0).all(axis=1).reshape(table.shape)
    return np.rint(1000 * table * is_rising).astype(np.int16)


def tune_endings(learned, options, deals, rng):
    score, both = Score(learned.pairs), []
    for scatter in False, True:
        cost = partial(ending_cost, learned.further_rounds[int(scatter)])
        starts, ends = [random_counts(rng) for _ in range(options.games)], []
        for counts in tqdm(starts, leave=False, disable=None):
            layout = redealt(counts, next(deals), scatter)
            for move in finished(search(layout, options.width, score, cost)).moves:
                layout = layout.after(move)
            ends.append(layout.sorted_counts)
        both.append(further_rounds(np.array(starts), np.array(ends)))
    return learned._replace(further_rounds=np.stack(both))


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=["score", "endings"])
    parser.add_argument("--fresh", action="store_true", help="forget the stored score first")
    parser.add_argument("--generations", type=int, default=8)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--width", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=weights.PATH)
    options = parser.parse_args(arguments)
    tune = tune_score if options.part == "score" else tune_endings
    deals, rng = count(FIRST_DEAL * (1 + options.seed)), np.random.default_rng(options.seed)
    tuned = tune(weights.load(), options, deals, rng)
    np.savez_compressed(options.out, format=weights.FORMAT, **tuned._asdict())


if __name__ == "__main__":
    main()
