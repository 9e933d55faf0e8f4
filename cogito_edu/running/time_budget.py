"""The CPU time that one submission may use. It shrinks, so that endless code stays cheap."""

import sys
from collections.abc import Iterable

from cogito_edu.running.messages import RunSettings
from cogito_edu.running.timer import LIBRARY_SECONDS

CALL_SECONDS = 1.0  # for a call or a top-level statement
SECOND_TRY_SECONDS = 3.0  # for one that overran, before it is called endless
BRIEF_SECONDS = 0.06  # for a whole program that is known to hang
CELL_SECONDS = 0.4  # for each cell of a whole program, which is run hundreds of times

_LEAST_SECONDS = 0.25  # for a call, however often the code has hung
_SPARE_SECONDS = 0.35  # for the kit's own work in a request
_RESTART_SECONDS = 0.3  # for a new process, with the file loaded again
_ALL_RUNS_SECONDS = 7.5  # of a whole program, theirs and ours, after which no more are begun
_QUICK_DEATHS = {"ended-python", "crashed-python", "garbled-reply"}


class TimeBudget:
    """The time limits now. Only the grader `is_patient`, and gives slow code a second try."""

    def __init__(self, is_patient: bool) -> None:
        self.seconds = CALL_SECONDS
        self.second_try = SECOND_TRY_SECONDS if is_patient else 0.0
        self.left = _ALL_RUNS_SECONDS
        self._for_libraries = 0.0

    def allow_for(self, imports: Iterable[str]) -> None:
        """Add time for libraries, if the code imports any beyond Python's own."""
        if set(imports) - sys.stdlib_module_names - {"cogito_edu"}:
            self._for_libraries = LIBRARY_SECONDS

    def backstop(self, run_settings: RunSettings, spare: float = _SPARE_SECONDS) -> float:
        """Return the seconds after which to end the process: its timer cannot stop a built-in."""
        return run_settings.budget + run_settings.seconds + spare + self._for_libraries

    def met_endless_code(self) -> None:
        self.seconds, self.second_try = max(self.seconds / 2, _LEAST_SECONDS), 0.0

    def lost_the_process(self, code: str, seconds: float) -> None:
        self.left -= _RESTART_SECONDS if code in _QUICK_DEATHS else seconds
        if code not in _QUICK_DEATHS:
            self.seconds, self.second_try = _LEAST_SECONDS, 0.0
            self._for_libraries *= _LEAST_SECONDS / CALL_SECONDS
