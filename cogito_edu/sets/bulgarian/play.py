from random import Random
from typing import Any

from cogito_edu import Call, Calls, bulgarian, exercise
from cogito_edu.sets.printed import Followed, follow, numbers_by_line

from .is_final import FINAL, GOAL, is_final  # noqa: F401 (the statement quotes the goal)
from .piles import CARDS, EXAMPLE, REPLIES, cut_into, same_piles, stub
from .step import step


def game_from(piles: list[int]) -> list[list[int]]:
    game = [piles]
    while not is_final(game[-1]):
        game.append(step(game[-1][:]))
    return game


SHORT_GAME = game_from(sorted(game_from(EXAMPLE)[-9:][0]))


def draw_cases(rng: Random) -> list[tuple[list[int]]]:
    """The first five are one of each kind, as a slow answer may get no others."""
    starts = [cut_into(count, rng) for count in (3, 6, 9, 14)]
    longest = max(map(game_from, starts), key=len)
    first = [longest[-6:][0], longest[0], longest[-2:][0], FINAL, [*FINAL[3:], *FINAL[:3]]]
    return [(start,) for start in (*first, *starts, EXAMPLE, [CARDS], cut_into(25, rng))]


@exercise(
    cases=draw_cases,
    compare=None,
    uses=["is_valid", "random_piles", "step", "is_final"],
    forbid=[bulgarian],
    replies=REPLIES,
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
    """How its output differs from the game that the solution printed."""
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


def long_games(calls: Calls) -> Calls:
    return calls.where(lambda call: last_round(call) > 2)


def last_round(call: Call) -> int:
    return followed(call).last


def lacks(call: Call) -> set[int]:
    return set(followed(call).missing)


def plays_on(calls: Calls) -> Calls:
    return calls.where(lambda call: followed(call, like=followed(calls[0])).runs_on)


def shows_the_middle(call: Call) -> bool:
    return lacks(call) <= {0, last_round(call)}


def steps_in(call: Call) -> list[list[Any]]:
    return [inner.given for inner in call.inner if inner.name == "step"]


def steps_to_the_end(call: Call) -> bool:
    """Whatever it prints, it hands `step` each position before the final one, and no other."""
    given, game = steps_in(call), followed(call).game[:-1]
    pairs = zip(given, game, strict=False)
    return len(given) == len(game) and all(each and same_piles(each[0], p) for each, p in pairs)


def gives_up(call: Call) -> bool:
    """After many rounds, all of them shown."""
    first = min(lacks(call) - {0}, default=0)
    return first > 10 and not call.error and lacks(call) >= set(range(first, last_round(call) + 1))


@play.criterion(2)
def prints_the_start(calls: Calls) -> bool:
    """It prints the start."""
    return long_games(calls).share(lambda call: 0 not in lacks(call)) == 1


@play.criterion(6)
def prints_the_rounds(calls: Calls) -> bool:
    """It prints the piles after each round, in order."""
    return long_games(calls).share(lambda call: shows_the_middle(call) or gives_up(call)) == 1


@play.criterion(3)
def prints_the_end(calls: Calls) -> bool:
    """It gets to the final position, and prints that too."""
    ends = calls if prints_the_start(calls) else calls.where(last_round)
    reaches = long_games(calls).share(
        lambda call: len(lacks(call)) < last_round(call) / 2 or steps_to_the_end(call)
    )
    return reaches == 1 and ends.share(lambda call: last_round(call) not in lacks(call)) == 1


@play.criterion(4)
def stops(calls: Calls) -> bool:
    """It stops at the first final position, even if that is the start."""
    late = plays_on(calls)
    assert not late, f"`play({late[0].arguments[0]})` played on after the final position."
    is_seen = long_games(calls).share(shows_the_middle) == 1 or calls.share(steps_to_the_end) == 1
    return is_seen and not any(call.error for call in calls)


@play.mistake_test(
    "`step` gives the next piles back. Are they kept, and handed to it the next time?",
    lesson="04-lists-and-functions",
)
def throws_away_the_step(calls: Calls) -> bool:
    """It calls `step` again and again on the same piles."""
    given = steps_in(calls.simplest)
    is_start = len(given) > 2 and same_piles(given[0][0], calls.simplest.arguments[0])
    return is_start and all(each == given[0] for each in given)


@play.mistake_test("The answer to this part is what appears on the screen.")
def prints_nothing(calls: Calls) -> bool:
    """It prints nothing at all."""
    return not calls.simplest.error and not any(call.printed.strip() for call in calls)


@play.mistake_test("Print once before the first round is played.")
def start_not_printed(calls: Calls) -> bool:
    """The rounds after it are all there."""
    return not calls.simplest.error and long_games(calls).share(lambda c: lacks(c) == {0}) == 1


@play.mistake_test("When the last round has been played, which line prints its result?")
def final_not_printed(calls: Calls) -> bool:
    """Only the final position is missing."""
    only_the_last = long_games(calls).share(lambda call: lacks(call) == {last_round(call)})
    return not calls.simplest.error and only_the_last == 1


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
    return followed(calls.simplest).runs_on and not lacks(calls.simplest)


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
    silent = long_games(calls).share(lambda call: not call.inner and 1 in lacks(call)) == 1
    return silent and not calls.simplest.error and calls.simplest.printed.count("\n") < 4


@play.mistake_test("It should go on while the piles are not final, however many rounds that takes.")
def stops_early(calls: Calls) -> bool:
    """The game was not over yet."""
    call = calls.simplest
    first, rounds_left = min(lacks(call)), last_round(call) - min(lacks(call))
    lacks_the_rest = first > 0 and len(lacks(call)) > rounds_left
    return not call.error and lacks_the_rest and call.printed.count("\n") < first + 4


def plays_unseen(call: Call) -> bool:
    last = last_round(call)
    return not call.error and len(steps_in(call)) >= last and len(lacks(call)) >= last - 1


@play.mistake_test("Each round needs a `print` of the newest piles.")
def rounds_not_printed(calls: Calls) -> bool:
    """The rounds are played, but their piles do not appear."""
    return long_games(calls).share(plays_unseen) == 1 and 0 not in lacks(calls.simplest)


@play.mistake_test(review=True)
def unreadable_output(calls: Calls) -> bool:
    """It plays every round and prints something for each, but no piles could be read in that.
    Printing them as numbers would settle it."""
    prints_enough = calls.simplest.printed.count("\n") > last_round(calls.simplest)
    return long_games(calls).share(plays_unseen) == 1 and prints_enough
