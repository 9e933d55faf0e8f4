"""The scene of a Cogito explainer: a layout, with places lit and arrows drawn."""

from collections.abc import Sequence
from typing import NamedTuple

from cogito_edu.cogito.chains import Link
from cogito_edu.cogito.rules.layouts import Layout, Move, Place, layouts_along, place_name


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


def link_arrows(links: Sequence[Link], blocked: bool = False) -> tuple[Arrow, ...]:
    """Make a numbered arrow for each link. With `blocked`, the last is crossed out."""
    return tuple(
        Arrow(link.at, link.wants or link.at, str(number), blocked and number == len(links))
        for number, link in enumerate(links, 1)
    )


def move_arrows(layout: Layout, moves: Sequence[Move]) -> tuple[Arrow, ...]:
    """Make a numbered arrow for each move, from where its card lies when its turn comes."""
    turns = enumerate(zip(layouts_along(layout, moves), moves, strict=False), 1)
    return tuple(Arrow(then.place_of(card), to, str(n)) for n, (then, (card, to)) in turns)
