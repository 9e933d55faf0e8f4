"""Piles on the grid of diagonals, under the staircase that they are heading for."""

from collections.abc import Iterator

from cogito_edu.explain.piles import MOST_CARDS_DRAWN, Diagonals
from cogito_edu.explain.playthrough import steps_in
from cogito_edu.views import cards
from cogito_edu.views.picture import Picture, Sprite
from cogito_edu.views.piles_picture import MARGIN, SKY, WIDTH, skyline

HEIGHT = 340
FLOOR = HEIGHT - MARGIN

# Neighbouring diagonals differ in lightness as well as in hue.
_COLOURS = ("#f5e9b8", SKY, "#f2a65a")
# Only a few sizes are used, so that the scale seldom changes during a game.
_SIDES = (44, 30, 24, 19, 15, 12, 9, 6.5, 4, 2.5)
_SMALLEST_FONT, _LARGEST_FONT = 10, 20  # a smaller number could not be read


def draw_diagonals(scene: Diagonals) -> Picture:
    sizes = [len(pile) for pile in scene.piles]
    steps = steps_in(sum(sizes))
    columns = max(len(sizes), steps + 1)
    across, up = (WIDTH - 2 * MARGIN) / columns, (FLOOR - MARGIN) / max(*sizes, steps + 1)
    left: float = MARGIN
    if sum(sizes) > MOST_CARDS_DRAWN:
        sprites = _outlines(scene, across, up)
    else:
        across, up = (next(side for side in _SIDES if side <= room) for room in (across, up))
        left = (WIDTH - columns * across) // 2
        sprites = list(_cards(scene, left, across, up))
    line = f'fill="none" stroke="{cards.PAPER}" stroke-width="1.5" stroke-dasharray="5 3"'
    stairs = f'<path d="{skyline(range(steps, 0, -1), across, up)}" {line}/>'
    sprites.append(Sprite("staircase", stairs, left, FLOOR))
    return Picture(WIDTH, HEIGHT, (cards.felt(WIDTH, HEIGHT), *sprites))


def _outlines(scene: Diagonals, across: float, up: float) -> list[Sprite]:
    """Draw a crowded game as an outline. Lit cards are the bottom row, or the piles' tops."""
    whole = skyline([len(pile) for pile in scene.piles], across, up)
    unlit = skyline([len(set(pile) - scene.lit) for pile in scene.piles], across, up)
    raised = up if scene.piles[0][0] in scene.lit else 0
    return [
        Sprite(
            "whole", f'<path d="{whole}" fill="{cards.RED}"/>' if scene.lit else "", MARGIN, FLOOR
        ),
        Sprite("unlit", f'<path d="{unlit}" fill="{SKY}" stroke="{SKY}"/>', MARGIN, FLOOR - raised),
    ]


def _cards(scene: Diagonals, left: float, across: float, up: float) -> Iterator[Sprite]:
    """Draw each card, with its diagonal's number if that fits. A lit one is red and round."""
    side = min(across, up)
    inset = round(side / 14, 1)
    box = f'x="{inset}" y="{inset}" width="{across - 2 * inset:g}" height="{up - 2 * inset:g}"'
    font = min(_LARGEST_FONT, round(min(across * 0.7, up * 0.85)))
    middle = f'x="{across / 2:g}" y="{up / 2 + font * 0.36:.0f}" text-anchor="middle"'
    for column, pile in enumerate(scene.piles):
        for height, card in enumerate(pile, 1):
            diagonal = column + height
            colour, ink, corner = _COLOURS[diagonal % len(_COLOURS)], cards.BLACK, inset
            if card in scene.lit:
                colour, ink, corner = cards.RED, cards.PAPER, side / 2
            drawn = f'<rect {box} rx="{corner:g}" fill="{colour}"/>'
            if font >= _SMALLEST_FONT:
                drawn += f'<text {middle} font-size="{font}" fill="{ink}">{diagonal}</text>'
            yield Sprite(str(card), drawn, left + column * across, FLOOR - height * up)
