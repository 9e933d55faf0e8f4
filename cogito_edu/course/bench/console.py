"""The screen and keyboard that the student's code gets: limited output, and typed replies."""

import io
from collections import Counter

from cogito_edu.running import prompts
from cogito_edu.running.frames import running_line
from cogito_edu.running.stopping import Stopped

MAX_PRINTED = 1_000_000
MAX_PROMPTS = 2_000


class Console(io.TextIOBase):
    """Serves as `sys.stdout`, `sys.stdin` and `input`."""

    encoding = "utf-8"

    def __init__(self, is_muted: bool = False, manner: int = 0) -> None:
        self.is_muted = is_muted  # then nothing is kept, and nothing is limited
        self._manner = manner  # of answering prompts
        self.prompts: Counter[str] = Counter()
        self.clear()

    def clear(self) -> None:
        self.pieces: list[str] = []
        self.length = 0
        self.prompts.clear()

    def write(self, text: str) -> int:
        size = str.__len__(text)
        if self.is_muted:
            return size
        self.length += size
        if self.length > MAX_PRINTED:
            raise Stopped("endless-printing")
        self.pieces.append(text)
        return size

    def input(self, prompt: object = "") -> str:
        if self.is_muted:
            return self._reply(str(prompt), 1)
        self.write(str(prompt))
        asked = "".join(self.pieces[-6:]).rstrip().rpartition("\n")[2]
        self.prompts[asked] += 1
        if self.prompts.total() > MAX_PROMPTS:
            raise Stopped("endless-input")
        self.write("\n")
        return self._reply(asked, self.prompts[asked])

    def _reply(self, prompt: str, times_asked: int) -> str:
        return prompts.reply(prompt, times_asked, line=running_line(), manner=self._manner)

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        return self.input() + "\n"

    def read(self, size: int | None = -1) -> str:
        return self.readline()

    def reconfigure(self, **_: object) -> None:
        """Programs that draw cards often ask for UTF-8, which they have already."""

    def close(self) -> None:
        """There is nothing to close, and later calls still need to print."""
