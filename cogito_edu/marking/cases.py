"""A `Case`: all that goes into one run of an answer."""

import json
import shlex
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import cached_property
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from cogito_edu.running.serialising import canonical, deserialise, serialise, shown
from cogito_edu.words import quotable


class Case:
    """The arguments of a call, and what else surrounds it.

    `typed` are the lines of input, `argv` the words of a script's command line, and `files` the
    text or bytes of each file in its folder. `steps` are lines of Python to run in place of one
    call. `seed` and `today` give the solution and the answer the same random numbers and the same
    date. A `hidden` case is left out of the handout.
    """

    def __init__(
        self,
        *arguments: Any,
        keywords: Mapping[str, Any] | None = None,
        typed: Sequence[object] | None = None,
        argv: Sequence[object] = (),
        files: Mapping[str, str | bytes] | None = None,
        steps: Sequence[str] = (),
        seed: int | None = None,
        today: object = None,
        hidden: bool = False,
        **unknown: object,
    ) -> None:
        for name in unknown:
            raise TypeError(
                f"`{name}` is not an option of `Case`. Give lines of input as `typed=`, and "
                f"a keyword argument as `keywords={{{name!r}: …}}`."
            )
        self.arguments, self.hidden = arguments, hidden
        self.seed, self.today = seed, None if today is None else _date(today)
        if seed is not None and not (type(seed) is int and seed >= 0):
            raise TypeError("`seed` must be a whole number of 0 or more, as in `seed=7`.")
        self.keywords = _dictionary("keywords", keywords, '{"base": 2}')
        self.typed = None if typed is None else _lines("typed", typed)
        self.argv, self.steps = _lines("argv", argv), _lines("steps", steps)
        self.files = _dictionary("files", files, '{"a.txt": "some text"}')
        for name, content in self.files.items():
            if not (is_inside_a_folder(name) and isinstance(content, str | bytes)):
                raise ValueError(
                    f"`files` cannot hold {name!r}. Give it a name such as `a.txt` or `in/a.txt`, "
                    "and its text or bytes."
                )
        if self.typed and any("\n" in line for line in self.typed):
            raise ValueError('Give `typed` each line by itself, as in `typed=["3", "4"]`.')
        if self.steps and (arguments or keywords):
            raise ValueError("A case has either `steps` or arguments. Write the call as a step.")

    @cached_property
    def data(self) -> dict[str, Any]:
        """The case as JSON data, without its empty fields."""
        fields = {
            "arguments": serialise(list(self.arguments), keeps_arrays=True),
            "keywords": self.keywords and serialise(self.keywords, keeps_arrays=True),
            "argv": self.argv,
            "files": as_characters(self.files),
            "steps": self.steps,
        }
        given = {"typed": self.typed, "seed": self.seed, "today": self.today}
        filled = {name: value for name, value in fields.items() if value}
        return filled | {name: value for name, value in given.items() if value is not None}

    @cached_property
    def key(self) -> str:
        return json.dumps(self.data)

    @property
    def canonical(self) -> str:
        """Like `key`, but the same in every process, whatever order its sets are in."""
        values = [deserialise(self.data.get(name)) for name in ("arguments", "keywords")]
        plain = self.typed, self.argv, self.steps, self.seed, self.today, self.data.get("files")
        return canonical([*values, *plain])

    @classmethod
    def from_data(cls, data: Mapping[str, Any], hidden: bool = False) -> "Case":
        case = cls(
            *deserialise(data.get("arguments", []), keeps_arrays=True),
            keywords=deserialise(data.get("keywords"), keeps_arrays=True),
            typed=data.get("typed"),
            argv=data.get("argv", ()),
            files=as_bytes(data.get("files", {})),
            steps=data.get("steps", ()),
            seed=data.get("seed"),
            today=data.get("today"),
            hidden=hidden,
        )
        case.data = dict(data)  # a set's items may now lie in another order
        return case

    @cached_property
    def size(self) -> int:
        """A rough measure of how hard the case is for a person to follow."""
        inputs = (*self.arguments, *self.keywords.values(), *self.files.values())
        return sum(map(_size, inputs)) + len(self.typed or ()) + len(self.argv)

    def as_call(self, name: str) -> str:
        keywords = (f"{key}={shown(value)}" for key, value in self.keywords.items())
        return f"{name}({', '.join([*map(shown, self.arguments), *keywords])})"

    def as_code(self, name: str, is_script: bool, steps: int | None = None) -> str:
        """Write the case as its first `steps`, as a script's command line, or as a call."""
        if self.steps:
            return quotable("; ".join(self.steps[:steps]))
        return quotable(shlex.join([f"{name}.py", *self.argv])) if is_script else self.as_call(name)


def as_case(entry: Any) -> Case:
    """Return an entry of `cases=` as a `Case`. A tuple stands for `Case(*tuple)`."""
    if isinstance(entry, tuple | list):
        return Case(*entry)
    if not isinstance(entry, Case):
        raise TypeError(
            f"The case `{shown(entry)}` is neither a `Case` nor a tuple of arguments. Write one "
            "argument as `(value,)`, with the comma."
        )
    return entry


def distinct(cases: Iterable[Case]) -> list[Case]:
    """Drop the cases that repeat an earlier one."""
    found: dict[str, Case] = {}
    for case in cases:
        found.setdefault(case.key, case)
    return list(found.values())


def as_characters(files: Mapping[str, str | bytes]) -> dict[str, str]:
    """Encode the files for JSON, with one character for each byte."""
    contents = {name: c.encode() if isinstance(c, str) else c for name, c in files.items()}
    return {name: content.decode("latin-1") for name, content in contents.items()}


def as_bytes(files: Mapping[str, str]) -> dict[str, bytes]:
    return {name: text.encode("latin-1", "replace") for name, text in files.items()}


def as_text(files: Mapping[str, str]) -> dict[str, str]:
    """Decode the files as a program that opens them in text mode would."""
    texts = {name: c.decode(errors="backslashreplace") for name, c in as_bytes(files).items()}
    return {name: text.replace("\r\n", "\n") for name, text in texts.items()}


def is_inside_a_folder(name: str) -> bool:
    parts = PurePosixPath(name).parts
    return bool(parts) and not (PureWindowsPath(name).anchor or ".." in parts or "\\" in name)


def _lines(option: str, lines: Any) -> list[str]:
    if isinstance(lines, str | bytes) or not isinstance(lines, Iterable):
        raise TypeError(f"`{option}` must be a list, as in `{option}=[{str(lines)!r}]`.")
    return [*map(str, lines)]


def _date(today: object) -> str:
    try:
        datetime.fromisoformat(str(today))
    except ValueError:
        raise ValueError(
            f'`today` cannot be {today!r}. Write it as `today="2030-12-31"`.'
        ) from None
    return str(today)


def _dictionary(option: str, entries: Any, example: str) -> dict[str, Any]:
    if entries and not (isinstance(entries, Mapping) and all(type(k) is str for k in entries)):
        raise TypeError(f"`{option}` must be a dictionary, as in `{option}={example}`.")
    return dict(entries or {})


def _size(value: object) -> int:
    if type(value) is int:
        return value.bit_length() // 4  # about its number of digits
    if isinstance(value, list | tuple | set):  # a fraction is harder than a whole number
        return len(value) + sum(type(item) is float for item in value)
    return len(value) if isinstance(value, dict | str | bytes) else 0
