"""The stepper: the one widget that shows every explainer."""

import sys
from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path

import traitlets
from IPython.core.getipython import get_ipython

from cogito_edu.explain import Explainer, run
from cogito_edu.files import write_atomically
from cogito_edu.views.frames import pack, still_html, still_svg
from cogito_edu.views.widget import Widget, module, stylesheet
from cogito_edu.words import counted


class Stepper(Widget):
    """Steps through an explainer. The browser holds every frame, so it needs no kernel."""

    _esm = module("stepper.js")
    _css = stylesheet("stepper.css")
    _title = traitlets.Unicode().tag(sync=True)
    _frames = traitlets.Dict().tag(sync=True)

    def __init__(self, explainer: Explainer) -> None:
        if not isinstance(explainer, Explainer):
            raise ValueError(
                f"show needs an explainer, not {type(explainer).__name__}. "
                "For example: show(explain.one_round([20, 5, 1, 9, 10]))."
            )
        self.explainer = explainer
        self._shown_after = object()  # the result of the cell before the one that last showed it
        super().__init__(_title=explainer.title, _frames=pack(explainer.frames))

    def __repr__(self) -> str:
        return f"{self.explainer.title}\n{self.explainer.summary}"

    def __str__(self) -> str:
        return str(self.explainer)

    def save(self, path: str | PathLike[str], frame: int | None = None) -> None:
        """Save a captioned SVG picture: the summary, or the frame with this number, from 1."""
        frames = self.explainer.frames
        if Path(path).suffix.lower() != ".svg":
            raise ValueError(f"A still is saved as SVG, so its name must end in .svg: {path}")
        if frame is not None and (not isinstance(frame, int) or not 1 <= frame <= len(frames)):
            raise ValueError(
                f"There is no frame {frame!r}: this has {counted(len(frames), 'frame')}, from 1."
            )
        chosen = self.explainer.still if frame is None else frames[frame - 1]
        write_atomically(Path(path), still_svg(self.explainer.title, chosen))

    def _still(self) -> str:
        return still_html(self.explainer.title, self.explainer.still)

    def _ipython_display_(self) -> None:
        """Appear once in a cell, though `show` both displays a stepper and returns it."""
        shell = get_ipython()
        if shell and self._shown_after is not shell.last_execution_result:
            self._shown_after = shell.last_execution_result
            super()._ipython_display_()


def show(explainer: Explainer) -> Stepper:
    """Show an explainer, to step through forward and back. A terminal gets it as text."""
    stepper = Stepper(explainer)
    stepper._ipython_display_()
    if get_ipython() is None and sys.stdout and sys.stdout.isatty():
        print(explainer)
    return stepper


def watch(
    function: Callable[..., object] | str | PathLike[str],
    /,
    *args: object,
    typed: Iterable[object] = (),
    **kwargs: object,
) -> Stepper:
    """Step through your own function, line by line: `watch(step, [43, 1, 1])`.

    The arguments are left as they were. `typed` holds the answers to its `input` calls.
    For a script, give its name: `watch("add.py", typed=["3", "4"], argv=["-v"])`.
    """
    return show(run(function, *args, typed=typed, **kwargs))
