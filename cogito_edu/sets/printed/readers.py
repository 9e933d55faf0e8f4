"""Every way of reading printed lines as piles. Most are wrong for any one program."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, groupby
from typing import NamedTuple

from cogito_edu.bulgarian.rules import Piles

MAX_PILES = 120

_NOISE = {  # each is looked for only in text that has its key
    "\x1b": re.compile(r"\x1b\[[\d;?]*[A-Za-z]"),
    " at 0x": re.compile(r" at 0x\w+"),
    "np.": re.compile(r"\bnp\.\w+(?=\()"),
    "dtype": re.compile(r"dtype[=:] ?\w+"),
    ".0": re.compile(r"(?<=\d)\.0\b"),
}
_DIGITS = re.compile(r"\d{1,9}")
_NUMBER = r"(?:(?<![\w.)\]-])-)?\d{1,9}"
_NUMBERS = re.compile(_NUMBER)
_RUN = re.compile(rf"{_NUMBER}(?:(?:\.?\s{{1,9}}|\s{{0,9}}[,+-]\s{{0,9}}){_NUMBER})*")
_BRACKETED = re.compile(r"[\[({]([^\[\](){}]*)[\])}]")
_LABEL = re.compile(r"[^\w]*?([^\W\d_]+)|\s*([^\w\s])")
_TALLY = re.compile(
    r"(\d{1,3})\s?(?:[x×*^:]|(?:piles?|stacks?|heaps?) (?:of|with)\D{0,6})\s?(\d{1,3})"
)
_MAX_WRAPPED = 200


class PrintedRow(NamedTuple):
    """A printed line. Its location is the chain of calls that printed it: "cell:line cell:line"."""

    location: str
    text: str


class Sighting(NamedTuple):
    """Numbers that may be a position, and the row where they begin."""

    row: int
    location: str
    piles: Piles


Rows = Sequence[PrintedRow]
Reader = Callable[[Rows], Iterator[Sighting]]


def rows_of(printed: Iterable[Sequence[str]]) -> list[PrintedRow]:
    """Pairs of location and text as rows, with any list that was wrapped rejoined."""
    rows: list[PrintedRow] = []
    for location, text in printed:
        for sign, noise in _NOISE.items():
            text = noise.sub("", text) if sign in text else text
        text, wrapped = text.replace("one card", "1 card"), 0
        for line in text.splitlines():
            if 0 < wrapped < _MAX_WRAPPED and line[:1] in (" ", "]"):
                line = rows.pop().text + " " + line.strip()
            rows.append(PrintedRow(location, line))
            wrapped = wrapped + 1 if line.count("[") > line.count("]") else 0
    return rows


@lru_cache(maxsize=1 << 15)
def position(piles: Piles) -> Piles:
    """The piles in order of size, without empty ones."""
    return tuple(sorted(filter(None, piles)))


@lru_cache(maxsize=4096)
def numbers(text: str) -> Piles:
    return tuple(map(int, (_NUMBERS if "-" in text else _DIGITS).findall(text)))


@lru_cache(maxsize=4096)
def _label(text: str) -> str:
    """The first word or sign, if it comes before any number. A bar of `oooo` counts as `o`."""
    found = _LABEL.match(text)
    word = (found[1] or found[2]) if found else ""
    return word[0] if len(set(word)) == 1 else word


@lru_cache(maxsize=4096)
def _runs(text: str) -> list[Piles]:
    return [numbers(run) for run in _RUN.findall(text)]


def _run(place: int, text: str) -> list[Piles]:
    """`Round 3: [19, 4] -> [18, 3, 2]` has three runs of numbers."""
    return _runs(text)[place:][:1]


def _trimmed(before: int, after: int, stride: int, text: str) -> list[Piles]:
    """The line's numbers, less counters and totals at its ends or the piles' own numbers."""
    found = numbers(text)
    return [found[before : max(len(found) - after, 0) : stride]]


def _items(group: str) -> int:
    return len(re.findall(r"[^,]*[^,\s]" if "," in group else r"\S+", group))


def _nested(text: str) -> list[Piles]:
    """Piles as lists of cards: `[[AH, 2S], [9D]]`."""
    piles = tuple(map(_items, _BRACKETED.findall(text)))
    return [piles] if any(piles) else []  # `[]` is no piles, and not one empty pile


def _bars(card: str, text: str) -> list[Piles]:
    """Piles drawn side by side: `*** * **`."""
    drawing = text.rpartition(":")[2]
    groups = re.split(
        r"\||,|  +" if f"{card} {card} " in drawing and "|" in drawing else r"[\s,]+", drawing
    )
    return [tuple(filter(None, (group.count(card) for group in groups)))]


def _tallied(size_first: bool, text: str) -> list[Piles]:
    """Equal piles counted together: `3x5`, `2 piles of 7` or `{5: 3}`."""
    pairs = [(int(a), int(b)) for a, b in _TALLY.findall(text)[:MAX_PILES]]
    return [tuple(chain.from_iterable([a] * b if size_first else [b] * a for a, b in pairs))]


def _by_line(read: Callable[[str], list[Piles]], rows: Rows) -> Iterator[Sighting]:
    for index, (location, text) in enumerate(rows):
        for piles in read(text):
            if 0 < len(piles) <= MAX_PILES:
                yield Sighting(index, location, piles)


def _nth(place: int, text: str) -> int | None:
    return next(iter(numbers(text)[place:]), None)


def _listed(text: str) -> int | None:
    groups = _BRACKETED.findall(text)
    return _items(groups[-1]) if groups else None


def _after_colon(text: str) -> int | None:
    return _items(text.rpartition(":")[2]) or None


def _drawn(card: str, text: str) -> int | None:
    return text.rpartition(":")[2].count(card) or None


def _by_block(size: Callable[[str], int | None], labelled: bool, rows: Rows) -> Iterator[Sighting]:
    """One pile a line. A block ends at another kind of line, or where its numbering restarts."""
    sized = [(index, row, size(row.text)) for index, row in enumerate(rows)]
    for (location, _, is_pile), group in groupby(
        sized,
        lambda each: (each[1].location, labelled and _label(each[1].text), each[2] is not None),
    ):
        if is_pile:
            lines = list(group)
            heads = [_nth(0, row.text) for _, row, _ in lines]
            is_numbered = heads[0] in (0, 1) and heads != [size for _, _, size in lines]
            starts = [n for n, head in enumerate(heads) if head == heads[0]] if is_numbered else [0]
            for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
                piles = tuple(size or 0 for _, _, size in lines[start:end][:MAX_PILES])
                yield Sighting(lines[start][0], location, piles)


def _standing(layers: Reader, rows: Rows) -> Iterator[Sighting]:
    """Piles drawn as columns: each line is then a layer, with a card for every pile so tall."""
    for seen in layers(rows):
        count = min(max(seen.piles), MAX_PILES)
        yield seen._replace(piles=tuple(sum(n > i for n in seen.piles) for i in range(count)))


def two_lines(rows: Rows) -> Iterator[Sighting]:
    """The old piles on one line, and perhaps the new one on the next. For a known position only."""
    for index, (location, text) in enumerate(rows):
        for piles in _run(-1, text):
            yield Sighting(index, location, piles)
            if index + 1 < len(rows) and len(new := numbers(rows[index + 1].text)) == 1:
                yield Sighting(index, location, piles + new)


# Most output needs no other readers than these: all of a line's numbers, or its last run of them.
USUAL: list[Reader] = [
    partial(_by_line, partial(_trimmed, 0, 0, 1)),
    partial(_by_line, partial(_run, -1)),
]
_TRIMS = [
    *((before, after, 1) for after in range(4) for before in range(4) if before or after),
    *((before, after, 2) for after in range(3) for before in range(4)),
]
_SIZES: list[Callable[[str], int | None]] = [
    *(partial(_nth, place) for place in (-1, 0, 1, 2)),
    _listed,
    _after_colon,
]
BY_BLOCK: list[Reader] = [
    partial(_by_block, size, labelled) for size in _SIZES for labelled in (True, False)
]
_FIXED: list[Reader] = [
    *USUAL,
    *(partial(_by_line, partial(_run, place)) for place in (0, 1, 2, 3, -2, -3)),
    partial(_by_line, _runs),
    *(partial(_by_line, partial(_trimmed, *trim)) for trim in _TRIMS),
    partial(_by_line, _nested),
    *(partial(_by_line, partial(_tallied, size_first)) for size_first in (False, True)),
    *BY_BLOCK,
]


def readers_for(rows: Iterable[PrintedRow]) -> list[Reader]:
    """All readers, plainest first. The commonest signs are each tried as a drawn card."""
    signs = Counter(re.sub(r"[\s\d,]", "", "".join(row.text for row in rows)[-20_000:]))
    readers = list(_FIXED)
    for card, _ in signs.most_common(4):
        blocks = [partial(_by_block, partial(_drawn, card), labelled) for labelled in (True, False)]
        readers += [partial(_by_line, partial(_bars, card)), *blocks]
        readers += [partial(_standing, layers) for layers in blocks]
    return readers


def shown_in(rows: Rows, readers: Sequence[Reader] = ()) -> dict[Piles, list[Sighting]]:
    """Every position that any of the readers, or else any at all, can see; and where."""
    readings = [each(rows) for each in readers or (*readers_for(rows), two_lines)]
    if not readers:  # both branches of an `if` may print lines of one position
        from_one_place = [PrintedRow("", row.text) for row in rows]
        readings += (each(from_one_place) for each in BY_BLOCK)
    found: dict[Piles, list[Sighting]] = {}
    for seen in chain.from_iterable(readings):
        found.setdefault(position(seen.piles), []).append(seen)
    return found
