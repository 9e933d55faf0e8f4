"""Plots of Bulgarian Solitaire. Each draws on `ax`, or on a new figure, and returns its axes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, count
from typing import TYPE_CHECKING

from cogito_edu import bulgarian
from cogito_edu.bulgarian.analysis import listable
from cogito_edu.bulgarian.rules import CARDS, Piles

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["cycles", "dealing", "game", "rounds", "tree"]

MAX_TREE = 12  # cards, whose 77 positions fill a page
PILES_ON_A_LINE = 6  # in a box of that tree

# From Okabe and Ito's palette, whose colours stay apart in every kind of colour blindness.
BLUE, ORANGE, GREEN, SKY, GREY = "#0072b2", "#e69f00", "#009e73", "#56b4e9", "#777777"


def rounds(total: int = CARDS, *, gardens: bool = False, ax: Axes | None = None) -> Axes:
    """How many positions take each number of rounds; with `gardens`, Gardens of Eden stand out."""
    taken = bulgarian.all_rounds(total)
    ax = _labelled(
        ax, f"All {len(taken):,} positions of {total} cards", _rounds_label(total), "Positions"
    )
    everyone = Counter(taken.values())
    ax.bar(list(everyone), list(everyone.values()), color=BLUE, label="Can follow another position")
    if gardens:
        starts = Counter(taken[position] for position in bulgarian.gardens_of_eden(total))
        ax.bar(list(starts), list(starts.values()), color=ORANGE, label="Garden of Eden")
        ax.legend(frameon=False)
    return ax


def game(piles: Iterable[int], *, ax: Axes | None = None) -> Axes:
    """Pile sizes through one game. Each line is one pile, from the round it is made."""
    positions = bulgarian.history(piles)
    ax = _labelled(ax, f"One game with {sum(positions[0])} cards", "Round", "Cards in the pile")
    dealt = [(0, size) for size in positions[0]]
    made = [(round, position[-1]) for round, position in enumerate(positions) if round]
    for births, marker, colour, label in [
        (dealt, "s", BLUE, "A pile at the start"),
        (made, "o", ORANGE, "A new pile"),
    ]:
        for born, size in births:
            age = min(size, len(positions) - 1 - born)
            ax.plot([born, born + age], [size, size - age], color=colour, linewidth=1)
        _scatter(ax, births, marker, colour, label)
    ax.set_ylim(bottom=0)
    ax.legend(frameon=False)
    return ax


def dealing(total: int = CARDS, *, ax: Axes | None = None) -> Axes:
    """For the three ways of dealing, the exact share of games that are over by each round."""
    chances = {way: bulgarian.chances(way, total) for way in bulgarian.WAYS}
    ax = _labelled(
        ax, f"Three ways to deal {total} cards", _rounds_label(total), "Share of games so far (%)"
    )
    styles = [(BLUE, "-"), (ORANGE, "--"), (GREEN, ":")]
    for (way, shares), (colour, dashes) in zip(chances.items(), styles, strict=True):
        mean = sum(length * share for length, share in enumerate(shares))
        so_far = [100 * share for share in accumulate(shares)]
        ax.plot(so_far, dashes, color=colour, linewidth=2, label=f"{way}: mean {mean:.1f} rounds")
    ax.set_ylim(bottom=0)
    ax.legend(frameon=False)
    return ax


def cycles(up_to: int = 30, *, ax: Axes | None = None) -> Axes:
    """The lengths of the cycles that each total of cards can end in."""
    totals = range(1, listable(up_to) + 1)
    lengths = sorted({(total, len(cycle)) for total in totals for cycle in bulgarian.cycles(total)})
    ax = _labelled(ax, "How games end", "Cards", "Positions in the cycle")
    _scatter(ax, [end for end in lengths if end[1] > 1], "o", BLUE, "Goes round for ever")
    _scatter(ax, [end for end in lengths if end[1] == 1], "^", ORANGE, "Ends in a final position")
    ax.set_ylim(bottom=0)
    ax.legend(frameon=False)
    return ax


def tree(total: int = 6, *, ax: Axes | None = None) -> Axes:
    """Every position of a small total, each with an arrow to the next."""
    if isinstance(total, int) and total > MAX_TREE:
        raise ValueError(f"That tree is too large to read: the limit is {MAX_TREE} cards.")
    before, depths = bulgarian.tree(total), bulgarian.all_rounds(total)
    spots = _tree_spots(before, depths, bulgarian.cycles(total))
    wide, high = (max(along) + 1 for along in zip(*spots.values(), strict=True))
    size = (max(7, 0.95 * wide), 1.6 + 0.48 * high)
    ax = _labelled(ax, f"Every position of {total} cards", _rounds_label(total), "Positions", size)
    kinds = {"Garden of Eden": (ORANGE, "square"), "On the way": ("white", "round")}
    kinds["Final, or in a cycle"] = (SKY, "round")
    garden, between, end = kinds.values()
    boxes = {}
    for position, (x, y) in spots.items():
        colour, shape = end if x == 0 else between if before[position] else garden
        box = {"boxstyle": shape, "facecolor": colour, "edgecolor": GREY}
        label = ax.text(x, y, _name(position), ha="center", va="center", size=8, bbox=box)
        boxes[position] = label.get_bbox_patch()
    for later, earlier_ones in before.items():
        for earlier in set(earlier_ones) - {later}:
            # The arrow that closes a cycle bends, to pass the positions in between.
            climb = spots[later][1] - spots[earlier][1]
            bend = 1.5 / (1 - climb) if depths[earlier] == 0 and climb < 0 else 0
            arrow = {"arrowstyle": "->", "color": GREY, "connectionstyle": f"arc3,rad={bend}"}
            ends = {"patchA": boxes[earlier], "patchB": boxes[later]}
            ax.annotate("", spots[later], spots[earlier], arrowprops=arrow | ends, zorder=1)
    for kind, (colour, _) in kinds.items():
        ax.plot([], [], "s", color=colour, markeredgecolor=GREY, label=kind)
    ax.set(xlim=(wide - 0.4, -0.9), ylim=(high - 0.4, -1.5), yticks=[], xticks=range(int(wide)))
    ax.legend(frameon=False, ncols=3, loc="upper left", fontsize="small")
    return ax


def _tree_spots(
    before: dict[Piles, list[Piles]], depths: dict[Piles, int], ends: list[list[Piles]]
) -> dict[Piles, tuple[int, float]]:
    """Give each branch tip a line of its own, and centre each position on those before it."""
    spots: dict[Piles, tuple[int, float]] = {}
    free_lines = count()

    def place(position: Piles) -> float:
        lines = [place(earlier) for earlier in before[position] if depths[earlier]]
        line = (lines[0] + lines[-1]) / 2 if lines else next(free_lines)
        spots[position] = (depths[position], line)
        return line

    for cycle in ends:
        for position in cycle:
            place(position)
    return spots


def _name(position: Piles) -> str:
    """Write the sizes, on two lines if one would be too wide."""
    half = (len(position) + 1) // 2 if len(position) > PILES_ON_A_LINE else len(position)
    return "\n".join(
        " ".join(map(str, part)) for part in (position[:half], position[half:]) if part
    )


def _scatter(ax: Axes, points: list[tuple[int, int]], marker: str, colour: str, label: str) -> None:
    if points:
        ax.plot(*zip(*points, strict=True), marker, color=colour, markersize=5, label=label)


def _rounds_label(total: int) -> str:
    ends = len(bulgarian.cycles(total)[0]) == 1
    return "Rounds to reach the final position" if ends else "Rounds to reach a cycle"


def _labelled(
    ax: Axes | None, title: str, x: str, y: str, size: tuple[float, float] = (7, 3.2)
) -> Axes:
    # A browser's Python must fetch matplotlib, so a lesson waits for it only once it draws.
    from matplotlib import pyplot, ticker

    if ax is None:
        ax = pyplot.figure(figsize=size, layout="constrained").add_subplot()
    ax.set(title=title, xlabel=x, ylabel=y)
    ax.spines[["top", "right"]].set_visible(False)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(ticker.MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    return ax
