"""Piles as a picture: side by side, as they lie on the table."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil

from cogito_edu.explain.piles import MOST_CARDS_DRAWN, Pile, PilesScene
from cogito_edu.views import cards
from cogito_edu.views.picture import Picture, Sprite

WIDTH, HEIGHT, MARGIN = 512, 300, 14
CARD_WIDTH, CARD_HEIGHT = 26, 36
PILES_IN_A_ROW, MOST_ROWS = 16, 3
LABEL = 24  # the height of the size written under a pile
LIFT = 8  # how far a card rises before it leaves its pile
# How far each card of a pile stands above the last. With few choices, the scale seldom changes.
FANS = (20, 14, 10, 7, 5, 4, 3)
WIDEST_PILE, WIDEST_BAR = 52, 60  # so that a few of them stay together
THIN_BAR, SPACED_BAR = 2, 6  # a thinner bar needs an outline to show; a wider has room for a gap

AMBER, SKY = "#c96a00", "#7cc4f0"
_COLOURS = {"new": AMBER, "in hand": "#6b4fa3", "right": "#1f9d63", "wrong": cards.RED}
_NOTES = {"new": "new", "in hand": "in hand", "right": "✓", "wrong": "✗"}
_LETTERING = f'fill="{cards.PAPER}" text-anchor="middle"'


def draw_piles(scene: PilesScene) -> Picture:
    piles = scene.piles
    places = max(len(piles), scene.space[0])
    sizes = [len(pile.cards) for pile in piles]
    if sum(sizes) > MOST_CARDS_DRAWN or places > PILES_IN_A_ROW * MOST_ROWS:
        return _on_felt(_bars(piles, places, max(*sizes, scene.space[1])))

    across = ceil(places / ceil(places / PILES_IN_A_ROW))
    pitch = min(WIDEST_PILE, (WIDTH - 2 * MARGIN) // across)
    rows = [piles[first : first + across] for first in range(0, places, across)]
    tallest = [max([1, *(len(pile.cards) for pile in row)]) for row in rows]
    if len(rows) == 1:
        tallest = [max(tallest[0], scene.space[1])]
    free = HEIGHT - 2 * MARGIN - 10 - len(rows) * (CARD_HEIGHT + LABEL)
    fitting = free / max(1, sum(tallest) - len(rows))
    fan = next((fan for fan in FANS if fan <= fitting), round(fitting, 2))

    sprites: list[Sprite] = []
    floor: float = HEIGHT - MARGIN - 10 - LABEL
    for number in reversed(range(len(rows))):
        for column, pile in enumerate(rows[number]):
            x = (WIDTH - across * pitch + pitch - CARD_WIDTH) // 2 + column * pitch
            is_bottom_row = number == len(rows) - 1
            sprites += _pile(pile, number * across + column, x, floor, fan, is_bottom_row)
        floor -= CARD_HEIGHT + LABEL + (tallest[number] - 1) * fan
    return _on_felt(sprites)


def _on_felt(sprites: Sequence[Sprite]) -> Picture:
    return Picture(WIDTH, HEIGHT, (cards.felt(WIDTH, HEIGHT), *sprites))


def _pile(
    pile: Pile, place: int, x: int, floor: float, fan: float, noted: bool
) -> Iterator[Sprite]:
    """Draw a pile above its size, fanned upwards so that its cards can be counted."""
    size = len(pile.cards)
    if not size:
        gap = f'rx="3" fill="none" stroke="{cards.CHALK}" stroke-dasharray="4 3"'
        outline = f'<rect width="{CARD_WIDTH}" height="{CARD_HEIGHT}" {gap}/>'
        yield Sprite(f"empty {place}", outline, x, floor - CARD_HEIGHT)
    for height, card in enumerate(pile.cards):
        leaving = pile.lifted and height == size - 1
        colour = AMBER if leaving else _COLOURS.get(pile.mark, cards.BLUE)
        y = round(floor - CARD_HEIGHT - height * fan - (LIFT if leaving else 0), 1)
        yield Sprite(str(card), cards.back(CARD_WIDTH, CARD_HEIGHT, colour), x, y)
    # A label is keyed by its pile's bottom card, so the two glide together.
    key = f"size {pile.cards[0]}" if size and pile.mark != "in hand" else f"place {place}"
    yield Sprite(key, _label(size, pile.mark if noted else ""), x + CARD_WIDTH // 2, floor)


def _label(size: int, mark: str) -> str:
    note = f'<text y="37" font-size="15">{_NOTES[mark]}</text>' if mark else ""
    return f'<g {_LETTERING}><text y="20" font-size="19" font-weight="600">{size}</text>{note}</g>'


def _bars(piles: Sequence[Pile], places: int, tallest: int) -> list[Sprite]:
    """Draw a crowded game as a bar for each pile, with its size if there is room for that."""
    across = min(WIDEST_BAR, (WIDTH - 2 * MARGIN) / places)
    left, floor = (WIDTH - across * places) / 2, HEIGHT - MARGIN - 10 - LABEL
    up = (floor - MARGIN) / tallest
    labelled = across >= 11 * len(str(tallest)) + 3
    sprites = []
    for mark in dict.fromkeys(pile.mark for pile in piles):
        sizes = [len(pile.cards) if pile.mark == mark else 0 for pile in piles]
        colour = _COLOURS.get(mark, SKY)
        hairline = f' stroke="{colour}"' if across < THIN_BAR else ""
        shape = f'<path d="{skyline(sizes, across, up)}" fill="{colour}"{hairline}/>'
        sprites.append(Sprite(f"bars {mark}", shape, left, floor))
    if across >= SPACED_BAR:
        gaps = f'stroke="{cards.FELT}" stroke-width="{floor - MARGIN + 2}"'
        gaps += f' stroke-dasharray="{across / 6:.4g} {across * 5 / 6:.4g}"'
        comb = f'<path d="M{-across / 12:.4g} 0h{across * (places + 0.2):.4g}" {gaps}/>'
        sprites.append(Sprite("gaps", comb, left, (floor + MARGIN) / 2))
    if labelled:
        for place, pile in enumerate(piles):
            label = _label(len(pile.cards), pile.mark)
            sprites.append(Sprite(f"place {place}", label, left + (place + 0.5) * across, floor))
    else:
        highest = max(len(pile.cards) for pile in piles)
        scale = f"{len(piles):,} piles, the tallest of {highest:,}"
        sprites.append(
            Sprite(
                "scale", f'<text {_LETTERING} font-size="18">{scale}</text>', WIDTH / 2, floor + 30
            )
        )
    return sprites


def skyline(sizes: Sequence[int], across: float, up: float) -> str:
    """Return the SVG path round piles that touch, starting at their bottom left corner."""
    path, count = "M0 0", 0
    for size, equals in groupby(sizes):
        count += len(list(equals))
        rise = max(size * up, 1) if size else 0
        path += f"V{round(-rise, 1):g}H{round(count * across, 1):g}"
    return path + "V0z"
