"""A watched function as two pictures: its code, and its variables with what it has printed.

Each shape has a colour for the still picture, and a class by which a live one follows the theme.
"""

import re
import textwrap
from collections.abc import Iterator
from html import escape

from cogito_edu.explain.watching.snapshot import Snapshot, Variable
from cogito_edu.views import cards
from cogito_edu.views.picture import Picture, Sprite

WIDTH, MARGIN, ROW = 430, 10, 20
LETTER = 8.45  # the width of a monospaced letter, 14 units high
GUTTER = 46
MOST_ROWS = 22
PILE_PITCH, PILE_HEIGHT = 27, 48

WARNING = "#e5484d"
_MONOSPACE = 'font-family="Menlo,Consolas,DejaVu Sans Mono,monospace" font-size="14"'
_INK = f'class="cogito-ink" fill="{cards.BLACK}"'
_FAINT = 'class="cogito-faint" fill="#5c6370"'
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def draw_snapshot(snapshot: Snapshot) -> tuple[Picture, Picture]:
    return _code(snapshot), _state(snapshot)


def _code(snapshot: Snapshot) -> Picture:
    calls = snapshot.calls
    if len(calls) > 3:
        calls = (calls[0], f"{len(calls) - 2} more", calls[-1])
    sprites = [_heading("Code", " → ".join(calls), MARGIN)]
    code = snapshot.code or dict.fromkeys(snapshot.lines, "(Python has not kept this line's text)")
    rows = [
        (line, "" if part else str(line), text)
        for line, source in code.items()
        for part, text in enumerate(_wrapped(source, WIDTH - GUTTER))
    ]
    current = [row for row, (line, _, _) in enumerate(rows) if line in snapshot.lines]
    first = max(0, min(current[0] - MOST_ROWS // 2, len(rows) - MOST_ROWS)) if current else 0
    rows, top = rows[first : first + MOST_ROWS], MARGIN + ROW + 4
    if current:
        height = ROW * min(len(current), len(rows) + first - current[0])
        sprites.append(
            Sprite("current", _bar(height, snapshot.failed), 0, top + (current[0] - first) * ROW)
        )
    for row, (_, number, text) in enumerate(rows):
        margin = f'<text x="{GUTTER - 8}" y="15" text-anchor="end" font-size="11" {_FAINT}>{number}</text>'
        sprites.append(Sprite(f"row {row}", margin + _text(text, GUTTER), 0, top + row * ROW))
    return Picture(WIDTH, top + len(rows) * ROW + MARGIN, tuple(sprites))


def _state(snapshot: Snapshot) -> Picture:
    sprites = [_heading("Variables", "" if snapshot.variables else "none", MARGIN)]
    y = MARGIN + ROW + 4
    for variable in snapshot.variables:
        rows = _wrapped(f"{variable.name} = {variable.text}", WIDTH - 2 * MARGIN - 6)
        drawn = _bar(len(rows) * ROW) if variable.changed else ""
        drawn += "".join(_text(text, MARGIN + 6, row * ROW) for row, text in enumerate(rows))
        sprites.append(Sprite(f"variable {variable.name}", drawn, 0, y))
        y += len(rows) * ROW + 3
        if variable.piles:
            piles = list(_piles(variable, y))
            sprites += piles
            y = int(piles[-1].y) + PILE_HEIGHT + ROW + 8
    if snapshot.printed:
        sprites.append(_heading("Printed", "", y + 6))
        y += ROW + 8
    rows = [row for line in snapshot.printed for row in _wrapped(line, WIDTH - 2 * MARGIN - 6)]
    for row, text in enumerate(rows):
        sprites.append(Sprite(f"printed {row}", _text(text, MARGIN + 6), 0, y + row * ROW))
    return Picture(WIDTH, y + len(rows) * ROW + MARGIN, tuple(sprites))


def _piles(variable: Variable, top: int) -> Iterator[Sprite]:
    """A list as cards, with a box round the place that a `for` loop has reached in it."""
    sizes = variable.piles or ()
    pitch = max(PILE_PITCH, 8 * max(len(str(size)) for size in sizes) + 6)
    across = (WIDTH - 2 * MARGIN - 6) // pitch
    fan = min(4, (PILE_HEIGHT - 14) / max(1, max(sizes) - 1))

    def corner(index: int) -> tuple[int, int]:
        row, column = divmod(index, across)
        return MARGIN + 6 + column * pitch, top + 3 + row * (PILE_HEIGHT + ROW + 4)

    if variable.cursor is not None and variable.cursor < len(sizes):
        box = f'y="-3" width="{pitch}" height="{PILE_HEIGHT + ROW + 2}" rx="4" stroke-width="2"'
        cursor = f'<rect {box} fill="none" stroke="#d97706"/>'
        yield Sprite(f"cursor {variable.name}", cursor, *corner(variable.cursor))
    for index, size in enumerate(sizes):
        label = f'<text x="{pitch / 2:g}" y="{PILE_HEIGHT + 14}" text-anchor="middle" font-size="13" {_INK}>{size}</text>'
        pile = f'<g transform="translate({pitch / 2 - 9:g} {PILE_HEIGHT})">{_stack(size, fan)}</g>'
        yield Sprite(f"pile {index} of {variable.name}", pile + label, *corner(index))


def _stack(size: int, fan: float) -> str:
    """A pile that stands on the origin. One with no cards, or fewer than none, is an outline."""
    if size == 0:
        return f'<path d="M0 0h18v-14H0z" fill="none" stroke="{WARNING}" stroke-dasharray="3 2"/>'
    if size < 0:
        return f'<path d="M0 0h18v-14H0zm4-7h10" fill="none" stroke="{WARNING}" stroke-width="2"/>'
    rise = round((size - 1) * fan, 1)
    # One broad dashed line draws the edges of all the cards.
    edges = f'stroke="#fff" stroke-width="18" stroke-dasharray="0 {fan * 0.75:.2g} {fan / 4:.2g} 0"'
    return (
        f'<rect y="{-14 - rise:g}" width="18" height="{14 + rise:g}" rx="2" fill="#3d6fd1"/>'
        f'<path d="M9 0v{-rise:g}" {edges}/>'
    )


def _heading(title: str, detail: str, y: int) -> Sprite:
    text = f'<tspan font-weight="700">{title}</tspan> {escape(detail[:50])}'
    return Sprite(title, f'<text y="14" font-size="13" {_FAINT}>{text}</text>', MARGIN, y)


def _bar(height: int, failed: bool = False) -> str:
    """A highlight, with a pointer or a cross so that colour is not its only sign."""
    colour, sign = (WARNING, "M4 6l8 8m0-8l-8 8") if failed else ("#e0a400", "M5 5l6 5-6 5")
    return (
        f'<rect width="{WIDTH}" height="{height}" fill="{colour}" fill-opacity=".25"/>'
        f'<path d="{sign}" fill="none" stroke="{colour}" stroke-width="2.5"/>'
    )


def _text(text: str, x: int, y: int = 0) -> str:
    # SVG folds ordinary spaces together, and XML has no way to hold a control character.
    shown = escape(_UNPRINTABLE.sub("\ufffd", text), quote=False).replace(" ", "\xa0")
    return f'<text x="{x}" y="{y + 15}" {_MONOSPACE} {_INK}>{shown}</text>'


def _wrapped(text: str, width: int) -> list[str]:
    hanging = " " * min(20, len(text) - len(text.lstrip()) + 4)
    return textwrap.wrap(text, int(width / LETTER), subsequent_indent=hanging) or [""]
