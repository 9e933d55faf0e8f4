"""What a whole program expects around it: a command line, a clock, a screen and seeds."""

import os
import random
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from cogito_edu.course.bench.console import Console
from cogito_edu.course.bench.limits import not_clearing
from cogito_edu.running.swapping import swapped


@contextmanager
def surroundings(screen: Console, constants: set[object]) -> Iterator[None]:
    """A seed counts only if it is written in the program: any other, such as the time, varies."""

    def heeding(seed: Callable[..., Any], place: int) -> Callable[..., Any]:
        def seeded(*arguments: Any, **options: Any) -> Any:
            given = [*arguments[place:], *options.values()][:1]
            is_written = given and isinstance(given[0], int | float | str) and given[0] in constants
            if is_written or all(each is None for each in given) or not _is_called_by_student():
                return seed(*arguments, **options)
            return seed(*arguments[:place], int.from_bytes(os.urandom(4), "big"))

        return seeded

    with ExitStack() as stack:
        enter = stack.enter_context
        enter(swapped(time, time_ns=lambda: int(time.time() * 1e9)))
        enter(swapped(sys, stderr=screen, argv=["program.py"]))
        enter(swapped(os, _exit=sys.exit, urandom=vars(random)["_urandom"]))
        enter(swapped(random.Random, seed=heeding(random.Random.seed, 1)))
        enter(swapped(random, seed=heeding(random.seed, 0)))
        if numpy := sys.modules.get("numpy.random"):
            names = ("seed", "default_rng")
            enter(swapped(numpy, **{name: heeding(getattr(numpy, name), 0) for name in names}))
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


def _is_called_by_student() -> bool:
    """For a seeding function, which `Random(seed)` reaches through its `__init__`."""
    frame = sys._getframe(2)
    if frame.f_code is random.Random.__init__.__code__ and frame.f_back:
        frame = frame.f_back
    return frame.f_code.co_filename.startswith("<cell ")
