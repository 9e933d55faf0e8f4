"""What a student's code expects around it: a command line, a screen, charts and a log."""

import builtins
import os
import random
import re
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from typing import Any

from cogito_edu.running.console import Console
from cogito_edu.running.swapping import swapped, swapped_in

# These can be tamed only once they are loaded.
_PRELOADED = {"numpy": "numpy.random", "matplotlib": "matplotlib.pyplot"}
_PRELOADED |= {"asyncio": "asyncio", "subprocess": "subprocess"}


def preload_libraries(imports: list[str]) -> None:
    for name in _PRELOADED.keys() & imports:
        with suppress(ImportError):
            import_module(_PRELOADED[name])


@contextmanager
def surroundings(console: Console, namespace: dict[str, Any]) -> Iterator[None]:
    with ExitStack() as stack:
        enter = stack.enter_context
        enter(swapped(time, time_ns=lambda: int(time.time() * 1e9)))
        enter(swapped(sys, argv=["program.py"]))
        enter(swapped(os, _exit=sys.exit, urandom=vars(random)["_urandom"]))
        enter(swapped(os, system=_not_clearing(os.system)))
        if starting := sys.modules.get("subprocess"):
            enter(swapped(starting, run=_not_clearing(starting.run)))
            enter(swapped(starting, call=_not_clearing(starting.call)))
        if asyncio := sys.modules.get("asyncio"):
            pause = asyncio.sleep
            enter(swapped(asyncio, sleep=lambda delay, result=None: pause(0, result)))
        if shown := sys.modules.get("IPython.display"):
            for real, stand_in in ((shown.display, display), (shown.clear_output, skip)):
                for names in (namespace, vars(builtins), vars(shown)):
                    enter(swapped_in(names, real, stand_in))
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            enter(_unseen_charts(pyplot))
        for logger in _loggers():
            for handler in logger.handlers:
                if type(handler).__name__ == "StreamHandler":
                    enter(swapped(handler, stream=console))
        enter(warnings.catch_warnings())
        warnings.simplefilter("ignore")
        yield


@contextmanager
def own_logging(afresh: bool) -> Iterator[None]:
    """Handlers outlive a run, and would print each later run's lines again, or elsewhere."""
    before = {logger: (logger.handlers, logger.level) for logger in _loggers()}
    for logger in before:
        logger.handlers = [] if afresh else logger.handlers[:]
    try:
        yield
    finally:
        for logger in {*_loggers(), *before}:
            logger.handlers, level = before.get(logger, ([], logger.level))
            if level != logger.level:
                logger.setLevel(level)


def skip(*_: object, **__: object) -> None:
    """Does nothing, in place of a pause or of clearing the screen."""


def display(*values: object, **_: object) -> None:
    """Prints what a notebook would show: of `Markdown(…)` or `HTML(…)`, the words."""
    for value in values:
        if isinstance(markup := getattr(value, "data", None), str):
            lines = re.sub(r"(?i)<(br|/p|/div|/tr|/li|/h\d)\b[^<>]*>", "\n", markup)
            value = re.sub(r"<[^<>]*>|\*\*(?=\w)|(?<=[\w:\]])\*\*", " ", lines)
        print(value)


@contextmanager
def _unseen_charts(pyplot: Any) -> Iterator[None]:
    """Nobody looks, so a chart that is shown is only closed."""
    earlier = set(pyplot.get_fignums())

    def close(*_: object, **__: object) -> None:
        for number in set(pyplot.get_fignums()) - earlier:
            pyplot.close(number)

    try:
        with swapped(pyplot, show=close, pause=close):
            yield
    finally:
        close()


def _not_clearing(run: Callable[..., Any]) -> Callable[..., Any]:
    """No other program may be started, but one that clears the screen can be done without."""

    def running(command: object, *arguments: Any, **options: Any) -> Any:
        is_harmless = re.match(r"\W*(cls|clear|pause|color|chcp|$)", str(command))
        return 0 if is_harmless else run(command, *arguments, **options)

    return running


def _loggers() -> list[Any]:
    if not (logging := sys.modules.get("logging")):
        return []
    named = logging.root.manager.loggerDict.values()
    return [logging.root, *(each for each in named if getattr(each, "handlers", None))]
