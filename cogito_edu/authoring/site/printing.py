"""Keeping a flood of `print`s from freezing the page, which draws each write as it comes."""

from collections.abc import Callable

MAX_CHARACTERS = 200_000  # for one cell; the page slows down with more
_WRITES_AT_ONCE = 100  # a whole printed game appears line by line
_FLOOD = 1000  # writes between two of the kernel's signals, which nobody could read
_CUT = f"\n[This cell has printed {MAX_CHARACTERS:,} characters. The rest is not shown.]\n"


class OutputThrottle:
    """Passes the first writes on at once, and buffers the rest until `flush` is called."""

    def __init__(self, send: Callable[[str], object]) -> None:
        self._send = send
        self._buffer: list[str] = []
        self._writes = 0
        self._characters_left = MAX_CHARACTERS

    @property
    def is_full(self) -> bool:
        return self._characters_left < 0

    @property
    def is_flooded(self) -> bool:
        return len(self._buffer) > _FLOOD

    def start_cell(self) -> None:
        self._characters_left = MAX_CHARACTERS

    def write(self, text: str) -> int:
        if not self.is_full:
            shown = (
                text if len(text) <= self._characters_left else text[: self._characters_left] + _CUT
            )
            self._characters_left -= len(text)
            self._writes += 1
            if self._writes <= _WRITES_AT_ONCE:
                self._send(shown)
            else:
                self._buffer.append(shown)
        return len(text)

    def flush(self) -> None:
        buffered, self._buffer, self._writes = self._buffer, [], 0
        if buffered:
            self._send("".join(buffered))

    def drop_flood(self) -> None:
        """Discard a flood that is buffered, so that the next message is not lost under it."""
        if self.is_flooded:
            self._buffer = ["\n[Much more was printed, and is not shown.]\n"]
