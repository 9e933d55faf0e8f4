"""Running a whole program once for each seed, and recording what it prints and holds."""

import importlib
import itertools
import linecache
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType, ModuleType
from typing import Any

from cogito_edu.course.bench.limits import Limits, display
from cogito_edu.course.bench.program.rewriting import Compiled, Program
from cogito_edu.course.bench.program.screen import Screen
from cogito_edu.course.bench.program.surroundings import fresh_logging, surroundings
from cogito_edu.course.bench.program.variables import Onlooker, site_of
from cogito_edu.course.bench.tripwire import tripwire
from cogito_edu.course.runner import Message
from cogito_edu.running.stopping import Stopped
from cogito_edu.running.swapping import swapped

_HANGING = 0.8  # seconds of runs that have to be stopped, after which no more are made
_SLOW = 0.02  # seconds, for one top-level statement


def answer(request: Message) -> Message:
    """The runs, as far as the request's `budget` allows. `Experiment` describes its fields."""
    began = time.process_time()
    program = Program(request["cells"], request["watch"], bool(request["plant"]), request["force"])
    for library in ("numpy.random", "asyncio"):  # these can be tamed only once they are loaded
        if any(library.partition(".")[0] in source for _, source in request["cells"]):
            with suppress(ImportError):
                importlib.import_module(library)
    runs: list[Message] = []
    screen = Screen(request["letters"], request["manner"])
    limits = Limits({}, request["seconds"], request["budget"], console=screen)
    with limits, surroundings(screen, set() if request["unseed"] else program.constants):
        plants = request["plant"] or [[]] * len(request["seeds"])
        for seed, plant in zip(request["seeds"], plants, strict=False):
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
            __show__=_show,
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
        try:
            with swapped(time, time=clock), tripwire(self._note_the_kit), fresh_logging():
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

    def _note_the_kit(self, frame: FrameType) -> None:
        """Comparing with one of the kit's functions in an `assert` does not count as using it."""
        if not any(_source_at(site).startswith("assert") for site in site_of(frame).split()):
            self._kit.add(frame.f_code.co_name)
            if frame.f_code.co_name == self._request["forbid"]:
                raise Stopped("uses-the-kit")


def _show(value: object) -> None:
    """As a notebook shows a cell's last value."""
    if value is not None:
        display(value if isinstance(getattr(value, "data", None), str) else repr(value))


def _source_at(site: str) -> str:
    cell, _, line = site.partition(":")
    return linecache.getline(f"<cell {cell}>", int(line) if line.isdecimal() else 0).strip()
