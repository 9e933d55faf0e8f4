"""Turning what a student's code returned into plain data, which cannot lie about itself."""

import re
import reprlib
from collections import deque
from typing import Any

MAX_ITEMS = 1_000


def plain(value: Any, depth: int = 3) -> object:
    """Numbers, text and lists of them as they are; anything else as `{"kind", "shown"}`."""
    kind = type(value)
    if value is None or kind is bool or kind is float:
        return value
    if kind is list and depth and len(value) <= MAX_ITEMS:
        return [i if type(i) is int and -99 < i < 99 else plain(i, depth - 1) for i in value]
    if issubclass(kind, int) and int.bit_length(value) < 64:
        return int.__int__(value)
    if issubclass(kind, str):
        return str.__getitem__(value, slice(200))
    if kind.__module__ == "numpy" and getattr(value, "size", MAX_ITEMS) < MAX_ITEMS and depth:
        return plain(value.tolist(), depth - 1)
    for sequence in (list, tuple, deque, range):
        if issubclass(kind, sequence) and depth and sequence.__len__(value) <= MAX_ITEMS:
            return plain(list(sequence.__iter__(value)), depth)
    shown = re.sub(r" at 0x\w+", "", reprlib.repr(value))
    return {"kind": kind.__name__, "shown": f"<{kind.__name__}>" if "<" in shown else shown}
