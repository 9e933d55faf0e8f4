"""What a whole program expects around it: a command line, a clock, a screen and seeds."""

import os
import random
import subprocess
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from cogito_edu.course.bench.chance import only_seeds
from cogito_edu.course.bench.console import Console
from cogito_edu.course.bench.limits import not_clearing
from cogito_edu.running.swapping import swapped


@contextmanager
def surroundings(screen: Console, constants: set[object]) -> Iterator[None]:
    """A seed counts only if it is written in the program: any other, such as the time, varies."""
    with ExitStack() as stack:
        enter = stack.enter_context
        enter(swapped(time, time_ns=lambda: int(time.time() * 1e9)))
        enter(swapped(sys, stderr=screen, argv=["program.py"]))
        enter(swapped(os, _exit=sys.exit, urandom=vars(random)["_urandom"]))
        enter(only_seeds(constants, {}))
        names = ("run", "call")
        enter(swapped(subprocess, **{n: not_clearing(getattr(subprocess, n)) for n in names}))
        if asyncio := sys.modules.get("asyncio"):
            enter(swapped(asyncio, sleep=lambda *_, sleep=asyncio.sleep: sleep(0)))
        enter(warnings.catch_warnings())
        warnings.simplefilter("ignore")
        yield


@contextmanager
def fresh_logging() -> Iterator[None]:
    """Handlers outlive a run, and would print each later run's lines again, or elsewhere."""

    def loggers() -> list[Any]:
        if not (logging := sys.modules.get("logging")):
            return []
        named = logging.root.manager.loggerDict.values()
        return [logging.root, *(each for each in named if getattr(each, "handlers", None))]

    before = {logger: (logger.handlers, logger.level) for logger in loggers()}
    for logger in before:
        logger.handlers = []
    try:
        yield
    finally:
        for logger in {*loggers(), *before}:
            logger.handlers, level = before.get(logger, ([], logger.level))
            if level != logger.level:
                logger.setLevel(level)
