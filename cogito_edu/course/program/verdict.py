"""What the four parts share: criteria, findings that cost them, and the blame for an error."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from cogito_edu.bulgarian.rules import Piles
from cogito_edu.course.errors import explained
from cogito_edu.course.exercise import Criterion, Exercise
from cogito_edu.course.marks import Finding, PartMark
from cogito_edu.course.program.inquiry import Inquiry
from cogito_edu.course.program.links import after, is_valid, position
from cogito_edu.course.program.runs import Run, is_stop
from cogito_edu.course.program.transcript import STUCK
from cogito_edu.course.runner import Message


class Verdict(NamedTuple):
    """A finding, and the criteria that it shows are not met."""

    finding: Finding
    unmet: Iterable[Criterion] = ()


def marked(part: str, criteria: Iterable[Criterion], verdicts: Iterable[Verdict]) -> PartMark:
    verdicts = sorted(verdicts, key=lambda verdict: not verdict.unmet)
    points = sum(criterion.points for criterion in criteria)
    lost = sum(each.points for each in {each for verdict in verdicts for each in verdict.unmet})
    return PartMark(part, points - lost, points, tuple(verdict.finding for verdict in verdicts))


def shown(piles: Piles) -> str:
    return f"`{list(piles)}`" if len(piles) <= 45 else f"`{str(list(piles[:20]))[:-1]}, …]`"


def known(exercise: Exercise, code: str, seen: str, run: Run, **more: Any) -> Finding:
    """What was `seen`, in the words that the guided set has for the same mistake."""
    mistake = exercise.known(code)
    message = f"{seen} {mistake.message}"
    lesson, transcript = mistake.lesson, run.transcript
    return Finding(code, message, hints=mistake.hints, lesson=lesson, transcript=transcript, **more)


def crash(error: Message, subject: str, run: Run) -> Finding:
    return replace(explained(error, subject), transcript=run.transcript)


def errors_of(part: str, inquiry: Inquiry) -> Iterator[tuple[Run, Message, Piles]]:
    """The errors that are this part's fault, each with the last position before it, if any."""
    evidence = inquiry.evidence
    excused = ["never-ends"] * inquiry.is_slow
    in_a_game = {_place(play.error) for play in evidence.plays if play.error and play.rounds}
    for play in evidence.plays:
        if not play.error or is_stop(play.error, *excused):
            continue
        rounds = play.rounds
        if _is_dealing(play.error) and _place(play.error) not in in_a_game:
            blamed = "start"
        elif not is_valid(play.start) or any(after(a) != position(b) for a, b in rounds):
            continue  # it follows from an earlier fault
        elif play.game.repeats > STUCK or (play.game.is_won and is_stop(play.error, "never-ends")):
            blamed = "stop"
        else:
            blamed = _by_its_line(play.error, "print" if play.game.is_won else "step")
        if blamed == part:
            yield play.run, play.error, play.last
    for run, error in evidence.failures:
        if _place(error) not in in_a_game and part == "start" and not is_stop(error, *excused):
            yield run, error, ()


def _place(error: Message) -> str:
    return f"{error['type']} {error['line']}"


def _line(error: Message) -> str:
    return str(error["line"][2]) if error["line"] else ""


def _is_dealing(error: Message) -> bool:
    return bool(re.search(r"rand|rng|secrets|choice|sample", _line(error)))


def _by_its_line(error: Message, otherwise: str) -> str:
    line = _line(error)
    if is_stop(error, "never-ends") or "NoneType" in error["text"]:  # a step that returns nothing
        return otherwise
    if line.startswith("print(") or ".write(" in line:
        return "print"
    is_check = re.search(r"^while |final|done|finish|over\b|sorted\(.*[=!]=", line)
    return "stop" if is_check and error["type"] != "IndexError" else otherwise
