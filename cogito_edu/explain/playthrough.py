"""A whole game of Bulgarian Solitaire, worked out so that any round can be shown."""

from collections.abc import Iterable
from math import isqrt

from cogito_edu.bulgarian import rules
from cogito_edu.explain.frames import Frame
from cogito_edu.explain.piles import MOST_CARDS_DRAWN, Cards, Pile, PilesScene, numbered, sizes_text
from cogito_edu.words import counted

MOST_ROUNDS_SHOWN = 240  # the browser is sent every frame at once


class Playthrough:
    """All rounds of a game. Round 0 is the start; the last is final, or closes the cycle."""

    def __init__(self, piles: Iterable[int]) -> None:
        self.positions = rules.history(piles)
        self.total = sum(self.positions[0])
        self.cycle_entered: int | None = None
        if not rules.is_final(self.positions[-1]):
            self.cycle_entered = rules.cycle_entered(self.positions)
            self.positions.append(rules.step(self.positions[-1]))
        self.rounds = len(self.positions) - 1

        self._cards = [numbered(self.positions[0])]
        while self.total <= MOST_CARDS_DRAWN and len(self._cards) <= self.rounds:
            self._cards.append(_after_a_round(self._cards[-1]))

    def rounds_shown(self) -> list[int]:
        """List every round or, in a long game, evenly spaced ones and both ends of the cycle."""
        spaced = range(0, self.rounds, 1 + self.rounds // MOST_ROUNDS_SHOWN)
        return sorted({*spaced, self.cycle_entered or 0, self.rounds})

    def frame(self, round: int, tallest_first: bool = False) -> Frame:
        cards = self._cards[round] if round < len(self._cards) else numbered(self.positions[round])
        piles = [Pile(pile) for pile in cards]
        if round:
            piles[-1] = Pile(cards[-1], "new")
        if tallest_first:
            piles.sort(key=lambda pile: -len(pile.cards))
        when = f"Round {round:,}" if round else "Start"
        caption = f"{when}: {sizes_text(len(pile.cards) for pile in piles)}. {self.notice(round)}"
        return Frame(caption.strip(), PilesScene(tuple(piles)))

    def notice(self, round: int) -> str:
        """Say that this round is final, or begins or closes the cycle. Otherwise return ""."""
        if self.cycle_entered is None:
            if round < self.rounds:
                return ""
            return f"This is the final position: {staircase(len(self.positions[-1]))}."
        length = counted(self.rounds - self.cycle_entered, "round")
        if round == self.cycle_entered:
            return f"The game enters a cycle here: these sizes come back after {length}."
        if round == self.rounds:
            earlier = f"in round {self.cycle_entered:,}" if self.cycle_entered else "at the start"
            return f"The same sizes as {earlier}, so this cycle of {length} repeats for ever."
        return ""

    def outcome(self) -> str:
        first = self.positions[0]
        start = sizes_text(first) if len(first) > 1 else f"one pile of {first[0]:,}"
        if self.cycle_entered is None:
            return f"From {start} the final position is reached in {counted(self.rounds, 'round')}."
        length = counted(self.rounds - self.cycle_entered, "round")
        return (
            f"From {start} the game enters a cycle of {length} after "
            f"{counted(self.cycle_entered, 'round')}. It never ends."
        )


def steps_in(total: int) -> int:
    """The most steps that a staircase of 1, 2, 3 and so on can have, with this many cards."""
    return (isqrt(8 * total + 1) - 1) // 2


def staircase(steps: int) -> str:
    return "one pile of 1" if steps == 1 else f"one pile of each size from 1 to {steps}"


def _after_a_round(piles: tuple[Cards, ...]) -> tuple[Cards, ...]:
    """Do `rules.step`, keeping track of which card goes where."""
    return (*(pile[:-1] for pile in piles if len(pile) > 1), [pile[-1] for pile in piles])
