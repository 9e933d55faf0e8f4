"""A set as a handout holds it: its own exercises are recorded cases, and loading runs nothing."""

import json
import random
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from cogito_edu.marking.comparing import in_any_order, same_value
from cogito_edu.marking.exercise import Case, Exercise, Function, Mistake
from cogito_edu.running.plain import plain, restored

FORMAT = 1
SUFFIX = ".cases.json"

Outcome = dict[str, Any]  # `{"returns": plain data}`, or `{"raises": the error's name}`

_WORDS = ("name", "title", "statement", "stub", "lesson", "leeway")


def record_of(
    exercise: Exercise, answers: Sequence[Outcome], mistaken: Sequence[Sequence[Outcome]]
) -> dict[str, Any]:
    """`answers`, and each mistake's in `mistaken`, start with those of the recorded cases."""
    count = len(exercise.recorded_cases)
    return {name: getattr(exercise, name) for name in (*_WORDS, "hints", "uses")} | {
        "cases": [plain(list(case)) for case in exercise.recorded_cases],
        "answers": answers[:count],
        "mistakes": [
            {"code": each.code, "message": each.message, "hints": each.hints}
            | {"answers": outcomes[:count]}
            for each, outcomes in zip(exercise.mistakes, mistaken, strict=True)
        ],
    }


def exercise_from(record: Mapping[str, Any]) -> Exercise:
    cases: list[Case] = [tuple(restored(case)) for case in record["cases"]]

    def draw(_: random.Random) -> list[Case]:
        return cases

    exercise = Exercise(
        **{name: record[name] for name in _WORDS},
        hints=tuple(record["hints"]),
        uses=tuple(record["uses"]),
        same=in_any_order if record["leeway"] else same_value,
        solution=_looking_up(cases, record["answers"]),
        draw=draw,
        mistakes=[
            Mistake(m["code"], m["message"], tuple(m["hints"]), _looking_up(cases, m["answers"]))
            for m in record["mistakes"]
        ],
    )
    exercise.recorded_cases = cases
    return exercise


def in_handout(path: Path) -> bytes | None:
    """The data in a handout's folder or zip, or the file that holds it."""
    if path.is_dir():
        found = [*path.glob(f"*{SUFFIX}"), *path.glob(f"exercises/*{SUFFIX}")]
        contents = {each.name: each.read_bytes() for each in found}
    elif path.is_file() and path.suffix.lower() == ".zip":
        contents = _in_zip(path)
    else:
        return path.read_bytes() if path.is_file() and path.suffix == ".json" else None
    if len(contents) > 1:
        raise ValueError(f"{path} holds several sets. Name one file: {', '.join(contents)}.")
    return next(iter(contents.values()), None)


def canonical(value: Any) -> str:
    """The same text for the same data, in whatever order a set holds its items."""
    if isinstance(value, set | frozenset):
        return f"set({sorted(map(canonical, value))})"
    if isinstance(value, list | tuple | dict):
        items = value.items() if isinstance(value, dict) else value
        return f"{type(value).__name__}({', '.join(map(canonical, items))})"
    return json.dumps(value)


def _in_zip(path: Path) -> dict[str, bytes]:
    import zipfile

    try:
        with zipfile.ZipFile(path) as archive:
            files = {name: PurePosixPath(name).name for name in archive.namelist()}
            return {
                file: archive.read(name)
                for name, file in files.items()
                if file.endswith(SUFFIX) and not file.startswith(".")
            }
    except zipfile.BadZipFile:
        raise ValueError(f"{path} is not a whole zip. Download it again.") from None


def _looking_up(cases: Sequence[Case], outcomes: Sequence[Outcome]) -> Function:
    table = dict(zip(map(canonical, cases), outcomes, strict=True))

    def answer(*arguments: Any) -> Any:
        outcome = table[canonical(arguments)]
        if "raises" in outcome:
            raise type(outcome["raises"], (Exception,), {})
        return restored(outcome["returns"])

    return answer
