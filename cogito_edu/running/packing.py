"""Many short lists of small numbers as text, which crosses to a child far faster than lists.

Such a list is `bytes` here. As text, each answer is a word.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import Any

Table = tuple[int, str]  # how long each list is, and all their numbers

LARGEST = 61
END = 0  # of an answer
YES, NO, ODD = 62, 63, 64  # the answers that are not such lists

_ROWS = 256  # calls between two looks at the clock
_NUMBERS = bytes(range(65))
_LETTERS = b" ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz012345678+-?"
_TO_LETTERS = bytes.maketrans(_NUMBERS, _LETTERS)
_TO_NUMBERS = bytes.maketrans(_LETTERS, _NUMBERS)


def in_batches(lists: Iterable[bytes]) -> Iterator[list[bytes]]:
    """Runs of equally long lists, so that each is a table."""
    for _, alike in groupby(lists, len):
        while batch := list(islice(alike, _ROWS)):
            yield batch


def pack_table(batch: list[bytes]) -> Table:
    return len(batch[0]), as_text(b"".join(batch))


def unpack_table(length: int, text: str) -> Any:
    """A fresh list for each row, made twice as fast as by `list` on each."""
    numbers = memoryview(text.encode().translate(_TO_NUMBERS))
    return numbers.cast("B", (len(text) // length, length)).tolist()


def pack_answers(answers: Iterable[bytes]) -> str:
    return as_text(bytes([END]).join([*answers, b""]))


def as_text(numbers: bytes | bytearray) -> str:
    return numbers.translate(_TO_LETTERS).decode("ascii")
