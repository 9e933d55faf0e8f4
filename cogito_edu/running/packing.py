"""Many short lists of small numbers as text, which crosses to a child far faster than lists.

Such a list is `bytes` here, and a word as text. A table's rows are each of its heads followed by
each of its tails, so a few words make many rows, and making them takes only a copy each.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product, starmap
from math import isqrt
from operator import add
from typing import Any
from zlib import crc32

Table = tuple[str, str]  # the heads and the tails

LARGEST = 61
END = 0  # of a list
YES, NO, ODD = 62, 63, 64  # the answers that are not such lists

_ROWS = 512  # calls between two looks at the clock
_NUMBERS = bytes(range(65))
_LETTERS = b" ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz012345678+-?"
_TO_LETTERS = bytes.maketrans(_NUMBERS, _LETTERS)
_TO_NUMBERS = bytes.maketrans(_LETTERS, _NUMBERS)


def tables_of(heads: Sequence[bytes], tails: Sequence[bytes] = (b"",)) -> Iterator[Table]:
    """As square as they can be."""
    width = min(len(tails), max(isqrt(_ROWS), _ROWS // len(heads)))
    return product(_words(heads, _ROWS // width), _words(tails, width))


def rows_in(table: Table, kind: Callable[[bytes], Any] = list) -> Iterator[Any]:
    """Each is a new one of that kind."""
    halves = (text.encode().translate(_TO_NUMBERS).split(bytes([END]))[:-1] for text in table)
    return starmap(add, product(*(map(kind, half) for half in halves)))


def size_of(table: Table) -> int:
    return table[0].count(" ") * table[1].count(" ")


def packed(lists: Iterable[bytes]) -> str:
    return as_text(bytes([END]).join([*lists, b""]))


def checksum(text: str) -> str:
    return str(crc32(text.encode()))


def _words(lists: Sequence[bytes], most: int) -> list[str]:
    return [packed(lists[start : start + most]) for start in range(0, len(lists), most)]


def as_text(numbers: bytes | bytearray) -> str:
    return numbers.translate(_TO_LETTERS).decode("ascii")
