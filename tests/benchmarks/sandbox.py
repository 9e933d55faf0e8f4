"""The sandbox against Linux's own confinement: its cost, and its marks for the whole corpus.

On Linux, with Python 3.12 or later and the extra `sandbox`: python -m tests.benchmarks.sandbox
"""

import os
import statistics
import sys

import click
from tqdm import tqdm

from cogito_edu.confinement.choice import Confinement
from cogito_edu.confinement.starting import keeping_templates
from cogito_edu.materials import SOLUTIONS
from cogito_edu.submission.confined import mark_cells
from cogito_edu.submission.reading import read_cells
from tests.sandbox.corpus import CORPUS, verdict

WAYS = Confinement.LINUX, Confinement.SANDBOX


def cpu_seconds(file, confinement):
    """Of this process and all that it starts."""
    cells, before = read_cells(file.read_bytes(), file.name), sum(os.times()[:4])
    assert mark_cells(cells, file.stem, 0, confinement=confinement).score == 100
    return sum(os.times()[:4]) - before


@click.command()
@click.option("--every", default=1, help="Mark only every so many of the corpus; 0 for none.")
@click.option("--named", default="", help="Mark only those with this in their name.")
def main(every, named):
    """Exits with 1 if any mark differs without saying what the sandbox lacks."""
    for file in () if named else (SOLUTIONS / "bulgarian.ipynb", SOLUTIONS / "program.py"):
        linux, sandbox = (statistics.median(cpu_seconds(file, w) for _ in range(5)) for w in WAYS)
        print(f"{file.name}: {sandbox:.2f} CPU s in the sandbox, {linux:.2f} on Linux")
    names = [name for name in CORPUS if named in name][::every] if every else []
    lacking, different = [], []
    with keeping_templates():
        for name in tqdm(names, disable=None):
            linux, sandbox = (verdict(name, way) for way in WAYS)
            if linux != sandbox:
                (lacking if sandbox.lacks else different).append(name)
                tqdm.write(f"{name}\n  Linux:   {linux}\n  sandbox: {sandbox}")
    same = len(names) - len(lacking) - len(different)
    print(f"{same} the same, {len(lacking)} to review for what it lacks, {len(different)} differ")
    sys.exit(bool(different))


if __name__ == "__main__":
    main()
