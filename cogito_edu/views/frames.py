"""An explainer's frames as pictures: packed for the browser, or one of them as a still."""

import textwrap
from collections.abc import Sequence
from html import escape

from cogito_edu.explain.frames import Frame
from cogito_edu.explain.piles import Diagonals, PilesScene
from cogito_edu.explain.table import Table
from cogito_edu.explain.watching.snapshot import Snapshot
from cogito_edu.views import cards, layout_picture
from cogito_edu.views.code_picture import draw_snapshot
from cogito_edu.views.diagonals_picture import draw_diagonals
from cogito_edu.views.picture import Picture, Sprite
from cogito_edu.views.piles_picture import draw_piles

PANEL_GAP = 8  # as in stepper.css


def panels(scene: object) -> tuple[Picture, ...]:
    """Draw a scene, as pictures that lie side by side where there is room."""
    match scene:
        case PilesScene():
            return (draw_piles(scene),)
        case Diagonals():
            return (draw_diagonals(scene),)
        case Table():
            return (layout_picture.draw(scene),)
        case Snapshot():
            return draw_snapshot(scene)
    raise ValueError(f"There is no way to draw a scene that is a {type(scene).__name__}.")


def pack(frames: Sequence[Frame]) -> dict[str, object]:
    """Make the `PackedFrames` of stepper.js. Each drawing and each sprite is sent only once."""
    sprites: dict[Sprite, int] = {}
    drawings: dict[str, int] = {}

    def packed(picture: Picture) -> tuple[float, float, list[int]]:
        numbers = [sprites.setdefault(sprite, len(sprites)) for sprite in picture.sprites]
        return picture.width, picture.height, numbers

    packed_frames = [
        (caption, str(scene), list(map(packed, panels(scene)))) for caption, scene in frames
    ]
    placed = [(key, drawings.setdefault(svg, len(drawings)), x, y) for key, svg, x, y in sprites]
    return {"drawings": list(drawings), "sprites": placed, "frames": packed_frames}


def still_html(title: str, frame: Frame) -> str:
    picture = _joined(panels(frame.scene)).img(str(frame.scene))
    return f"<p><b>{escape(title)}</b></p>{picture}<p>{escape(frame.caption)}</p>"


def still_svg(title: str, frame: Frame) -> str:
    """Draw a frame as an SVG file, with its title above it and its caption below."""
    margin, row, letter = 16, 22, 9  # a line's height and a letter's width
    picture = _joined(panels(frame.scene))
    letters = int(picture.width / letter)
    heading, caption = textwrap.wrap(title, letters - 6), textwrap.wrap(frame.caption, letters)
    top = margin + row * len(heading) + 6
    below = top + picture.height + 6
    width, height = picture.width + 2 * margin, below + row * len(caption) + margin

    def lines(texts: list[str], y: float, weight: int) -> list[Sprite]:
        style = f'y="16" font-size="16" font-weight="{weight}" fill="{cards.BLACK}"'
        return [
            Sprite(text, f"<text {style}>{escape(text)}</text>", margin, y + number * row)
            for number, text in enumerate(texts)
        ]

    sprites = [
        *lines(heading, margin, 700),
        *_moved(picture, margin, top),
        *lines(caption, below, 400),
    ]
    return Picture(width, height, (_paper(width, height, "#fff"), *sprites)).svg()


def _joined(pictures: Sequence[Picture]) -> Picture:
    """Join panels into one picture, on a background that is legible in any theme."""
    if len(pictures) == 1:
        return pictures[0]
    sprites: list[Sprite] = []
    width, height = 0.0, max(picture.height for picture in pictures)
    for picture in pictures:
        sprites += [
            _paper(picture.width, height, "#f4f5f7")._replace(x=width),
            *_moved(picture, width, 0),
        ]
        width += picture.width + PANEL_GAP
    return Picture(width - PANEL_GAP, height, tuple(sprites))


def _moved(picture: Picture, right: float, down: float) -> list[Sprite]:
    return [sprite._replace(x=sprite.x + right, y=sprite.y + down) for sprite in picture.sprites]


def _paper(width: float, height: float, colour: str) -> Sprite:
    return Sprite("paper", f'<rect width="{width:g}" height="{height:g}" rx="8" fill="{colour}"/>')
