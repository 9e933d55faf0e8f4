"""Running an instructor's files, and saying where they are faulty."""

import ast
import hashlib
import linecache
import re
import sys
import traceback
from collections.abc import Callable, Collection
from contextlib import nullcontext
from inspect import isclass, unwrap
from pathlib import Path
from types import ModuleType
from typing import Any

from cogito_edu.marking.exercise import Exercise
from cogito_edu.marking.scoring import Part
from cogito_edu.marking.settings import SETTINGS, FaultySet, Settings
from cogito_edu.marking.solutions import variables_of
from cogito_edu.marking.sources import SET_PACKAGE, definition_of
from cogito_edu.running.calling import Function
from cogito_edu.running.case_folder import working_in
from cogito_edu.running.patching import patched_dict

Run = Callable[[Path, Callable[[], object]], object]

_ONLY_THE_LISTED = (
    f"A set is only its {SETTINGS} and the files listed there under `exercises` and `files`. Each "
    "exercise file can import those before it. List what it needs, or install the library."
)
_MAX_MESSAGE = 400  # characters, which leave the cure in sight
_FIELD = re.compile(r"\{\{(.+?)\}\}", re.DOTALL)


def parts_in(settings: Settings, run: Run = lambda _, load: load()) -> dict[str, Part]:
    """Run the exercise files, as a package of their own, and collect their parts."""
    folder = settings.path.parent
    package = SET_PACKAGE + hashlib.sha256(bytes(folder)).hexdigest()[:12]
    paths = [folder / name for name in settings.exercises]
    parts: dict[str, Part] = {}
    earlier: dict[str, ModuleType] = {}
    sys.modules[package] = ModuleType(package)
    for path in paths:
        module = ModuleType(f"{package}.{path.stem}")
        module.__file__, module.__package__ = str(path), package
        sys.modules[module.__name__] = module
        linecache.checkcache(str(path))
        in_the_folder = working_in(str(folder)) if settings.files else nullcontext()
        with patched_dict(sys.modules, earlier), in_the_folder:
            run(path, _loader(path, module, paths, settings.fill_in))
        if path.stem not in sys.modules and path.stem not in sys.stdlib_module_names:
            earlier[path.stem] = module
        for name, part in [*vars(module).items()]:
            if isinstance(part, Part) and parts.setdefault(part.name, part) is not part:
                text = f"There is another exercise called `{part.name}`. Rename one."
                raise fault_in(part, text) if is_own(part) else FaultySet(path, None, text)
            if isinstance(part, Exercise) and part.kind == "class":
                # Its decorators have been used, so the name can now mean what it does to a student.
                vars(module)[name] = part.solution.function
    return parts


def is_own(part: Part) -> bool:
    """Is it an exercise whose solution is not public?"""
    return isinstance(part, Exercise) and not part.is_public


def place_of(function: Function | Part) -> tuple[str, int | None]:
    """Return the file of a function or a class, and the line at which its decorators start."""
    inner = function.solution.function if isinstance(function, Exercise) else function
    if isclass(inner):
        node = definition_of(inner)
        return variables_of(inner)["__file__"], min(
            n.lineno for n in ast.walk(node) if hasattr(n, "lineno")
        )
    code = getattr(unwrap(inner), "__code__", None) if callable(inner) else None
    return (code.co_filename, code.co_firstlineno) if code else (repr(inner), None)


def fault_in(function: Function | Part, text: str) -> FaultySet:
    return FaultySet(*place_of(function), text)


def last_line(error: BaseException, files: Collection[Path]) -> tuple[str, int | None] | None:
    """Find the innermost line of the traceback that is in one of the files."""
    frames = reversed(traceback.extract_tb(error.__traceback__))
    return next(((f.filename, f.lineno) for f in frames if Path(f.filename) in files), None)


def in_words(error: BaseException) -> str:
    """Describe an error, with its cure where the kind of error tells that."""
    cure = _ONLY_THE_LISTED if isinstance(error, ImportError | FileNotFoundError) else ""
    said = str(error)[:_MAX_MESSAGE].rstrip(".")
    ending = "" if said.endswith("?") else "."
    return f"{type(error).__name__}: {said}{ending} {cure or 'Mend that line.'}"


def _fill_in(exercise: Exercise, variables: dict[str, Any]) -> None:
    """Put the value of each `{{ expression }}` into the words that come from docstrings."""

    def filled(text: str) -> str:
        return _FIELD.sub(lambda field: str(eval(f"({field[1]})", variables)), text)

    exercise.statement = filled(exercise.statement)
    exercise.criteria = [each._replace(text=filled(each.text)) for each in exercise.criteria]
    for named in (exercise.mistakes, exercise.remarks):
        named[:] = [each._replace(message=filled(each.message)) for each in named]


def _loader(
    path: Path, module: ModuleType, files: Collection[Path], fills_in: bool
) -> Callable[[], None]:
    def load() -> None:
        try:
            exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
            for value in [*vars(module).values()] if fills_in else ():
                if isinstance(value, Exercise):
                    _fill_in(value, vars(module))
        except SyntaxError as error:
            text = f"Python cannot read this: {error.msg}. Mend that line."
            raise FaultySet(error.filename or path, error.lineno, text) from None
        except (Exception, SystemExit) as error:
            file, line = last_line(error, files) or (str(path), None)
            raise FaultySet(file, line, f"Loading the file raised {in_words(error)}") from None

    return load
