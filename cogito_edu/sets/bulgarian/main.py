from cogito_edu import Call, Calls
from cogito_edu.sets.printed import games_in

from .is_final import GOAL  # noqa: F401 (the statement quotes it)
from .piles import CARDS, exercise, stub
from .play import fault_in, game_from, play
from .random_piles import random_piles

# The likeliest start of any fair deal comes up under a quarter of the time, so twelve equal
# starts have a chance below 1e-7.
GAMES = 12


@exercise(
    cases=[()],
    compare=None,
    repeat=GAMES,
    endless=True,
    uses=["is_valid", "random_piles", "step", "is_final", "play"],
    starter=stub("main()", "Play one game from a random start."),
    title="The whole program",
    lesson="07-algorithm-design",
    hints=["One of your functions makes a start, and another plays a start that it is given."],
)
def main() -> None:
    """The last piece joins the others. Write `main()`, which deals a random start and plays it to
    the end, printing every position. It can be very short, because the hard work is done.

    Each time you call `main()` you should see a different game, and each should end when the
    piles are {{ GOAL }}.
    """
    play(random_piles())


@main.rule
def prints_whole_games(call: Call) -> str:
    """It prints one whole game, or one after another."""
    games, plays_for_ever = games_in(call, game_from, CARDS)
    if not games:
        return f"It did not print a game of {CARDS} cards."
    if faults := list(filter(None, map(fault_in, games))):
        return faults[0]
    return "It did not stop." if call.was_stopped and not plays_for_ever else ""


@main.criterion(2)
def plays(calls: Calls) -> bool:
    """It prints a whole game, and stops."""
    return not calls.wrong


@main.criterion(2)
def starts_at_random(calls: Calls) -> bool:
    """The start changes from game to game."""
    starts = set[object]()
    for call in calls:
        games, plays_for_ever = games_in(call, game_from, CARDS)
        seen = [tuple(sorted(game.game[0])) for game in games if len(game.missing) <= game.last]
        if plays_for_ever:  # then it is called only once, so its own games must differ
            starts.update(seen)
        elif seen:
            starts.add(tuple(seen))
    assert len(starts) > 1, f"In {len(calls)} calls, it never began from two different starts."
    return True


@main.criterion(6)
def always(calls: Calls) -> bool:
    """It does both, every time."""
    return plays(calls) and starts_at_random(calls)


@main.mistake_test(
    "Where do its piles come from? Each call needs new ones.", lesson="06-random-numbers"
)
def start_not_random(calls: Calls) -> bool:
    """The start should be dealt at random."""
    return not calls.wrong


@main.mistake_test("A function's name alone is the function itself. Brackets after it call it.")
def function_not_called(calls: Calls) -> bool:
    """One of your functions was handed a function, where it needs piles."""
    given = [each for inner in calls.simplest.inner for each in inner.given]
    return "<function>" in map(repr, given)
