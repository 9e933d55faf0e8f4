"""Small pieces of wording that many messages share."""

import re
from collections.abc import Sequence


def counted(number: int, thing: str) -> str:
    """`1 card`, `1,000 cards`."""
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def first_few(names: Sequence[str], most: int = 10) -> str:
    """`Ada, Bo and 3 more`."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")


def quotable(text: str, most: int | None = None) -> str:
    """Someone's text, fit to stand between backticks. Past `most` characters it is cut short."""
    return text[:most].replace("`", "'") + ("…" if most and text[most:] else "")


def marked_up(text: str, opening: str = "<code>") -> str:
    """Plain text as HTML, with what stands between backticks as code."""
    from html import escape  # which the student's side, in the sandbox, would be slow to load

    return re.sub("`([^`]+)`", lambda code: f"{opening}{code[1]}</code>", escape(text))


def listed(names: Sequence[str]) -> str:
    """`a`, `a and b`, `a, b and c`."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def ordinal(number: int) -> str:
    """`first`, `second`, `third`, `4th`, `21st`."""
    if number in (1, 2, 3):
        return ("first", "second", "third")[number - 1]
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"
