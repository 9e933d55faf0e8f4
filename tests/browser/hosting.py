"""A plain web host on loopback, and a student's visits to a site on it."""

import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.browser.jupyter import PANEL, Notebook

PYODIDE = Path(__file__).parents[2] / ".ci/pyodide"
NO_PYODIDE = "Pyodide is missing: run `npm --prefix .ci install && python .ci/pyodide.py`."
EXERCISE, OWN_EXERCISE = "exercises/bulgarian.ipynb", "exercises/own.ipynb"
DATA = {
    "exercises/data.json": '{"2": 2.0, "1": 15511210043330985984000001, "é": NaN}'.encode(),
    "exercises/names.csv": "Zoë;1\r\n".encode("cp1252"),
}


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, time.perf_counter()))
        if self.server.is_down:
            self.close_connection = True
        elif self.server.added_to_head and self.path.startswith("/lab/index.html"):
            page = Path(self.translate_path(self.path)).read_text(encoding="utf-8")
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(page.replace("</head>", self.server.added_to_head).encode())
        elif self.server.withholds_python and "/pyodide/" in self.path:
            self.send_error(403)
        else:
            if "/pyodide/" in self.path:
                self.server.python_may_come.wait()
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
    withholds_python = is_down = False
    added_to_head = ""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=folder))
        self.folder, self.sent, self.asked = folder, [], []
        self.python_may_come = threading.Event()
        self.python_may_come.set()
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

    def open(self, path, **options):
        self.command("docmanager:open", path=path, **options)
        self.wait_for(path)

    def wait_until_saved(self):
        self.page.wait_for_function(f"!{PANEL}.context.model.dirty", polling=100)

    def cell(self, index):
        return self.page.locator(".jp-NotebookPanel:visible .jp-Notebook .jp-Cell").nth(index)

    def index(self, id):
        return self.page.evaluate(f"[...{PANEL}.model.cells].map((cell) => cell.id)").index(id)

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

    def upload(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("button", name="Upload", exact=True).click()
        chooser.value.set_files(path)

    def source(self, id):
        return self.contents().cells[self.index(id)].source

    @property
    def bar(self):
        return self.page.locator(".cogito-site-bar:visible")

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
