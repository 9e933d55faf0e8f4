"""Is what `check` says true of beginners' slips in the guided set and the practice tasks?"""

import platform
import random
import time
from collections import Counter

import click

from tests.sets.slipped_answers import every_slip, falsehoods, marked


@click.command()
@click.option("--sample", type=int, help="Try only this many, drawn by the seed.")
@click.option("--seed", default=0, show_default=True)
@click.option("--part", "parts", multiple=True, help="Try only the slips in this part.")
def main(sample, seed, parts):
    slips = [slip for slip in every_slip() if slip.part in parts or not parts]
    slips = random.Random(seed).sample(slips, sample) if sample else slips
    false = 0
    for slip in slips:
        if found := list(falsehoods(slip)):
            false += 1
            told = " ".join(each.message for each in marked(slip.part, slip.source).findings)
            click.echo("\n".join([f"--- {slip}", slip.source, f"Told: {told}", *found]))
    for kind, count in Counter(slip.kind for slip in slips).most_common():
        click.echo(f"{count:5} {kind}")
    click.echo(
        f"Python {platform.python_version()}: {false} of {len(slips):,} slips got false feedback, "
        f"in {time.process_time():.0f} CPU seconds"
    )


if __name__ == "__main__":
    main()
