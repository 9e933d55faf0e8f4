"""A set's `set.toml`: reading it, and saying where it is faulty."""

import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from fnmatch import fnmatch
from functools import lru_cache
from pathlib import Path
from typing import Any

from cogito_edu.marking.cases import is_inside_a_folder

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

SETTINGS = "set.toml"
FORMAT = 1
MAX_POINTS = 10_000

_MAX_BYTES = 2 * 10**6  # of its files, since a case with a folder of its own gets a fresh copy
_EXAMPLES = {
    "format": f"format = {FORMAT}",
    "title": 'title = "Homework 3"',
    "lessons": 'lessons = ["05-iteration"]',
    "exercises": 'exercises = ["counting.py"]',
    "files": 'files = ["words.txt"]',
    "fill_in": "fill_in = true",
    "points": "[points]",
    "by_person": "[by_person]",
}
_KINDS = {"format": int, "title": str, "fill_in": bool, "points": dict, "by_person": dict}
_PART_NAME = re.compile(r"\w([\w -]{0,48}\w)?")


class FaultySet(ValueError):
    """A mistake in an instructor's set. The text says what it is, and then how to mend it."""

    def __init__(self, file: object, line: int | None, text: str) -> None:
        super().__init__(f"{file}{f', line {line}' if line else ''}: {text}")


@dataclass(frozen=True)
class Settings:
    path: Path
    text: str = ""
    title: str = ""
    lessons: list[str] | None = None
    exercises: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)  # data and modules that students get
    fill_in: bool = False  # `{{ expression }}` in docstrings
    points: dict[str, float] = field(default_factory=dict)
    by_person: dict[str, str] = field(default_factory=dict)  # what students are told
    in_code: tuple[str, ...] = ()  # the parts for a person that are answered in a code cell

    def fault(self, text: str, key: str, under: str = "") -> FaultySet:
        """Make an error at the line of `key`, which stands in the table or list `under`."""
        lines = self.text.split("\n")

        def line_of(name: str, start: int) -> int:
            name = re.escape(name)
            pattern = re.compile(rf"""[^#]*?(["']{name}["']|(?<![\w-]){name}\s*[]=.])""")
            return next((n for n in range(start, len(lines)) if pattern.match(lines[n])), start)

        return FaultySet(self.path, line_of(key, line_of(under, 0) if under else 0) + 1, text)


def settings(folder: Path) -> Settings:
    return _checked(folder / SETTINGS, (folder / SETTINGS).read_bytes())


def table_of(content: bytes, path: Path) -> dict[str, Any]:
    try:
        return dict(tomllib.loads(text := content.decode("utf-8-sig")))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise FaultySet(path, line, "This is not UTF-8 text. Save the file as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
        number = re.search(r"\d+", place)
        raise FaultySet(
            path,
            int(number[0]) if number else text.rstrip().count("\n") + 1,
            f"This is not valid TOML ({cause}). Write each `name = value` once, on a line of its "
            'own, with text in straight "quotes" and every bracket closed.',
        ) from None


def suggestion(name: str, known: Iterable[str]) -> str:
    """Suggest the nearest of the known names, or else list them all."""
    from difflib import get_close_matches

    names = list(dict.fromkeys(known))
    if near := get_close_matches(name.lower(), names, n=1):
        return f"Did you mean `{near[0]}`?"
    return f"Choose from: {', '.join(names) or 'none'}."


@lru_cache(maxsize=32)
def _checked(path: Path, content: bytes) -> Settings:
    table = table_of(content, path)
    file = Settings(path, content.decode("utf-8-sig"))
    if table.get("format", FORMAT) != FORMAT:
        cure = f"Write `{_EXAMPLES['format']}`, or install a later kit."
        raise file.fault(f"This kit cannot read format {table['format']!r}. {cure}", "format")
    for key, value in table.items():
        if key not in _EXAMPLES:
            cure = suggestion(key, _EXAMPLES)
            if type(value) in (int, float) and not cure.endswith("?"):
                cure = "A part's points go below the line `[points]`."
            raise file.fault(f"`{key}` is not a setting. {cure}", key)
        is_text = not isinstance(value, list) or all(isinstance(each, str) for each in value)
        if type(value) is not _KINDS.get(key, list) or not is_text:
            raise file.fault(f"`{key}` cannot be {value!r}. Write it as `{_EXAMPLES[key]}`.", key)
    table.pop("format", None)
    table["title"] = " ".join(table.get("title", "").split()) or path.parent.name
    file = Settings(path, file.text, **table)
    _check_points(file)
    file = _with_code_cells(file)
    _check_by_person(file)
    _check_files(file)
    return file


def _check_points(file: Settings) -> None:
    if not file.points:
        text = "The set has no parts. List them under `[points]`, as in `count_ones = 10`."
        raise file.fault(text, "points")
    for name, points in file.points.items():
        is_number = type(points) in (int, float)
        if name in _EXAMPLES and not is_number:
            raise file.fault(f"Move `{name}` above the line `[points]`.", name, "points")
        if not (is_number and 0 <= points <= MAX_POINTS and round(points, 2) == points):
            text = (
                f"`{name}` cannot have {points!r} points. Give it a number from 0 to "
                f"{MAX_POINTS}, without quotes and with two decimals at most."
            )
            raise file.fault(text, name, "points")


def _with_code_cells(file: Settings) -> Settings:
    """Unpack the parts for a person that are written as `{ text = "…", code = true }`."""
    tables: dict[str, Any] = {n: v for n, v in file.by_person.items() if isinstance(v, dict)}
    for name, table in tables.items():
        if table.keys() - {"text", "code"} or not isinstance(table.get("code", False), bool):
            text = f'Write it as `{name} = {{ text = "Plot it.", code = true }}`.'
            raise file.fault(text, name, "by_person")
    return replace(
        file,
        by_person=file.by_person | {name: table.get("text") for name, table in tables.items()},
        in_code=tuple(name for name, table in tables.items() if table.get("code")),
    )


def _check_by_person(file: Settings) -> None:
    for name, told in file.by_person.items():
        if name in _EXAMPLES and name not in file.points:
            text = f"Move `{name}` above the line `[points]`."
        elif not _PART_NAME.fullmatch(name):
            text = f"{name!r} cannot name a part. Use up to 50 letters, digits, spaces, - and _."
        elif not (isinstance(told, str) and told.strip()):
            text = f'`{name}` needs what students are told, as in `{name} = "Names are clear."`.'
        elif not file.points.get(name):
            text = f"`{name}` has no points. Give it some under `[points]`, as in `{name} = 5`."
        else:
            continue
        raise file.fault(text, name, "by_person")


def _check_files(file: Settings) -> None:
    folder, earlier, size = file.path.parent, list[Path](), 0
    for under, kind, pattern in (("exercises", "Python file", "*.py"), ("files", "file", "*")):
        for name in getattr(file, under):
            path = folder / name
            if not is_inside_a_folder(name):
                cure = "Move it there; write / for \\."
                text = f"`{name}` is not a path inside the set's folder. {cure}"
            elif not (fnmatch(name, pattern) and path.is_file()):
                there = sorted(each.name for each in folder.glob(pattern))
                text = f"The set's folder has no {kind} `{name}`. {suggestion(name, there)}"
            elif any(map(path.samefile, earlier)):
                cure = "Keep one: students get all that is under `files`."
                text = f"`{name}` is listed twice. {cure}"
            elif under == "files" and (size := size + path.stat().st_size) > _MAX_BYTES:
                most = _MAX_BYTES // 10**6
                text = f"With `{name}` the files are over {most} MB. Give smaller ones."
            else:
                earlier.append(path)
                continue
            raise file.fault(text, name, under)
