"""Giving a case a date of its own, so that its answer is the same on every day."""

import datetime
from typing import Any

from cogito_edu.running.patching import Patches


class _StandsIn(type):
    """A class of this kind makes the real class's objects, and takes them for its own."""

    def __call__(cls, *arguments: Any, **keywords: Any) -> Any:
        return cls.__mro__[1](*arguments, **keywords)

    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, cls.__mro__[1])


def on_the_day(today: str, namespace: dict[str, Any]) -> Patches:
    """Inside, `today()` and `now()` give that moment. Built-in classes can only be replaced."""
    moment, patches = datetime.datetime.fromisoformat(today), Patches()

    def now(tz: datetime.tzinfo | None = None) -> datetime.datetime:
        return moment.replace(tzinfo=tz)

    methods: dict[type, dict[str, Any]] = {
        datetime.date: {"today": moment.date},
        datetime.datetime: dict.fromkeys(("today", "now", "utcnow"), now),
    }
    pairs = [(real, _StandsIn(real.__name__, (real,), own)) for real, own in methods.items()]
    for names in (namespace, vars(datetime)):
        patches.replace(names, pairs)
    return patches
