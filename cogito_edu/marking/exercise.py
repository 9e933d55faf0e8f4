"""An exercise is its solution, with cases to try, criteria and the mistakes that have names."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from inspect import cleandoc, signature
from typing import Any, NamedTuple, TypeVar

from cogito_edu.marking.calls import Calls
from cogito_edu.marking.comparing import ANY_ORDER, Same, in_any_order, same_value
from cogito_edu.marking.scoring import Criterion, Part
from cogito_edu.marking.student_code import StudentCode
from cogito_edu.running.plain import plain, restored

Function = Callable[..., Any]
Test = Callable[[Calls], object]
Decorated = TypeVar("Decorated", bound=Function)
Case = Sequence[Any]

_MORE_DRAWS = 4


class Mistake(NamedTuple):
    """A way of behaving that has a name: a function that makes it, or a test of the calls."""

    code: str
    message: str
    hints: tuple[str, ...]
    imitation: Function | None = None
    test: Test | None = None
    same: Same | None = None  # for an imitation, if not as for the exercise
    kind: Any = "fault"
    lesson: str = ""


def exercise(
    *,
    cases: Callable[[random.Random], Iterable[Case]],
    hints: Sequence[str] = (),
    uses: Sequence[str] = (),
    same: str | Same = same_value,
    title: str = "",
    lesson: str = "",
) -> Callable[[Function], "Exercise"]:
    """Make an exercise of its solution. The docstring is the statement; the signature, the stub.

    `cases(chance)` gives tuples of arguments. `uses` names the earlier parts that an answer may
    call. With `same="any order"`, the order of a returned list's items does not matter.
    """
    if isinstance(same, str) and same != ANY_ORDER:
        raise ValueError(f'`same` can be "{ANY_ORDER}", but not {same!r}.')
    if not callable(cases):
        raise TypeError("`cases` must be a function of `chance`, as in `cases=lambda chance: […]`.")
    title, lesson = str(title), str(lesson)
    hints, uses = _texts("hints", hints), _texts("uses", uses)

    def make(solution: Function) -> Exercise:
        parameters = signature(solution).parameters.values()
        bare = ", ".join(str(each.replace(annotation=each.empty)) for each in parameters)
        return Exercise(
            solution.__name__,
            statement=cleandoc(solution.__doc__ or ""),
            solution=solution,
            draw=cases,
            stub=f"def {solution.__name__}({bare}):\n    pass  # Replace this line with your code.",
            hints=tuple(hints),
            uses=tuple(uses),
            same=in_any_order if isinstance(same, str) else same,
            leeway="in any order" * isinstance(same, str),
            title=title,
            lesson=lesson,
        )

    return make


@dataclass(eq=False, kw_only=True)
class Exercise(Part):
    """In the decorators below, a function's name is its code and its docstring its words."""

    solution: Function
    draw: Callable[[random.Random], Iterable[Case]]
    stub: str
    hints: tuple[str, ...] = ()  # for a mistake that has no name
    uses: tuple[str, ...] = ()
    same: Same = same_value
    leeway: str = ""
    title: str = ""
    lesson: str = ""
    mistakes: list[Mistake] = field(default_factory=list)  # the first that fits is named
    remarks: list[Mistake] = field(default_factory=list)
    trial: Callable[[StudentCode], Calls] | None = None  # in place of calling it on its cases
    returns: bool = True  # or else what it prints is its answer
    # Only an exercise whose solution is public has these.
    public_draw: str = ""  # seeds the one draw of its cases
    stand_ins: tuple[Function, ...] = ()  # right answers, for when later parts are marked
    printing_stand_in: Function | None = None  # one more, for an answer that prints

    def __post_init__(self) -> None:
        self.criteria = self.criteria or [*_USUAL_CRITERIA]
        self._cases: dict[int, list[Case]] = {}
        self._answers: dict[str, Any] = {}

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self.solution(*arguments, **options)

    @property
    def is_function(self) -> bool:
        return self.stub.startswith("def ")

    def mistake(self, *hints: str, same: Same | None = None) -> Callable[[Decorated], Decorated]:
        """A function that makes a mistake. It is named when it gives all the student's answers."""
        if not all(isinstance(hint, str) for hint in hints):
            raise TypeError(f'Write `@{self.name}.mistake("A hint.")`, with its brackets.')
        return self._adding(self.mistakes, "imitation", hints, same=same)

    def symptom(self, *hints: str, **more: Any) -> Callable[[Decorated], Decorated]:
        """A mistake that is known by a test of all the calls."""
        return self._adding(self.mistakes, "test", hints, **more)

    def remark(self, test: Decorated) -> Decorated:
        """Something worth saying about an answer that is right."""
        return self._adding(self.remarks, "test", (), kind="remark")(test)

    def criterion(self, points: float) -> Callable[[Decorated], Decorated]:
        """Points for passing a test of the calls. End such criteria with `always`."""

        def add(test: Decorated) -> Decorated:
            self._add(Criterion(points, _words(test), test))
            return test

        return add

    def always(self, points: float, text: str, is_for_returning: bool = False) -> None:
        """Points for having no wrong call."""
        self._add(Criterion(points, text, _is_always_right, is_for_returning))

    def known(self, code: str) -> Mistake:
        return next(each for each in (*self.mistakes, *self.remarks) if each.code == code)

    def cases(self, seed: int) -> list[Case]:
        """The same for every student. The handout's come last: slow code gets only the first."""
        if seed not in self._cases and self.public_draw:
            self._cases[seed] = list(self.draw(random.Random(f"{seed}/{self.public_draw}")))
        elif seed not in self._cases:
            recorded = set(map(repr, self.recorded_cases))
            drawn = _distinct([*self._drawn(None), *self._drawn(seed)])
            self._cases[seed] = sorted(drawn, key=lambda case: repr(case) in recorded)
        return self._cases[seed]

    @cached_property
    def recorded_cases(self) -> list[Case]:
        """The first draw; but only every other case of it, if later draws add few new ones."""
        first = self._drawn(None)
        is_replaceable = len(_distinct([*first, *self._drawn(0)])) >= 1.5 * len(first)
        return first if is_replaceable else first[::2]

    def answer(self, case: Case) -> Any:
        if (key := repr(case)) not in self._answers:
            self._answers[key] = answer_of(self.solution, case)
        return self._answers[key]

    def compared(self, calls: Calls) -> Calls:
        """Give each call its expected answer, and note the wrong ones."""
        recorded = set() if self.public_draw else set(map(repr, self.recorded_cases))
        for call in calls:
            if call.arguments is not None:
                call.expected = self.answer(call.arguments)
                call.is_wrong = not self.same(call.value, call.expected)
                call.is_recorded = bool(recorded) and repr(call.arguments) in recorded
        return calls

    def _drawn(self, seed: int | None) -> list[Case]:
        draws = ["handout"] if seed is None else [f"{seed}/{n}" for n in range(_MORE_DRAWS)]
        chances = (random.Random(f"{draw}/{self.name}") for draw in draws)
        return _distinct([tuple(case) for chance in chances for case in self.draw(chance)])

    def _add(self, criterion: Criterion) -> None:
        self.criteria = [each for each in self.criteria if each not in _USUAL_CRITERIA]
        self.criteria.append(criterion)

    def _adding(
        self, home: list[Mistake], role: str, hints: tuple[str, ...], **more: Any
    ) -> Callable[[Decorated], Decorated]:
        def add(function: Decorated) -> Decorated:
            code = function.__name__.replace("_", "-")
            more[role] = function
            home.append(Mistake(code, _words(function), hints, **more))
            return function

        return add


def answer_of(function: Function, case: Case) -> Any:
    """As it would arrive from a student."""
    return restored(plain(function(*deepcopy(case))))


def _is_mostly_right(calls: Calls) -> bool:
    """On cases that are not in the handout, and not by always giving the commonest answer."""
    calls = calls.where(lambda call: not call.is_recorded) or calls
    [(commonest, times)] = Counter(repr(call.expected) for call in calls).most_common(1)
    kinds = [calls, calls.where(lambda call: repr(call.expected) != commonest)]
    if times > max(len(calls) / 4, 2):
        kinds.append(calls.where(lambda call: repr(call.expected) == commonest))
    return not calls.was_cut_short and all(kind.share_right > 0.5 for kind in kinds if kind)


def _is_always_right(calls: Calls) -> bool:
    return not calls.wrong


def _distinct(cases: list[Case]) -> list[Case]:
    return list({repr(case): case for case in cases}.values())


def _texts(option: str, texts: Sequence[str]) -> tuple[str, ...]:
    if not all(isinstance(text, str) for text in texts):
        raise TypeError(f'`{option}` must be a list of texts in quotes, as in `{option}=["…"]`.')
    return (texts,) if isinstance(texts, str) else tuple(texts)


def _words(function: Function) -> str:
    return " ".join((function.__doc__ or "").split())


_USUAL_CRITERIA = (
    Criterion(4, "It is right for most cases.", _is_mostly_right),
    Criterion(6, "It is right for all of them.", _is_always_right),
)
