"""A plain web host on loopback, and a student's visits to a site on it."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.browser.jupyter import PANEL, Notebook

PYODIDE = Path(__file__).parents[2] / ".ci/pyodide"
NO_PYODIDE = "Pyodide is missing: run `npm --prefix .ci install && python .ci/pyodide.py`."


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.server.withholds_python and "/pyodide/" in self.path:
            self.send_error(403)
        else:
            super().do_GET()

    def copyfile(self, source, outputfile):
        content = source.read()
        self.server.sent.append((self.path, len(content)))
        outputfile.write(content)

    def log_message(self, *_):
        pass


class Host(ThreadingHTTPServer):
    """It compresses nothing and sets no header. `sent` lists each file sent, with its size."""

    request_queue_size = 128
    withholds_python = False

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=folder))
        self.folder, self.sent = folder, []
        self.url = f"http://127.0.0.1:{self.server_port}/"

    def handle_error(self, *_):
        pass  # a tab was closed in the middle of a download


@contextmanager
def hosting(folder):
    with Host(folder) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()


class Tab(Notebook):
    """A tab on the site, in a browser profile that may outlive it."""

    def __init__(self, profile, url):
        super().__init__(profile.new_page())
        self.page.goto(url)

    def wait_for(self, path):
        context = "window.jupyterapp?.shell.currentWidget?.context"
        script = f"path => {context}?.isReady && {context}.path === path"
        self.page.wait_for_function(script, arg=path, polling=100)

    def wait_until_saved(self):
        self.page.wait_for_function(f"!{PANEL}.context.model.dirty", polling=100)

    def cell(self, index):
        return self.page.locator(".jp-NotebookPanel:visible .jp-Notebook .jp-Cell").nth(index)

    def index(self, id):
        return [cell.id for cell in self.contents().cells].index(id)

    def add(self, source):
        """A new last cell. Returns its index."""
        cell = "{cell_type: 'code', source, metadata: {trusted: true}}"
        self.page.evaluate(f"source => {{ {PANEL}.model.sharedModel.addCell({cell}) }}", source)
        return self.page.evaluate(f"{PANEL}.model.cells.length - 1")

    def download(self, path):
        """Press the button. Returns the name that the file would get."""
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name="Download").click()
        download.value.save_as(path)
        return download.value.suggested_filename

    def start(self, index):
        """Run the cell, without waiting for it."""
        self.page.evaluate(f"{PANEL}.content.activeCellIndex = {index}")
        run = "window.jupyterapp.commands.execute('notebook:run-cell')"
        self.page.evaluate(
            f"window.isRun = false; void {run}.then(() => {{ window.isRun = true }})"
        )

    def shown_by(self, index):
        """Run the cell, and return the text below it."""
        self.start(index)
        self.page.wait_for_function("window.isRun", polling=100)
        return self.cell(index).locator(".jp-OutputArea").inner_text()
