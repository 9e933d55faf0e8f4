"""Every claim in every hint of a first round, held to the rules.

uv run python -m tests.benchmarks.hints [--deals 200] [--effort 4]
"""

import argparse

from tqdm import tqdm

from cogito_edu import cogito
from tests.cogito.claims import checked_claims


def checked_hints(plan):
    """Each claim along a plan: the moves played before it, its words, and whether it is true."""
    layout = plan.layout
    for turn, move in enumerate(plan.moves):
        rest = plan.moves[turn:]
        _, *claims = checked = checked_claims(cogito.reason(layout, rest), layout, rest)
        assert claims
        yield from ((turn, *claim) for claim in checked)
        layout = layout.after(move)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--deals", type=int, default=200)
    parser.add_argument("--effort", type=int, default=cogito.DEFAULT_EFFORT)
    options = parser.parse_args()
    hints = claims = false = 0
    for deal in tqdm(range(1, options.deals + 1), disable=None):
        plan = cogito.plan(cogito.Game(deal).layout, options.effort)
        hints += len(plan.moves)
        for turn, words, is_true in checked_hints(plan):
            claims += not words.startswith("Put the")
            if not is_true:
                false += 1
                print(f"Deal {deal}, after {turn} moves: {words}")
    print(f"{hints:,} hints make {claims:,} claims, of which {false} are false.")


if __name__ == "__main__":
    main()
