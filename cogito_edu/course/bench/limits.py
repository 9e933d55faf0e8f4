"""The conditions that a student's code runs under, in a notebook and in the grader alike."""

import builtins
import os
import re
import sys
import time
from collections.abc import Callable, Collection
from contextlib import ExitStack
from itertools import product
from types import FrameType
from typing import Any

from cogito_edu.course.bench import chance
from cogito_edu.course.bench.console import Console
from cogito_edu.course.bench.source import STAND_IN, described
from cogito_edu.course.bench.tripwire import tripwire
from cogito_edu.course.bench.watchdog import Watchdog
from cogito_edu.course.runner import Message
from cogito_edu.running.stopping import Stopped
from cogito_edu.running.swapping import swapped, swapped_in

_BUILTINS = vars(builtins)


class Limits(ExitStack):
    """Inside this, `run` calls the student's code. Sleeps are skipped and prompts answered.

    A call may use `seconds` of CPU; `watchdog.out_of_time` turns true once all have used
    `budget`. Of the kit's own Bulgarian functions, only those named in `lent` may be called.
    """

    def __init__(
        self,
        namespace: dict[str, Any],
        seconds: float,
        budget: float = 0,
        lent: Collection[str] = (),
        console: Console | None = None,
    ) -> None:
        super().__init__()
        self.console = console or Console()
        self.watchdog = Watchdog(seconds, budget)
        self._namespace, self._lent = namespace, lent

    def __enter__(self) -> "Limits":
        console, enter = self.console, self.enter_context
        # What a notebook has already imported by name is out of reach of the swaps below.
        replacements: list[tuple[object, object]] = [(time.sleep, skip), (input, console.input)]
        if real := sys.modules.get("IPython.display"):
            replacements += [(real.display, display), (real.clear_output, skip)]
        for names, (old, new) in product((self._namespace, _BUILTINS), replacements):
            enter(swapped_in(names, old, new))
        enter(chance.repeatable(list(self._namespace.values())))
        enter(swapped(sys, stdout=console, stdin=console, stderr=Console(is_muted=True)))
        enter(swapped(time, sleep=skip))
        enter(swapped(os, system=not_clearing(os.system)))
        enter(tripwire(self._refuse_unless_lent))
        enter(self.watchdog)
        self._builtins = dict(_BUILTINS)
        return self

    def run(self, function: Callable[[], object], seed: int | None = None) -> Message:
        """Call `function`. The outcome has `printed` and `asked`, then `value` or `error`.

        A call that had to be ended has the error type `Stopped`, with the reason as its text.
        """
        self.console.clear()
        if seed is not None:
            chance.reseed(seed)
        depth, restore = sys.getrecursionlimit(), self._builtins
        try:
            try:
                outcome = {"value": self.watchdog.call(function)}
            finally:
                _BUILTINS.update(restore)
                sys.stdout = sys.stdin = self.console
                sys.setrecursionlimit(depth)
        except Stopped as stop:
            outcome = {"error": described(stop) | {"text": stop.code}}
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt) and not _raised_on_purpose(error):
                raise
            outcome = {"error": described(error)}
        return outcome | {
            "printed": "".join(self.console.pieces),
            "asked": len(self.console.prompts),
        }

    def _refuse_unless_lent(self, frame: FrameType) -> None:
        for_stand_in = frame.f_back and frame.f_back.f_code.co_filename == STAND_IN
        if not (for_stand_in or frame.f_code.co_name in self._lent):
            raise Stopped("uses-the-kit")


def skip(*_: object, **__: object) -> None:
    """Does nothing, in place of a sleep or of clearing the screen."""


def display(*values: object, **_: object) -> None:
    """Prints what a notebook would show: of `Markdown(…)` or `HTML(…)`, the words."""
    for value in values:
        if isinstance(markup := getattr(value, "data", None), str):
            lines = re.sub(r"(?i)<(br|/p|/div|/tr|/li|/h\d)\b[^<>]*>", "\n", markup)
            value = re.sub(r"<[^<>]*>|\*\*(?=\w)|(?<=[\w:\]])\*\*", " ", lines)
        print(value)


def not_clearing(run: Callable[..., Any]) -> Callable[..., Any]:
    """No other program may be started, but one that clears the screen can be done without."""

    def running(command: object, *arguments: Any, **options: Any) -> Any:
        is_harmless = re.match(r"\W*(cls|clear|pause|color|$)", str(command))
        return 0 if is_harmless else run(command, *arguments, **options)

    return running


def _raised_on_purpose(interrupt: KeyboardInterrupt) -> bool:
    """A `raise KeyboardInterrupt` is the student's error; the stop button must stop the check."""
    line = described(interrupt)["line"]
    return bool(line and "raise" in line[2])
