"""Stopping code that runs too long, without signals and without losing the process."""

import ctypes
import sys
import threading
from collections.abc import Callable
from time import process_time

from cogito_edu.running.frames import is_students
from cogito_edu.running.stopping import Stopped, frames_in_call, stoppable

TICK = 0.03


class Watchdog:
    """Gives each call `seconds` of CPU time, and says when all have together used `budget`."""

    def __init__(self, seconds: float, budget: float) -> None:
        self.progress = 0  # a loop that makes many calls inside one `call` counts them here
        self.out_of_time = False
        self._seconds, self._budget = seconds, budget
        self._armed = False
        self._watched = threading.get_ident()
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> "Watchdog":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()

    def call(self, function: Callable[[], object]) -> object:
        def armed() -> object:
            try:
                self._armed = True
                return function()
            finally:
                self._armed = False

        self.progress += 1
        return stoppable(armed)

    def _watch(self) -> None:
        last, seen, in_call, in_all = process_time(), -1, 0.0, 0.0
        while not self._done.wait(TICK):
            spent, last = process_time() - last, process_time()
            if self._is_importing():  # NumPy's start-up is not the student's slowness
                continue
            in_call = in_call + spent if seen == self.progress else 0.0
            in_all, seen = in_all + spent, self.progress
            self.out_of_time = in_all > self._budget
            if in_call > self._seconds and self._armed:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(self._watched), ctypes.py_object(Stopped)
                )

    def _is_importing(self) -> bool:
        for frame in frames_in_call(sys._current_frames().get(self._watched)):
            if is_students(filename := frame.f_code.co_filename) and filename != "<string>":
                return False
            if filename.startswith("<frozen importlib"):
                return True
        return False
