"""How `grade` scales from 100 to 1,000 submissions: time, cores in use and the parent's memory.

    uv run python -m tests.benchmarks.class_size [--quick] [SIZE ...]

Every submission is the solved notebook with a line of its own, so that none is served from the
kept marks. With --quick it is the untouched handout, which leaves little but the batch's own work.
On a busy machine the run gets fewer cores than it asks for, so both are shown.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import psutil

from cogito_edu import materials
from cogito_edu.grading.workers import usable_cores

GRADE = [sys.executable, "-c", "from cogito_edu.cli import main; main()", "grade"]


def write_download(path, size, quick):
    folder = materials.EXERCISES if quick else materials.SOLUTIONS
    notebook = json.loads((folder / "bulgarian.ipynb").read_bytes())
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for n in range(size):
            cells = [*notebook["cells"], {"cell_type": "code", "source": f"student = {n}"}]
            name = f"student_{n}_{n}_bulgarian.ipynb"
            archive.writestr(name, json.dumps(notebook | {"cells": cells}))


def measure(size, quick):
    """Wall seconds, CPU seconds of all and of the parent, cores asked for, the parent's peak MB."""
    with tempfile.TemporaryDirectory() as name:
        download, out = Path(name, "submissions.zip"), Path(name, "marks")
        write_download(download, size, quick)
        before, start, peak, own = psutil.Process().cpu_times(), time.monotonic(), 0, 0
        run = psutil.Popen([*GRADE, download, "--out", out], stdout=subprocess.DEVNULL)
        asking = []
        while run.poll() is None:
            peak, own = max(peak, run.memory_info().rss), sum(run.cpu_times()[:2])
            with suppress(psutil.NoSuchProcess):
                processes = [run, *run.children(recursive=True)]
                asking.append(sum(p.status() == psutil.STATUS_RUNNING for p in processes))
            time.sleep(0.1)
        wall, after = time.monotonic() - start, psutil.Process().cpu_times()
        submissions = json.loads((out / "results.json").read_bytes())["submissions"]
    assert [each["score"] for each in submissions] == [0 if quick else 100] * size
    return wall, sum(after[2:4]) - sum(before[2:4]), own, statistics.mean(asking), peak / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sizes", nargs="*", type=int, default=[100, 1000])
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    print(f"{usable_cores()} cores")
    print("submissions  wall s  CPU s each  of it the parent  cores asked, got  parent MB")
    for size in options.sizes:
        wall, cpu, own, asked, peak = measure(size, options.quick)
        print(
            f"{size:11}  {wall:6.1f}  {cpu / size:10.3f}  {own / size:16.3f}"
            f"  {asked:10.2f}, {cpu / wall:4.2f}  {peak:9.0f}"
        )


if __name__ == "__main__":
    main()
