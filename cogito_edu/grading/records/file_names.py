"""The names of each student's files in a folder of marks."""

import sys
from collections.abc import Iterable

from pathvalidate import sanitize_filename
from pathvalidate.handler import ReservedNameHandler

CODE = "code"
LONGEST_NAME = 180  # bytes: systems allow 255, and a number and a suffix may be added


def page_files(stems: Iterable[str]) -> list[str]:
    return _file_names(stems, "feedback/{}.html")


def code_files(students: Iterable[str]) -> list[str]:
    return _file_names(students, CODE + "/{}.py")


def _file_names(stems: Iterable[str], form: str) -> list[str]:
    """A file name for each stem, valid on every system and unique even where case is ignored."""
    names: dict[str, str] = {}
    encoding = sys.getfilesystemencoding()
    for wanted in stems:
        wanted = wanted.encode(encoding, "replace").decode(encoding)
        if len(encoded := wanted.encode()) > LONGEST_NAME:  # an LMS's id is near one of the ends
            half = LONGEST_NAME // 2
            wanted = (encoded[:half] + encoded[-half:]).decode(errors="ignore")
        name = stem = sanitised(wanted) or "_"
        copies = 1
        while name.casefold() in names:
            copies += 1
            name = f"{stem}-{copies}"
        names[name.casefold()] = form.format(name)
    return list(names.values())


def sanitised(name: str) -> str:
    handler = ReservedNameHandler.add_leading_underscore
    return sanitize_filename(name, "_", "universal", reserved_name_handler=handler)
