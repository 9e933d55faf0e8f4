"""An exercise: its statement, how it is tried, its criteria and the mistakes we know."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from cogito_edu.course.trial import Call, Same, Trial
from cogito_edu.course.work import Work

Test = Callable[[Trial], bool]
Function = TypeVar("Function", bound=Callable[..., Any])


class Criterion(NamedTuple):
    points: int
    text: str


class Mistake(NamedTuple):
    """A way of behaving that has a name. A remark is one that costs nothing."""

    code: str
    message: str
    hints: tuple[str, ...]
    lesson: str
    shows_in: Test
    is_doubt: bool = False


@dataclass
class Exercise:
    """The decorators below fill it in. A function's name is its code, its docstring its words."""

    number: int
    id: str
    title: str
    lesson: str
    statement: str  # Markdown
    stub: str
    trial: Callable[[Work], Trial]
    hints: tuple[str, ...]  # for a mistake that has no name
    uses: tuple[str, ...] = ()  # the earlier parts that an answer may call
    stand_ins: tuple[Callable[..., Any], ...] = ()  # right answers, for marking later parts
    printing_stand_in: Callable[..., Any] | None = None  # one more, for an answer that prints
    criteria: dict[Criterion, Test] = field(default_factory=dict)
    mistakes: list[Mistake] = field(default_factory=list)
    remarks: list[Mistake] = field(default_factory=list)
    imitations: list[tuple[Mistake, Callable[..., Any]]] = field(default_factory=list)

    @property
    def points(self) -> int:
        return sum(criterion.points for criterion in self.criteria)

    @property
    def is_function(self) -> bool:
        return self.stub.startswith("def ")

    def known(self, code: str) -> Mistake:
        """The mistake or remark with this code."""
        return next(each for each in (*self.mistakes, *self.remarks) if each.code == code)

    def criterion(self, points: int) -> Callable[[Test], Test]:
        """Points for passing a test. Work with no wrong call meets every criterion."""

        def add(test: Test) -> Test:
            self.criteria[Criterion(points, _words(test))] = test
            return test

        return add

    def mistake(self, *hints: str, lesson: str = "") -> Callable[[Test], Test]:
        """A mistake known by a test of the trial. The first that shows is the one named."""

        def add(test: Test) -> Test:
            self.mistakes.append(named(test, hints, lesson or self.lesson))
            return test

        return add

    def imitation(
        self, *hints: str, lesson: str = "", same: Same = operator.eq
    ) -> Callable[[Function], Function]:
        """A mistake known by a function that makes it: the student's answers match its answers."""

        def add(imitate: Function) -> Function:
            def matches(call: Call) -> bool:
                if call.error or call.arguments is None:
                    return False
                return same(call.value, imitate(*call.arguments))

            def shows_in(trial: Trial) -> bool:
                shares = (calls.share(matches) for calls in (Trial(trial.wrong), trial))
                return matches(trial.simplest) and all(share > 0.95 for share in shares)

            self.mistakes.append(named(imitate, hints, lesson or self.lesson, shows_in))
            self.imitations.append((self.mistakes[-1], imitate))
            return imitate

        return add

    def doubt(self, test: Test) -> Test:
        """A failure that may be ours in reading the answer, so that a person should look."""
        self.mistakes.append(named(test, (), self.lesson)._replace(is_doubt=True))
        return test

    def remark(self, test: Test) -> Test:
        """Something worth saying about an answer that is right."""
        self.remarks.append(named(test, (), ""))
        return test


def named(
    function: Callable[..., Any], hints: tuple[str, ...], lesson: str, shows_in: Test | None = None
) -> Mistake:
    code = function.__name__.replace("_", "-")
    return Mistake(code, _words(function), hints, lesson, shows_in or function)


def _words(function: Callable[..., Any]) -> str:
    return " ".join((function.__doc__ or "").split())
