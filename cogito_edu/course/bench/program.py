"""Running a whole program once for each seed, and recording what it prints and holds."""

import importlib
import itertools
import linecache
import os
import random
import re
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from types import ModuleType
from typing import Any

from cogito_edu.bulgarian import rules
from cogito_edu.course.bench import prompts
from cogito_edu.course.bench.console import Console
from cogito_edu.course.bench.limits import Limits
from cogito_edu.course.bench.rewriting import Compiled, Program
from cogito_edu.course.bench.source import KIT
from cogito_edu.course.bench.swapping import swapped
from cogito_edu.course.bench.variables import Onlooker, site_of
from cogito_edu.course.bench.watchdog import Stopped
from cogito_edu.course.runner import Message

LINE = 25  # each line counts as this many letters more, for the work of reading it
_HANGING = 0.8  # seconds of runs that have to be stopped, after which no more are made
_SLOW = 0.02  # seconds, for one top-level statement
_checked_total = rules.checked_total


def answer(request: Message) -> Message:
    """The runs, as far as the request's `budget` allows. `Experiment` describes its fields."""
    began = time.process_time()
    program = Program(request["cells"], request["watch"], bool(request["plant"]), request["force"])
    for library in ("numpy.random", "asyncio"):  # these can be tamed only once they are loaded
        if any(library.partition(".")[0] in source for _, source in request["cells"]):
            with suppress(ImportError):
                importlib.import_module(library)
    runs: list[Message] = []
    limits = Limits({}, request["seconds"], request["budget"])
    limits.console = screen = Screen(request["letters"], request["manner"])
    with limits, _surroundings(screen, set() if request["unseed"] else program.constants):
        for seed, plant in zip(
            request["seeds"], request["plant"] or itertools.repeat([]), strict=False
        ):
            runs.append(_Run(limits, screen, request, seed, plant).of(program))
            hangs = sum(run["hung"] for run in runs) if runs[-1]["hung"] else 0
            if limits.watchdog.out_of_time or hangs * request["seconds"] >= _HANGING:
                break
    return {
        "runs": runs,
        "entries": program.entries,
        "switches": program.switches,
        "seconds": time.process_time() - began,
    }


class Screen(Console):
    """Keeps what is printed as pairs of site and text, up to `letters` for each cell."""

    def __init__(self, letters: int, manner: int) -> None:
        self.printed: list[list[str]] = []
        self.seed = 0
        self._letters, self._manner = letters, manner
        super().__init__(self._typed)

    def clear(self) -> None:
        super().clear()
        self._read, self._room, self._line_is_open = 0, self._letters, False

    def write(self, text: str) -> int:
        if not self._line_is_open:
            site = site_of(sys._getframe(1))
            if not self.printed or self.printed[-1][0] != site:
                self.printed.append([site])
        self.printed[-1].append(text[: max(self._room, 0)])
        self._line_is_open = not text.endswith("\n")
        self._room -= len(text) + LINE * text.count("\n")
        if self._room < 0:
            raise Stopped("endless-input" if self.prompts.total() > 100 else "endless-printing")
        return super().write(text)

    def _typed(self, prompt: str, times_asked: int) -> str:
        screen = "".join(self.pieces[max(self._read, len(self.pieces) - 40) :])[-600:]
        self._read = len(self.pieces)
        lines = [_source_at(site) for site in site_of(sys._getframe()).split()]
        return prompts.reply(
            prompt, times_asked, screen, "".join(lines[-1:]), self.seed, self._manner
        )


class _Run:
    """One run from the top. As in a notebook, an error ends only its own cell."""

    def __init__(
        self, limits: Limits, screen: Screen, request: Message, seed: int, plant: list[list[int]]
    ) -> None:
        self._limits, self._screen, self._request = limits, screen, request
        self._seed, self._plant = seed, plant
        self._onlooker = Onlooker()
        self._kit: set[str] = set()
        self._slow: list[str] = []
        self._statement = ""
        self._asked = 0
        self._module = ModuleType("__main__")
        vars(self._module).update(
            __file__="program.py",
            __look__=self._onlooker.look,
            __plant__=self._planted,
            __show__=lambda value: value is None or print(repr(value)),
        )

    def of(self, program: Program) -> Message:
        self._screen.printed, self._screen.seed = [], self._seed
        errors, too_early = [], []
        with self._as_main():
            for number, cell in enumerate(program.cells, 1):
                before = len(self._screen.printed)
                error = self._cell(cell, self._seed if number == 1 else None)
                if error and error["type"] == "NameError" and number < len(program.cells):
                    too_early.append(cell)  # it may have been run after the cells below it
                    del self._screen.printed[before:]
                else:
                    errors.append(error)
            errors += [self._cell(cell, None) for cell in too_early]
        return {
            "printed": [[site, "".join(pieces)] for site, *pieces in self._screen.printed],
            "held": self._onlooker.held,
            "errors": [error for error in errors if error],
            "hung": any(error and error["text"] == "never-ends" for error in errors),
            "asked": self._asked,
            "kit": sorted(self._kit),
            "slow": self._slow,
        }

    def _cell(self, cell: Compiled, seed: int | None) -> Message | None:
        def run() -> None:
            for self._statement, code in cell.statements:
                if self._statement not in self._request["skip"]:
                    began = time.process_time()
                    exec(code, vars(self._module))
                    if time.process_time() - began > _SLOW:
                        self._slow.append(self._statement)

        self._statement = f"{cell.number}:0"
        outcome = self._limits.run(run, seed)
        self._asked += outcome["asked"]
        error: Message | None = cell.error or outcome.get("error")
        if not error or error["type"] == "SystemExit":
            return None
        return error | {"statement": self._statement}

    @contextmanager
    def _as_main(self) -> Iterator[None]:
        """The clock starts elsewhere for each seed, and runs fast for programs that wait on it."""
        clock = itertools.count(1.7e9 + self._seed % 10**6 * 97.13, 0.0517).__next__
        main, sys.modules["__main__"] = sys.modules["__main__"], self._module
        time.time, rules.checked_total = clock, self._tripwire  # `_surroundings` restores both
        try:
            with _fresh_logging():
                yield
        finally:
            sys.modules["__main__"] = main

    def _planted(self, value: Any) -> Any:
        """Where the program makes the first of the two positions, it gets the second."""
        old, new = self._plant
        is_array = type(value).__name__ == "ndarray" and value.ndim == 1
        if (type(value) in (list, tuple) or is_array) and len(value) == len(old):
            with suppress(TypeError, ValueError):
                if sorted(value) == sorted(old):
                    if type(value) is not list:
                        return sys.modules["numpy"].array(new) if is_array else tuple(new)
                    value[:] = new
        return value

    def _tripwire(self, total: int) -> int:
        """Notes which of the kit's functions is called, other than by an `assert`."""
        frame = sys._getframe(1)
        while frame.f_back and frame.f_back.f_code.co_filename.startswith(KIT + "bulgarian"):
            frame = frame.f_back
        if not any(_source_at(site).startswith("assert") for site in site_of(frame).split()):
            self._kit.add(frame.f_code.co_name)
            if frame.f_code.co_name == self._request["forbid"]:
                raise Stopped("uses-the-kit")
        return _checked_total(total)


def _not_clearing(run: Callable[..., Any]) -> Callable[..., Any]:
    """No other program may be started, but one that clears the screen can be done without."""

    def running(command: object, *arguments: Any, **options: Any) -> Any:
        is_harmless = re.match(r"\W*(cls|clear|pause|color|$)", str(command))
        return 0 if is_harmless else run(command, *arguments, **options)

    return running


def _is_called_by_student() -> bool:
    """For a seeding function, which `Random(seed)` reaches through its `__init__`."""
    frame = sys._getframe(2)
    if frame.f_code is random.Random.__init__.__code__ and frame.f_back:
        frame = frame.f_back
    return frame.f_code.co_filename.startswith("<cell ")


def _source_at(site: str) -> str:
    cell, _, line = site.partition(":")
    return linecache.getline(f"<cell {cell}>", int(line) if line.isdecimal() else 0).strip()


@contextmanager
def _surroundings(screen: Screen, constants: set[object]) -> Iterator[None]:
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
        enter(swapped(time, time=time.time, time_ns=lambda: int(time.time() * 1e9)))
        enter(swapped(rules, checked_total=rules.checked_total))
        enter(swapped(sys, stderr=screen, argv=["program.py"]))
        enter(swapped(os, _exit=sys.exit, urandom=vars(random)["_urandom"]))
        enter(swapped(random.Random, seed=heeding(random.Random.seed, 1)))
        enter(swapped(random, seed=heeding(random.seed, 0)))
        if numpy := sys.modules.get("numpy.random"):
            names = ("seed", "default_rng")
            enter(swapped(numpy, **{name: heeding(getattr(numpy, name), 0) for name in names}))
        enter(swapped(os, system=_not_clearing(os.system)))
        enter(
            swapped(
                subprocess, run=_not_clearing(subprocess.run), call=_not_clearing(subprocess.call)
            )
        )
        if asyncio := sys.modules.get("asyncio"):
            enter(swapped(asyncio, sleep=lambda *_, sleep=asyncio.sleep: sleep(0)))
        enter(warnings.catch_warnings())
        warnings.simplefilter("ignore")
        yield


@contextmanager
def _fresh_logging() -> Iterator[None]:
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
