"""What a person can do to the answer on the screen. Each action returns the decisions to save."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from cogito_edu.grading.formats.sheets import parse_number
from cogito_edu.grading.records.overrides import parse_points
from cogito_edu.grading.records.results import PersonMark
from cogito_edu.grading.records.store import Decision, Mark, RubricItem, StoreKey
from cogito_edu.grading.records.work import WHOLE
from cogito_edu.marking.findings import tidy
from cogito_edu.screen.tasks import Task, Tasks


class Actions:
    """Each public method is an action, which a control on the screen names in `data-do`."""

    def __init__(self, tasks: Tasks, task: Task) -> None:
        self._tasks, self._task, self._marks = tasks, task, tasks.marks
        self._result, self._part = tasks.results[task.student], task.part
        self._worth = self._result.worth(task.part)
        self._automatic = self._result.automatic(task.part)
        self._rubric = dict(self._marks.rubrics[task.part])
        self._current = self._marks.marks(self._result, task.part)
        self._evaluated = self._current[0][1] if self._current else PersonMark()
        mark = self._current[0][0].value if self._current else Mark(self._result.work)
        self._mark: Mark = replace(mark, items=tuple(id for id in mark.items if id in self._rubric))

    def toggle(self, id: str) -> list[Decision]:
        """Apply a rubric item, or take it off."""
        items, start, points = self._mark.items, self._mark.start, self._rubric[id].points
        items = tuple(each for each in items if each != id) if id in items else (*items, id)
        if self._automatic is not None:
            start = self._automatic if start is None else start
            start = None if not items and start == self._automatic else start
        elif items == (id,) and points and start == (self._worth if points > 0 else 0):
            start = None  # or the item could have no effect
        return self._set_mark(start=start, items=items)

    def score(self, text: str) -> list[Decision]:
        """Set the mark. Its rubric items stay, so changing an item's points still moves it."""
        if not text.strip():
            return self._set_mark(start=None, items=())
        if (value := parse_number(text)) is None or not 0 <= value <= self._worth:
            raise ValueError(f"The mark must be a number from 0 to {self._worth}, not {text}.")
        from_items = sum(item.points for item in self._evaluated.items)
        return self._set_mark(start=tidy(value - from_items))

    def full(self) -> list[Decision]:
        return self._set_mark(start=self._worth, items=())

    def zero(self) -> list[Decision]:
        return self._set_mark(start=0, items=())

    def keep(self) -> list[Decision]:
        """Confirm a stale mark, or else the grader's."""
        if self._evaluated.score is not None:
            return self.score(str(self._evaluated.score))
        doubts = self._result.doubts.get(self._part, ())
        if self._part == WHOLE:
            return self._set_mark(doubts=tuple(f.code for f in doubts if self._result.has_a_mark))
        return self._set_mark(start=self._automatic if doubts else None)

    def comment(self, text: str) -> list[Decision]:
        """Set the comment. That does not confirm a stale mark."""
        if len(self._current) > 1:
            raise ValueError("Choose one of the marks first.")
        if (text := text.strip()) == self._mark.comment:
            return []
        return self._set_mark(comment=text, seen=self._mark.seen, automatic=self._mark.automatic)

    def clear(self) -> list[Decision]:
        return [self._decide(StoreKey("mark", *self._task), None)]

    def share(self) -> list[Decision]:
        """Give the mark to all who wait with the same answer or doubt."""
        if self._tasks.waits(self._task):
            raise ValueError("Mark this one first.")
        return [
            self._decide(StoreKey("mark", r.student, self._part), replace(self._mark, seen=r.work))
            for r in self._tasks.same_as(self._task)
        ]

    def scale(self) -> list[Decision]:
        """Scale every mark that was given while the part was worth other points."""
        return [
            decision
            for student, score in self._marks.scaled(self._part).items()
            for decision in Actions(self._tasks, Task(student, self._part)).score(str(score))
        ]

    def add_item(self, text: str, points: str) -> list[Decision]:
        """Add an item to the rubric, and apply it."""
        id = os.urandom(4).hex()  # random, as two markers may each add an item at the same moment
        self._rubric[id] = RubricItem("", self._points(points))
        return [*self.reword(id, text), *self.toggle(id)]

    def reword(self, id: str, text: str) -> list[Decision]:
        if not text.strip():
            raise ValueError("An item needs the words that students will see.")
        return self._set_item(id, replace(self._rubric[id], text=" ".join(text.split())))

    def reprice(self, id: str, points: str) -> list[Decision]:
        return self._set_item(id, replace(self._rubric[id], points=self._points(points)))

    def delete_item(self, id: str) -> list[Decision]:
        return self._set_item(id, None)

    def count(self, direction: str) -> list[Decision]:
        return [self._decide(StoreKey("counts-up", self._part), direction == "up")]

    def adjust(self, text: str) -> list[Decision]:
        if parse_points(text or "0", self._result.max_score) is None:
            raise ValueError(f"Adjust by points such as -2, or a share such as -10%, not {text}.")
        return [self._decide(StoreKey("adjust", self._task.student), text.strip() or None)]

    def extension(self) -> list[Decision]:
        has_one = self._result.override.has_extension
        return [self._decide(StoreKey("extension", self._task.student), not has_one)]

    def choose(self, key: Iterable[str], change: str) -> list[Decision]:
        """Settle a conflict in favour of one change."""
        conflict = StoreKey(*key)
        values = {version.change.id: version.value for version in self._marks.history[conflict]}
        return [self._decide(conflict, values[change])]

    def _points(self, text: str) -> float:
        """Parse an item's points. Without a sign, they go the way that the rubric counts."""
        if (points := parse_points(text.strip() or "0", self._worth)) is None:
            raise ValueError(
                f"An item's points go from -{self._worth} to +{self._worth}, not {text}."
            )
        counts_up = self._marks.value(StoreKey("counts-up", self._part))
        return points if counts_up or "+" in text else -abs(points)

    def _set_item(self, id: str, item: RubricItem | None) -> list[Decision]:
        return [self._decide(StoreKey("item", self._part, id), item)]

    def _set_mark(self, **changes: Any) -> list[Decision]:
        mark = replace(self._mark, seen=self._result.work, automatic=self._automatic)
        mark = replace(mark, **changes)
        is_empty = mark == Mark(mark.seen, automatic=mark.automatic)
        return [self._decide(StoreKey("mark", *self._task), None if is_empty else mark)]

    def _decide(self, key: StoreKey, value: object) -> Decision:
        seen = (version.change.id for version in self._marks.history.get(key, ()))
        return Decision(key, value, tuple(dict.fromkeys(seen)))
