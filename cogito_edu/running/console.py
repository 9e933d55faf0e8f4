"""The screen, keyboard and clock that a student's code gets, for marking and for `watch`."""

import builtins
import io
import sys
import threading
import time
from collections import Counter, deque
from collections.abc import Iterable
from types import FunctionType
from typing import Any

from cogito_edu.running import prompts
from cogito_edu.running.frames import running_line
from cogito_edu.running.messages import PROMPT, TYPED, RunSettings
from cogito_edu.running.patching import Patches, patched
from cogito_edu.running.source import location_of
from cogito_edu.running.stopping import Stopped

LINE_COST = 25  # each line counts as this many characters more, for the work of reading it
MAX_PROMPTS = 2_000  # in one call, after which the asking is taken to be endless

_DESCRIPTOR = 1_000_001  # the console's own, which no real file has
_MAX_PROMPT = 1_000  # characters that are kept, which is more than anyone would read
_MENU = 600  # characters before a prompt that are read to answer it, enough for a menu
_LONG_LINE = 1 / 3  # of the limit on output; such a line may be all that there is
_MANY_PROMPTS = 100  # with more, it was the asking that filled the screen
_REAL_SLEEP, _REAL_OPEN = time.sleep, io.open


class Console(io.TextIOBase):
    """Keeps what is printed, and from which location. Answers prompts, and skips sleeps."""

    encoding = "utf-8"
    current: "Console | None" = None  # an earlier one that the code kept passes all to this

    def __init__(self, run_settings: RunSettings, typed: Iterable[object] = ()) -> None:
        self.is_muted = False  # then nothing is kept, and nothing is limited
        self.seed = 0  # of its replies
        self.prompts: Counter[str] = Counter()
        self.buffer = _Bytes(self)
        self._run_settings, self._typed = run_settings, deque(map(str, typed))
        self._patches = Patches()
        self._real_input, self._real_streams = builtins.input, (sys.stdin, sys.stdout, sys.stderr)
        self._other_threads: set[int | None] = set()  # the notebook's own
        self._script: deque[str] | None = None
        self.clear()

    def type_only(self, lines: Iterable[str] | None) -> None:
        """Give these lines as all the input there is. With `None`, the kit answers each prompt."""
        self._script = None if lines is None else deque(lines)

    def clear(self) -> None:
        self.prompts.clear()
        self._printed: list[list[str]] = []  # each is a location, then the pieces that it printed
        self._unread, self._line_is_open = "", False
        self._room = self._run_settings.max_output

    @property
    def output(self) -> list[tuple[str, str]]:
        return [(location, "".join(pieces)) for location, *pieces in self._printed]

    def connected(self) -> Patches:
        """Take the place of the standard streams, `input` and `sleep`, for a `with` block."""
        running = {thread.ident for thread in threading.enumerate()}
        self._other_threads = running - {threading.get_ident()}
        built_in = {"input": _input, "open": _open, "exit": sys.exit, "quit": sys.exit}
        self._patches.set(Console, current=self)
        self._patches.set(sys, stdout=self, stderr=self, stdin=self)
        self._patches.set(io, TextIOWrapper=_Unbuffered, open=_open)
        self._patches.set(time, sleep=_sleep)
        return self._patches.update(vars(builtins), built_in)

    def connect_names(self, names: dict[str, Any]) -> None:
        """While connected, patch what `names` already holds, as after `from time import sleep`."""
        pairs: list[tuple[object, object]] = [(_REAL_SLEEP, _sleep), (self._real_input, _input)]
        pairs += [(stream, self) for stream in self._real_streams if stream]
        for leave in map(names.get, ("exit", "quit")):  # a notebook's own would end its kernel
            if callable(leave) and type(leave) is not FunctionType:
                pairs.append((leave, sys.exit))
        self._patches.replace(names, pairs)

    def muted(self) -> Patches:
        """Drop all output for a `with` block, so that `print` costs next to nothing."""
        return patched(builtins, print=lambda *_, **__: None).set(self, is_muted=True)

    def write(self, text: str) -> int:
        if Console.current and Console.current is not self:
            return Console.current.write(text)
        size = str.__len__(text)
        if self.is_muted or not size:
            return size
        if not self._line_is_open:
            location = location_of(sys._getframe(1))
            if not self._printed or self._printed[-1][0] != location:
                self._printed.append([location])
        self._printed[-1].append(text[: max(self._room, 0)])
        self._unread, self._line_is_open = (self._unread + text)[-_MENU:], not text.endswith("\n")
        self._room -= size + LINE_COST * text.count("\n")
        if self._room < 0:
            self._drop_half_a_line()
            raise Stopped(
                "endless-input" if self.prompts.total() > _MANY_PROMPTS else "endless-printing"
            )
        return size

    def input(self, prompt: object = "") -> str:
        if self._script is not None:
            return self._from_script(self._script, str(prompt))
        self.write(str(prompt))
        answer = self.reply(str(prompt) if self.is_muted else self._unread)
        self.write("\n")
        self._unread = ""
        return answer

    def reply(self, screen: str) -> str:
        """Return the next of the `typed` lines, or else what a sensible player would type."""
        if self._typed:
            return self._typed.popleft()
        prompt = screen.rstrip().rpartition("\n")[2]
        self.prompts[prompt] += 0 if self.is_muted else 1
        if self.prompts.total() > MAX_PROMPTS:
            raise Stopped("endless-input")
        topic, style = self._run_settings.topic, self._run_settings.reply_style
        times = self.prompts[prompt] or 1
        return prompts.reply(prompt, times, topic, screen, running_line(), self.seed, style)

    def skips_sleep(self) -> bool:
        return threading.get_ident() not in self._other_threads

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        try:
            return _input() + "\n"
        except EOFError:
            return ""

    def read(self, size: int | None = -1) -> str:
        is_endless = (Console.current or self)._script is None
        return self.readline() if is_endless else "".join(iter(self.readline, ""))

    def reconfigure(self, **_: object) -> None:
        """Do nothing. Programs often ask for UTF-8, which they have already."""

    def fileno(self) -> int:
        return _DESCRIPTOR

    def detach(self) -> Any:
        return self.buffer

    def close(self) -> None:
        """Stay open, as later calls still need to print."""

    def mark(self, kind: str, text: str = "") -> None:
        """Put something into the output that the code did not print."""
        self._printed.append([kind, text])
        self._line_is_open = False

    def _from_script(self, lines: deque[str], prompt: str) -> str:
        """Return the next line, and record it and its prompt apart from what is printed."""
        self.prompts[prompt] += 0 if lines else 1  # only those past the end can be endless
        if self.prompts.total() > MAX_PROMPTS:
            raise Stopped("endless-input")
        self.mark(PROMPT, prompt[:_MAX_PROMPT])
        if not lines:
            raise EOFError("EOF when reading a line")
        self.mark(TYPED, f"{lines[0]}\n")
        return lines.popleft()

    def _drop_half_a_line(self) -> None:
        """Drop the line that the limit cut short, as it could be misread, unless it is long."""
        location, *pieces = self._printed[-1]
        lines, end, half = "".join(pieces).rpartition("\n")
        if len(half) < self._run_settings.max_output * _LONG_LINE:
            self._printed[-1] = [location, lines + end]


def _sleep(seconds: float) -> None:
    if not (Console.current and Console.current.skips_sleep()):
        _REAL_SLEEP(seconds)


def _open(file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
    """Open a file, or the console if a program reopens its output by its descriptor."""
    if Console.current and isinstance(file, int) and file == _DESCRIPTOR:
        return Console.current.buffer if "b" in mode else Console.current
    return _REAL_OPEN(file, mode, *arguments, **options)


def _input(prompt: object = "") -> str:
    return Console.current.input(prompt) if Console.current else input(prompt)


class _Bytes(io.BufferedIOBase):
    """`sys.stdout.buffer` and `sys.stdin.buffer`."""

    def __init__(self, console: Console) -> None:
        self._console = console

    def write(self, data: Any) -> int:
        self._console.write(bytes(data).decode(errors="replace"))
        return len(data)

    def read(self, size: int | None = -1) -> bytes:
        return self._console.readline().encode()

    read1 = readline = read

    def readable(self) -> bool:
        return True

    writable = readable

    def close(self) -> None:
        """Stay open, as a wrapper closes its buffer when it is dropped."""


class _Unbuffered(io.TextIOWrapper):
    """A `TextIOWrapper` that does not buffer the console, so that each line keeps its location."""

    def __init__(self, buffer: Any, *arguments: Any, **options: Any) -> None:
        super().__init__(buffer, *arguments, **options)
        if isinstance(buffer, _Bytes):
            self.reconfigure(encoding="utf-8", newline="\n", write_through=True)
