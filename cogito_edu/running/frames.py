"""Telling a student's code from the kit's and the libraries'."""

import linecache
import os
import sys
from collections.abc import Iterator
from functools import cache
from types import FrameType

import cogito_edu

KIT = os.path.dirname(cogito_edu.__file__) + os.sep

_NOT_THEIRS = (KIT, os.path.dirname(os.__file__) + os.sep, "<frozen")


@cache
def is_students(filename: str) -> bool:
    return not filename.startswith(_NOT_THEIRS) and not is_library(filename)


@cache
def is_written_by_student(filename: str) -> bool:
    """Is the file a student's, and not code that was made for them, as by `@dataclass`?"""
    return is_students(filename) and filename != "<string>"


def is_library(filename: str) -> bool:
    """Is the file in an installed package other than the kit, or in Python's importer?"""
    is_installed = "-packages" + os.sep in filename and not filename.startswith(KIT)
    return is_installed or filename.startswith("<frozen importlib")


def outwards(frame: FrameType | None) -> Iterator[FrameType]:
    """Yield the frame, its caller, and so on."""
    while frame:
        yield frame
        frame = frame.f_back


def running_line() -> str:
    """Return the text of the student's innermost line that is running now."""
    for frame in outwards(sys._getframe()):
        if is_students(frame.f_code.co_filename):
            return linecache.getline(frame.f_code.co_filename, frame.f_lineno).strip()
    return ""
