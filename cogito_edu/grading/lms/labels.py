"""What the name of a file in a download says about it."""

import re
from dataclasses import dataclass

from cogito_edu.grading.formats.archives import Entry


@dataclass(frozen=True)
class Label:
    student: str
    file: str  # the student's own name for it; empty for a folder or a receipt
    lms: str = ""  # empty for a plain file
    name: str = ""
    late: bool = False
    when: tuple[int, ...] = ()  # orders attempts; the files of one attempt share it
    upload: int = 0  # orders the files of one attempt
    page: str = ""  # the name under which the LMS takes feedback back
    numbered: str = ""  # on Canvas, `file` with any number still on it: that may be their own
    sheet_id: str = ""  # an id or username to seek on a sheet that does not go by `student`


def match_in_path(pattern: re.Pattern[str], entry: Entry) -> tuple[re.Match[str], str] | None:
    """The outermost part of the entry's path that matches, and the student's name for the file."""
    for index, part in enumerate(entry.parts):
        if match := pattern.fullmatch(part):
            file = "/".join(filter(None, [match["file"], *entry.parts[index + 1 :]]))
            return match, "" if entry.is_folder else file
    return None
