"""A student's code as the judge sees it: something to put questions to, through a runner."""

import random
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import Any, Literal, TypeVar

from cogito_edu.course.errors import as_error
from cogito_edu.course.loading import Loader
from cogito_edu.course.packing import Batch
from cogito_edu.course.runner import Halted, Message, Runner
from cogito_edu.course.trial import Call, Trial
from cogito_edu.running.swapping import swapped

CALL_SECONDS = 1.0
LEAST_CALL_SECONDS = 0.2

Case = TypeVar("Case")


class Work:
    """Limits count CPU time, and shrink whenever one is hit, so that endless loops stay cheap."""

    def __init__(
        self, runner: Runner, seed: int, lent: Collection[str], loader: Loader | None = None
    ) -> None:
        self.loader = loader
        self.slow: set[str] = set()  # the functions that were tried on fewer cases than planned
        self._runner, self.seed, self._lent = runner, seed, list(lent)
        self._seconds = CALL_SECONDS
        self._stand_ins: dict[str, str] = {}

    def standing_in(self, sources: dict[str, str]) -> AbstractContextManager[None]:
        """Inside, these take the place of the student's functions of the same names."""
        return swapped(self, _stand_ins=sources)

    def cases(self, make: Callable[[random.Random], list[Case]]) -> list[Case]:
        """What `make` draws for this seed: the same for every student, so drawn only once."""
        return _drawn(make, self.seed)

    def look(self, name: str) -> Message:
        try:
            return self._ask({"do": "look", "name": name}, 1.5)
        except Halted as halt:
            return {"error": as_error(halt)}

    def call(
        self,
        name: str,
        cases: Sequence[Sequence[Any]],
        keep: int = 400,
        observe: Sequence[str] = (),
        unseeded: bool = False,
        manner: int = 0,
    ) -> Trial:
        """Call a function on each list of arguments, until time runs out or it has to be ended.

        `keep` characters of each call's output come back, with its calls of those in `observe`.
        With `unseeded`, the seeds that it sets are ignored. `manner` is as in `prompts.reply`.
        """
        seed = random.Random(f"{self.seed}/{name}").randrange(10**6)
        request = {"do": "call", "cases": cases, "keep": keep, "observe": observe, "seed": seed}
        request |= {"unseeded": unseeded, "manner": manner}
        try:
            outcomes = self._ask_of(name, request, budget=1.2)["calls"]
        except Halted as halt:
            return Trial([Call(name, None, error=as_error(halt))])
        trial = Trial(
            Call(name, list(case), seed=seed + number, **outcome)
            for number, (case, outcome) in enumerate(zip(cases, outcomes, strict=False))
        )
        if trial.was_cut_short:
            self._seconds = max(self._seconds / 2, LEAST_CALL_SECONDS)
        elif len(trial) < len(cases):
            self.slow.add(name)
        return trial

    def sweep(
        self, name: str, batches: list[Batch], answers: Literal["piles", "truth"]
    ) -> list[str]:
        """The answers to batches of packed positions, as far as time allows. Raises `Halted`."""
        request = {"do": "sweep", "batches": batches, "answers": answers, "seed": self.seed}
        return list(self._ask_of(name, request, budget=1.5)["answers"])

    def _ask_of(self, name: str, request: Message, budget: float) -> Message:
        budget *= self._seconds
        limits = {"seconds": self._seconds, "budget": budget, "lent": self._lent}
        request = request | limits | {"name": name, "stand_ins": self._stand_ins}
        return self._ask(request, budget + self._seconds + 0.35)

    def _ask(self, request: Message, seconds: float) -> Message:
        try:
            if self.loader:
                self.loader.reload()
            return self._runner.ask(request, seconds)
        except Halted:
            if self.loader:
                self.loader.is_loaded = False
            self._seconds = LEAST_CALL_SECONDS
            raise


@lru_cache(maxsize=32)
def _drawn(make: Callable[[random.Random], list[Any]], seed: int) -> list[Any]:
    return make(random.Random(f"{seed}/{make.__module__}"))
