"""The scene of a Cogito explainer: a layout, with places lit and arrows drawn."""

from typing import NamedTuple

from cogito_edu.cogito.rules import Layout, Place, place_name


class Arrow(NamedTuple):
    start: Place
    end: Place
    label: str = ""  # the move's number in its chain
    blocked: bool = False


class Table(NamedTuple):
    layout: Layout
    lit: tuple[Place, ...] = ()
    arrows: tuple[Arrow, ...] = ()

    def __str__(self) -> str:
        arrows = (
            f"{place_name(arrow.start)} {'-x' if arrow.blocked else '->'} {place_name(arrow.end)}"
            for arrow in self.arrows
        )
        return "\n".join([str(self.layout), *arrows])
