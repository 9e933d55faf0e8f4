"""Reading what calls printed, where the start of each game is known or can be told."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from cogito_edu import bulgarian
from cogito_edu.bulgarian.rules import Piles
from cogito_edu.marking.calls import Call
from cogito_edu.sets.printed.readers import PLAIN, rows_of
from cogito_edu.sets.printed.readings import readings
from cogito_edu.sets.printed.similarity import FINAL, after, position
from cogito_edu.sets.printed.transcript import ShownGame, shown_in

ALL_OUTPUT = 1_000_000
OBSERVED = {"step": 200, "is_final": 1, "random_piles": 100}  # calls of each, in one game

_ENOUGH = 50_000  # characters, of output that had to be cut short
_USUAL = PLAIN[:2]  # most output needs no other reader


class Followed(NamedTuple):
    """The true game, and how the output differs from it. The start is round 0."""

    game: list[Piles]
    missing: list[int]  # the rounds that were not printed in their turn
    runs_on: bool

    @property
    def last(self) -> int:
        return len(self.game) - 1


class Printouts:
    """The output of several calls of one function, which are all read in the same way."""

    def __init__(self, calls: Sequence[Call]) -> None:
        self._calls = calls
        self.rows = [rows_of(_printed(call)) for call in calls]
        self._shown: dict[tuple[int, bool], dict[Piles, list[int]]] = {}

    def follow(self, number: int, start: Sequence[int]) -> Followed:
        game, positions = _played(tuple(start))
        for readers in (_USUAL, []):
            if (key := (number, not readers)) not in self._shown:
                self._shown[key] = shown_in(self.rows[number], readers)
            shown = self._shown[key]
            if not (missing := list(_out_of_turn(positions, shown))):
                break
        is_repeated = len(set(shown.get(FINAL, ()))) > 1
        return Followed(game, missing, is_repeated and self._runs_on(number, positions))

    @cached_property
    def games(self) -> list[list[ShownGame]]:
        """For each call, the games that it seems to show."""
        best: list[list[ShownGame]] = [[] for _ in self.rows]
        for readers in (_USUAL, []):
            for reading in readings(self.rows, readers):
                pairs = zip(self.rows, self._calls, strict=True)
                games = [reading.games(rows, bool(call.failure)) for rows, call in pairs]
                best = max(best, games, key=_right_rounds)
            if all(games and all(game.is_won for game in games) for games in best):
                break
        return best

    def _runs_on(self, number: int, positions: list[Piles]) -> bool:
        """A summary repeats the final position too, but no round was played for it."""
        steps = [each for each in self._calls[number].inner if each.name == "step"]
        rounds = [each.given[0] for each in steps if each.given and each.inside != "is_final"]
        plays_by_step = any(each.name == "step" for call in self._calls for each in call.inner)
        if plays_by_step and not any(_is_final(piles) for piles in rounds):
            return False
        games = (game for game in self.games[number] if game.is_won)
        return any(game.repeats for game in games if position(game.piles[0]) in positions)


def judge_call(call: Call, followed: Followed | None) -> None:
    """Complain of the game's first fault, and keep the game in the call's notes."""
    if call.failure and call.failure.kind == "SystemExit":
        call.failure = None  # one way to end a program; what it printed first decides
    if not followed:
        return
    call.notes, last = followed, followed.last
    call.size = last if last > 2 else 100 + last  # a few rounds show most
    if followed.missing:
        round = followed.missing[0]
        what = f"the piles after round {round}" if round else "the start"
        call.complaint = f"did not print {what}, `{list(followed.game[round])}`."
    elif followed.runs_on:
        when = f"after round {last}" if last else "from the start"
        call.complaint = f"played on, though the piles were final {when}."


def _printed(call: Call) -> Iterator[tuple[str, str]]:
    room = _ENOUGH
    for site, text in call.output:
        yield (
            site,
            text[: text.rfind("\n", 0, room) + 1] if call.failure and len(text) > room else text,
        )
        if call.failure and (room := room - len(text)) <= 0:
            return


@lru_cache(maxsize=64)
def _played(start: Piles) -> tuple[list[Piles], list[Piles]]:
    game = bulgarian.history(start)
    return game, list(map(position, game))


def _out_of_turn(positions: list[Piles], shown: dict[Piles, list[int]]) -> Iterator[int]:
    row = 0
    for round, piles in enumerate(positions):
        if later := [each for each in shown.get(piles, ()) if each >= row]:
            row = min(later)
        else:
            yield round


def _right_rounds(calls: list[list[ShownGame]]) -> int:
    rounds = (pair for games in calls for game in games for pair in game.rounds)
    return sum(after(before) == position(piles) for before, piles in rounds)


def _is_final(value: object) -> bool:
    return isinstance(value, list | tuple) and all(size in value for size in FINAL)
