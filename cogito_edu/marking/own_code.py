"""Running an instructor's files, and saying where they are faulty."""

import hashlib
import linecache
import sys
import traceback
from collections.abc import Callable, Collection
from inspect import unwrap
from pathlib import Path
from types import ModuleType

from cogito_edu.marking.exercise import Exercise, Function
from cogito_edu.marking.scoring import Part
from cogito_edu.marking.settings import SETTINGS, FaultySet, Settings
from cogito_edu.running.swapping import overlaid

Run = Callable[[Path, Callable[[], object]], object]

_ONLY_THE_LISTED = (
    f"A set is only its {SETTINGS} and the Python files listed there under `exercises`, of which "
    "each can import those before it. Put what it needs in one of them, or install the library."
)


def parts_in(settings: Settings, run: Run = lambda _, load: load()) -> dict[str, Part]:
    """Each file is run under a name of its own, and leaves no bytecode in its folder."""
    paths = [settings.path.parent / name for name in settings.exercises]
    parts: dict[str, Part] = {}
    earlier: dict[str, ModuleType] = {}
    for path in paths:
        module = ModuleType(f"cogito_edu_set_{hashlib.sha256(bytes(path)).hexdigest()[:12]}")
        module.__file__, sys.modules[module.__name__] = str(path), module
        linecache.checkcache(str(path))
        with overlaid(sys.modules, earlier):
            run(path, _loader(path, module, paths))
        if path.stem not in sys.modules and path.stem not in sys.stdlib_module_names:
            earlier[path.stem] = module
        for part in (value for value in vars(module).values() if isinstance(value, Part)):
            if parts.setdefault(part.name, part) is not part:
                text = f"There is another exercise called `{part.name}`. Rename one."
                raise fault_in(part, text) if is_own(part) else FaultySet(path, None, text)
    return parts


def is_own(part: Part) -> bool:
    """Is it an exercise whose solution is not public?"""
    return isinstance(part, Exercise) and not part.public_draw


def place_of(function: Function | Part) -> tuple[str, int | None]:
    """The file, and the line at which its decorators start."""
    inner = function.solution if isinstance(function, Exercise) else function
    code = getattr(unwrap(inner), "__code__", None) if callable(inner) else None
    return (code.co_filename, code.co_firstlineno) if code else (repr(inner), None)


def fault_in(function: Function | Part, text: str) -> FaultySet:
    return FaultySet(*place_of(function), text)


def last_line(error: BaseException, files: Collection[Path]) -> tuple[str, int | None] | None:
    """The last line of those files that ran."""
    frames = reversed(traceback.extract_tb(error.__traceback__))
    return next(((f.filename, f.lineno) for f in frames if Path(f.filename) in files), None)


def in_words(error: BaseException) -> str:
    """What was raised, and how to mend it where the kind of error tells."""
    cure = _ONLY_THE_LISTED if isinstance(error, ImportError | FileNotFoundError) else ""
    return f"{type(error).__name__}: {str(error)[:300].rstrip('.')}. {cure or 'Mend that line.'}"


def _loader(path: Path, module: ModuleType, files: Collection[Path]) -> Callable[[], None]:
    def load() -> None:
        try:
            exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
        except SyntaxError as error:
            text = f"Python cannot read this: {error.msg}. Mend that line."
            raise FaultySet(error.filename or path, error.lineno, text) from None
        except (Exception, SystemExit) as error:
            file, line = last_line(error, files) or (str(path), None)
            raise FaultySet(file, line, f"Loading the file raised {in_words(error)}") from None

    return load
