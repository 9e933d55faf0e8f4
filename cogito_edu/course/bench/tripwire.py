"""Noticing when the student's code calls the kit's own Bulgarian functions."""

import sys
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from types import FrameType

from cogito_edu.bulgarian import rules
from cogito_edu.running.frames import KIT
from cogito_edu.running.swapping import swapped

_checked_total = rules.checked_total


def tripwire(on_call: Callable[[FrameType], None]) -> AbstractContextManager[None]:
    """Inside, `on_call` gets the frame of each such function that is called.

    Every one of them checks its total, so each passes here, whatever name it goes by.
    Other threads that are running already are the notebook's own, and are left alone.
    """
    notebooks = {thread.ident for thread in threading.enumerate()} - {threading.get_ident()}

    def checked_total(total: int) -> int:
        frame = sys._getframe(1)
        while frame.f_back and frame.f_back.f_code.co_filename.startswith(KIT + "bulgarian"):
            frame = frame.f_back
        if threading.get_ident() not in notebooks:
            on_call(frame)
        return _checked_total(total)

    return swapped(rules, checked_total=checked_total)
