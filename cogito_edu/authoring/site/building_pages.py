"""Rewording a handout's pages for the site, where work is kept in the browser."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from nbformat import v4

from cogito_edu.authoring.notebooks import ANY_PYTHON, from_bytes, to_bytes
from cogito_edu.materials import START_PAGE

_WHERE_WORK_IS_KEPT = """\
**Your {work} is kept in this browser only**, and is saved as you go. It is lost if you close a \
private window or clear the browser's data, and some shared computers clear it for you. So press \
**Download**, above, whenever you stop. To go on in another browser, open this page there, press \
**Upload** and choose your copy."""
_RUN = """\
# Run and check your program

Write your program in [{name}]({name}). It is saved as you type. To try it, click the grey box \
below and press **Shift+Enter**, or **▶** above."""
_CHECK = "To see your marks, run the next box. You can do that as many times as you like."
_HAND_IN = """\
To hand in, press **Download** above `{name}`, and hand in that one file.

[Start page](../{start})"""


def runner_of(hand_in: str) -> str | None:
    """Return the path of the notebook that runs `hand_in`, or None if that is no script."""
    path = PurePosixPath(hand_in)
    return str(path.with_name(f"run-{path.stem}.ipynb")) if path.suffix == ".py" else None


def for_the_site(pages: Mapping[str, bytes], hand_in: str) -> dict[str, bytes]:
    """Return the pages with advice that fits the site, and a notebook that runs a script."""
    # The rules come straight after the board, so the note follows those.
    changed = {**pages, START_PAGE: _with_storage_note(pages[START_PAGE], "game", after=2)}
    text = pages[hand_in].decode()
    if runner := runner_of(hand_in):
        advice = f"go to {PurePosixPath(runner).name}"
        changed[hand_in] = text.replace("make a new notebook in this folder", advice).encode()
        changed[runner] = _runner(PurePosixPath(hand_in).name, text)
    else:
        text = text.replace("choose **File → Download**", "press **Download**, above")
        changed[hand_in] = _with_storage_note(text.encode(), "work", after=1)
    return changed


def _with_storage_note(content: bytes, work: str, after: int) -> bytes:
    """Insert the note on where work is kept, `after` cells on from the first code cell."""
    notebook = from_bytes(content)
    kinds = [cell.cell_type for cell in notebook.cells]
    if "code" in kinds:
        cell = v4.new_markdown_cell(_WHERE_WORK_IS_KEPT.format(work=work), id="where-work-is-kept")
        notebook.cells.insert(kinds.index("code") + after, cell)
    return to_bytes(notebook)


def _runner(name: str, script: str) -> bytes:
    [checking] = re.findall(r"check_file\(.*\)", script)
    cells = [
        v4.new_markdown_cell(_RUN.format(name=name), id="run-text"),
        v4.new_code_cell(f"%run {name}", id="run"),
        v4.new_markdown_cell(_CHECK, id="check-text"),
        v4.new_code_cell(f"from cogito_edu import check_file\n\n{checking}", id="check"),
        v4.new_markdown_cell(_HAND_IN.format(name=name, start=START_PAGE), id="hand-in-text"),
    ]
    return to_bytes(v4.new_notebook(cells=cells, metadata=ANY_PYTHON))
