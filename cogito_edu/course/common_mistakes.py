"""The mistakes that look the same in every exercise."""

from cogito_edu.course.exercise import named
from cogito_edu.course.trial import Trial

LESSON = "04-lists-and-functions"


def prints_instead_of_returning(trial: Trial) -> bool:
    """It prints, but returns nothing. Printing shows a value to you; only `return` hands it to
    the code that made the call."""
    return returns_nothing(trial) and bool(trial.simplest.printed)


def returns_nothing(trial: Trial) -> bool:
    """It never returns a value. Either a `return` is missing, or it returns the result of
    `.sort()` or `.append()`, which change a list and give back `None`."""
    call = trial.simplest
    left_in_argument = isinstance(call.expected, tuple) and call.changed_its_argument
    is_silent = trial.share(lambda call: call.value is None and not call.error) == 1
    return is_silent and call.complaint.startswith("returned") and not left_in_argument


def returns_text(trial: Trial) -> bool:
    """That is text, because it is in quotes. Return the value itself: to an `if`, even the text
    `'False'` counts as true."""
    return trial.whenever_wrong(lambda call: isinstance(call.value, str))


def uses_none(trial: Trial) -> bool:
    """A line such as `piles = piles.sort()` or `piles = piles.append(3)` is the usual cause."""
    call = trial.simplest
    return bool(
        call.error and "NoneType" in call.error["text"] and None not in (call.arguments or [])
    )


def none_for_false(trial: Trial) -> bool:
    """For some piles it reaches its end with no `return`, and so gives `None`. An `if` takes that
    as false, but `return False` says what you mean."""
    return any(call.expected is False and call.value is None for call in trial)


REMARKS = [named(none_for_false, (), "")]
MISTAKES = [
    named(prints_instead_of_returning, ("Find the `print` that shows your answer.",), LESSON),
    named(returns_nothing, ("What does the function's last line hand back?",), LESSON),
    named(returns_text, ("Look for quotes, an f-string or `str(…)` after `return`.",), LESSON),
    named(
        uses_none,
        ("Those change the list where it is, so write them without `piles =` in front.",),
        LESSON,
    ),
]
