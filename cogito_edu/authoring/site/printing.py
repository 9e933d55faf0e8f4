"""Keeping a flood of `print`s from freezing the page, which draws each write as it comes."""

from collections.abc import Callable

MAX_CHARACTERS = 200_000  # for one cell
_WRITES_AT_ONCE = 100  # a whole printed game appears line by line
_FLOOD = 1000  # writes between two of the kernel's signals, which nobody could read
_CUT = f"\n[This cell has printed {MAX_CHARACTERS:,} characters. The rest is not shown.]\n"


class Printer:
    """Passes the first writes on at once, and holds the rest until it is told to `release` them."""

    def __init__(self, send: Callable[[str], object]) -> None:
        self._send = send
        self._buffer: list[str] = []
        self._writes = 0
        self._room = MAX_CHARACTERS

    @property
    def is_full(self) -> bool:
        return self._room < 0

    @property
    def is_flooded(self) -> bool:
        return len(self._buffer) > _FLOOD

    def start_cell(self) -> None:
        self._room = MAX_CHARACTERS

    def write(self, text: str) -> int:
        if not self.is_full:
            shown = text if len(text) <= self._room else text[: self._room] + _CUT
            self._room -= len(text)
            self._writes += 1
            if self._writes <= _WRITES_AT_ONCE:
                self._send(shown)
            else:
                self._buffer.append(shown)
        return len(text)

    def release(self) -> None:
        buffered, self._buffer, self._writes = self._buffer, [], 0
        if buffered:
            self._send("".join(buffered))

    def drop_flood(self) -> None:
        """So that what is shown next is not lost under it."""
        if self.is_flooded:
            self._buffer = ["\n[Much more was printed, and is not shown.]\n"]
