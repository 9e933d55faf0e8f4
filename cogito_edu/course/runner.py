"""The line between the judge and the student's code. Only plain data crosses it."""

from typing import Any, Protocol

Message = dict[str, Any]  # anything that JSON can carry

STOPPED = "Stopped"  # the type of error of a call that had to be ended
# Errors that are too costly to meet again on every case.
ENDS_A_TRIAL = {STOPPED, "MemoryError", "RecursionError"}


class Halted(Exception):
    """The student's code took its process down, and all that was loaded into it is gone."""

    def __init__(self, code: str, what_happened: str) -> None:
        super().__init__(what_happened)
        self.code = code
        self.what_happened = what_happened  # completes "Your code …"


class Runner(Protocol):
    """Somewhere that a `Bench` answers requests: this process, or a child."""

    def ask(self, request: Message, seconds: float) -> Message:
        """The bench's answer, or `Halted` if its process dies or uses over `seconds` of CPU."""
        ...
