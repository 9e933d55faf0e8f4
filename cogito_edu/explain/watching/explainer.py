"""The explainer behind `watch`."""

import inspect
import sys
from collections.abc import Callable, Iterable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from cogito_edu.explain.frames import Explainer, Frame
from cogito_edu.explain.watching.arguments import restored_afterwards
from cogito_edu.explain.watching.console import NarratingConsole
from cogito_edu.explain.watching.narrator import FRAMES_IN_FULL, Narrator, with_article
from cogito_edu.explain.watching.snapshot import LONGEST_VALUE, printable, short_repr, variable
from cogito_edu.running.patching import patched
from cogito_edu.running.tracer import is_fault_of_tracing


def run(
    function: Callable[..., object] | str | PathLike[str],
    /,
    *args: object,
    typed: Iterable[object] = (),
    **kwargs: object,
) -> Explainer:
    """Run a function or a script, with a frame for each line. Arguments are left as they were.

    `typed` holds the answers to its `input` calls. An error or an endless loop is the last frame.
    """
    typed = [typed] if isinstance(typed, str | int) else typed
    if isinstance(function, str | PathLike) and Path(function).suffix == ".py":
        if args or kwargs.keys() - {"argv"}:
            raise ValueError(
                f'A script takes only typed= and argv=, as in watch("{function}", argv=["3"]).'
            )
        return _run_script(Path(function), typed, kwargs.get("argv", ()))
    if not callable(function):
        raise ValueError(
            f"watch needs a function, and was given {short_repr(function)}. Name the function "
            "without calling it, then its arguments: watch(step, [1, 1]), not watch(step([1, 1]))."
        )
    inner = _innermost(function)
    given = [short_repr(value) for value in args]
    given += [f"{name}={short_repr(value)}" for name, value in kwargs.items()]
    call = f"{getattr(inner, '__name__', type(inner).__name__).strip('<>')}({', '.join(given)})"

    narrator = Narrator(getattr(inner, "__code__", None), NarratingConsole(typed))
    originals = [*args, *kwargs.values()]
    with restored_afterwards(originals) as values:
        pairs = zip(originals, values, strict=True)
        narrator.copied = [
            type(original).__name__ for original, value in pairs if value is not original
        ]
        named = dict(zip(kwargs, values[len(args) :], strict=True))
        return _traced(call, partial(function, *values[: len(args)], **named), narrator)


def _run_script(path: Path, typed: Iterable[object], argv: Any) -> Explainer:
    """Run a script as `python` would, with the end of input after the typed lines."""
    if not path.is_file():
        raise ValueError(
            f"There is no {path} in {Path.cwd()}. If a %%writefile cell makes it, run that cell."
        )
    command = [str(path), *map(str, [argv] if isinstance(argv, str | int) else argv)]
    narrator, filename = Narrator(None, NarratingConsole([*typed, None])), str(path.resolve())

    def script() -> None:
        code = compile(path.read_bytes(), filename, "exec", dont_inherit=True)
        exec(code, {"__name__": "__main__", "__file__": filename})

    with patched(sys, argv=command, path=[str(path.resolve().parent), *sys.path]):
        return _traced(printable(" ".join(command)), script, narrator)


def _traced(call: str, function: Callable[[], object], narrator: Narrator) -> Explainer:
    try:
        with narrator.console.connected():
            value = narrator.run(function)
    except BaseException as error:
        is_our_fault = not narrator.stop and is_fault_of_tracing(error)
        if is_our_fault or isinstance(error, KeyboardInterrupt):
            raise
        if not narrator.stop:
            return _failed(call, narrator, error)
    if narrator.stop:
        narrator.keep_only(FRAMES_IN_FULL)
        return _explainer(f"{call} {narrator.outcome}", narrator, narrator.stop, narrator.stop)
    if narrator.last_return and narrator.last_return[0] is value:
        last = narrator.last_return[1]
    else:
        scene = narrator.blank()._replace(variables=(variable("returned", value),))
        unseen = "" if narrator.frames else " It has no lines of yours to show."
        last = Frame(f"The call returns {short_repr(value)}.{unseen}", scene)
    return _explainer(call, narrator, last, last)


def _failed(call: str, narrator: Narrator, error: BaseException) -> Explainer:
    if narrator.last_error and narrator.last_error[0] is error:
        scene = narrator.last_error[1]
        where = f"Line {scene.lines[0]}"
    elif isinstance(error, SyntaxError) and (line := error.lineno):
        code = {line: printable((error.text or "").rstrip())}
        scene = narrator.blank()._replace(code=code, lines=range(line, line + 1), failed=True)
        where = f"Line {line}"
    else:
        scene, where = narrator.blank(), "The call"
    if isinstance(error, SystemExit):
        last = Frame(f"{where} ends the program.", scene._replace(failed=False))
        return _explainer(call, narrator, last, last)
    # Pythons word their errors differently, and a saved notebook should not depend on which.
    kind = with_article(type(error).__name__)
    still = Frame(f"{where} fails with {kind}.", scene)
    message = printable(" ".join(str(error)[:LONGEST_VALUE].split()))
    last = Frame(f"{where} fails with {kind}: {message}", scene) if message else still
    return _explainer(f"{call} fails with {kind}", narrator, last, still)


def _explainer(title: str, narrator: Narrator, last: Frame, still: Frame) -> Explainer:
    frames = [frame for frame in narrator.frames if frame is not last]
    if narrator.is_cut_short:
        frames.append(
            Frame("There are too many steps to show. Next comes the last.", frames[-1].scene)
        )
    return Explainer(title, (*frames, last), still)


def _innermost(function: Any) -> Any:
    """Unwrap a function from any decorators and partial calls."""
    while isinstance(function := inspect.unwrap(function), partial):
        function = function.func
    return function
