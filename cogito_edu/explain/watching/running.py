"""The explainer behind `watch`."""

import copy
import inspect
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from cogito_edu.explain.frames import Explainer, Frame
from cogito_edu.explain.watching.console import Console
from cogito_edu.explain.watching.snapshot import LONGEST_VALUE, printable, variable, written
from cogito_edu.explain.watching.story import FRAMES_IN_FULL, Story, with_article
from cogito_edu.explain.watching.tracer import Tracer, is_fault_of_tracing


def run(
    function: Callable[..., object],
    /,
    *args: object,
    typed: Iterable[object] = (),
    **kwargs: object,
) -> Explainer:
    """Run `function` on copies of the arguments, with a frame for each line that it runs.

    `typed` holds the answers to its `input` calls. An error or an endless loop is the last frame.
    """
    if not callable(function):
        raise ValueError(
            f"watch needs a function, and was given {written(function)}. Name the function without "
            "calling it, then its arguments: watch(step, [1, 1]), not watch(step([1, 1]))."
        )
    inner = _innermost(function)
    given = [*map(written, args), *(f"{name}={written(value)}" for name, value in kwargs.items())]
    call = f"{getattr(inner, '__name__', type(inner).__name__).strip('<>')}({', '.join(given)})"
    args, kwargs = _copied(args, kwargs)

    story = Story(Console([typed] if isinstance(typed, str | int) else typed))
    tracer = Tracer(story, getattr(inner, "__code__", None))
    try:
        with story.console.connected():
            value = tracer.run(partial(function, *args, **kwargs))
    except BaseException as error:
        if isinstance(error, KeyboardInterrupt) or (not story.stop and is_fault_of_tracing(error)):
            raise
        if not story.stop:
            return _failed(call, story, error)
    if story.stop:
        story.keep_only(FRAMES_IN_FULL)
        return _told(f"{call} did not finish", story, story.stop, story.stop)
    if story.last_return and story.last_return[0] is value:
        last = story.last_return[1]
    else:
        scene = story.blank()._replace(variables=(variable("returned", value),))
        unseen = "" if story.frames else " It has no lines of yours to show."
        last = Frame(f"The call returns {written(value)}.{unseen}", scene)
    return _told(call, story, last, last)


def _failed(call: str, story: Story, error: BaseException) -> Explainer:
    if story.last_error and story.last_error[0] is error:
        scene = story.last_error[1]
        where = f"Line {scene.lines[0]}"
    else:
        scene, where = story.blank(), "The call"
    if isinstance(error, SystemExit):
        last = Frame(f"{where} ends the program.", scene._replace(failed=False))
        return _told(call, story, last, last)
    # Pythons word their errors differently, and a saved notebook should not depend on which.
    kind = with_article(type(error).__name__)
    still = Frame(f"{where} fails with {kind}.", scene)
    message = printable(" ".join(str(error)[:LONGEST_VALUE].split()))
    last = Frame(f"{where} fails with {kind}: {message}", scene) if message else still
    return _told(f"{call} fails with {kind}", story, last, still)


def _told(title: str, story: Story, last: Frame, still: Frame) -> Explainer:
    frames = [frame for frame in story.frames if frame is not last]
    if story.is_cut_short:
        frames.append(
            Frame("There are too many steps to show. Next comes the last.", frames[-1].scene)
        )
    return Explainer(title, (*frames, last), still)


def _innermost(function: Any) -> Any:
    """The function inside any decorators and partial calls."""
    while isinstance(function := inspect.unwrap(function), partial):
        function = function.func
    return function


def _copied(
    args: tuple[object, ...], kwargs: dict[str, object]
) -> tuple[tuple[object, ...], dict[str, object]]:
    """Copies, with one list given twice still being one list."""
    copies: dict[int, object] = {}

    def copied(value: object) -> object:
        try:
            return copy.deepcopy(value, copies)
        except (TypeError, copy.Error):  # a generator, a module or an open file
            return value

    return tuple(map(copied, args)), {name: copied(value) for name, value in kwargs.items()}
