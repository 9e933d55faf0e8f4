"""The exercise sets, by name."""

from collections.abc import Sequence
from importlib import import_module
from typing import Protocol

from cogito_edu.course.marks import Cell, Marks
from cogito_edu.course.runner import Runner

GUIDED_NAMES = ("bulgarian", "further")
SET_NAMES = (*GUIDED_NAMES, "program")


class ExerciseSet(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def points(self) -> dict[str, int]:
        """Each part's points, in order."""

    def mark(self, cells: Sequence[Cell], runner: Runner, seed: int) -> Marks: ...


def exercise_set(name: str) -> ExerciseSet:
    if name not in SET_NAMES:
        raise ValueError(f"There is no exercise set {name!r}. The sets are {', '.join(SET_NAMES)}.")
    found: ExerciseSet = getattr(import_module(f"cogito_edu.course.{name}"), name.upper())
    return found
