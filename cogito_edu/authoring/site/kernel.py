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
from cogito_edu.authoring.site.printing import Printer

_LONGEST_NAP = 0.25  # seconds; as SIGNAL_MS in kernel.js, so that ■ is as quick during `sleep`


def start(browser: Any) -> None:
    """`browser` is what `kernel.js` offers: downloads, a regular signal, and the stop button."""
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
    shell, loops = lite.ipython_shell, guard.LoopGuard()
    looked_at = 0.0
    printer = Printer(lite.stdout_stream.write)
    lite.stdout_stream.write = printer.write
    for owner, method in [
        (lite.stderr_stream, "write"),
        (shell.display_pub, "publish"),
        (shell.display_pub, "clear_output"),
        (shell.displayhook, "finish_displayhook"),
    ]:
        setattr(owner, method, _after(printer.release, getattr(owner, method)))

    def was_stopped() -> bool:
        return bool(browser.wasStopped(shell.kernel.get_parent()["header"]["session"]))

    def before_cell(_: object) -> None:
        printer.start_cell()
        ask = builtins.input  # which the kernel sets anew for each cell

        def input(prompt: object = "") -> str:
            printer.release()
            loops.forget()  # a loop that waits for a person is theirs to end
            typed = ask(prompt)
            if was_stopped():
                loops.interrupt(sys._getframe())
            return typed

        vars(builtins)["input"] = input

    def after_cell(_: object) -> None:
        printer.release()
        loops.forget()

    def on_signal(_: int, frame: FrameType | None) -> None:
        nonlocal looked_at
        if not guard.is_in_students_code(frame):
            return
        looked_at = time.monotonic()
        try:
            if was_stopped():
                loops.interrupt(frame)
            patience = guard.SHORT_PATIENCE if printer.is_full else guard.PATIENCE
            # `check`, `watch` and `race` trace the code that they run, and stop it themselves.
            is_in_doubt = not sys.gettrace() and loops.look(frame, patience)
            if not (is_in_doubt and printer.is_flooded):
                printer.release()
        except guard.CellStopped:
            printer.drop_flood()
            raise

    def sleep(seconds: float, nap: Callable[[float], None] = time.sleep) -> None:
        """No signal wakes Pyodide's own."""
        end = time.monotonic() + seconds
        while (seconds := end - time.monotonic()) > 0:
            nap(min(seconds, _LONGEST_NAP))
            if time.monotonic() - looked_at > _LONGEST_NAP:
                on_signal(signal.SIGUSR1, sys._getframe())

    vars(time)["sleep"] = sleep
    shell.events.register("pre_run_cell", before_cell)
    shell.events.register("post_run_cell", after_cell)
    signal.signal(signal.SIGUSR1, on_signal)
    browser.signalRegularly(int(signal.SIGUSR1))


def _after(first: Callable[[], None], function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: object, **options: object) -> object:
        first()
        return function(*arguments, **options)

    return call
