"""The conditions that a student's code runs under, in a notebook and in the grader alike."""

import builtins
import os
import sys
import threading
import time
from collections.abc import Callable, Collection
from contextlib import ExitStack
from itertools import product
from typing import Any

from cogito_edu.bulgarian import rules
from cogito_edu.course.bench import chance, prompts
from cogito_edu.course.bench.console import Console, Reply
from cogito_edu.course.bench.source import KIT, STAND_IN, described
from cogito_edu.course.bench.swapping import swapped
from cogito_edu.course.bench.watchdog import Stopped, Watchdog
from cogito_edu.course.runner import Message

_BUILTINS = vars(builtins)
_system = os.system
_checked_total = rules.checked_total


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
        reply: Reply = prompts.reply,
    ) -> None:
        super().__init__()
        self.console = Console(reply)
        self.watchdog = Watchdog(seconds, budget)
        self._namespace, self._lent = namespace, lent
        self._thread = threading.get_ident()

    def __enter__(self) -> "Limits":
        console, enter = self.console, self.enter_context
        # What a notebook has already imported by name is out of reach of the swaps below.
        replacements: list[tuple[object, object]] = [(time.sleep, skip), (input, console.input)]
        if display := sys.modules.get("IPython.display"):
            replacements += [(display.display, print), (display.clear_output, skip)]
        for names, (real, stand_in) in product((self._namespace, _BUILTINS), replacements):
            for name in [name for name, value in names.items() if value is real]:
                self.callback(names.__setitem__, name, real)
                names[name] = stand_in
        enter(chance.repeatable(list(self._namespace.values())))
        enter(swapped(sys, stdout=console, stdin=console, stderr=Console(is_muted=True)))
        enter(swapped(time, sleep=skip))
        enter(swapped(os, system=_system_without_clearing))
        enter(swapped(rules, checked_total=self._tripwire))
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

    def _tripwire(self, total: int) -> int:
        """Every Bulgarian rule checks its total, so each passes here, whatever name it goes by."""
        frame = sys._getframe(1)
        while frame.f_back and _is_game(frame.f_back.f_code.co_filename):
            frame = frame.f_back
        for_stand_in = frame.f_back and frame.f_back.f_code.co_filename == STAND_IN
        lent = for_stand_in or frame.f_code.co_name in self._lent
        if threading.get_ident() == self._thread and not lent:
            raise Stopped("uses-the-kit")
        return _checked_total(total)


def skip(*_: object, **__: object) -> None:
    """Does nothing, in place of a sleep or of clearing the screen."""


def _system_without_clearing(command: str) -> int:
    return 0 if command in {"cls", "clear", "pause"} else _system(command)


def _is_game(filename: str) -> bool:
    return filename.startswith(KIT + "bulgarian")


def _raised_on_purpose(interrupt: KeyboardInterrupt) -> bool:
    """A `raise KeyboardInterrupt` is the student's error; the stop button must stop the check."""
    line = described(interrupt)["line"]
    return bool(line and "raise" in line[2])
