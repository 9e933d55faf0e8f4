"""Calling a student's own `fits(card, left)` on a layout, to compare it with the real rules."""

import io
import reprlib
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import NamedTuple

from cogito_edu.cogito.rules.cards import DECK
from cogito_edu.cogito.rules.layouts import GAP, Layout, Move
from cogito_edu.running.frames import is_students
from cogito_edu.running.stopping import Stopped, within_steps

MAX_STEPS = 200_000  # of Python, for one call; far more than a right answer takes
LONGEST_MESSAGE = 200  # characters of an error's text, to fit under the board

Fits = Callable[[str, str | None], object]


class RuleAnswers(NamedTuple):
    """What a student's rule says of every card and gap in one layout."""

    layout: Layout
    answers: dict[Move, object]  # empty if there is a fault
    fault: str = ""  # why the rule could not be asked

    @property
    def allowed(self) -> list[Move]:
        return [move for move, answer in self.answers.items() if answer]

    @property
    def disputed(self) -> list[Move]:
        """The moves that only one of the student's rule and the real one allows."""
        legal = self.layout.moves()
        return [move for move, answer in self.answers.items() if bool(answer) != (move in legal)]

    def quote(self, move: Move) -> str:
        """Describe the call that asks about this move, and what it returned."""
        return f"`{_call(self.layout, move)}` returned `{self.answers[move]}`"


def ask_rule(fits: Fits, layout: Layout) -> RuleAnswers:
    """Call `fits` for every card and gap. The first call that fails ends this, as a fault."""
    answers = {}
    for move in (Move(card, gap) for gap in layout.gaps for card in DECK):
        card, left = _arguments(layout, move)
        if card == left:
            continue
        try:
            answers[move] = _within_step_limit(fits, card, left)
        except Stopped:
            fault = "did not finish, so it was stopped. Is there a loop that cannot end?"
        except _ReturnedText as answer:
            fault = f"returned `{answer}`. It should return `True` or `False`."
        except (Exception, SystemExit) as error:
            message = str(error)[:LONGEST_MESSAGE]
            fault = f"stopped{_where(error)} with `{type(error).__name__}: {message}`."
        else:
            continue
        return RuleAnswers(layout, {}, f"`{_call(layout, move)}` {fault}")
    return RuleAnswers(layout, answers)


class _ReturnedText(Exception):
    """The rule returned text, which is refused because "False" would count as true."""


def _arguments(layout: Layout, move: Move) -> tuple[str, str | None]:
    card, (row, column) = move
    return str(card), str(layout[row, column - 1] or GAP) if column else None


def _call(layout: Layout, move: Move) -> str:
    return f"fits{_arguments(layout, move)}".replace("'", '"')


def _within_step_limit(fits: Fits, card: str, left: str | None) -> object:
    with redirect_stdout(io.StringIO()):  # it is called some 190 times for each layout
        answer = within_steps(lambda: fits(card, left), MAX_STEPS)
    if isinstance(answer, str):
        raise _ReturnedText(reprlib.repr(answer))
    return None if answer is None else bool(answer)


def _where(error: BaseException) -> str:
    frames = [f for f in traceback.extract_tb(error.__traceback__) if is_students(f.filename)]
    if not frames:
        return ""
    return f" at line {frames[-1].lineno}" + (f", `{frames[-1].line}`," if frames[-1].line else "")
