"""The screen's JavaScript and CSS."""

from pathlib import Path

from cogito_edu.grading.reports import pages
from cogito_edu.views.widget import module, stylesheet

_STATIC = Path(__file__).parent / "static"
_SHARED = (Path(pages.__file__).parent / "templates/macros.css").read_text(encoding="utf-8")

WIDGET_SCRIPT = module(_STATIC / "screen.js")
PAGE_SCRIPT = module(_STATIC / "page.js")
STYLE = "\n".join(
    [
        f".cogito-widget.cogito-marking {{ {_SHARED} }}",  # nested, to keep it from the notebook
        stylesheet(_STATIC / "screen.css"),
        (_STATIC / "answer.css").read_text(encoding="utf-8"),
    ]
)
