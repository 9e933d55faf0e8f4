"""Does the machine's load change a mark? The whole corpus, idle and then on busy cores."""

import json
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import click

from cogito_edu.submission.confined import mark_cells
from tests.sets.corpus import ANSWERS, SET_OF
from tests.sets.program.corpus import RIGHT, WRONG

WORK = {str(answer): (answer.cells, SET_OF[answer.part].name) for answer in ANSWERS}
WORK |= {sample.name: (sample.cells, "program") for sample in RIGHT + WRONG}


def verdict(name):
    marks = mark_cells(*WORK[name], seed=0)
    return [marks.status, *(part.score for part in marks.parts)]


@click.command(context_settings={"show_default": True})
@click.argument("record", type=click.Path(path_type=Path))
@click.option("--jobs", default=2)
@click.option("--busy", default=0, help="How many endless loops to run beside the marking.")
def main(record, jobs, busy):
    """The first run writes its marks to RECORD, and each later one is compared with that."""
    loops = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(busy)]
    try:
        with ProcessPoolExecutor(jobs) as pool:
            marks = dict(zip(WORK, pool.map(verdict, WORK), strict=True))
    finally:
        for loop in loops:
            loop.kill()
    if not record.exists():
        record.write_text(json.dumps(marks), encoding="utf-8")
        return
    earlier = json.loads(record.read_bytes())
    changed = {name: (earlier[name], now) for name, now in marks.items() if now != earlier[name]}
    click.echo(f"{len(changed)} of {len(marks)} submissions got other marks {changed or ''}")


if __name__ == "__main__":
    main()
