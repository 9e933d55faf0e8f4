"""Reading the game that one call of a student's function printed."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from cogito_edu.bulgarian.rules import Piles
from cogito_edu.marking.calls import Call
from cogito_edu.running.messages import is_stop
from cogito_edu.running.serialising import deserialise
from cogito_edu.sets.printed.following import Followed, GameFrom, late_rounds, look_for, starts_in
from cogito_edu.sets.printed.readers import Rows, numbers, position, rows_of

_ENOUGH = 50_000  # characters that are read, of output that had to be cut short
_MAX_GAMES = 6  # that are followed in one call
_LEAST_GAMES = 3  # before a call is stopped, to show that it plays one after another
_remembered = lru_cache(maxsize=64)  # since each criterion asks about the same calls
_starts_in = _remembered(starts_in)


class Games(NamedTuple):
    followed: list[Followed]
    plays_for_ever: bool  # it was stopped, but only for playing one game after another


def follow(call: Call, game: Sequence[Sequence[int]], like: Followed | None = None) -> Followed:
    """Look for each position of the true game in the call's output.

    From a start that is final already, a summary looks just like a round too many. `like`, a
    longer game of the same function, tells them apart.
    """
    followed = _followed(_printed(call), tuple(map(tuple, game)))
    if like and like.last > 1 and followed.last == 0:
        usual = like.times_shown(0) + like.times_shown(-1)
        locations = {seen.location for seen in like.showings[1]}
        is_a_round = any(seen.location in locations for seen in followed.showings[0])
        is_repeated = followed.times_shown(0) >= max(usual, 2)
        followed = followed._replace(runs_on=is_a_round and is_repeated)
    if followed.runs_on and (steps := _given_to("step", call)):  # was the repeat really a round?
        stepped_from = {position(_piles(each)) for each in steps}
        followed = followed._replace(runs_on=position(followed.game[-1]) in stepped_from)
    return followed


@_remembered
def games_in(call: Call, game_from: GameFrom, cards: int) -> Games:
    """Follow the games whose starts the call played, or dealt, or else printed."""

    def followed(values: Sequence[object]) -> list[Followed]:
        valid = (each for each in map(_piles, values) if sum(each) == cards and min(each) > 0)
        starts = list({position(piles): piles for piles in valid}.values())[:_MAX_GAMES]
        return [follow(call, game_from(list(start))) for start in starts]

    games = followed(_given_to("play", call))
    if not games:
        dealt = followed([each.value for each in call.inner if each.name == "random_piles"])
        games = [game for game in dealt if len(game.missing) <= game.last / 2]
        games = games or followed(_starts_in(_printed(call), game_from, cards)) or dealt[-1:]
    is_endless = is_stop(call.record.failure, "endless-printing", "endless-input")
    for_ever = is_endless and len(games) >= _LEAST_GAMES
    return Games(games[:-1] if for_ever else games, for_ever)


@_remembered
def numbers_by_line(call: Call) -> list[Piles]:
    """List the whole numbers on each line that the call printed."""
    return [numbers(row.text) for row in _printed(call)]


def _given_to(part: str, call: Call) -> list[object]:
    """List the first argument of each call of the part, unless `is_final` made that call."""
    inner = (each for each in call.record.inner if each.name == part and each.inside != "is_final")
    return [deserialise(each.given[0]) for each in inner if each.given]


@_remembered
def _followed(rows: Rows, game: tuple[Piles, ...]) -> Followed:
    followed = look_for(list(game), rows)
    return followed._replace(runs_on=bool(late_rounds(followed, rows)))


@_remembered
def _printed(call: Call) -> Rows:
    rows = rows_of(call.output)
    ends = accumulate(len(row.text) + 1 for row in rows)
    return tuple(rows[: bisect_left(list(ends), _ENOUGH)] if call.record.failure else rows)


def _piles(value: object) -> Piles:
    """Convert a student's value to piles, or to no piles if it is something else."""
    if isinstance(value, list | tuple) and all(type(size) in (int, float) for size in value):
        return () if any(size % 1 for size in value) else tuple(map(int, value))
    return ()
