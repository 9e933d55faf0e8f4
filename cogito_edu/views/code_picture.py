"""A watched function as two pictures: its code, and its variables with what it has printed.

Each shape has a colour for the still picture, and a class by which a live one follows the theme.
"""

import textwrap
from html import escape
from math import ceil

from cogito_edu.explain.watching.snapshot import Snapshot, Variable
from cogito_edu.views import cards
from cogito_edu.views.picture import Picture, Sprite

WIDTH, MARGIN, ROW = 450, 10, 20
LETTER = 7.85  # the width of a monospaced letter, 13 units high
GUTTER, INDENT = 46, 18  # where code starts, and where other text does
TEXT_WIDTH = WIDTH - INDENT - MARGIN
MOST_ROWS = 22  # of code; a longer function scrolls to keep the current line in the middle
MOST_CALLS, LONGEST_HEADING = 3, 50  # the names and the letters that fit on one line
MOST_INDENT = 20  # letters, for the rest of a wrapped line
PILE_PITCH, MOST_RISE = 26, 36  # from one pile to the next, and from its bottom card to its top

WARNING = "#e5484d"
_MONOSPACE = 'font-family="Menlo,Consolas,DejaVu Sans Mono,monospace" font-size="13"'
_INK = f'class="cogito-ink" fill="{cards.BLACK}"'
_FAINT = 'class="cogito-faint" fill="#5c6370"'


def draw_snapshot(snapshot: Snapshot) -> tuple[Picture, Picture]:
    return _code(snapshot), _state(snapshot)


def _code(snapshot: Snapshot) -> Picture:
    calls = snapshot.calls
    if len(calls) > MOST_CALLS:
        calls = (calls[0], f"{len(calls) - 2} more", calls[-1])
    sprites = [_heading("Running", " → ".join(calls), MARGIN)]
    code = snapshot.code or dict.fromkeys(snapshot.lines, "(Python has not kept this line's text)")
    rows = [
        (line, "…" if part else str(line), text)
        for line, source in code.items()
        for part, text in enumerate(_wrapped(source, WIDTH - GUTTER - 4))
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
        margin = _small(number, GUTTER - 16, 15, _FAINT)
        sprites.append(Sprite(f"row {row}", margin + _text(text, GUTTER), 0, top + row * ROW))
    return Picture(WIDTH, top + len(rows) * ROW + MARGIN, tuple(sprites))


def _state(snapshot: Snapshot) -> Picture:
    sprites = [_heading("Variables", "" if snapshot.variables else "none", MARGIN)]
    y = MARGIN + ROW + 4
    for variable in snapshot.variables:
        rows = _wrapped(f"{variable.name} = {variable.text}", TEXT_WIDTH)
        drawn = _bar(len(rows) * ROW) if variable.changed else ""
        drawn += "".join(_text(text, INDENT, row * ROW) for row, text in enumerate(rows))
        sprites.append(Sprite(f"variable {variable.name}", drawn, 0, y))
        y += len(rows) * ROW + 3
        if variable.piles:
            piles, height = _piles(variable, y)
            sprites += piles
            y += height
    if snapshot.printed:
        sprites.append(_heading("Printed", "", y + 6))
        y += ROW + 8
    rows = [row for line in snapshot.printed for row in _wrapped(line, TEXT_WIDTH)]
    rows = rows[-MOST_ROWS // 2 :]
    for row, text in enumerate(rows):
        sprites.append(Sprite(f"printed {row}", _text(text, INDENT), 0, y + row * ROW))
    return Picture(WIDTH, y + len(rows) * ROW + MARGIN, tuple(sprites))


def _piles(variable: Variable, top: int) -> tuple[list[Sprite], int]:
    """Draw a list as piles, boxing the one that a `for` has reached. Also return the height."""
    sizes = variable.piles or ()
    pitch = max(PILE_PITCH, 8 * max(len(str(size)) for size in sizes) + 6)
    across = TEXT_WIDTH // pitch
    tallest = max(*sizes, 1)
    fan = min(4, MOST_RISE / tallest)
    # Lists of a single row are all as high, so that what is under them keeps still.
    floor = 17 + (MOST_RISE if len(sizes) <= across else round(tallest * fan))
    height = floor + ROW

    sprites = []
    for index, size in enumerate(sizes):
        x, y = INDENT + index % across * pitch, top + index // across * height
        pile = f'<g transform="translate({pitch / 2 - 9:g} {floor})">{_stack(size, fan)}</g>'
        label = _small(str(size), pitch // 2, floor + 14, _INK)
        sprites.append(Sprite(f"pile {index} of {variable.name}", pile + label, x, y))
        if index == variable.cursor:
            box = f'width="{pitch}" height="{height - 1}" rx="4" fill="none" stroke-width="2"'
            sprites.append(
                Sprite(f"cursor {variable.name}", f'<rect {box} stroke="#d97706"/>', x, y)
            )
    return sprites, ceil(len(sizes) / across) * height + 4


def _stack(size: int, fan: float) -> str:
    """Draw a pile standing on the origin. A size of 0 or less is drawn as an outline."""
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
    shown = escape(detail[:LONGEST_HEADING])
    text = f'<tspan font-weight="700">{title}</tspan><tspan dx="8">{shown}</tspan>'
    return Sprite(title, f'<text y="14" font-size="13" {_FAINT}>{text}</text>', MARGIN, y)


def _bar(height: int, failed: bool = False) -> str:
    """Draw a highlight, with a pointer or a cross so that colour is not its only sign."""
    colour, sign = (WARNING, "M4 6l8 8m0-8l-8 8") if failed else ("#e0a400", "M5 5l6 5-6 5")
    return (
        f'<rect width="{WIDTH}" height="{height}" fill="{colour}" fill-opacity=".25"/>'
        f'<path d="{sign}" fill="none" stroke="{colour}" stroke-width="2.5"/>'
    )


def _small(number: str, x: int, y: int, ink: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="middle" font-size="12" {ink}>{number}</text>'


def _text(text: str, x: int, y: int = 0) -> str:
    # SVG folds ordinary spaces together.
    shown = escape(text, quote=False).replace(" ", "\xa0")
    return f'<text x="{x}" y="{y + 15}" {_MONOSPACE} {_INK}>{shown}</text>'


def _wrapped(text: str, width: int) -> list[str]:
    hanging = " " * min(MOST_INDENT, len(text) - len(text.lstrip()) + 4)
    return textwrap.wrap(text, int(width / LETTER), subsequent_indent=hanging) or [""]
