"""What a watched function has in place of a screen, a keyboard and a clock."""

import builtins
import io
import re
import sys
import threading
import time
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from types import FunctionType
from typing import Any

from cogito_edu.explain.watching.snapshot import printable
from cogito_edu.running import prompts
from cogito_edu.running.frames import running_line
from cogito_edu.running.swapping import swapped, swapped_in
from cogito_edu.words import counted

LINES_KEPT = 8
LONGEST_LINE = 200


class Console(io.TextIOBase):
    """Keeps the latest printed lines, answers `input`, and skips sleeps."""

    def __init__(self, typed: Iterable[object]) -> None:
        self._typed = deque(map(str, typed))
        self._asked: Counter[str] = Counter()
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
            self._undo.enter_context(swapped(builtins, input=self._input))
            yield

    def serve(self, names: dict[str, Any]) -> None:
        """Reach what a namespace already holds, as after `from time import sleep`."""
        self._undo.enter_context(swapped_in(names, self._real_sleep, self._sleep))
        for leave in map(names.get, ("exit", "quit")):  # a notebook's own would end its kernel
            if callable(leave) and type(leave) is not FunctionType:
                self._undo.enter_context(swapped_in(names, leave, sys.exit))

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
            asked = str(prompt)
            self._asked[asked] += 1
            answer = prompts.reply(asked, self._asked[asked], line=running_line())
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
