"""What the four parts share: the words for a mistake, and the blame for an error."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from cogito_edu.bulgarian.rules import Piles
from cogito_edu.marking.errors import explained
from cogito_edu.marking.exercise import Exercise
from cogito_edu.marking.findings import Finding
from cogito_edu.running.messages import Failure, is_stop
from cogito_edu.sets.printed.similarity import after, is_valid, position
from cogito_edu.sets.printed.transcript import STUCK
from cogito_edu.sets.program.facts import ProgramFacts
from cogito_edu.sets.program.runs import Run


def shown(piles: Piles) -> str:
    return f"`{list(piles)}`" if len(piles) <= 45 else f"`{str(list(piles[:20]))[:-1]}, …]`"


def known(exercise: Exercise, code: str, seen: str, run: Run, **more: Any) -> Finding:
    """What was `seen`, in the words that the guided set has for the same mistake."""
    mistake = exercise.known(code)
    message = f"{seen} {mistake.message}"
    lesson, transcript = mistake.lesson or exercise.lesson, run.transcript
    return Finding(code, message, hints=mistake.hints, lesson=lesson, transcript=transcript, **more)


def crash(error: Failure, subject: str, run: Run) -> Finding:
    return replace(explained(error, subject), transcript=run.transcript)


def errors_of(part: str, facts: ProgramFacts) -> Iterator[tuple[Run, Failure, Piles]]:
    """The errors that are this part's fault, each with the last position before it, if any."""
    evidence = facts.evidence
    excused = ["never-ends"] * facts.is_slow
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


def _place(error: Failure) -> str:
    return f"{error.kind} {error.line}"


def _line(error: Failure) -> str:
    return error.line.text if error.line else ""


def is_printing(error: Failure) -> bool:
    return bool(re.search(r"\bprint\(|\.write\(", _line(error)))


def _is_dealing(error: Failure) -> bool:
    return bool(re.search(r"rand|rng|secrets|choice|sample", _line(error)))


def _by_its_line(error: Failure, otherwise: str) -> str:
    line = _line(error)
    if is_stop(error, "never-ends") or "NoneType" in error.text:  # a step that returns nothing
        return otherwise
    if is_printing(error):
        return "print"
    is_check = re.search(r"^while |final|done|finish|over\b|sorted\(.*[=!]=", line)
    return "stop" if is_check and error.kind != "IndexError" else otherwise
