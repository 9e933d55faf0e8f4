"""What every widget needs: its files from static/, and a still copy for where it cannot run."""

import re
from pathlib import Path
from typing import Any

import anywidget

STATIC = Path(__file__).parent / "static"
RUN_TO_PLAY = "<p><i>Run the cell to play.</i></p>"

_RELATIVE_IMPORT = re.compile(r'^import \{[^}]*\} from "(\.[\w./-]+\.js)";\n', re.MULTILINE)


def module(name: str | Path) -> str:
    """An ES module with its relative imports written into it, as anywidget cannot follow them."""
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
        """HTML that reads well in an untrusted or exported notebook."""
        raise NotImplementedError

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        live, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return live | {"text/html": self._still(), "text/plain": repr(self)}, metadata
