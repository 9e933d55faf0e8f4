"""The saved file of the notebook that this kernel runs, and whether it is up to date."""

import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from cogito_edu.marking.checking import defining_cells
from cogito_edu.running.messages import Cell
from cogito_edu.submission.reading import Unreadable, read_cells

_SERVER_SECONDS = 2  # it is on this machine, and a student is waiting


def own_notebook(history: Sequence[str], parts: Sequence[str]) -> Path | None:
    """This notebook's file: the one that the server names, or else the most like what was run."""
    if named := next(_paths_from_server(), None):
        return named
    session = Path(os.environ.get("JPY_SESSION_NAME", "")).name

    def similarity(path: Path) -> tuple[int, bool, float]:
        with suppress(OSError, Unreadable):
            saved = {
                _single_spaced(cell.source) for cell in read_cells(path.read_bytes(), path.name)
            }
            run = [cell.source for cell in defining_cells(history, parts)]
            shared = sum(_single_spaced(source) in saved for source in {*run, *history[-1:]})
            return shared, path.name == session, path.stat().st_mtime
        return 0, False, 0

    likely = {path: like for path in Path().glob("*.ipynb") if (like := similarity(path))[0]}
    return max(likely, key=lambda path: likely[path], default=None)


def unsaved(cells: Sequence[Cell], history: Sequence[str], parts: Sequence[str]) -> list[str]:
    """The parts and other functions whose cell, as it was last run, is not in the file."""
    functions = (name for source in history for name in re.findall(r"^def (\w+)", source, re.M))
    saved = {_single_spaced(cell.source) for cell in cells}
    return [
        part
        for part in dict.fromkeys([*parts, *functions])
        for cell in defining_cells(history, [part])
        if _single_spaced(cell.source) not in saved and "get_ipython()" not in cell.source
    ]


def _single_spaced(source: str) -> str:
    return re.sub(r"\s+", " ", source).strip()


def _paths_from_server() -> Iterator[Path]:
    """Ask this kernel's Jupyter server for the file, with the token in its runtime folder."""
    if "ipykernel.kernelapp" not in sys.modules:  # as in a terminal's IPython, or a browser
        return
    with suppress(ImportError, RuntimeError, OSError):
        from urllib.request import ProxyHandler, Request, build_opener

        from ipykernel.connect import get_connection_file
        from jupyter_core.paths import jupyter_runtime_dir

        kernel = Path(get_connection_file()).stem.removeprefix("kernel-")
        for record in Path(jupyter_runtime_dir()).glob("jpserver-*.json"):
            with suppress(OSError, ValueError, KeyError, TypeError):
                server: Any = json.loads(record.read_bytes())
                if server["pid"] not in (os.getppid(), int(os.environ.get("JPY_PARENT_PID", 0))):
                    continue
                headers = {"Authorization": f"token {server['token']}"}
                request = Request(f"{server['url']}api/sessions", headers=headers)
                with build_opener(ProxyHandler({})).open(request, timeout=_SERVER_SECONDS) as reply:
                    sessions = [s for s in json.load(reply) if s["kernel"]["id"] == kernel]
                paths = (Path(server["root_dir"], session["path"]) for session in sessions)
                yield from (path for path in paths if path.suffix == ".ipynb")
