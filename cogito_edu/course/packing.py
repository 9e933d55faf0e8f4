"""Many positions as one string, which crosses to the student's process far faster than lists.

A position or an answer is `bytes`, one for each pile. As text, each answer is a word.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import Any

Batch = tuple[int, str]  # how many piles each position has, and all their sizes

BATCH = 64  # calls between two looks at the clock
END = 0  # of an answer
YES, NO, ODD = 46, 47, 48  # answers other than piles: no pile is this large

_SIZES = bytes(range(49))
_LETTERS = b" ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrs+-?"
_TO_LETTERS = bytes.maketrans(_SIZES, _LETTERS)
_TO_SIZES = bytes.maketrans(_LETTERS, _SIZES)


def in_batches(positions: Iterable[bytes]) -> Iterator[list[bytes]]:
    """Runs of positions with equally many piles, so that each is a table."""
    for _, alike in groupby(positions, len):
        while batch := list(islice(alike, BATCH)):
            yield batch


def pack_table(batch: list[bytes]) -> Batch:
    return len(batch[0]), as_text(b"".join(batch))


def unpack_table(piles: int, text: str) -> Any:
    """A fresh list for each position, made twice as fast as by `list` on each."""
    sizes = memoryview(text.encode().translate(_TO_SIZES))
    return sizes.cast("B", (len(text) // piles, piles)).tolist()


def pack_answers(answers: Iterable[bytes]) -> str:
    return as_text(bytes([END]).join([*answers, b""]))


def as_text(sizes: bytes | bytearray) -> str:
    return sizes.translate(_TO_LETTERS).decode("ascii")
