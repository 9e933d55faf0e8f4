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


def is_library(filename: str) -> bool:
    """Is it in an installed package other than the kit, or in the work of importing one?"""
    is_installed = "-packages" + os.sep in filename and not filename.startswith(KIT)
    return is_installed or filename.startswith("<frozen importlib")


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
