"""Drawing a card and the felt that it lies on, as pieces of SVG."""

from cogito_edu.cogito.rules.cards import KING, RANKS, Card
from cogito_edu.views.picture import Sprite

WIDTH, HEIGHT = 52, 74

FELT = "#17573f"
CHALK = "#cfe8db"  # lines and lettering on the felt
GOLD = "#ffd24a"
PAPER = "#fffefa"
BLUE = "#27519e"
RED = "#c4182b"
BLACK = "#1b1d24"

# Suits are paths, because fonts differ and phones turn the characters into emoji.
# Each is 20 units across, centred on the origin.
_PIPS = {
    "S": "M0-10C3-6 9-3 9 2c0 5-6 6-8 2q0 4 3 6h-8q3-2 3-6c-2 4-8 3-8-2 0-5 6-8 9-12",
    "H": "M0 10C-3 5-9.5 1-9.5-4c0-6 8-7 9.5-1C1.5-11 9.5-10 9.5-4 9.5 1 3 5 0 10",
    "D": "M0-10.5Q3.5-5 8 0 3.5 5 0 10.5-3.5 5-8 0q4.5-5 8-10.5",
    "C": "M-4 10q3-2 3.2-6.5A4.6 4.6 0 1 1-3.2-2.3a4.6 4.6 0 1 1 6.4 0"
    "A4.6 4.6 0 1 1 .8 3.5Q1 8 4 10",
}
_INKS = {"S": BLACK, "H": RED, "D": RED, "C": BLACK}


def felt(width: float, height: float) -> Sprite:
    """Draw the table top. As a picture's own background, it keeps a still legible in any theme."""
    return Sprite("felt", f'<rect width="{width:g}" height="{height:g}" rx="12" fill="{FELT}"/>')


def back(width: float = WIDTH, height: float = HEIGHT, colour: str = BLUE) -> str:
    """A card lying face down, of any size."""
    return (
        f'<rect width="{width:g}" height="{height:g}" rx="{min(width, height) / 8:.2g}" '
        f'fill="{colour}" stroke="{PAPER}" stroke-width="1.5"/>'
    )


def face(card: Card, paper: str = PAPER) -> str:
    """A card lying face up. Its picture must also hold the `SUIT_SHAPES` sprite."""
    ink = f' fill="{RED}"' if _INKS[card.suit] == RED else ""
    squeeze = ' textLength="27" lengthAdjust="spacingAndGlyphs"' if card.rank == 10 else ""
    crown = '<use href="#cogito-crown"/>' if card.rank == KING else ""
    return (
        f'<use href="#cogito-{card.suit}" fill="{paper}"/>{crown}'
        f'<text x="4" y="25" font-size="25" font-weight="600"{ink}{squeeze}>'
        f"{RANKS[card.rank]}</text>"
    )


def _blank(suit: str) -> str:
    """Draw a card without its rank. Its paper takes the colour of the `<use>` that shows it."""
    return (
        f'<g id="cogito-{suit}">'
        f'<rect y="2" width="{WIDTH}" height="{HEIGHT}" rx="6" fill="#0005"/>'
        f'<rect width="{WIDTH}" height="{HEIGHT}" rx="6"/><g fill="{_INKS[suit]}">'
        f'<use href="#cogito-pip-{suit}" transform="translate(41 16)scale(.75)"/>'
        f'<use href="#cogito-pip-{suit}" transform="translate(26 53)scale(1.5)"/></g></g>'
        f'<path id="cogito-pip-{suit}" d="{_PIPS[suit]}"/>'
    )


SUIT_SHAPES = Sprite(
    "suit shapes",
    f"<defs>{''.join(map(_blank, _PIPS))}"
    '<path id="cogito-crown" d="M19 38l-2-8 5 3 4-5 4 5 5-3-2 8z" fill="#d99a00"/></defs>',
)
