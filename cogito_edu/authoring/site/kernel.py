"""Setting up the site's kernel. `static/kernel.js` calls `start` in the browser's Python."""

import builtins
import gc
import importlib
import signal
import sys
import time
import warnings
from collections.abc import Callable
from types import FrameType
from typing import Any

from cogito_edu.authoring.site import guard
from cogito_edu.authoring.site.imports import LateImports, import_kernel
from cogito_edu.authoring.site.printing import OutputThrottle

_SLEEP_SLICE = 0.25  # seconds; as SIGNAL_MS in kernel.js, so that ■ is as quick during `sleep`


def start(browser: Any) -> None:
    """Start the kernel. `browser` gives it downloads, a regular signal and the stop button."""
    sys.meta_path.append(LateImports(browser))
    gc.disable()  # importing makes many objects and no garbage
    lite = import_kernel()
    importlib.import_module("cogito_edu.views.cogito.board")  # now, while the page is still busy
    gc.freeze()
    gc.enable()
    lite.ipython_shell.Completer.use_jedi = False  # jedi is not downloaded
    warnings.filterwarnings("ignore", "tqdm:disabling monitor support")  # there are no threads
    # Looking in the student's folder is a round trip to the page, so it is tried last.
    sys.path.sort(key=lambda folder: folder == "")
    _guard_cells(lite, browser)


def _guard_cells(lite: Any, browser: Any) -> None:
    """Hook into the shell, to throttle printing, stop endless loops and obey the stop button."""
    shell, loops = lite.ipython_shell, guard.LoopGuard()
    checked_at = 0.0
    output = OutputThrottle(lite.stdout_stream.write)
    lite.stdout_stream.write = output.write
    for owner, method in [
        (lite.stderr_stream, "write"),
        (shell.display_pub, "publish"),
        (shell.display_pub, "clear_output"),
        (shell.displayhook, "finish_displayhook"),
    ]:
        setattr(owner, method, _preceded_by(output.flush, getattr(owner, method)))

    def was_stopped() -> bool:
        return bool(browser.wasStopped(shell.kernel.get_parent()["header"]["session"]))

    def before_cell(_: object) -> None:
        output.start_cell()
        real_input = builtins.input  # which the kernel sets anew for each cell

        def input(prompt: object = "") -> str:
            output.flush()
            loops.reset()  # a loop that waits for a person is theirs to end
            typed = real_input(prompt)
            if was_stopped():
                loops.interrupt(sys._getframe())
            return typed

        vars(builtins)["input"] = input

    def after_cell(_: object) -> None:
        output.flush()
        loops.reset()

    def on_signal(_: int, frame: FrameType | None) -> None:
        nonlocal checked_at
        if not guard.is_in_students_code(frame):
            return
        checked_at = time.monotonic()
        try:
            if was_stopped():
                loops.interrupt(frame)
            time_limit = guard.SHORT_TIME_LIMIT if output.is_full else guard.TIME_LIMIT
            # `check`, `watch` and `race` trace the code that they run, and stop it themselves.
            may_be_endless = not sys.gettrace() and loops.check(frame, time_limit)
            if not (may_be_endless and output.is_flooded):
                output.flush()
        except guard.CellStopped:
            output.drop_flood()
            raise

    def sleep(seconds: float, real_sleep: Callable[[float], None] = time.sleep) -> None:
        """Sleep in short slices, because no signal wakes Pyodide's own `sleep`."""
        end = time.monotonic() + seconds
        while (seconds := end - time.monotonic()) > 0:
            real_sleep(min(seconds, _SLEEP_SLICE))
            if time.monotonic() - checked_at > _SLEEP_SLICE:
                on_signal(signal.SIGUSR1, sys._getframe())

    vars(time)["sleep"] = sleep
    shell.events.register("pre_run_cell", before_cell)
    shell.events.register("post_run_cell", after_cell)
    signal.signal(signal.SIGUSR1, on_signal)
    browser.signalRegularly(int(signal.SIGUSR1))


def _preceded_by(first: Callable[[], None], function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: object, **options: object) -> object:
        first()
        return function(*arguments, **options)

    return call
