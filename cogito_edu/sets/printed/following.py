"""Comparing what was printed with the true game."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from cogito_edu.bulgarian.rules import Piles
from cogito_edu.marking.calls import Call
from cogito_edu.running.messages import is_stop
from cogito_edu.sets.printed.games import Rule, ShownGame, best_channel, channels, goal_lines
from cogito_edu.sets.printed.readers import (
    USUAL,
    PrintedRow,
    Sighting,
    numbers,
    position,
    readers_for,
    rows_of,
    shown_in,
)

_ENOUGH = 50_000  # characters that are read, of output that had to be cut short
_MAX_GAMES = 6  # that are followed in one call
_REMEMBERED = 64  # calls, since each criterion asks about the same ones


class Followed(NamedTuple):
    """The true game, and how the output differs from it. The start is round 0."""

    game: list[Piles]
    missing: list[int]  # the rounds that were not printed in their turn
    showings: list[list[Sighting]]  # of each round's position, anywhere in the output
    runs_on: bool = False

    @property
    def last(self) -> int:
        return len(self.game) - 1


class Games(NamedTuple):
    followed: list[Followed]
    plays_for_ever: bool  # it was stopped, but only for playing one game after another


def follow(call: Call, game: Sequence[Sequence[int]], like: Followed | None = None) -> Followed:
    """Look for each position of the true game in the call's output.

    From a start that is final already, a summary looks just like a round too many. `like`, a
    longer game of the same function, tells them apart.
    """
    followed = _followed(_printed(call), tuple(map(tuple, game)))
    runs_on = followed.runs_on
    if like and not followed.last:
        usual = _rows_showing(like, 0) + _rows_showing(like, -1) - 1
        sites = [{seen.site for seen in each} for each in (*followed.showings, *like.showings)]
        runs_on = _rows_showing(followed, 0) > max(usual, 1) and bool(sites[0] & sites[-2])
    steps = [each for each in call.inner if each.name == "step" and each.inside != "is_final"]
    final = position(followed.game[-1])
    if runs_on and steps:  # then the repeat is a round only if one was played for it
        runs_on = any(position(_piles(each.given[0])) == final for each in steps if each.given)
    return followed._replace(runs_on=runs_on)


def games_in(call: Call, game_from: Callable[[list[int]], Any], cards: int) -> Games:
    """Follow the games whose starts the call played, or dealt, or else printed."""

    def followed(values: Sequence[object]) -> list[Followed]:
        valid = (each for each in map(_piles, values) if sum(each) == cards and min(each) > 0)
        starts = list({position(piles): piles for piles in valid}.values())[:_MAX_GAMES]
        return [follow(call, game_from(list(start))) for start in starts]

    games = followed([each.given[0] for each in call.inner if each.name == "play" and each.given])
    if not games:
        dealt = followed([each.value for each in call.inner if each.name == "random_piles"])
        games = [game for game in dealt if len(game.missing) <= game.last / 2]
        games = games or followed(_starts(_printed(call), _rule(game_from, cards))) or dealt[-1:]
    if is_stop(call.record.failure, "endless-printing", "endless-input") and len(games) > 2:
        return Games(games[:-1], plays_for_ever=True)
    return Games(games, plays_for_ever=False)


def numbers_by_line(call: Call) -> list[Piles]:
    """The whole numbers on each line that the call printed."""
    return [numbers(row.text) for row in _printed(call)]


def look_for(game: Sequence[Piles], rows: Sequence[PrintedRow]) -> Followed:
    """The rare formats are tried only if the usual ones leave something missing or untidy."""
    for readers in (USUAL, ()):
        shown = shown_in(rows, readers)
        showings = [shown.get(position(piles), []) for piles in game]
        missing = list(_out_of_turn(showings, rows))
        if not missing and not any(all(0 in seen.piles for seen in each) for each in showings):
            break
    return Followed(list(game), missing, showings)


def _out_of_turn(showings: list[list[Sighting]], rows: Sequence[PrintedRow]) -> Iterator[int]:
    found: list[int] = []
    for round, each in enumerate(showings):
        later = [seen.row for seen in each if not found or seen.row >= found[-1]]
        if found and round == len(showings) - 1:
            banners = goal_lines(rows[found[0] : found[-1]], each[0].piles if each else ())
            later = [row for row in later if rows[row] not in banners]
        if later:
            found.append(min(later))
        else:
            yield round


@lru_cache(maxsize=_REMEMBERED)
def _followed(rows: tuple[PrintedRow, ...], game: tuple[Piles, ...]) -> Followed:
    followed = look_for(game, rows)
    if _rows_showing(followed, -1) < 2:
        return followed
    positions = list(map(position, game))
    following = dict(pairwise([*positions, positions[-1]]))
    shown = _shown_games(rows, lambda piles: following.get(position(piles), ()))
    won = (each for each in shown if position(each.last) == positions[-1])
    return followed._replace(runs_on=any(each.repeats for each in won))


@lru_cache(maxsize=_REMEMBERED)
def _starts(rows: tuple[PrintedRow, ...], after: Rule) -> list[Piles]:
    """Where no one channel shows a game, the start is the first position that any reader sees."""
    starts = [position(game.piles[0]) for game in _shown_games(rows, after)]
    if any(map(after, starts)):
        return starts
    shown = shown_in(rows)
    unfinished = [piles for piles in shown if after(piles) not in ((), piles)]
    return sorted(unfinished, key=lambda piles: shown[piles][0].row)[:1]


def _shown_games(rows: tuple[PrintedRow, ...], after: Rule) -> list[ShownGame]:
    games: list[ShownGame] = []
    for readers in (USUAL, readers_for(rows)):
        channel = best_channel(channels([rows], readers), after)
        games = channel.games(rows, after) if channel else []
        if games and all(after(a) == position(b) for a, b in pairwise(games[0].piles)):
            break
    return games


@lru_cache(maxsize=_REMEMBERED)
def _rule(game_from: Callable[[list[int]], Any], cards: int) -> Rule:
    @cache
    def after(piles: Piles) -> Piles:
        if sum(piles) != cards or min(piles) < 0:
            return ()
        return position(tuple(game_from(list(filter(None, piles)))[:2][-1]))

    return after


def _rows_showing(followed: Followed, round: int) -> int:
    return len({seen.row for seen in followed.showings[round]})


def _printed(call: Call) -> tuple[PrintedRow, ...]:
    return _rows(tuple(map(tuple, call.output)), _ENOUGH if call.record.failure else None)


@lru_cache(maxsize=_REMEMBERED)
def _rows(output: tuple[tuple[str, str], ...], room: int | None) -> tuple[PrintedRow, ...]:
    rows = rows_of(output)
    return tuple(row for row in rows if room is None or (room := room - len(row.text) - 1) > 0)


def _piles(value: object) -> Piles:
    """A student's value as piles, or no piles if it is something else."""
    if isinstance(value, list | tuple) and all(type(size) in (int, float) for size in value):
        return () if any(size % 1 for size in value) else tuple(map(int, value))
    return ()
