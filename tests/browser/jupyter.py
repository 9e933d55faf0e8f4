"""A real JupyterLab and Chromium, for tests and for taking screenshots.

with chromium() as browser, jupyter_lab(browser) as lab:
    notebook = lab.open("from cogito_edu import CogitoBoard; CogitoBoard(7)")
    notebook.output(0).screenshot(path="board.png")
"""

import itertools
import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = 90  # seconds; a shared machine can be very slow
AXE = Path(__file__).parents[2] / ".ci/node_modules/axe-core/axe.min.js"
BROWSERS = ["chromium", "chromium-browser", "google-chrome", "chrome"]
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
    # Keeps cells that are out of view in the page, where a test can find them.
    "notebook-extension/tracker": {"windowingMode": "none"},
}
# anywidget says this when a widget takes over two seconds to load, and then draws it all the same.
# That times the machine. A widget that fails is caught by the tests' looking for it.
SLOW_TO_LOAD = "[anywidget] Failed to initialize model."
VIEWPORT = {"width": 1280, "height": 1000}
PANEL = "window.jupyterapp.shell.currentWidget"


@contextmanager
def chromium():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        pytest.skip("The browser tests need Chromium on PATH.")
    expect.set_options(timeout=PATIENCE * 1000 / 3)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@contextmanager
def jupyter_lab(browser):
    """A server on loopback that shares no settings or files with the user's own."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        home = Path(temporary)
        server = _start_server(home)
        try:
            yield Lab(browser, home, _wait_for(server, home))
        finally:
            if server.poll() is None:
                for kernel in psutil.Process(server.pid).children(recursive=True):
                    kernel.kill()
                server.kill()
            server.wait()


def _start_server(home):
    (home / "work").mkdir()
    for plugin, settings in SETTINGS.items():
        file = _settings_file(home, plugin)
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(settings), encoding="utf-8")
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    folders += ["JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
    environment = os.environ | {name: str(home / name) for name in folders}
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        f"--IdentityProvider.token={secrets.token_hex()}",
        "--LabApp.expose_app_in_browser=True",
        "--JupyterNotebookApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--ServerApp.jpserver_extensions=jupyter_lsp=False",
        "--ServerApp.jpserver_extensions=nbgrader=False",
    ]
    _disable_nbgrader(home / "JUPYTER_CONFIG_DIR")
    with (home / "log").open("wb") as log:
        command = [sys.executable, "-m", "jupyterlab", *options]
        return subprocess.Popen(command, cwd=home / "work", env=environment, stdout=log, stderr=log)


def _settings_file(home, plugin):
    return home / f"JUPYTERLAB_SETTINGS_DIR/@jupyterlab/{plugin}.jupyterlab-settings"


def _disable_nbgrader(config):
    """It is installed to test the export, and a student's Jupyter does not have it."""
    (config / "labconfig").mkdir(parents=True)
    page = {"disabledExtensions": {"@jupyter/nbgrader": True}}
    (config / "labconfig/page_config.json").write_text(json.dumps(page), encoding="utf-8")


def _wait_for(server, home):
    """What the server says of itself once it is listening: its address and token."""
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        for file in (home / "JUPYTER_RUNTIME_DIR").glob("jpserver-*.json"):
            if (text := file.read_text(encoding="utf-8")).endswith("}"):
                return json.loads(text)
        time.sleep(0.1)
    raise RuntimeError("JupyterLab did not start:\n" + (home / "log").read_text(encoding="utf-8"))


class Lab:
    """Opens notebooks, each with a new kernel. `folder` is where the kernels run.

    Loading JupyterLab costs many times what a kernel does, so each takes the last one's page.
    """

    def __init__(self, browser, home, server):
        self.browser, self.folder = browser, home / "work"
        self.url, self.token = server["url"], server["token"]
        self._notebook = None
        self._numbers = itertools.count(1)

    def write(self, *cells):
        """A new notebook with these code cells. Returns its name."""
        path = self.folder / f"test-{next(self._numbers)}.ipynb"
        cells = [nbformat.v4.new_code_cell(source) for source in cells]
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL}), path)
        return path.name

    def open(self, *cells, run=True, **options):
        """A new notebook with these code cells, already run. Options are as for `open_file`."""
        notebook = self.open_file(self.write(*cells), **options)
        if run:
            notebook.run_all()
        return notebook

    def open_file(self, name, *, viewport=VIEWPORT, reduced_motion="no-preference"):
        """A notebook in `folder`, in the light theme."""
        if self._notebook:
            self._notebook.turn_to(name)
        else:
            self._notebook = self._load(f"lab/tree/{name}", self.browser.new_page(has_touch=True))
        notebook, page = self._notebook, self._notebook.page
        page.set_viewport_size(viewport)
        page.emulate_media(reduced_motion=reduced_motion)
        page.evaluate("jupyterapp.shell.collapseLeft(); window.narrowing?.remove()")
        if page.locator("body[data-jp-theme-name='JupyterLab Dark']").count():
            notebook.theme("Light")
        return notebook

    @contextmanager
    def notebook_7(self, *cells):
        """Like `open`, but in Notebook 7 with a Mac's shortcuts, on a page of its own."""
        with self.browser.new_context(viewport=VIEWPORT) as profile:
            mac = "Object.defineProperty(navigator, 'platform', {value: 'MacIntel'})"
            profile.add_init_script(mac)
            notebook = self._load(f"notebooks/{self.write(*cells)}", profile.new_page())
            notebook.run_all()
            yield notebook
            notebook.page.evaluate(f"{PANEL}.sessionContext.shutdown()")

    def _load(self, route, page):
        notebook = Notebook(page)
        page.goto(f"{self.url}{route}?token={self.token}")
        notebook.wait_for_kernel()
        return notebook


class Notebook:
    """An open notebook. `errors` gathers uncaught exceptions and the console's errors."""

    def __init__(self, page):
        self.page, self.errors = page, []
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: self._note(str(error)))
        page.on("console", lambda line: line.type == "error" and self._note(line.text))

    def _note(self, error):
        if error != SLOW_TO_LOAD:
            self.errors.append(error)

    def wait_for_kernel(self):
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"{kernel}?.status === 'idle'", polling=100)
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")
        self.errors.clear()  # Jupyter's own, from starting up

    def close_files(self):
        """With their kernels. Only the site saves them, as it would have done by itself."""
        self.page.evaluate(
            """async () => {
                const files = [...jupyterapp.shell.widgets("main")].filter((each) => each.context);
                for (const panel of files) {
                    await panel.sessionContext?.shutdown();
                    // Closing in the middle of one of the site's saves would open a dialog.
                    if (panel.node.querySelector(".cogito-site-bar")) await panel.context.save();
                    panel.dispose();
                }
            }"""
        )

    def turn_to(self, name):
        """Close what is open, and open this notebook with a new kernel."""
        self.close_files()
        self.command("docmanager:open", path=name)
        self.wait_for_kernel()

    def cell(self, index):
        return self.page.locator(".jp-Notebook .jp-Cell").nth(index)

    def output(self, index):
        return self.cell(index).locator(".jp-OutputArea-output:not(:has(.cogito-spare))")

    def command(self, name, **arguments):
        """Run one of JupyterLab's commands, such as `docmanager:save`, to its end."""
        script = "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def edit(self, index, source):
        cell = f"{PANEL}.model.cells.get({index})"
        self.page.evaluate(f"source => {cell}.sharedModel.setSource(source)", source)

    def contents(self):
        """The notebook as it would be saved."""
        # Playwright is far slower to carry a large object than its text.
        return nbformat.from_dict(json.loads(self.page.evaluate(f"{PANEL}.model.toString()")))

    def run(self, index):
        self.page.evaluate(f"{PANEL}.content.activeCellIndex = {index}")
        self.command("notebook:run-cell")

    def run_all(self):
        self.command("notebook:run-all-cells")

    def python(self, code, wait=True):
        """Run code in the kernel, outside any cell. Returns what it printed."""
        script = f"""async ([code, wait]) => {{
            const future = {PANEL}.sessionContext.session.kernel.requestExecute({{code}});
            let printed = "";
            future.onIOPub = ({{content}}) => {{ printed += content.text ?? "" }};
            return wait ? [(await future.done).content, printed] : [{{}}, ""];
        }}"""
        reply, printed = self.page.evaluate(script, [code, wait])
        assert reply.get("status") != "error", f"{reply['ename']}: {reply['evalue']}"
        return printed.strip()

    def restart_kernel(self):
        self.page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
        self.wait_for_kernel()

    def reload(self):
        self.command("docmanager:save")
        self.page.reload()
        self.wait_for_kernel()

    def theme(self, name):
        """Switch to "Light" or "Dark"."""
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        self.page.locator(f"body[data-jp-theme-name='JupyterLab {name}']").wait_for(
            state="attached"
        )
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def narrow(self, pixels=380):
        """Make every output this wide."""
        rule = f"flex: none !important; display: block !important; width: {pixels}px !important"
        style = self.page.add_style_tag(content=f".jp-OutputArea-output {{ {rule} }}")
        style.evaluate("style => { window.narrowing = style }")

    def axe(self, selector=".cogito-widget"):
        return axe(self.page, selector)


def axe(page, selector="html"):
    """What axe-core finds wrong in this part of a page, one line for each fault."""
    if not AXE.exists():
        pytest.skip("axe-core is missing: run `npm --prefix .ci install`.")
    page.evaluate(AXE.read_text(encoding="utf-8"))
    found = page.evaluate("selector => axe.run(selector)", selector)["violations"]
    return [
        f"{rule['id']}: {node['html'][:150]} {node['failureSummary']}"
        for rule in found
        for node in rule["nodes"]
    ]
