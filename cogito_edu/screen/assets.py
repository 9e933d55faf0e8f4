"""The screen's JavaScript and CSS."""

from pathlib import Path

from cogito_edu.views.widget import module, stylesheet

_STATIC = Path(__file__).parent / "static"

WIDGET_SCRIPT = module(_STATIC / "screen.js")
PAGE_SCRIPT = module(_STATIC / "page.js")
STYLE = stylesheet(_STATIC / "screen.css") + (_STATIC / "answer.css").read_text(encoding="utf-8")
