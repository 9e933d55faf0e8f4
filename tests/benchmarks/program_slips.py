"""Is anything false said of beginners' programs with one slip each? Plain Python is the referee."""

import platform
import random
from collections import Counter

import click
from tqdm import tqdm

from cogito_edu.sets.program import reruns
from tests.sets.program.referee import SLIPS, falsehoods


@click.command(context_settings={"show_default": True})
@click.option("--count", default=len(SLIPS), help="How many of the slips to try.")
@click.option("--skip", default=0, help="How many to pass over first.")
@click.option("--games", default=20, help="For each program; the marker plays up to 120.")
@click.option("--deals", default=100, help="For each program; the marker looks at up to 700.")
def main(count, skip, games, deals):
    reruns.GAMES, reruns.DEALS = games, deals
    outcomes = Counter()
    chosen = random.Random(0).sample(SLIPS, len(SLIPS))[skip:][:count]
    for name, slip in tqdm(chosen, disable=None):
        found, marks = falsehoods(slip.source)
        crashes = any("stopped with" in finding.text for finding in marks.findings)
        outcomes["with anything false"] += bool(found)
        outcomes["crash" if crashes else "harmless" if marks.score == 100 else "wrong"] += 1
        outcomes["crash, to review" if crashes else "other, to review"] += marks.status == "review"
        for each in found:
            line = slip.source.split("\n")[slip.line - 1]
            click.echo(f"{name}, line {slip.line}, {line!r}: {each}")
    click.echo(f"{len(chosen)} slips on Python {platform.python_version()}: {dict(outcomes)}")


if __name__ == "__main__":
    main()
