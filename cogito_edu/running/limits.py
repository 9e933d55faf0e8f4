"""Running a student's code under `RunSettings`, in a notebook and in the grader alike."""

import builtins
import sys
import time
from collections.abc import Callable, Collection
from contextlib import ExitStack
from itertools import count
from time import monotonic, process_time
from typing import Any

from cogito_edu.running import seeding
from cogito_edu.running.console import Console
from cogito_edu.running.environment import patch_environment
from cogito_edu.running.forbidden import guard_functions
from cogito_edu.running.messages import STOPPED, Failure, RunSettings
from cogito_edu.running.patching import Patches
from cogito_edu.running.source import described
from cogito_edu.running.stopping import Stopped
from cogito_edu.running.timer import Timer

_BUILTINS = vars(builtins)
# The fake clock ticks at each reading, so that code which waits on it soon goes on. Its figures are
# uneven, so that all its digits vary.
_EPOCH, _SECONDS_APART, _TICK = 1.7e9, 97.13, 0.0517
_CLOCK_STARTS = 10**6  # different ones, which all lie within a few years of the epoch


class Limits(ExitStack):
    """Inside its `with` block, `run` calls the student's code. Afterwards all is as it was.

    The student's own seeds count only if they are among the `literals` in their code. Any other,
    such as the time, is replaced.
    """

    def __init__(
        self,
        namespace: dict[str, Any],
        run_settings: RunSettings,
        literals: Collection[object] = (),
    ) -> None:
        super().__init__()
        self.console = Console(run_settings)
        self.timer = Timer(run_settings.seconds)
        self.forbidden_calls: set[str] = set()
        self._namespace, self._run_settings = namespace, run_settings
        literals = () if run_settings.ignore_seeds else literals
        self._allowed_seeds = None if run_settings.is_deterministic else literals
        self._clock = count(time.time(), _TICK)

    def __enter__(self) -> "Limits":
        namespace, forbidden = self._namespace, self._run_settings.forbidden
        with Patches() as patches:
            patches.enter_context(self.timer)
            patches.enter_context(self.console.connected())
            self.console.connect_names(namespace)
            seeding.patch_randomness(patches, namespace, self._allowed_seeds)
            patch_environment(patches, self.console, namespace)
            patches.replace(namespace, [(time.time, self._now)])
            patches.set(time, time=self._now)
            if forbidden:
                guard_functions(patches, forbidden, namespace, self.forbidden_calls)
            self.push(patches.pop_all())
        self._builtins, self._depth = dict(_BUILTINS), sys.getrecursionlimit()
        self._began = monotonic(), process_time()
        return self

    @property
    def is_over_budget(self) -> bool:
        """Has the request used up its CPU time? The quicker wall clock is read first."""
        (on_the_clock, of_cpu), budget = self._began, self._run_settings.budget
        return monotonic() - on_the_clock > budget and process_time() - of_cpu > budget

    def reseed(self, seed: int) -> None:
        """Seed the random numbers, and the clock too, as a random answer may be drawn from that."""
        seeding.reseed(seed)
        self.console.seed = seed
        if not self._run_settings.is_deterministic:
            self._clock = count(_EPOCH + seed % _CLOCK_STARTS * _SECONDS_APART, _TICK)

    def next_call(self) -> None:
        """Start the time and the output afresh, between two calls within one `run`."""
        self.timer.calls += 1
        self._put_back()
        self.console.clear()

    def run(self, function: Callable[[], object]) -> tuple[Any, Failure | None]:
        """Call `function`, and return its value or its failure. The console holds its output."""
        self.console.clear()
        try:
            try:
                return self.timer.call(function), None
            finally:
                _BUILTINS.update(self._builtins)
                self._put_back()
        except Stopped as stop:
            reason = "slow-library" if self.timer.was_in_libraries else stop.code
            return None, described(stop)._replace(kind=STOPPED, text=reason)
        except BaseException as error:
            failure = described(error)
            # A `raise KeyboardInterrupt` is their error, but the stop button must stop the check.
            is_raised = failure.line and "raise" in failure.line.text
            if isinstance(error, KeyboardInterrupt) and not is_raised:
                raise
            return None, failure

    def _put_back(self) -> None:
        sys.stdout = sys.stderr = sys.stdin = self.console
        sys.setrecursionlimit(self._depth)

    def _now(self) -> float:
        return next(self._clock)
