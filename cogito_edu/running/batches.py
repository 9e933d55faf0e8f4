"""Calling a function on very many cases, as cheaply as Python can.

Cases travel in packed batches, and a batch's answers usually come back as one digest.
"""

import json
import marshal
from binascii import a2b_base64, b2a_base64
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, groupby, starmap
from typing import Any
from zlib import Z_BEST_SPEED, compress, crc32, decompress

from cogito_edu.running.calling import Function
from cogito_edu.running.limits import Limits
from cogito_edu.running.messages import RunBatches
from cogito_edu.running.serialising import deserialise, serialise

BATCH = 512  # calls that share one digest and one time limit
VALUES, DIGEST, SORTED_DIGEST = "values", "digest", "sorted digest"

_MARSHAL_VERSION = 2  # the last that writes equal values as equal bytes


def packed(cases: Sequence[Sequence[Any]]) -> str:
    """Pack the cases as JSON. If each is one list of small numbers, pack them as tables of bytes.

    A table holds the lists of one length, and unpacks ten times as fast as JSON does. It is stored
    by columns, which compress better than rows.
    """
    with suppress(TypeError, ValueError):
        [lists] = zip(*cases, strict=True)
        if set(map(type, lists)) == {list} and all(lists) and set(map(type, lists[-1])) == {int}:
            by_length = groupby(sorted(lists, key=len), len)
            tables = [list(map(bytes, zip(*rows, strict=True))) for _, rows in by_length]
            data = marshal.dumps(tables, _MARSHAL_VERSION)
            return b2a_base64(compress(data, Z_BEST_SPEED)).decode()
    return json.dumps([serialise(list(case), keeps_arrays=True) for case in cases])


def unpacked(batch: str) -> Iterable[Sequence[Any]]:
    if batch.startswith("["):
        return (deserialise(case, keeps_arrays=True) for case in json.loads(batch))
    tables = marshal.loads(decompress(a2b_base64(batch)))
    rows = chain.from_iterable(starmap(zip, tables))
    return zip(map(list, rows))


def answers(function: Function, batch: str) -> Iterator[Any]:
    return starmap(function, unpacked(batch))


def digest(function: Function, batch: str, reply: str) -> int | None:
    """Return a checksum of the function's answers, or `None` if they are not plain data."""
    values = answers(function, batch)
    with suppress(TypeError, ValueError):
        listed = list(map(sorted, values) if reply == SORTED_DIGEST else values)
        return crc32(marshal.dumps(listed, _MARSHAL_VERSION))
    return None


def run_batches(function: Function, limits: Limits, request: RunBatches) -> list[Any]:
    """Run as many batches as the budget allows. After a failure the last entry is incomplete."""
    replies: list[Any] = []

    def run() -> None:
        for batch in request.batches:
            if request.reply == VALUES:
                replies.append([])
                replies[-1].extend(map(serialise, answers(function, batch)))
            else:
                replies.append(None)
                replies[-1] = digest(function, batch, request.reply)
            limits.timer.calls += 1
            if limits.is_over_budget:
                return

    limits.reseed(request.seed)
    with limits.console.muted():
        limits.run(run)
    return replies
