"""A whole program's console, which notes the place that printed each line."""

import sys

from cogito_edu.course.bench.console import Console
from cogito_edu.course.bench.program.variables import site_of
from cogito_edu.running import prompts
from cogito_edu.running.frames import running_line
from cogito_edu.running.stopping import Stopped

LINE = 25  # each line counts as this many letters more, for the work of reading it


class Screen(Console):
    """Keeps what is printed as pairs of site and text, up to `letters` for each cell."""

    def __init__(self, letters: int, manner: int) -> None:
        self.printed: list[list[str]] = []
        self.seed = 0
        self._letters = letters
        super().__init__(manner=manner)

    def clear(self) -> None:
        super().clear()
        self._read, self._room, self._line_is_open = 0, self._letters, False

    def write(self, text: str) -> int:
        if not self._line_is_open:
            site = site_of(sys._getframe(1))
            if not self.printed or self.printed[-1][0] != site:
                self.printed.append([site])
        self.printed[-1].append(text[: max(self._room, 0)])
        self._line_is_open = not text.endswith("\n")
        self._room -= len(text) + LINE * text.count("\n")
        if self._room < 0:
            self._drop_half_a_line()
            raise Stopped("endless-input" if self.prompts.total() > 100 else "endless-printing")
        return super().write(text)

    def _drop_half_a_line(self) -> None:
        """It could be misread. But a very long one may hold a whole game, and is kept."""
        site, *pieces = self.printed[-1]
        lines, end, half = "".join(pieces).rpartition("\n")
        if len(half) < self._letters / 3:
            self.printed[-1] = [site, lines + end]

    def _reply(self, prompt: str, times_asked: int) -> str:
        screen = "".join(self.pieces[max(self._read, len(self.pieces) - 40) :])[-600:]
        self._read = len(self.pieces)
        return prompts.reply(prompt, times_asked, screen, running_line(), self.seed, self._manner)
