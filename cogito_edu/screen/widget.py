"""The marking screen in a notebook."""

import os
from html import escape
from typing import Any

from cogito_edu.screen.assets import STYLE, WIDGET_SCRIPT
from cogito_edu.screen.session import MarkingSession
from cogito_edu.views.widget import Widget


class MarkingScreen(Widget):
    """Mark by hand all that awaits a person in `folder`, which `grade` wrote.

    Each change is saved at once under the name of the `marker`, by default your user name.
    """

    _esm = WIDGET_SCRIPT
    _css = STYLE

    def __init__(
        self, folder: str | os.PathLike[str], marker: str | None = None, hide_names: bool = False
    ) -> None:
        self._session = MarkingSession(folder, marker, hide_names)
        super().__init__()
        # Messages, and not traits, so that no student's work is saved with the notebook.
        self.on_msg(self._answer)

    def _answer(self, _: object, request: dict[str, Any], buffers: object) -> None:
        self.send(self._session.handle(request))

    def _still(self) -> str:
        return f"<p>{escape(repr(self))}</p><p><i>Run the cell to mark.</i></p>"

    def __repr__(self) -> str:
        tasks = self._session.tasks
        return f"Marking the {tasks.run.set} set: {tasks.left} left for a person."
