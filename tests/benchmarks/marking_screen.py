"""The marking screen on a made-up class of 300: opening it, the next answer, and writing it all.

    uv run python -m tests.benchmarks.marking_screen [--size 300] [--keep FOLDER]

Everyone has code of their own, a written answer and a plot. The class is graded first, which takes
minutes, unless --keep names a folder where that was done. All but the last 30 answers are then
given a mark, and those are marked in Chromium with two keys each. The CPU seconds are the server's.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from pathlib import Path

import psutil

from cogito_edu.screen.actions import Actions
from cogito_edu.screen.session import MarkingSession
from cogito_edu.screen.tasks import QUEUE
from tests.browser.jupyter import chromium
from tests.browser.marking import Screen, made_up_class, mark_command
from tests.grading.handing_in import rows

TIMED = 30
# From the key to the frame after the one that shows its result, in seconds.
PRESS = """async (key) => {
    const root = document.querySelector(".cogito-marking");
    const start = performance.now();
    root.querySelector(".answer").dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
    do await new Promise(requestAnimationFrame); while (root.dataset.busy === "true");
    await new Promise((resolve) => setTimeout(resolve));
    return (performance.now() - start) / 1000;
}"""


def mark_most(marks):
    """As a person would have, with a change for each answer."""
    session = MarkingSession(marks, "Tia", False)
    tasks = session.tasks
    for task in tasks.listed(QUEUE, None, False)[:-TIMED]:
        session.folder.store.add("Tia", Actions(tasks, task).full())


def measure(marks, browser):
    """Each step's seconds on the clock and of CPU, for every time that it was taken."""
    page, start = browser.new_page(viewport={"width": 1280, "height": 720}), time.monotonic()
    with mark_command(marks) as (server, url):

        def cpu():
            return sum(psutil.Process(server.pid).cpu_times()[:2])

        def timed(step, key):
            before = cpu()
            times.setdefault(step, []).append((page.evaluate(PRESS, key), cpu() - before))

        page.goto(url)
        screen = Screen(page)
        times = {"From the command to the first answer": [(time.monotonic() - start, cpu())]}
        while screen.text(".left") != "All marked":
            if not screen.root.locator(".rubric li").count():
                screen.press("n", "A reason is missing.", "Tab", "1", "Enter")
            else:
                timed("A mark is saved", "1")
            timed("The next answer", "Enter")
        timed("Writing everything", "w")
        assert not screen.text(".alert")
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--size", type=int, default=300)
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        if not (folder / "marks/class.html").exists():
            made_up_class(folder, options.size).grade(late="10%")
        marks = shutil.copytree(folder / "marks", Path(temporary, "copy"))
        mark_most(marks)
        with chromium() as browser:
            times = measure(marks, browser)
        assert all(row["Lab (1)"] for row in rows(marks / "sheet-filled.csv"))
    print(f"{'':38}times  median s  slowest s  mean CPU s")
    for step, each in times.items():
        clock, cpu = zip(*each, strict=True)
        median, mean = statistics.median(clock), statistics.mean(cpu)
        print(f"{step:38}{len(each):5}  {median:8.2f}  {max(clock):9.2f}  {mean:10.3f}")


if __name__ == "__main__":
    main()
