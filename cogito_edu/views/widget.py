"""What every widget needs: its files from static/, and still copies for where it cannot run."""

import os
import re
import sys
from pathlib import Path
from typing import Any

import anywidget
from IPython.display import display

STATIC = Path(__file__).parent / "static"
RUN_TO_PLAY = (
    '<p class="cogito-run"><i>Run the cell to play. '
    "If that gives an error, run the cells above it first.</i></p>"
)

_RELATIVE_IMPORT = re.compile(r'^import \{[^}]*\} from "(\.[\w./-]+\.js)";\n', re.MULTILINE)


def module(name: str | Path) -> str:
    """Bundle an ES module with its relative imports, which anywidget cannot follow."""
    sources: dict[Path, str] = {}

    def gather(path: Path) -> None:
        source = path.read_text(encoding="utf-8")
        for imported in _RELATIVE_IMPORT.findall(source):
            gather((path.parent / imported).resolve())
        sources.setdefault(path, _RELATIVE_IMPORT.sub("", source))

    gather(STATIC / name)
    return "\n".join(sources.values())


def stylesheet(name: str | Path) -> str:
    return "\n".join((STATIC / each).read_text(encoding="utf-8") for each in ("widget.css", name))


class Widget(anywidget.AnyWidget):
    """A widget whose saved output is a still picture, and whose `repr` shows its state."""

    def _still(self) -> str:
        """Return HTML that reads well in an untrusted or exported notebook."""
        raise NotImplementedError

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        live, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return live | {"text/html": self._still(), "text/plain": repr(self)}, metadata

    def _ipython_display_(self) -> None:
        """Display the live view and, if a browser will save the output, a hidden spare still.

        The view dies with its kernel. JupyterLab then reopens its output as "model not found",
        whatever else that holds, so the spare needs an output of its own.
        """
        data, metadata = self._repr_mimebundle_()
        display(data, metadata=metadata, raw=True)  # type: ignore[no-untyped-call]
        if "JPY_SESSION_NAME" in os.environ or sys.platform == "emscripten":
            style = (STATIC / "spare.css").read_text(encoding="utf-8")
            inside = f"<style>{style}</style>{data['text/html']}"
            spare = f'<div class="cogito-spare" hidden="hidden">{inside}</div>'
            display({"text/html": spare}, raw=True)  # type: ignore[no-untyped-call]
