"""Many positions as one string, which crosses to the student's process far faster than lists.

A position is `bytes`, one for each pile.
"""

from collections.abc import Iterable

# Answers other than piles. No pile is this large.
YES, NO, ODD = b"\x2e", b"\x2f", b"\x30"

_SIZES = bytes(range(49))
_LETTERS = b" ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrs+-?"
_TO_LETTERS = bytes.maketrans(_SIZES, _LETTERS)
_TO_SIZES = bytes.maketrans(_LETTERS, _SIZES)


def pack(positions: Iterable[bytes | bytearray]) -> str:
    return b"\0".join(positions).translate(_TO_LETTERS).decode("ascii")


def unpack(text: str) -> list[bytes]:
    return text.encode("ascii", "replace").translate(_TO_SIZES).split(b"\0") if text else []
