"""An exercise is its solution, with cases to try, criteria and the mistakes that have names."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar

from cogito_edu.marking.calls import Call, Calls
from cogito_edu.marking.cases import Case, as_characters
from cogito_edu.marking.choosing_cases import Cases
from cogito_edu.marking.comparing import FILES, PRINTED, RETURNED, Comparison, Same, scale_of
from cogito_edu.marking.scoring import Criterion, Part
from cogito_edu.marking.solutions import Solution, imports_of
from cogito_edu.marking.style import Style
from cogito_edu.running.calling import Function
from cogito_edu.running.messages import Record, Target, is_stop

Test = Callable[[Calls], object]
Decorated = TypeVar("Decorated", bound=Function)

_COMMON = 1 / 4  # of the cases. An answer that is so common must be known too, as `False` is.
_NORMAL_EXITS = ("", "0", "None")


class Mistake(NamedTuple):
    """A named mistake or remark, recognised by a buggy solution or by a test of the calls."""

    code: str
    message: str
    hints: tuple[str, ...] = ()
    buggy: Solution | None = None
    test: Test | None = None
    same: Same | None = None  # for a buggy solution, if not as for the exercise
    kind: Literal["fault", "remark", "doubt"] = "fault"
    lesson: str = ""


@dataclass(eq=False, kw_only=True)
class Exercise(Part):
    """What `@exercise` makes. In its decorators, a function's docstring is what students read."""

    solution: Solution
    cases: Cases
    kind: str = "function"  # or "class", "script" or "variable"
    is_tests: bool = False  # it is a script of tests, which pass or fail
    heading: str = ""  # the first line of its definition
    stub: str = ""  # what students begin from
    options: Comparison = field(default_factory=Comparison)
    is_compared_by_default: bool = False  # by its value, as its author gave no `compare=`
    raises: tuple[str, ...] = ()
    repeat: int = 1
    endless: bool = False  # an answer may go on printing and asking, as a menu does
    style: Style = field(default_factory=Style)
    hints: tuple[str, ...] = ()  # for a mistake that has no name
    uses: tuple[str, ...] = ()
    title: str = ""
    lesson: str = ""
    rules: list[Callable[[Call], object]] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)  # the first that fits is named
    remarks: list[Mistake] = field(default_factory=list)
    starter: Solution | None = None  # the code that students are given, if it can run
    # Its set fills these in.
    is_public: bool = False  # then its solution is no secret
    files: Mapping[str, bytes] = field(default_factory=dict)
    # A handout has these in place of code.
    replies: Mapping[str, Any] = field(default_factory=dict)  # of each part that it uses
    untried: tuple[str, ...] = ()  # the criteria that only the grader can try
    tried_share: float = 1.0  # of its points

    def __post_init__(self) -> None:
        self.criteria = self.criteria or [*USUAL_CRITERIA]

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        assert self.solution.function
        return self.solution.function(*arguments, **keywords)

    def __mro_entries__(self, _: object) -> tuple[Any]:
        """Let a later class inherit from this exercise's solution."""
        return (self.solution.function,)

    def criterion(self, points: float) -> Callable[[Decorated], Decorated]:
        """Give points for passing a test of all the calls. Criteria replace the usual two."""
        if isinstance(points, bool) or not isinstance(points, int | float) or not points > 0:
            raise TypeError(f"Write `@{self.name}.criterion(2)`, with a number of points above 0.")

        def add(test: Decorated) -> Decorated:
            own = [each for each in self.criteria if each not in USUAL_CRITERIA]
            self.criteria = [*own, Criterion(points, _description(test), test)]
            return test

        return add

    def rule(self, test: Decorated) -> Decorated:
        """Add a test that each call must pass. It returns what is wrong, or nothing."""
        if not callable(test):
            raise TypeError(f"Write `@{self.name}.rule`, without brackets.")
        self.rules.append(test)
        return test

    def mistake(
        self, *hints: str, same: Same | None = None, lesson: str = ""
    ) -> Callable[[Decorated], Decorated]:
        """Add a buggy solution, to be named when the student's code matches it in every case."""
        named = self._named("mistake", hints, same=same, lesson=lesson)
        return _appending_to(self.mistakes, lambda code: named(code)._replace(buggy=Solution(code)))

    def mistake_test(
        self, *hints: str, lesson: str = "", review: bool = False
    ) -> Callable[[Decorated], Decorated]:
        """Add a mistake that a test of all the calls finds. `review` asks a person to look."""
        named = self._named(
            "mistake_test", hints, lesson=lesson, kind="doubt" if review else "fault"
        )
        return _appending_to(self.mistakes, lambda test: named(test)._replace(test=test))

    def remark(self, test: Decorated) -> Decorated:
        """Add something to say about a right answer whose calls pass the test."""
        self.remarks.append(self._named("remark", (), test=test, kind="remark")(test))
        return test

    def _named(self, method: str, hints: tuple[str, ...], **more: Any) -> Callable[[Any], Mistake]:
        if not all(isinstance(hint, str) for hint in hints):
            raise TypeError(f'Write `@{self.name}.{method}("A hint.")`, with its brackets.')
        return lambda code: Mistake(
            code.__name__.replace("_", "-"), _description(code), hints, **more
        )

    def known(self, code: str) -> Mistake:
        return next(each for each in (*self.mistakes, *self.remarks) if each.code == code)

    @property
    def is_script(self) -> bool:
        return self.kind == "script"

    @property
    def is_function(self) -> bool:
        """Is the answer something to call: a function or a class?"""
        return self.kind in ("function", "class")

    @cached_property
    def has_a_value(self) -> bool:
        """Is the answer, or part of it, what it returns?"""
        if self.options.aspects:
            return RETURNED in self.options.aspects
        return any(call.value is not None for call in self.references(self.cases.first))

    @property
    def reads_output(self) -> bool:
        has_steps = any(case.steps for case in self.cases.first)
        return PRINTED in self.options.aspects or not self.options.aspects or has_steps

    @cached_property
    def comparison(self) -> Comparison:
        records = self.solution.records(self.solution_target, self.cases.first, self.repeat)
        answers = ([r.value, r.after, *(s.value for s in r.steps)] for rs in records for r in rs)
        return replace(self.options, scale=scale_of(answers))

    def target(self, is_live: bool) -> Target:
        """Describe the answer to the student's side. Cases get folders only if they need them.

        The grader has put the set's files beside a submission, but a notebook may lack them, and a
        script must find them new each time.
        """
        needs_folders = self.uses_files or (self.files and (is_live or self.is_script))
        files = as_characters(self.files) if needs_folders else None
        return Target(self.name, self.kind, self.raises, files, self.imports, self.is_tests)

    @cached_property
    def uses_files(self) -> bool:
        calls = self.references(self.cases.first)
        return FILES in self.options.aspects or any(c.case.files or c.record.files for c in calls)

    @cached_property
    def steps_source(self) -> str:
        """All its cases' steps as one text, in which to look for names."""
        return " ".join(step for case in self.cases.first for step in case.steps)

    @cached_property
    def imports(self) -> Mapping[str, str]:
        """The library names that its steps use, which the student need not have imported."""
        steps = self.steps_source
        found = imports_of(self.solution.function) if steps and self.solution.function else {}
        return {name: path for name, path in found.items() if name in steps}

    @cached_property
    def solution_target(self) -> Target:
        """The same for the solution, whose cases get folders so as to spare the instructor's."""
        files = None if self.is_public else as_characters(self.files)
        return Target(self.name, self.kind, self.raises, files, is_tests=self.is_tests)

    def references(self, cases: Sequence[Case], of: Solution | None = None) -> Calls:
        """Return the calls of the solution, or of a buggy one: all the cases, once a repeat."""
        records = (of or self.solution).records(self.solution_target, cases, self.repeat)
        return Calls(
            self.call_of(case, each[turn])
            for turn in range(self.repeat)
            for case, each in zip(cases, records, strict=True)
            if turn < len(each)
        )

    def call_of(self, case: Case, record: Record, seed: int = 0) -> Call:
        """Make a `Call` of a record. Where no value is wanted, `exit()` counts as a normal end."""
        if (failure := record.failure) and failure.kind == "SystemExit":
            is_an_error = failure.declared and failure.text not in _NORMAL_EXITS
            if not is_an_error and (self.is_script or RETURNED not in self.options.aspects):
                record = record._replace(failure=None)
        return Call(case, record, seed, self.files)

    def assess(self, call: Call) -> None:
        """Compare the call with its reference, and test it against the rules."""
        self.comparison.judge(call, errors_must_match=self.repeat == 1)
        call.failure_message = ""
        may_go_on = self.endless and is_stop(call.failure, "endless-printing", "endless-input")
        call.failure = None if may_go_on else call.failure
        for rule in self.rules:
            if call.is_right:
                try:
                    call.failure_message = str(rule(call) or "")
                except Exception:
                    call.failure_message = f"It breaks this rule: {_description(rule)}"


def _appending_to(
    home: list[Mistake], make: Callable[[Function], Mistake]
) -> Callable[[Decorated], Decorated]:
    def add(function: Decorated) -> Decorated:
        home.append(make(function))
        return function

    return add


def _description(function: Function) -> str:
    """Return the docstring on one line, or else the name."""
    return " ".join((function.__doc__ or "").split()) or function.__name__.replace("_", " ")


def is_mostly_right(calls: Calls) -> bool:
    """Are most hidden cases right? Always giving the commonest answer does not count."""
    hidden = calls.where(lambda call: call.case.hidden) or calls
    answers = {call: answer_in(call.reference) for call in calls}
    [(commonest, times)] = Counter(map(answers.get, hidden)).most_common(1)
    kinds = [hidden, hidden.where(lambda call: answers[call] != commonest)]
    if times > max(len(hidden) * _COMMON, 2):
        kinds.append(hidden.where(lambda call: answers[call] == commonest))
    others = calls.where(lambda call: answers[call] != commonest)  # all hidden ones may be alike
    is_a_guess = bool(others) and not others.share()
    was_cut_short = any(call.failure and call.failure.is_costly for call in hidden)
    return not (is_a_guess or was_cut_short) and all(kind.share() > 0.5 for kind in kinds if kind)


def is_always_right(calls: Calls) -> bool:
    return not calls.wrong


def answer_in(call: Call) -> str:
    """Return a key that is equal for calls that gave the same answer."""
    errors = [failure and (failure.declared or failure.kind) for _, failure in call.outcomes]
    if call.value is not None and not call.case.steps:
        return repr(call.value)
    return repr([call.value, errors, call.printed, call.record.after, call.record.files])


USUAL_CRITERIA = (
    Criterion(4, "It is right for most cases.", is_mostly_right),
    Criterion(6, "It is right for all of them.", is_always_right),
)
