"""Harmless versions of what a student's code expects: a command line, charts, a display, a log."""

import builtins
import os
import re
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

from cogito_edu.running.console import Console
from cogito_edu.running.patching import Patches
from cogito_edu.running.seeding import entropy

# These can be patched only once they are loaded.
_PRELOADED = {"numpy": "numpy.random", "matplotlib": "matplotlib.pyplot"}
_PRELOADED |= {"asyncio": "asyncio", "subprocess": "subprocess"}


def preload_libraries(imports: list[str]) -> None:
    for name in _PRELOADED.keys() & imports:
        with suppress(ImportError):
            import_module(_PRELOADED[name])


def patch_environment(patches: Patches, console: Console, namespace: dict[str, Any]) -> None:
    patches.set(time, time_ns=lambda: int(time.time() * 1e9))
    patches.set(sys, argv=["program.py"])
    patches.set(os, _exit=sys.exit, urandom=entropy, system=_skipping_harmless(os.system))
    if subprocess := sys.modules.get("subprocess"):
        patches.set(subprocess, run=_skipping_harmless(subprocess.run))
        patches.set(subprocess, call=_skipping_harmless(subprocess.call))
    if asyncio := sys.modules.get("asyncio"):
        sleep = asyncio.sleep
        patches.set(asyncio, sleep=lambda delay, result=None: sleep(0, result))
    ipython = sys.modules.get("IPython.display")
    if ipython and ipython.display is not display:  # it is the real one, and not our stub
        pairs = [(ipython.display, display), (ipython.clear_output, do_nothing)]
        for names in (namespace, vars(builtins), vars(ipython)):
            patches.replace(names, pairs)
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        _close_charts_unseen(patches, pyplot)
    for logger in _loggers():
        for handler in logger.handlers:
            if type(handler).__name__ == "StreamHandler":
                patches.set(handler, stream=console)
    patches.enter_context(warnings.catch_warnings())
    warnings.simplefilter("ignore")


@contextmanager
def restored_logging(starts_empty: bool) -> Iterator[None]:
    """Restore the loggers afterwards, or a run's handlers would print later runs' lines too."""
    before = {logger: (logger.handlers, logger.level) for logger in _loggers()}
    for logger in before:
        logger.handlers = [] if starts_empty else logger.handlers[:]
    try:
        yield
    finally:
        for logger in {*_loggers(), *before}:
            logger.handlers, level = before.get(logger, ([], logger.level))
            if level != logger.level:
                logger.setLevel(level)


def do_nothing(*_: object, **__: object) -> None:
    pass


def display(*values: object, **_: object) -> None:
    """Print what a notebook would show. Of `Markdown(…)` or `HTML(…)`, print only the words."""
    for value in values:
        if isinstance(markup := getattr(value, "data", None), str):
            lines = re.sub(r"(?i)<(br|/p|/div|/tr|/li|/h\d)\b[^<>]*>", "\n", markup)
            value = re.sub(r"<[^<>]*>|\*\*(?=\w)|(?<=[\w:\]])\*\*", " ", lines)
        print(value)


def _close_charts_unseen(patches: Patches, pyplot: Any) -> None:
    """Close the student's charts when they would be shown, and at the end."""
    earlier = set(pyplot.get_fignums())

    def close(*_: object, **__: object) -> None:
        for number in set(pyplot.get_fignums()) - earlier:
            pyplot.close(number)

    patches.callback(close)
    patches.set(pyplot, show=close, pause=close)


def _skipping_harmless(run: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap `os.system` or its like, so that clearing the screen is skipped and not refused."""

    def wrapper(command: object, *arguments: Any, **options: Any) -> Any:
        is_harmless = re.match(r"\W*(cls|clear|pause|color|chcp|$)", str(command))
        return 0 if is_harmless else run(command, *arguments, **options)

    return wrapper


def _loggers() -> list[Any]:
    if not (logging := sys.modules.get("logging")):
        return []
    named = logging.root.manager.loggerDict.values()
    return [logging.root, *(each for each in named if getattr(each, "handlers", None))]
