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
from cogito_edu.running.forbidden import guarded
from cogito_edu.running.messages import STOPPED, Failure, RunSettings
from cogito_edu.running.source import described
from cogito_edu.running.stopping import Stopped
from cogito_edu.running.surroundings import surroundings
from cogito_edu.running.swapping import swapped, swapped_in
from cogito_edu.running.timer import Timer

_BUILTINS = vars(builtins)
# The made-up clock ticks at each look, so that code which waits on it soon goes on. Its figures are
# uneven, so that all its digits vary.
_EPOCH, _SECONDS_APART, _TICK = 1.7e9, 97.13, 0.0517


class Limits(ExitStack):
    """Inside this, `run` calls the student's code. Afterwards all is as it was.

    Of the seeds that it sets, only the `written` ones count: any other, such as the time, varies.
    """

    def __init__(
        self, namespace: dict[str, Any], run_settings: RunSettings, written: Collection[object] = ()
    ) -> None:
        super().__init__()
        self.console = Console(run_settings)
        self.timer = Timer(run_settings.seconds)
        self.forbidden_calls: set[str] = set()
        self._namespace, self._run_settings = namespace, run_settings
        written = () if run_settings.ignore_seeds else written
        self._heeded = None if run_settings.is_deterministic else written
        self._clock = count(time.time(), _TICK)

    def __enter__(self) -> "Limits":
        with ExitStack() as stack:
            enter, namespace = stack.enter_context, self._namespace
            enter(self.timer)
            enter(self.console.connected())
            self.console.serve(namespace)
            enter(seeding.repeatable(list(namespace.values())))
            enter(seeding.only_seeds(self._heeded, namespace))
            enter(surroundings(self.console, namespace))
            enter(swapped_in(namespace, time.time, self._now))
            enter(swapped(time, time=self._now))
            if self._run_settings.forbidden:
                enter(guarded(self._run_settings.forbidden, namespace, self.forbidden_calls))
            self.push(stack.pop_all())
        self._builtins, self._depth = dict(_BUILTINS), sys.getrecursionlimit()
        self._began = monotonic(), process_time()
        return self

    @property
    def is_over_budget(self) -> bool:
        """The plain clock is asked first, as it is far quicker to read."""
        (on_the_clock, of_cpu), budget = self._began, self._run_settings.budget
        return monotonic() - on_the_clock > budget and process_time() - of_cpu > budget

    def reseed(self, seed: int) -> None:
        """Random answers may be drawn from the clock, which then follows the seed too."""
        seeding.reseed(seed)
        self.console.seed = seed
        if not self._run_settings.is_deterministic:
            self._clock = count(_EPOCH + seed % 10**6 * _SECONDS_APART, _TICK)

    def next_call(self) -> None:
        """For a loop that makes many calls within one `run`. Each has its own time and output."""
        self.timer.calls += 1
        self._put_back()
        self.console.clear()

    def run(self, function: Callable[[], object]) -> tuple[Any, Failure | None]:
        """What `function` returned, or how it failed. The console then holds its output."""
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
