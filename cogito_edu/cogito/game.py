"""A game of Cogito Solitaire: its rounds, its history, and saving it."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from itertools import repeat
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from cogito_edu.cogito import saves
from cogito_edu.cogito.rules.dealing import first_layout, redeal
from cogito_edu.cogito.rules.layouts import IllegalMove, Layout, Move, layouts_along

RANDOM_DEALS = range(1, 1_000_000)  # short enough to read out and type


class Moment(NamedTuple):
    """A point in a game, and the move that led to it. A round opens with no move."""

    layout: Layout
    round: int
    move: Move | None


class Game:
    """A game from a deal number, from a layout (it redeals as deal 0), or from a random deal."""

    def __init__(
        self, deal: int | None = None, *, layout: Layout | None = None, scatter: bool = False
    ) -> None:
        if deal is None:
            deal = random.SystemRandom().choice(RANDOM_DEALS) if layout is None else 0
        if isinstance(deal, bool) or not isinstance(deal, Integral) or deal < 0:
            raise ValueError(f"A deal number is a whole number, 0 or more, not {deal!r}.")
        if not isinstance(layout, Layout | None):
            raise ValueError("A game starts from a Layout: read text with Layout.parse(text).")
        self._deal: int = int(deal)
        self._scatter: bool = bool(scatter)
        self._moments: list[Moment] = [Moment(layout or first_layout(self._deal), 1, None)]
        self._now: int = 0
        self._observers: list[Callable[[], None]] = []

    def __repr__(self) -> str:
        return f"<Game: deal {self.deal}, round {self.round}\n{self.layout}>"

    @property
    def deal(self) -> int:
        return self._deal

    @property
    def scatter(self) -> bool:
        return self._scatter

    @property
    def layout(self) -> Layout:
        return self._moments[self._now].layout

    @property
    def round(self) -> int:
        return self._moments[self._now].round

    @property
    def history(self) -> tuple[Moment, ...]:
        """Every moment from the deal until now."""
        return tuple(self._moments[: self._now + 1])

    @property
    def can_undo(self) -> bool:
        return self._now > 0

    @property
    def can_redo(self) -> bool:
        return self._now < len(self._moments) - 1

    def play(self, move: Move) -> None:
        self._add(Moment(self.layout.after(move), self.round, move))

    def play_all(self, moves: Sequence[Move]) -> None:
        """Play the moves as one change. If one is illegal, none is played."""
        layouts = layouts_along(self.layout, moves)[1:]
        if moves:
            self._add(*map(Moment, layouts, repeat(self.round), moves))

    def new_round(self) -> None:
        """Redeal the unsorted cards. Allowed only when all four gaps are useless."""
        if self.layout.is_won:
            raise IllegalMove("The game is won: there is nothing left to redeal.")
        if moves := self.layout.moves():
            raise IllegalMove(
                "A new round starts only when all four gaps are useless. "
                f"You can still play the {moves[0]}."
            )
        round = self.round + 1
        self._add(Moment(redeal(self.layout, self.deal, round, self.scatter), round, None))

    def undo(self) -> None:
        """Take back the last move or redeal."""
        if not self.can_undo:
            raise IllegalMove("There is nothing to undo: this is the start of the game.")
        self.go_to(self._now - 1)

    def redo(self) -> None:
        if not self.can_redo:
            raise IllegalMove("There is nothing to redo.")
        self.go_to(self._now + 1)

    def restart(self) -> None:
        """Undo everything."""
        self.go_to(0)

    def go_to(self, turn: int) -> None:
        """Undo or redo until that many turns are played. A turn is a move or a redeal."""
        if not isinstance(turn, Integral) or not 0 <= turn < len(self._moments):
            raise IllegalMove(f"This game goes from turn 0 to turn {len(self._moments) - 1}.")
        self._now = turn
        for on_change in list(self._observers):
            on_change()

    def observe(self, on_change: Callable[[], None]) -> Callable[[], None]:
        """Call `on_change` after every change. Returns the function that stops the calls."""
        self._observers.append(on_change)
        return lambda: self._observers.remove(on_change)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the whole game, with what can be redone, as JSON."""
        saves.write(Path(path), self.to_save())

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Game:
        """Read a saved game, replaying it through the rules."""
        with saves.reporting_damage(Path(path)):
            return cls.from_save(saves.read(Path(path)))

    def to_save(self) -> saves.Save:
        first, *later = self._moments
        turns = [moment.move for moment in later]
        return saves.Save(self.deal, self.scatter, first.layout, turns, self._now)

    @classmethod
    def from_save(cls, save: saves.Save) -> Game:
        game = cls(save.deal, layout=save.start, scatter=save.scatter)
        for move in save.turns:
            game.play(move) if move else game.new_round()
        game.go_to(save.played)
        return game

    def _add(self, *moments: Moment) -> None:
        self._moments[self._now + 1 :] = moments
        self.go_to(len(self._moments) - 1)
