"""Where a marker is, and the ways to move on."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from cogito_edu.grading.records.work import WHOLE
from cogito_edu.screen.tasks import QUEUE, STUDENT, Task, Tasks


@dataclass(frozen=True)
class Place:
    """Who is marking, and what they have in view."""

    marker: str
    hides_names: bool
    scope: str = QUEUE
    student: str = ""
    part: str = WHOLE

    @property
    def task(self) -> Task:
        return Task(self.student, self.part)

    def at(self, task: Task) -> "Place":
        return replace(self, student=task.student, part=task.part)

    def listed(self, tasks: Tasks) -> list[Task]:
        return tasks.listed(self.scope, self.task, self.hides_names)


def nearest(tasks: Tasks, place: Place) -> Place:
    """The place, or the nearest that exists: a rerun or an undo may have taken it away."""
    if place.task not in tasks:
        first = Task(tasks.students(place.hides_names)[0], WHOLE)
        place = _start(tasks, replace(place.at(first), scope=QUEUE))
    return place if place.task in place.listed(tasks) else replace(place, scope=STUDENT)


def _start(tasks: Tasks, place: Place) -> Place:
    """The first task in its scope that waits, or else the first."""
    listed = place.listed(tasks) or [place.task]
    return place.at(next(filter(tasks.waits, listed), listed[0]))


def _next(tasks: Tasks, place: Place) -> Place:
    """The next task that waits. If there is none, the next in the list, except in the queue."""
    listed = place.listed(tasks)
    index = listed.index(place.task)
    if waiting := next(filter(tasks.waits, [*listed[index + 1 :], *listed[:index]]), None):
        return place.at(waiting)
    return place if place.scope == QUEUE else _step(tasks, place, 1)


def _step(tasks: Tasks, place: Place, by: int) -> Place:
    listed = place.listed(tasks)
    return place.at(listed[min(max(listed.index(place.task) + by, 0), len(listed) - 1)])


def _scope(tasks: Tasks, place: Place, chosen: str) -> Place:
    """Switch to the queue, this part or this student, or to a named one such as `part:step`."""
    scope, is_another, name = chosen.partition(":")
    place = replace(place, scope=scope)
    if is_another:
        return _start(
            tasks, replace(place, student=name) if scope == STUDENT else replace(place, part=name)
        )
    return _start(tasks, place) if scope == QUEUE else place


MOVES: dict[str, Callable[..., Place]] = {
    "next": _next,
    "step": _step,
    "scope": _scope,
    "go": lambda _, place, student, part: place.at(Task(student, part)),
    "hide": lambda _, place: replace(place, hides_names=not place.hides_names),
    "mark_as": lambda _, place, name: replace(place, marker=name.strip() or place.marker),
}
