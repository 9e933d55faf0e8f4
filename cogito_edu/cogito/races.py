"""Racing strategies: each plays the same games, and the fewest rounds win."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from numbers import Integral
from statistics import fmean
from traceback import extract_tb

from cogito_edu.cogito import bots
from cogito_edu.cogito.bots import Strategy
from cogito_edu.cogito.game import Game
from cogito_edu.cogito.rules.cards import DECK
from cogito_edu.cogito.rules.dealing import redeal
from cogito_edu.cogito.rules.layouts import FULL_ROW, ROWS, Layout, Move
from cogito_edu.running.frames import is_students
from cogito_edu.running.stopping import Stopped, within_steps

MAX_GAMES = 10_000  # minutes of work for a simple strategy; more is likely to be a slip
MAX_ROUNDS = 100  # far more than random play needs
MAX_MOVES = 2000  # in one round; only kings that go back and forth reach it
MAX_STEPS = 5_000_000  # of Python for one move, leaving aside the coach's
_UNCOUNTED = ("cogito_edu.cogito.coach", "numpy")


@dataclass(frozen=True, repr=False)
class Race:
    """For each strategy's name, its rounds in each game (None if not won), and what stopped it."""

    rounds: dict[str, list[int | None]]
    faults: dict[str, str]

    def mean(self, name: str) -> float:
        """Return the strategy's mean rounds, which is infinite if it was stopped."""
        return fmean(float("inf") if rounds is None else rounds for rounds in self.rounds[name])

    def __repr__(self) -> str:
        width = max(map(len, ["strategy", *self.rounds]))
        lines = [f"{'strategy':<{width}}  games  mean rounds  won in one round  most rounds"]
        for name in sorted(self.rounds, key=self.mean):
            if name in self.faults:
                lines.append(f"{name:<{width}}  stopped")
                continue
            rounds = self.rounds[name]
            lines.append(
                f"{name:<{width}}  {len(rounds):5}  {self.mean(name):11.2f}"
                f"  {rounds.count(1) / len(rounds):16.0%}  {max(filter(None, rounds)):11}"
            )
        notes = [f"\n{name} was stopped in {fault}" for name, fault in self.faults.items()]
        return "\n".join(lines + notes)


def race(
    strategies: Strategy | Iterable[Strategy] | Mapping[str, Strategy],
    starts: Iterable[int | Layout] = range(1, 11),
    *,
    scatter: bool = False,
) -> Race:
    """Let each strategy play each start, a deal number or a layout, until it wins.

    A strategy that fails, cheats or never ends is stopped, and the others race on.
    """
    named = _named(strategies)
    games = _games(starts, scatter)
    result = Race({name: [None] * len(games) for name in named}, {})
    for name, strategy in named.items():
        for number, game in enumerate(games):
            game.restart()
            try:
                result.rounds[name][number] = _play(strategy, game)
            except _Fault as fault:
                result.faults[name] = f"game {number + 1}, round {game.round}: {fault}"
                break
    return result


def redeals(
    sorted_counts: Iterable[int], games: int = 20, *, scatter: bool = False
) -> list[Layout]:
    """Make layouts that open a new round with so many cards sorted in each row."""
    counts = list(sorted_counts) if isinstance(sorted_counts, Iterable) else []
    if len(counts) != ROWS or not all(_is_within(count, 0, FULL_ROW) for count in counts):
        raise ValueError(f"Give {ROWS} sorted counts from 0 to {FULL_ROW}, not {sorted_counts!r}.")
    if not _is_within(games, 1, MAX_GAMES):
        raise ValueError(f"Ask for 1 to {MAX_GAMES:,} games, not {games!r}.")
    suits = [DECK[first : first + FULL_ROW] for first in range(0, len(DECK), FULL_ROW)]
    ended = Layout(tuple((*s[:n], None, *s[n:]) for s, n in zip(suits, counts, strict=True)))
    return [redeal(ended, deal, 2, scatter) for deal in range(games)]


def _is_within(number: object, least: int, most: int) -> bool:
    return isinstance(number, Integral) and least <= int(number) <= most


class _Fault(Exception):
    """Why a strategy is out of the race."""


def _named(
    strategies: Strategy | Iterable[Strategy] | Mapping[str, Strategy],
) -> dict[str, Strategy]:
    if isinstance(strategies, Mapping):
        named = {str(name): strategy for name, strategy in strategies.items()}
    else:
        named = {}
        for strategy in strategies if isinstance(strategies, Iterable) else [strategies]:
            name = getattr(strategy, "__name__", "strategy")
            named[f"{name} {len(named) + 1}" if name in named else name] = strategy
    if not named or not all(map(callable, named.values())):
        raise ValueError("A race needs strategies: give the functions' names, without brackets.")
    return named


def _games(starts: Iterable[int | Layout], scatter: bool) -> list[Game]:
    listed = list(islice(starts, MAX_GAMES + 1)) if isinstance(starts, Iterable) else []
    if not 0 < len(listed) <= MAX_GAMES:
        raise ValueError(
            "A race needs a list of deal numbers or layouts, such as range(1, 11), "
            f"and at most {MAX_GAMES:,} of them."
        )
    if None in listed:  # Game would take it as a wish for a random deal
        raise ValueError("A deal number is a whole number, 0 or more, not None.")
    return [
        Game(number, layout=start, scatter=scatter)
        if isinstance(start, Layout)
        else Game(start, scatter=scatter)
        for number, start in enumerate(listed)
    ]


def _play(strategy: Strategy, game: Game) -> int:
    moves = 0
    while not game.layout.is_won:
        if game.layout.is_stuck:
            if game.round == MAX_ROUNDS:
                raise _Fault("it has still not won.")
            game.new_round()
            moves = 0
        elif moves == MAX_MOVES:
            raise _Fault(
                f"it made {MAX_MOVES:,} moves, sending kings back and forth between leftmost "
                "places. Choose from bots.useful_moves(layout), which leaves those moves out."
            )
        else:
            game.play(_ask(strategy, game.layout))
            moves += 1
    return game.round


def _ask(strategy: Strategy, layout: Layout) -> Move:
    try:
        move = _within_step_limit(strategy, layout)
    except Stopped:
        raise _Fault("it never chose a move. Is there a loop that cannot end?") from None
    except (Exception, SystemExit) as error:
        raise _Fault(f"it raised {type(error).__name__}: {error}{_where(error)}") from error
    if move is None:
        raise _Fault("it returned None, not a move. Does every path end in a return?")
    if why := layout.why_not(move):
        raise _Fault(f"it returned an illegal move. {why}")
    return move


def _where(error: BaseException) -> str:
    """Describe the last line of the player's own code that the error passed through."""
    theirs = [each for each in extract_tb(error.__traceback__) if is_students(each.filename)]
    if not theirs:
        return ""
    last = theirs[-1]
    return f"\n  on line {last.lineno}, in {last.name}" + (f": {last.line}" if last.line else "")


def _within_step_limit(strategy: Strategy, layout: Layout) -> Move:
    """Call the strategy, limiting steps and not seconds, so that every machine agrees."""
    if getattr(strategy, "__module__", None) == bots.__name__:
        return strategy(layout)
    return within_steps(lambda: strategy(layout), MAX_STEPS, _UNCOUNTED)
