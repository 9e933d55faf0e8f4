"""The console as `watch` shows it."""

import re
from collections import deque
from collections.abc import Iterable

from cogito_edu.bulgarian.prompts import TOPIC
from cogito_edu.explain.watching.snapshot import printable
from cogito_edu.running.console import Console
from cogito_edu.running.messages import RunSettings
from cogito_edu.running.prompts import Topic
from cogito_edu.words import counted

# What the picture and a caption have room for. The lengths are in characters.
LINES_KEPT, LONGEST_LINE, LONGEST_REPLY = 8, 200, 40


class NarratingConsole(Console):
    """Keeps the latest printed lines, and notes each print, input and sleep for the captions.

    A `None` after the typed lines is the end of input.
    """

    def __init__(self, typed: Iterable[object]) -> None:
        lines = list(typed)
        super().__init__(RunSettings(topic=Topic(*TOPIC)), lines)
        if None in lines:
            self.type_only(map(str, lines[: lines.index(None)]))
        self._lines = deque([""], LINES_KEPT + 1)  # the last is still being written
        self._line_count = 0
        self._events: dict[str, None] = {}

    def write(self, text: str) -> int:
        if text:
            self._events["prints"] = None
        first, *rest = re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", text).split("\n")
        self._lines[-1] = (self._lines[-1] + first)[:LONGEST_LINE]
        self._lines += (line[:LONGEST_LINE] for line in rest)
        self._line_count += len(rest)
        return len(text)

    def printed(self) -> tuple[str, ...]:
        """Return the latest lines, after a count of the earlier ones."""
        *whole, unfinished = self._lines
        earlier = self._line_count - len(whole)
        note = [f"… {counted(earlier, 'earlier line')} …"] if earlier else []
        lines = (*whole, unfinished) if unfinished else whole
        return (*note, *(printable(line.strip("\r").expandtabs()) for line in lines))

    def take_events(self) -> list[str]:
        """Return and clear the phrases, such as `prints`, for what has happened."""
        events, self._events = list(self._events), {}
        return events

    def input(self, prompt: object = "") -> str:
        events = self._events.copy()
        if self._script is not None and not self._script:
            self.write(str(prompt))
            self._events = events | {"finds the end of the input": None}
            raise EOFError("EOF when reading a line")
        answer = self._script.popleft() if self._script else self.reply(str(prompt))
        self.write(f"{prompt}{answer}\n")
        reply = f"types {answer[:LONGEST_REPLY]!r}" if answer else "presses Enter"
        self._events = events | {f"asks for input (watch {reply} for you)": None}
        return answer

    def skips_sleep(self) -> bool:
        if skips := super().skips_sleep():
            self._events["would pause, but watch does not wait"] = None
        return skips
