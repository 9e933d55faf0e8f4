"""A picture made of keyed SVG sprites. The same sprites feed a live widget and its still copy."""

from base64 import b64encode
from html import escape
from typing import NamedTuple


class Sprite(NamedTuple):
    """SVG drawn with its origin at (x, y). One that keeps its key glides between pictures."""

    key: str
    svg: str
    x: float = 0
    y: float = 0


class Picture(NamedTuple):
    """Sprites from back to front. As JSON it is the nested list that `picture.js` paints."""

    width: float
    height: float
    sprites: tuple[Sprite, ...]

    def svg(self) -> str:
        drawn = "".join(
            f'<g transform="translate({x:g} {y:g})">{svg}</g>' for _, svg, x, y in self.sprites
        )
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {self.width:g} {self.height:g}"'
            f' width="{self.width:g}" font-family="system-ui, sans-serif">{drawn}</svg>'
        )

    def img(self, alt: str) -> str:
        """Return it as an `<img>`, the one form of SVG that an untrusted notebook shows."""
        data = b64encode(self.svg().encode()).decode()
        return (
            f'<img alt="{escape(alt)}" style="max-width:100%" '
            f'src="data:image/svg+xml;base64,{data}">'
        )
