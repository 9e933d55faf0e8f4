"""A Cogito layout as a picture: for the board, its still copy and the explainers."""

from collections import Counter
from collections.abc import Iterator
from html import escape

from cogito_edu.cogito.rules.cards import DECK
from cogito_edu.cogito.rules.layouts import COLUMNS, FULL_ROW, ROWS, Layout, Place
from cogito_edu.explain.table import Arrow, Table
from cogito_edu.views import cards
from cogito_edu.views.picture import Picture, Sprite

LEFT, TOP = 22, 24  # room for the row and column numbers
ACROSS, DOWN = cards.WIDTH + 5, cards.HEIGHT + 14
WIDTH, HEIGHT = LEFT + COLUMNS * ACROSS + 7, TOP + ROWS * DOWN + 2

SORTED_PAPER = "#ffefb8"
LIGHT = "#4fd8ff"

_OUTLINE = f'x="1" y="1" width="{cards.WIDTH - 2}" height="{cards.HEIGHT - 2}" rx="6"'
_LIVE_GAP = (
    f'<rect {_OUTLINE} fill="#fff2" stroke="{cards.CHALK}" stroke-width="2" '
    'stroke-dasharray="6 4"/>'
)
_USELESS_GAP = (
    f'<rect {_OUTLINE} fill="#0004"/>'
    '<path d="M17 28l18 18m0-18L17 46" stroke="#8fb8a5" stroke-width="3"/>'
)
_FINISHED_GAP = f'<path d="M14 38l9 9 16-19" fill="none" stroke="{cards.GOLD}" stroke-width="5"/>'
_RING = (
    f'<rect x="-1" y="-1" width="{cards.WIDTH + 2}" height="{cards.HEIGHT + 2}" rx="7" '
    f'fill="{LIGHT}" fill-opacity=".12" stroke="{LIGHT}" stroke-width="5"/>'
)


def draw(table: Table) -> Picture:
    """Draw the table. A card's sprite is keyed by the card, so it glides between pictures."""
    sprites = (
        cards.SUIT_SHAPES,
        cards.felt(WIDTH, HEIGHT),
        _numbers(),
        *_gaps(table.layout),
        *_sorted_runs(table.layout),
        *_cards(table.layout),
        *(Sprite(f"lit {place}", _RING, *corner(place)) for place in dict.fromkeys(table.lit)),
        *_arrows(table.arrows),
    )
    return Picture(WIDTH, HEIGHT, sprites)


def corner(place: Place) -> tuple[int, int]:
    """The top left corner of a place."""
    row, column = place
    return LEFT + column * ACROSS, TOP + row * DOWN


def _numbers() -> Sprite:
    """Number the rows and columns, by which captions name places."""
    spots = [(LEFT + n * ACROSS + cards.WIDTH // 2, TOP - 7, n) for n in range(COLUMNS)]
    spots += [(LEFT // 2, TOP + n * DOWN + cards.HEIGHT // 2 + 5, n) for n in range(ROWS)]
    numbers = "".join(f'<text x="{x}" y="{y}">{n + 1}</text>' for x, y, n in spots)
    style = f'fill="{cards.CHALK}" font-size="13" text-anchor="middle"'
    return Sprite("numbers", f"<g {style}>{numbers}</g>")


def _gaps(layout: Layout) -> Iterator[Sprite]:
    for gap in layout.gaps:
        if layout.sorted_counts[gap[0]] == FULL_ROW:
            shape = _FINISHED_GAP
        else:
            shape = _LIVE_GAP if layout.takes(gap) else _USELESS_GAP
        yield Sprite(f"gap {gap}", shape, *corner(gap))


def _sorted_runs(layout: Layout) -> Iterator[Sprite]:
    """Draw a bar under the sorted cards, so that they differ by more than their colour."""
    for row, count in enumerate(layout.sorted_counts):
        if count:
            length = (count - 1) * ACROSS + cards.WIDTH
            bar = f'y="{cards.HEIGHT + 4}" width="{length}" height="5" rx="2"'
            yield Sprite(f"run {row}", f'<rect {bar} fill="{cards.GOLD}"/>', *corner((row, 0)))


def _cards(layout: Layout) -> Iterator[Sprite]:
    for card in DECK:
        row, column = place = layout.place_of(card)
        paper = SORTED_PAPER if column < layout.sorted_counts[row] else cards.PAPER
        yield Sprite(str(card), cards.face(card, paper), *corner(place))


def _arrows(arrows: tuple[Arrow, ...]) -> Iterator[Sprite]:
    """Draw the lines and then their labels, so that no line hides a label."""
    lines, labels = [], []
    started: Counter[Place] = Counter()
    for arrow in arrows:
        colour = cards.RED if arrow.blocked else cards.BLUE
        # Arrows that leave the same place fan out, each with its own label.
        tail = _anchor(arrow.start) + started[arrow.start] * (13 - 17j)
        started[arrow.start] += 1
        if arrow.start != arrow.end:
            lines.append(_line(tail, _anchor(arrow.end), colour, arrow.blocked))
        if arrow.label:
            labels.append(_label(tail, arrow.label, colour))
    if arrows:
        style = 'stroke-linecap="round" stroke-linejoin="round" text-anchor="middle"'
        yield Sprite("arrows", f"<g {style}>{''.join(lines + labels)}</g>")


def _anchor(place: Place) -> complex:
    """Return an arrow's end as x + yj. It is low on the card, to leave the rank in view."""
    return complex(*corner(place)) + complex(cards.WIDTH / 2, 53)


def _line(tail: complex, target: complex, colour: str, blocked: bool) -> str:
    """Draw a curve with an arrowhead or, if it is blocked, dashed and with a cross."""
    span = target - tail
    bend = (tail + target) / 2 - 1j * span / abs(span) * min(abs(span) / 5, 44)
    heading = (target - bend) / abs(target - bend)
    tip = target - 17 * heading
    curve = f"M{_xy(tail)}Q{_xy(bend)} {_xy(tip)}"
    if blocked:
        head = f"M{_xy(tip - 7 - 7j)}l14 14m0-14l-14 14"
    else:
        head = f"M{_xy(tip - heading * (11 + 7j))} {_xy(tip)} {_xy(tip - heading * (11 - 7j))}"
    dashes = ' stroke-dasharray="7 8"' if blocked else ""
    return (
        f'<g fill="none" stroke="{colour}" stroke-width="4">'
        f'<path d="{curve}{head}" stroke="#fff" stroke-width="8"/>'
        f'<path d="{curve}"{dashes}/><path d="{head}"/></g>'
    )


def _label(at: complex, label: str, colour: str) -> str:
    return (
        f'<g transform="translate({_xy(at)})" fill="#fff">'
        f'<circle r="15" fill="{colour}" stroke="#fff" stroke-width="3"/>'
        f'<text y="6" font-size="17">{escape(label)}</text></g>'
    )


def _xy(point: complex) -> str:
    return f"{round(point.real)} {round(point.imag)}"
