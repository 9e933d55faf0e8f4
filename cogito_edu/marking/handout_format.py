"""A set as a handout holds it: the solutions' records, and the source of the rules."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from cogito_edu.marking.cases import Case
from cogito_edu.marking.choosing_cases import Cases
from cogito_edu.marking.comparing import ANY_ORDER, Comparison
from cogito_edu.marking.exercise import USUAL_CRITERIA, Exercise, Mistake
from cogito_edu.marking.scoring import Criterion
from cogito_edu.marking.solutions import Solution
from cogito_edu.marking.sources import NotPortable, Source, function_from
from cogito_edu.marking.style import Style
from cogito_edu.running.calling import Function
from cogito_edu.running.messages import Failure, Forbidden, Outcome, Record, RunSettings
from cogito_edu.running.prompts import Topic

FORMAT = 2
SUFFIX = ".cases.json"

_WORDS = ("name", "title", "statement", "stub", "heading", "lesson")
_AS_THEY_ARE = (*_WORDS, "kind", "is_tests", "repeat", "endless")
_TUPLES = ("hints", "uses", "raises")
_RUNS = Criterion(1, "It runs without an error.", lambda calls: not calls.wrong)


def record_of(
    exercise: Exercise, cases: Sequence[Case], secret: Collection[Function]
) -> dict[str, Any]:
    """Write an exercise as data. A rule that needs any `secret` code is written as `None`."""

    def source(rule: Function | None) -> str | None:
        with suppress(NotPortable):
            if rule and set(secret).isdisjoint((found := Source(rule)).definitions):
                return str(found)
        return None

    def records(solution: Solution | None) -> list[list[dict[str, Any]]] | None:
        if not solution:
            return None
        found = solution.records(exercise.solution_target, cases, exercise.repeat)
        return [[*map(_as_data, each)] for each in found]

    def named(mistake: Mistake) -> dict[str, Any]:
        words = {
            name: getattr(mistake, name) for name in ("code", "message", "hints", "kind", "lesson")
        }
        code = {"test": source(mistake.test), "same": source(mistake.same)}
        return words | code | {"records": records(mistake.buggy)}

    options, forbidden = exercise.options, exercise.run_settings.forbidden
    own_criteria = [each for each in exercise.criteria if each not in USUAL_CRITERIA]
    return {name: getattr(exercise, name) for name in (*_AS_THEY_ARE, *_TUPLES)} | {
        "compare": options.aspects,
        "same": {"source": source(options.same)} if callable(options.same) else options.same,
        "imports": exercise.imports,
        "style": exercise.style,
        "tolerance": options.tolerance,
        "forbid": forbidden.names if forbidden else [],
        "prompts": exercise.run_settings.topic.numbers,
        "cases": [case.data for case in cases],
        "hidden": [place for place, case in enumerate(cases) if case.hidden],
        "records": records(exercise.solution),
        "starter": records(exercise.starter),
        "rules": [*map(source, exercise.rules)],
        "criteria": [[each.points, each.text, source(each.test)] for each in own_criteria],
        "mistakes": [*map(named, (*exercise.mistakes, *exercise.remarks))],
        "replies": {},
    }


def exercise_from(record: Mapping[str, Any]) -> Exercise:
    cases = [Case.from_data(data, n in record["hidden"]) for n, data in enumerate(record["cases"])]

    def solution(records: Any) -> Solution:
        made = Solution(None)
        for case, repeats in zip(cases, records, strict=True):
            made.known[case.key] = [*map(_from_data, repeats)]
        return made

    def named(data: Mapping[str, Any]) -> Mistake:
        buggy = solution(data["records"]) if data["records"] else None
        code = buggy, _function(data["test"]), _function(data["same"])
        return Mistake(
            data["code"], data["message"], tuple(data["hints"]), *code, data["kind"], data["lesson"]
        )

    same = _function(record["same"]["source"]) if type(record["same"]) is dict else record["same"]
    named_ones = [*map(named, record["mistakes"])]
    fields: dict[str, Any] = {name: tuple(record[name]) for name in _TUPLES}
    exercise = Exercise(
        **fields | {name: record[name] for name in _AS_THEY_ARE},
        criteria=[Criterion(points, text, _function(s)) for points, text, s in record["criteria"]],
        run_settings=RunSettings(
            forbidden=Forbidden(record["forbid"]) if record["forbid"] else None,
            topic=Topic(numbers=record["prompts"]),
            is_deterministic=record["repeat"] == 1,
        ),
        solution=solution(record["records"]),
        starter=solution(record["starter"]) if record["starter"] else None,
        cases=Cases(record["name"], cases),
        options=Comparison(tuple(record["compare"]), same or "", record["tolerance"]),
        rules=[rule for rule in map(_function, record["rules"]) if rule],
        mistakes=[each for each in named_ones if each.kind != "remark"],
        remarks=[each for each in named_ones if each.kind == "remark"],
        replies=record["replies"],
        style=Style(*map(tuple, record["style"])),
    )
    exercise.imports = record["imports"]
    if same is None or None in record["rules"] or not cases:  # then no call can be called right
        exercise.criteria = [each._replace(test=None) for each in exercise.criteria]
        exercise.options = replace(exercise.options, aspects=())
    return _without_the_graders_criteria(exercise)


def upgraded(data: dict[str, Any]) -> dict[str, Any]:
    """Migrate a handout of format 1, whose cases were arguments and whose records were values."""

    def records(answers: Sequence[Mapping[str, Any]]) -> list[list[dict[str, Any]]]:
        errors = (each.get("raises") and Failure(each["raises"], "") for each in answers)
        pairs = zip(answers, errors, strict=True)
        return [[_as_data(Record(each.get("returns"), error))] for each, error in pairs]

    def exercise(old: dict[str, Any]) -> dict[str, Any]:
        lacking = {"kind": "fault", "lesson": "", "test": None, "same": None}
        usual = {"kind": "function", "repeat": 1, "endless": False}
        usual |= {"replies": {each["name"]: {} for each in data["exercises"]}}
        usual |= {"is_tests": False, "imports": {}, "style": Style()}
        return old | {
            **usual,
            **dict.fromkeys(("tolerance", "starter")),
            **{name: [] for name in ("raises", "forbid", "prompts", "hidden", "rules", "criteria")},
            "heading": old["stub"].partition("\n")[0],
            "compare": ["returned"],
            "same": ANY_ORDER if old["leeway"] else "",
            "cases": [{"arguments": arguments} for arguments in old["cases"]],
            "records": records(old["answers"]),
            "mistakes": [m | lacking | {"records": records(m["answers"])} for m in old["mistakes"]],
        }

    return data | {"format": 2, "files": {}, "exercises": [*map(exercise, data["exercises"])]}


def in_handout(path: Path) -> bytes | None:
    """Read a handout's data from its folder, its zip, or the file itself."""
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


def _without_the_graders_criteria(exercise: Exercise) -> Exercise:
    tried = [each for each in exercise.criteria if each.test]
    exercise.untried = tuple(each.text for each in exercise.criteria if not each.test)
    exercise.tried_share = sum(c.points for c in tried) / sum(c.points for c in exercise.criteria)
    exercise.criteria = tried or [_RUNS]
    return exercise


def _function(source: str | None) -> Callable[..., Any] | None:
    return function_from(source) if source else None


def _as_data(record: Record) -> dict[str, Any]:
    """Keep only what is compared. An error's line, for one, would give away the solution's."""

    def bare(failure: Failure | None) -> dict[str, str] | None:
        fields = ("kind", "text", "declared")
        return {name: getattr(failure, name) for name in fields} if failure else None

    fields = {
        "value": record.value,
        "failure": bare(record.failure),
        "printed": [
            [location if location.isalpha() else "", text] for location, text in record.printed
        ],
        "after": record.after,
        "files": record.files,
        "steps": [[value, bare(failure)] for value, failure in record.steps],
    }
    return {name: value for name, value in fields.items() if value or name == "value"}


def _from_data(data: Mapping[str, Any]) -> Record:
    def failure(bare: Mapping[str, Any] | None) -> Failure | None:
        return Failure(**bare) if bare else None

    steps = [Outcome(value, failure(error)) for value, error in data.get("steps", ())]
    return Record(**{**data, "failure": failure(data.get("failure")), "steps": steps})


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
