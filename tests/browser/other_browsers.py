"""A first visit in Firefox or WebKit, which Playwright can drive only in builds of its own.

So the page drives itself: a script is added to it, which tells the host what it sees.
"""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from glob import glob
from urllib.parse import unquote

import psutil

from tests.browser.hosting import hosting
from tests.browser.jupyter import PATIENCE

SCRIPT = """<script type="module">
const report = (name, text = "") => fetch(`/report/${name}?${encodeURIComponent(text)}`);
async function until(find) {
  while (!find()) await new Promise((resolve) => setTimeout(resolve, 50));
  return find();
}
const board = await until(() => document.querySelector(".cogito-board"));
await report("playable");
board.querySelector("[aria-label^='gap, row 2, column 5']").click();
await until(() => board.textContent.includes("Move 2"));
const panel = jupyterapp.shell.currentWidget;
const code = `from cogito_edu import cogito
print(cogito.Game.load("my-game.json").history[1].move)`;
const run = panel.sessionContext.session.kernel.requestExecute({ code });
let printed = "";
run.onIOPub = ({ content }) => { printed += content.text ?? content.evalue ?? "" };
await run.done;
await panel.context.save();
const bar = document.querySelector(".cogito-site-bar");
await report("saved", `${printed.trim()}; ${bar.textContent}`);
</script></head>"""


def command_for(name, home):
    """How to start this browser with a new profile, or None if it is not installed."""
    if name == "firefox":
        path = shutil.which("firefox-esr") or shutil.which("firefox")
        return path and [path, "--headless", "--profile", home]
    paths = glob("/usr/lib/*/webkit2gtk-4.*/MiniBrowser")  # Debian's webkit2gtk-driver
    return ["xvfb-run", "--auto-servernum", paths[0]] if paths else None


def first_visit(name, site):
    """Seconds from the first request to a playable board, and the saved move and the bar's text."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, hosting(site) as host:
        host.added_to_head = SCRIPT
        homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"), home)
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        command = [*command_for(name, home), host.url]
        with subprocess.Popen(command, env=os.environ | homes, **quiet) as browser:
            try:
                deadline = time.monotonic() + 4 * PATIENCE
                while not (saved := _report(host, "saved")):
                    assert time.monotonic() < deadline, host.asked[-3:]
                    time.sleep(0.1)
            finally:
                for process in [*psutil.Process(browser.pid).children(recursive=True), browser]:
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
        seconds = _report(host, "playable")[1] - host.asked[0][1]
        return seconds, unquote(saved[0].partition("?")[2])


def _report(host, name):
    """The first request of that name. In Firefox, `fetchForOffline` in page.js may repeat it."""
    return next((asked for asked in host.asked if f"/report/{name}?" in asked[0]), None)
