"""Every way of reading printed lines as piles. Most are wrong for any one program."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from cogito_edu.bulgarian.rules import Piles

MAX_PILES = 120  # A longer list is no position, even of a wrong game.
cached = lru_cache(maxsize=1 << 14)  # which holds the lines or the positions of one submission

_MAX_WRAPPED = 200  # lines of one list, so that a bracket that is never closed joins no more
_LIKELY_CARDS = 4  # of the commonest signs, as brackets and bars can outnumber the cards
_SAMPLED = 20_000  # characters, in which those signs are counted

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
Size = Callable[[str], int | None]  # reads a line as one pile, if it can


def rows_of(printed: Iterable[Sequence[str]]) -> list[PrintedRow]:
    """Split each location's text into rows, and rejoin any list that was wrapped."""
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


@cached
def position(piles: Piles) -> Piles:
    """Sort the piles by size, and leave out the empty ones."""
    return tuple(sorted(filter(None, piles)))


@cached
def numbers(text: str) -> Piles:
    return tuple(map(int, (_NUMBERS if "-" in text else _DIGITS).findall(text)))


@cached
def _label(text: str) -> str:
    """Return the first word or sign, if it comes before any number. `oooo` counts as `o`."""
    found = _LABEL.match(text)
    word = (found[1] or found[2]) if found else ""
    return word[0] if len(set(word)) == 1 else word


@cached
def _runs(text: str) -> list[Piles]:
    """Read each run of numbers. `Round 3: [19, 4] -> [18, 3, 2]` has three."""
    return [numbers(run) for run in _RUN.findall(text)]


def _run(place: int, text: str) -> list[Piles]:
    return _runs(text)[place:][:1]


def _trimmed(before: int, after: int, stride: int, text: str) -> list[Piles]:
    """Read a line's numbers, less counters and totals at its ends or the piles' own numbers."""
    found = numbers(text)
    return [found[before : max(len(found) - after, 0) : stride]]


def _items(group: str) -> int:
    return len(re.findall(r"[^,]*[^,\s]" if "," in group else r"\S+", group))


def _nested(text: str) -> list[Piles]:
    """Read piles as lists of cards: `[[AH, 2S], [9D]]`."""
    piles = tuple(map(_items, _BRACKETED.findall(text)))
    return [piles] if any(piles) else []  # `[]` is no piles, and not one empty pile


def _bars(card: str, text: str) -> list[Piles]:
    """Read piles that are drawn side by side: `*** * **`, or `* * * | * | * *`."""
    drawing = text.rpartition(":")[2]
    is_spaced = f"{card} {card} " in drawing and "|" in drawing
    groups = re.split(r"\||,|  +" if is_spaced else r"[\s,]+", drawing)
    return [tuple(filter(None, (group.count(card) for group in groups)))]


def _tallied(size_first: bool, text: str) -> list[Piles]:
    """Read equal piles that are counted together: `3x5`, `2 piles of 7` or `{5: 3}`."""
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
    return next(map(_items, reversed(_BRACKETED.findall(text))), None)


def _after_colon(text: str) -> int | None:
    return _items(text.rpartition(":")[2]) or None


def _drawn(card: str, text: str) -> int | None:
    return text.rpartition(":")[2].count(card) or None


def _by_block(size: Size, labelled: bool, rows: Rows) -> Iterator[Sighting]:
    """Read one pile a line, until another kind of line comes or the numbering restarts."""

    def kind(index: int) -> tuple[str, str, bool]:
        location, text = rows[index]
        return location, _label(text) if labelled else "", sizes[index] is not None

    sizes = [size(row.text) for row in rows]
    for (location, _, is_pile), group in groupby(range(len(rows)), kind):
        if is_pile:
            lines = list(group)
            heads, piles = [_nth(0, rows[n].text) for n in lines], [sizes[n] or 0 for n in lines]
            is_numbered = heads[0] in (0, 1) and heads != piles
            starts = [n for n, head in enumerate(heads) if head == heads[0]] if is_numbered else [0]
            for start, end in pairwise([*starts, len(lines)]):
                yield Sighting(lines[start], location, tuple(piles[start:end][:MAX_PILES]))


def _standing(layers: Reader, rows: Rows) -> Iterator[Sighting]:
    """Read piles that are drawn as columns. Each line has a card for every pile so tall."""
    for seen in layers(rows):
        count = min(max(seen.piles), MAX_PILES)
        yield seen._replace(piles=tuple(sum(n > i for n in seen.piles) for i in range(count)))


def _two_lines(rows: Rows) -> Iterator[Sighting]:
    """Read the old piles from one line, and perhaps the new pile from the next."""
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
_TRIMS = [  # Up to three numbers may stand at either end, and each pile may have its own before it.
    *((before, after, 1) for after in range(4) for before in range(4) if before or after),
    *((before, after, 2) for after in range(3) for before in range(4)),
]
_SIZES: list[Size] = [*(partial(_nth, place) for place in (-1, 0, 1, 2)), _listed, _after_colon]
_BY_BLOCK = [partial(_by_block, size, labelled) for size in _SIZES for labelled in (True, False)]
_FIXED: list[Reader] = [
    *USUAL,
    # Each run by itself, so that a goal which is printed beside every round is not taken for one.
    *(partial(_by_line, partial(_run, place)) for place in (0, 1, 2, 3, -2, -3)),
    partial(_by_line, _runs),
    *(partial(_by_line, partial(_trimmed, *trim)) for trim in _TRIMS),
    partial(_by_line, _nested),
    *(partial(_by_line, partial(_tallied, size_first)) for size_first in (False, True)),
    *_BY_BLOCK,
]


def readers_for(rows: Iterable[PrintedRow]) -> list[Reader]:
    """List all readers, plainest first. The commonest signs are each tried as a drawn card."""
    signs = Counter(re.sub(r"[\s\d,]", "", "".join(row.text for row in rows)[-_SAMPLED:]))
    readers = list(_FIXED)
    for card, _ in signs.most_common(_LIKELY_CARDS):
        blocks = [partial(_by_block, partial(_drawn, card), labelled) for labelled in (True, False)]
        readers += [partial(_by_line, partial(_bars, card)), *blocks]
        readers += [partial(_standing, layers) for layers in blocks]
    return readers


def shown_in(rows: Rows, readers: Sequence[Reader] = ()) -> dict[Piles, list[Sighting]]:
    """Map each position that the readers see to where they see it. By default, all readers look."""
    readings = [each(rows) for each in readers or (*readers_for(rows), _two_lines)]
    if not readers:  # both branches of an `if` may print lines of one position
        from_one_place = [PrintedRow("", row.text) for row in rows]
        readings += (each(from_one_place) for each in _BY_BLOCK)
    found: dict[Piles, list[Sighting]] = {}
    for seen in chain.from_iterable(readings):
        found.setdefault(position(seen.piles), []).append(seen)
    return found
