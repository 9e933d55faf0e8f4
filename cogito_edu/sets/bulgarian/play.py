from collections.abc import Callable
from random import Random
from typing import Any

from cogito_edu import Call, Calls
from cogito_edu.sets.printed import Followed, follow, numbers_by_line

from .is_final import FINAL, GOAL, is_final  # noqa: F401 (the statement quotes the goal)
from .piles import CARDS, EXAMPLE, cut_into, exercise, same_piles, stub
from .step import step

LONG_GAME = 3  # rounds, from which its start, its middle and its end can be told apart
MANY_ROUNDS = 10  # An answer that stops after more than these has a limit on rounds.
SPARE_LINES = 4  # Fewer lines than these may be a greeting and a farewell, and not rounds.


def game_from(piles: list[int]) -> list[list[int]]:
    game = [piles]
    while not is_final(game[-1]):
        game.append(step(game[-1][:]))
    return game


SHORT_GAME = game_from(sorted(game_from(EXAMPLE)[-9:][0]))  # for the statement


def draw_cases(rng: Random) -> list[tuple[list[int]]]:
    """List a start of each kind first, since a slow answer may get no others."""
    starts = [cut_into(count, rng) for count in (3, 6, 9, 14)]
    longest = max(map(game_from, starts), key=len)
    first = [longest[-6:][0], longest[0], longest[-2:][0], FINAL, [*FINAL[3:], *FINAL[:3]]]
    return [(start,) for start in (*first, *starts, EXAMPLE, [CARDS], cut_into(25, rng))]


@exercise(
    cases=draw_cases,
    compare=None,
    uses=["is_valid", "random_piles", "step", "is_final"],
    starter=stub(
        "play(piles)", "Print the start and every later position, up to the first final one."
    ),
    title="A whole game",
    lesson="05-iteration",
    hints=[
        "It goes on `while` the piles are not final, however many rounds that takes.",
        "A game of 3 rounds prints 4 lines. So one `print` has to be outside the loop.",
    ],
)
def play(piles: list[int]) -> None:
    """Now put your functions to work. Write `play(piles)`, which **prints** the start, then plays
    round after round and prints the piles after each. It stops at the first final position,
    which it prints too. For `play({{ SHORT_GAME[0] }})` it might print:

    ```text
    {{ chr(10).join(map(str, SHORT_GAME[:3])) }}
    …and so on, until the piles are {{ GOAL }}
    ```

    The lines can look however you like, with words and round numbers too. If `step` or `is_final`
    is not right yet, the check puts a right one in its place, so you can do this part anyway.
    """
    print(piles)
    while not is_final(piles):
        piles = step(piles)
        print(piles)


def followed(call: Call, like: Followed | None = None) -> Followed:
    """Compare its output with the game that the solution printed."""
    return follow(call, numbers_by_line(call.reference), like)


def fault_in(game: Followed) -> str:
    if game.missing:
        what = f"the piles after round {game.missing[0]}" if game.missing[0] else "the start"
        return f"It did not print {what}, `{list(game.game[game.missing[0]])}`."
    when = f"after round {game.last}" if game.last else "from the start"
    return f"It played on, though the piles were final {when}." if game.runs_on else ""


@play.rule
def prints_the_game(call: Call) -> str:
    """It prints the whole game, and no more."""
    game = followed(call)
    # Where no round is due, only a longer game shows whether a second line is a summary.
    return fault_in(game._replace(runs_on=game.runs_on and bool(game.last or steps_in(call))))


def last_round(call: Call) -> int:
    return followed(call).last


def in_every_long_game(calls: Calls, holds: Callable[[Call], object]) -> bool:
    return calls.where(lambda call: last_round(call) >= LONG_GAME).share(holds) == 1


def missing(call: Call) -> set[int]:
    """Return the rounds that it did not print in their turn. The start is round 0."""
    return set(followed(call).missing)


def plays_on(calls: Calls) -> Calls:
    return calls.where(lambda call: followed(call, like=followed(calls[0])).runs_on)


def shows_the_middle(call: Call) -> bool:
    return missing(call) <= {0, last_round(call)}


def steps_in(call: Call) -> list[list[Any]]:
    """List the arguments of each call that it made to `step`."""
    return [inner.given for inner in call.inner if inner.name == "step"]


def steps_to_the_end(call: Call) -> bool:
    """Does it hand `step` each position before the final one and no other, whatever it prints?"""
    given, game = steps_in(call), followed(call).game[:-1]
    pairs = zip(given, game, strict=False)
    return len(given) == len(game) and all(each and same_piles(each[0], p) for each, p in pairs)


def ends_before(call: Call, round: int) -> bool:
    """Does it end, with no error, having printed neither that round nor any later one?"""
    return not call.error and missing(call) >= set(range(round, last_round(call) + 1))


def gives_up(call: Call) -> bool:
    """Does it print many rounds rightly, and then stop before the end?"""
    first = min(missing(call) - {0}, default=0)
    return first > MANY_ROUNDS and ends_before(call, first)


@play.criterion(2)
def prints_the_start(calls: Calls) -> bool:
    """It prints the start."""
    return in_every_long_game(calls, lambda call: 0 not in missing(call))


@play.criterion(6)
def prints_the_rounds(calls: Calls) -> bool:
    """It prints the piles after each round, in order."""
    return in_every_long_game(calls, lambda call: shows_the_middle(call) or gives_up(call))


@play.criterion(3)
def prints_the_end(calls: Calls) -> bool:
    """It gets to the final position, and prints that too."""
    ends = calls if prints_the_start(calls) else calls.where(last_round)
    reaches = in_every_long_game(
        calls, lambda call: len(missing(call)) < last_round(call) / 2 or steps_to_the_end(call)
    )
    return reaches and ends.share(lambda call: last_round(call) not in missing(call)) == 1


@play.criterion(4)
def stops(calls: Calls) -> bool:
    """It stops at the first final position, even if that is the start."""
    late = plays_on(calls)
    assert not late, f"`play({late[0].arguments[0]})` played on after the final position."
    is_seen = in_every_long_game(calls, shows_the_middle) or calls.share(steps_to_the_end) == 1
    return is_seen and not any(call.error for call in calls)


@play.mistake_test(
    "`step` gives the next piles back. Are they kept, and handed to it the next time?",
    lesson="04-lists-and-functions",
)
def throws_away_the_step(calls: Calls) -> bool:
    """It calls `step` again and again on the same piles."""
    given = steps_in(calls.simplest)
    is_start = len(given) >= LONG_GAME and same_piles(given[0][0], calls.simplest.arguments[0])
    return is_start and all(each == given[0] for each in given)


@play.mistake_test("The answer to this part is what appears on the screen.")
def prints_nothing(calls: Calls) -> bool:
    """It prints nothing at all."""
    return not calls.simplest.error and not any(call.printed.strip() for call in calls)


@play.mistake_test("Print once before the first round is played.")
def start_not_printed(calls: Calls) -> bool:
    """The rounds after it are all there."""
    return not calls.simplest.error and in_every_long_game(calls, lambda c: missing(c) == {0})


@play.mistake_test("When the last round has been played, which line prints its result?")
def final_not_printed(calls: Calls) -> bool:
    """Only the final position is missing."""
    only_the_last = in_every_long_game(calls, lambda call: missing(call) == {last_round(call)})
    return not calls.simplest.error and only_the_last


@play.mistake_test("Which line should end the game? Does it look at the newest piles?")
def never_stops(calls: Calls) -> bool:
    """It does get to the final position, but goes on."""
    return calls.simplest.was_stopped and followed(calls.simplest).runs_on


@play.mistake_test("Print when the round is complete: after the new pile has been laid down.")
def prints_half_rounds(calls: Calls) -> bool:
    """What it prints is a round half done, without its new pile."""
    call = calls.simplest
    printed = [sorted(filter(None, line)) for line in numbers_by_line(call)]
    halves = [sorted(piles[:-1]) for piles in followed(call).game[1:]]
    return not call.error and bool(halves) and all(half in printed for half in halves)


@play.mistake_test("Ask whether the piles are final before each round, the first one too.")
def steps_before_checking(calls: Calls) -> bool:
    """It goes wrong only when the start is final already."""
    return bool(plays_on(calls)) and not any(map(last_round, [*calls.wrong, *plays_on(calls)]))


@play.mistake_test(
    "What decides that the game is over? Is it asked of the newest piles, before the next round?",
)
def stops_late(calls: Calls) -> bool:
    """It should stop at the first final position, whatever order the piles are in."""
    return followed(calls.simplest).runs_on and not missing(calls.simplest)


@play.mistake_test("The start is the parameter, `piles`. Dealing is a job for `main`.")
def ignores_its_argument(calls: Calls) -> bool:
    """It calls `random_piles`, though it should play the piles that it is given."""
    return any(inner.name == "random_piles" for inner in calls.simplest.inner)


@play.mistake_test(
    "To ask whether the game is over, call the function, with brackets: `is_final(piles)`.",
    lesson="04-lists-and-functions",
)
def never_asks(calls: Calls) -> bool:
    """It called neither `step` nor `is_final`."""
    silent = in_every_long_game(calls, lambda call: not call.inner and 1 in missing(call))
    return silent and not calls.simplest.error and calls.simplest.printed.count("\n") < SPARE_LINES


@play.mistake_test("It should go on while the piles are not final, however many rounds that takes.")
def stops_early(calls: Calls) -> bool:
    """The game was not over yet."""
    call, first = calls.simplest, min(missing(calls.simplest))
    return first > 0 and ends_before(call, first) and call.printed.count("\n") < first + SPARE_LINES


def plays_unseen(call: Call) -> bool:
    """Does it call `step` for every round, though the rounds cannot be found in its output?"""
    last = last_round(call)
    return not call.error and len(steps_in(call)) >= last and len(missing(call)) >= last - 1


@play.mistake_test("Each round needs a `print` of the newest piles.")
def rounds_not_printed(calls: Calls) -> bool:
    """The rounds are played, but their piles do not appear."""
    return in_every_long_game(calls, plays_unseen) and 0 not in missing(calls.simplest)


@play.mistake_test(review=True)
def unreadable_output(calls: Calls) -> bool:
    """It plays every round and prints something for each, but no piles could be read in that.
    Printing them as numbers would settle it."""
    prints_enough = calls.simplest.printed.count("\n") > last_round(calls.simplest)
    return in_every_long_game(calls, plays_unseen) and prints_enough
