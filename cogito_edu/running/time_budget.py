"""The CPU time that one submission may use. It shrinks, so that endless code stays cheap."""

import sys
from collections.abc import Iterable

from cogito_edu.running.messages import RunSettings
from cogito_edu.running.timer import LIBRARY_SECONDS

CALL = 1.0  # seconds for a call or a top-level statement
SECOND_TRY = 3.0  # for one that overran, before it is called endless
BRIEFLY = 0.06  # for a whole program that is known to hang
CELL = 0.4  # for each cell of a whole program, which is run hundreds of times

_LEAST = 0.25  # for a call, however often the code has hung
_SPARE = 0.35  # for the kit's own work in a request
_RESTART = 0.3  # for a new process, with the file loaded again
_ALL_RUNS = 7.5  # of a whole program, theirs and ours, after which no more are begun
_QUICK_DEATHS = {"ended-python", "crashed-python", "garbled-reply"}


class TimeBudget:
    """A student who waits at a notebook gets no second try; the grader gives one."""

    def __init__(self, is_patient: bool) -> None:
        self.seconds = CALL
        self.second_try = SECOND_TRY if is_patient else 0.0
        self.left = _ALL_RUNS
        self._for_libraries = 0.0

    def allow_for(self, imports: Iterable[str]) -> None:
        if set(imports) - sys.stdlib_module_names - {"cogito_edu"}:
            self._for_libraries = LIBRARY_SECONDS

    def backstop(self, run_settings: RunSettings, spare: float = _SPARE) -> float:
        """When to end the process, whose own timer cannot stop one built-in call."""
        return run_settings.budget + run_settings.seconds + spare + self._for_libraries

    def met_endless_code(self) -> None:
        self.seconds, self.second_try = max(self.seconds / 2, _LEAST), 0.0

    def lost_the_process(self, code: str, seconds: float) -> None:
        self.left -= _RESTART if code in _QUICK_DEATHS else seconds
        if code not in _QUICK_DEATHS:
            self.seconds, self.second_try = _LEAST, 0.0
            self._for_libraries *= _LEAST / CALL
