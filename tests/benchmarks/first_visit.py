"""A first visit to the site, up to a move on the board: `python -m tests.benchmarks.first_visit`.

Each visit has a new browser. The host is on loopback, serves Pyodide too, and compresses nothing.
"""

import statistics
import tempfile
import time
from pathlib import Path

import click
import psutil

from cogito_edu import cogito
from cogito_edu.authoring.site.building import write_site
from tests.browser import other_browsers
from tests.browser.board import Board
from tests.browser.hosting import NO_PYODIDE, PYODIDE, Tab, hosting
from tests.browser.jupyter import chromium


def visit(folder):
    """Megabytes sent, seconds until the board can be played, and the browser's CPU seconds."""
    with chromium() as browser, hosting(folder) as host:
        profile = browser.new_context(viewport={"width": 1280, "height": 1000})
        began = time.perf_counter()
        board = Board(Tab(profile, host.url).output(1))
        seconds = time.perf_counter() - began
        children = psutil.Process().children(recursive=True)
        cpu = sum(sum(each.cpu_times()[:2]) for each in children if "chrom" in each.name())
        layout = cogito.Game(7).layout
        board.play(layout.moves()[0], start=layout)
        return sum(size for _, size in host.sent) / 1e6, seconds, cpu


@click.command()
@click.option("--visits", default=5, show_default=True)
@click.option("--browser", type=click.Choice(["chromium", "firefox", "webkit"]), default="chromium")
def main(visits, browser):
    if not PYODIDE.is_dir():
        raise click.ClickException(NO_PYODIDE)
    with tempfile.TemporaryDirectory() as folder:
        write_site(Path(folder), "bulgarian", PYODIDE)
        if browser == "chromium":
            units = ["MB", "seconds", "CPU seconds"]
            rows = [visit(Path(folder)) for _ in range(visits)]
        else:
            units = ["seconds"]
            rows = [other_browsers.first_visit(browser, folder)[:1] for _ in range(visits)]
    for unit, figures in zip(units, zip(*rows, strict=True), strict=True):
        spread = f"{min(figures):.1f} to {max(figures):.1f}"
        click.echo(f"{statistics.median(figures):5.1f} {unit} ({spread})")


if __name__ == "__main__":
    main()
