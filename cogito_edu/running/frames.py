"""Telling a student's code from the kit's and the libraries'."""

import linecache
import os
import sys
from collections.abc import Iterator
from types import FrameType

KIT = os.path.dirname(os.path.dirname(__file__)) + os.sep

_NOT_THEIRS = (KIT, os.path.dirname(os.__file__) + os.sep, "<frozen")


def is_students(filename: str) -> bool:
    return not filename.startswith(_NOT_THEIRS) and "-packages" + os.sep not in filename


def outwards(frame: FrameType | None) -> Iterator[FrameType]:
    """The frame, its caller, and so on."""
    while frame:
        yield frame
        frame = frame.f_back


def running_line() -> str:
    """The text of the student's line that led here."""
    for frame in outwards(sys._getframe()):
        if is_students(frame.f_code.co_filename):
            return linecache.getline(frame.f_code.co_filename, frame.f_lineno).strip()
    return ""
