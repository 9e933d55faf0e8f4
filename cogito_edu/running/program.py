"""Running a whole program once for each seed, and recording what it prints and holds."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby
from time import process_time
from types import ModuleType
from typing import Any

from cogito_edu.running.environment import display, restored_logging
from cogito_edu.running.limits import Limits
from cogito_edu.running.loading import Loader, Modules
from cogito_edu.running.messages import Cell, ProgramRun, RunOptions, RunProgram, is_stop
from cogito_edu.running.patching import patched_dict
from cogito_edu.running.rewriting import Rewriter
from cogito_edu.running.source import GRADERS_CELL
from cogito_edu.running.statements import Compiled
from cogito_edu.running.variables import VariableWatcher

_MAX_HUNG_SECONDS = 0.8  # in runs that had to be stopped; more of them would show nothing new


def run_program(cells: Sequence[Cell], request: RunProgram) -> list[ProgramRun]:
    """Run the program for as many of the seeds as the budget allows."""
    options, runs = request.options, []
    entry = [Cell(GRADERS_CELL, f"_ = {options.then_call}()")] if options.then_call else []
    program = Compiled([*cells, *entry], Rewriter(options))
    hung = 0.0
    with Limits({}, options.run_settings, program.constants) as limits:
        for seed, lists in zip(request.seeds, options.replace or request.seeds, strict=False):
            limits.reseed(seed)
            runs.append(_run(program, limits, options, lists))
            if any(is_stop(failure, "never-ends") for failure in runs[-1].failures):
                hung += options.run_settings.seconds
            if limits.is_over_budget or hung >= _MAX_HUNG_SECONDS:
                break
    return runs


def _run(program: Compiled, limits: Limits, options: RunOptions, lists: Any) -> ProgramRun:
    began, watcher, main = process_time(), VariableWatcher(options), ModuleType("__main__")
    hooks = {"__watcher__": watcher, "__replace__": partial(_replaced, lists), "__show__": _show}
    vars(main).update(hooks, __file__="program.py")
    steps = (step for step in program.steps if step[0].location not in options.skip)
    cells = [list(group) for _, group in groupby(steps, lambda step: step[0].line.cell)]
    loader = Loader(vars(main), limits)
    limits.forbidden_calls.clear()
    with (
        patched_dict(sys.modules, {"__main__": main}),
        restored_logging(starts_empty=True),
        Modules(program.modules, hooks, {}).importable(),
    ):
        failures = [failure for failure in loader.run(cells) if failure.kind != "SystemExit"]
    return ProgramRun(
        loader.printed,
        watcher.snapshots,
        list(watcher.loops.values()),
        watcher.stored_none,
        failures,
        loader.asked,
        sorted(limits.forbidden_calls),
        loader.slow,
        process_time() - began,
    )


def _replaced(lists: Sequence[list[int]], value: Any) -> Any:
    """Return the second list if `value` is the first, in any order. Else return `value`."""
    old, new = lists
    is_array = type(value).__name__ == "ndarray" and value.ndim == 1
    if (type(value) in (list, tuple) or is_array) and len(value) == len(old):
        with suppress(TypeError, ValueError):
            if sorted(value) == sorted(old):
                if type(value) is not list:
                    return sys.modules["numpy"].array(new) if is_array else tuple(new)
                value[:] = new
    return value


def _show(value: object) -> None:
    """Print a cell's last value, as a notebook shows it."""
    if value is not None:
        display(value if isinstance(getattr(value, "data", None), str) else repr(value))
