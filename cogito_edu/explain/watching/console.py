"""What a watched function has in place of a screen, a keyboard and a clock."""

import builtins
import io
import re
import sys
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from types import FunctionType
from typing import Any

from cogito_edu.explain.frames import counted
from cogito_edu.explain.watching.snapshot import printable

LINES_KEPT = 8
LONGEST_LINE = 200

# What is typed when no answers were given: the first whose pattern is in the prompt.
_USUAL_ANSWERS = {
    r"y/n|yes/no|again": "n",
    r"(many|number of) cards": "45",
    r"many|number|piles": "5",
    r"press|hit|continue|next|\benter\W*$": "",
    r"": "5",
}


class Console(io.TextIOBase):
    """Keeps the latest printed lines, answers `input`, and skips sleeps."""

    def __init__(self, typed: Iterable[object]) -> None:
        self._typed = deque(map(str, typed))
        self._lines = deque([""], LINES_KEPT + 1)  # the last is still being written
        self._line_count = 0
        self._news: dict[str, None] = {}
        self._real_sleep = time.sleep
        self._thread: int | None = None
        self._undo = ExitStack()

    @contextmanager
    def connected(self) -> Iterator[None]:
        with self._undo, redirect_stdout(self), redirect_stderr(self):
            self._thread = threading.get_ident()
            self._undo.callback(setattr, self, "_thread", None)
            self.serve(vars(time))
            self.serve(vars(builtins))
            self._replace(vars(builtins), "input", self._input)
            yield

    def serve(self, names: dict[str, Any]) -> None:
        """Reach what a namespace already holds, as after `from time import sleep`."""
        for name, value in list(names.items()):
            if value is self._real_sleep:
                self._replace(names, name, self._sleep)
            # A notebook's own exit() would end its kernel.
            elif name in ("exit", "quit") and callable(value) and type(value) is not FunctionType:
                self._replace(names, name, sys.exit)

    def write(self, text: str) -> int:
        if text:
            self._news["prints"] = None
        first, *rest = re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", text).split("\n")
        self._lines[-1] = (self._lines[-1] + first)[:LONGEST_LINE]
        self._lines += (line[:LONGEST_LINE] for line in rest)
        self._line_count += len(rest)
        return len(text)

    def printed(self) -> tuple[str, ...]:
        """The latest lines, after a count of the earlier ones."""
        *whole, unfinished = self._lines
        earlier = self._line_count - len(whole)
        note = [f"… {counted(earlier, 'earlier line')} …"] if earlier else []
        lines = (*whole, unfinished) if unfinished else whole
        return (*note, *(printable(line.strip("\r").expandtabs()) for line in lines))

    def news(self) -> list[str]:
        """What has been done here since this was last asked, as in `prints`."""
        news, self._news = list(self._news), {}
        return news

    def _input(self, prompt: object = "") -> str:
        if self._typed:
            answer = self._typed.popleft()
        else:
            asked = str(prompt).lower()
            answer = next(usual for cue, usual in _USUAL_ANSWERS.items() if re.search(cue, asked))
        news = self._news.copy()
        self.write(f"{prompt}{answer}\n")
        reply = f"types {answer[:40]!r}" if answer else "presses Enter"
        self._news = news | {f"asks for input (watch {reply} for you)": None}
        return answer

    def _sleep(self, seconds: float) -> None:
        if threading.get_ident() == self._thread:
            self._news["would pause, but watch does not wait"] = None
        else:
            self._real_sleep(seconds)

    def _replace(self, names: dict[str, Any], name: str, stand_in: object) -> None:
        self._undo.callback(names.__setitem__, name, names[name])
        names[name] = stand_in
