"""Long work, cut into short slices.

Such work is a generator. After each slice it yields a guess at the share that is done, from 0
to 1, and at the end it returns its result. Whoever runs it can show progress, or stop by asking
for no more. That takes no thread, which a browser's Python does not have.
"""

from collections.abc import Generator
from typing import TypeVar, cast

Result = TypeVar("Result")
Slices = Generator[float, None, Result]


def finished(work: Slices[Result]) -> Result:
    """Run all the slices, and return the result."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        return cast(Result, end.value)


def as_part(work: Slices[Result], start: float, end: float) -> Slices[Result]:
    """Run the work as part of a larger task, scaling its progress to go from `start` to `end`."""
    try:
        while True:
            yield start + (end - start) * next(work)
    except StopIteration as done:
        return cast(Result, done.value)
