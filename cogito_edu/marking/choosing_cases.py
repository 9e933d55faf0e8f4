"""Which cases an exercise is tried on, and which of them students get to see."""

import gc
import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import cache, cached_property, partial
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from cogito_edu.marking.cases import Case, as_case, distinct
from cogito_edu.marking.precomputed import precomputed
from cogito_edu.running.batches import BATCH, packed

MAX_DETAILED = 5_000  # with more cases than this, most are tried for their value alone
MAX_CASES = 500_000
# Of so many, these are tried in detail too: the first, which an author chooses, and a fair sample.
_FIRST, _SAMPLED = 100, 300
_FIRST_OF_ALL = 20  # which come before the sample, as slow code may get no others

_MORE_DRAWS = 4  # that the grader makes besides the handout's, so that most cases are unseen
_GOLDEN_RATIO = 0.6180339887  # whose multiples spread evenly, however many are taken
_MANY_MORE = 1.5  # times the cases of one draw, which leaves a third of them unseen
_FEW_ANSWERS = 3  # as with less, equal and more
_MAX_KINDS = 20  # of answer, that are added to a handout

Item = TypeVar("Item")
Draw = Callable[[random.Random], Iterable[Any]]


class Drawn(NamedTuple):
    cases: list[Case]
    batches: Sequence[str] = ()  # all the cases, if there are too many to try in detail


class Cases:
    """An exercise's cases, from a list or from a function of a seeded `random.Random`."""

    def __init__(self, name: str, source: Draw | Iterable[Any]) -> None:
        self.name, self.source = name, source if callable(source) else list(source)
        self.public_seed = ""  # if set, nothing is hidden, and one draw is enough
        self.answers: Callable[[list[Case]], list[str]] = lambda cases: [""] * len(cases)
        self.drawn = cache(self._drawn)
        self._draw_for = cache(self._draw_anew)

    def _drawn(self, seed: int) -> Drawn:
        """The cases that the grader tries. Random ones that the handout lacks come first."""
        cases, batches = self._draw_for(seed)
        if self.public_seed or not self.is_random:
            return Drawn(cases, batches)
        shown = {case.key for case in self.shown}
        return Drawn([*(_hidden(c) for c in cases if c.key not in shown), *self.shown], batches)

    @property
    def is_random(self) -> bool:
        return callable(self.source)

    @property
    def drawn_in_batches(self) -> bool:
        return bool(self._draw_for(0).batches)

    def candidates(self, seed: int) -> list[Case]:
        """Every case that the handout or this seed may use. Listing them runs no solution."""
        return distinct([*self.first, *self._draw_for(0).cases, *self._draw_for(seed).cases])

    @cached_property
    def first(self) -> list[Case]:
        """A sample that does not depend on the grader's seed, to learn what the cases are like."""
        if self.public_seed:
            return self.drawn(0).cases
        return self._draw([f"handout/{self.name}"]).cases if self.is_random else self.drawn(0).cases

    @cached_property
    def shown(self) -> list[Case]:
        """The cases that students get: a list's, but for the hidden ones, or one seed's.

        If other seeds add few new cases, students get every second one, so that some stay unseen.
        """
        first = [case for case in self.first if not case.hidden]
        if not self.is_random:
            return first
        every = [c for c in distinct([*first, *self._draw_for(0).cases]) if not c.hidden]
        shown = first if len(every) >= _MANY_MORE * len(first) else first[::2]
        return [*shown, *self._other_kinds(shown, every)]

    def _other_kinds(self, shown: list[Case], every: list[Case]) -> Iterable[Case]:
        """Where answers fall into kinds, such as `True` and `False`: a case of each missing one."""
        answers = dict(zip((case.key for case in every), self.answers(every), strict=True))
        # An answer that only one case has is no kind, unless there are very few answers.
        counts = Counter(answers.values())
        kinds = {
            answer for answer, count in counts.items() if count > 1 or len(counts) <= _FEW_ANSWERS
        }
        if len(counts) > max(len(every) / 2, 2):  # then most cases have an answer of their own
            return ()
        lacking = kinds - {answers[case.key] for case in shown}
        added = {answers[c.key]: c for c in reversed(every) if answers[c.key] in lacking}
        return islice(reversed(added.values()), _MAX_KINDS)

    def kept(
        self, seed: int, what: str, compute: Callable[[], Item], is_slow: Callable[[Item], object]
    ) -> Item:
        """Call `compute`. For public cases and the usual seed, a slow result is kept on disk."""
        if self.public_seed and not seed:
            return precomputed(f"{self.public_seed}.{what}", compute, is_slow)
        return compute()

    def _draw_anew(self, seed: int) -> Drawn:
        if not self.public_seed:
            return self._draw([f"{seed}/{number}/{self.name}" for number in range(_MORE_DRAWS)])
        draw = partial(self._draw, [f"{seed}/{self.public_seed}"])
        return self.kept(seed, "cases", draw, lambda drawn: drawn.batches)

    def _draw(self, seeds: list[str]) -> Drawn:
        """Draw with each seed, but skip a draw that would make too many to try in detail."""
        drawn = self._one_draw(seeds[0])
        for seed in seeds[1:] if self.is_random and not drawn.batches else ():
            more = distinct([*drawn.cases, *self._one_draw(seed).cases])
            drawn = Drawn(more) if len(more) <= MAX_DETAILED else drawn
        return drawn

    def _one_draw(self, seed: str) -> Drawn:
        was_collecting = gc.isenabled()
        gc.disable()  # a collection would go through all these new lists again and again
        try:
            entries = self.source(random.Random(seed)) if callable(self.source) else self.source
            return self._from_entries([*islice(() if entries is None else entries, MAX_CASES + 1)])
        finally:
            entries = ()
            if was_collecting:
                gc.enable()

    def _from_entries(self, entries: list[Any]) -> Drawn:
        if len(entries) > MAX_CASES:
            raise ValueError(f"`{self.name}` has over {MAX_CASES:,} cases. Give fewer.")
        if len(entries) <= MAX_DETAILED or not {tuple, list}.issuperset(map(type, entries)):
            return Drawn(distinct(map(as_case, entries)))
        sample = spread(entries[_FIRST :: len(entries) // _SAMPLED])
        detailed = [*entries[:_FIRST_OF_ALL], *sample, *entries[_FIRST_OF_ALL:_FIRST]]
        batches = [packed(entries[n : n + BATCH]) for n in range(0, len(entries), BATCH)]
        return Drawn(distinct(map(as_case, detailed)), spread(batches, kept=1))


def spread(items: Sequence[Item], kept: int = 0) -> list[Item]:
    """Keep the first `kept` items, and order the rest so that any prefix is a fair sample."""
    places = sorted(range(len(items)), key=lambda n: -1 if n < kept else n * _GOLDEN_RATIO % 1)
    return [items[place] for place in places]


def _hidden(case: Case) -> Case:
    case = copy(case)
    case.hidden = True
    return case
