from random import Random

from cogito_edu import bulgarian
from cogito_edu.course.exercise import Exercise
from cogito_edu.course.positions import EXAMPLE, FINAL, cut_into
from cogito_edu.course.printed_game import PrintedGame, printed_rows, round_shape
from cogito_edu.course.readers import numbers
from cogito_edu.course.trial import Call, Trial, same_piles, shown
from cogito_edu.course.work import Work

STATEMENT = """
Now put your functions to work. Write `play(piles)`, which **prints** the start, then plays round
after round and prints the piles after each. It stops at the first final position, which it
prints too. For `play([2, 3, 4, 5, 6, 7, 9, 9])` it might print:

```text
[2, 3, 4, 5, 6, 7, 9, 9]
[1, 2, 3, 4, 5, 6, 8, 8, 8]
[1, 2, 3, 4, 5, 7, 7, 7, 9]
…and so on, down to a line that holds 1 to 9
```

The lines can look however you like, with words and round numbers too. If `step` or `is_final` is
not right yet, the check puts a right one in its place, so you can do this part anyway.
"""

STUB = '''def play(piles):
    """Print the start and every later position, up to the first final one."""
    pass  # Replace this line with your code.'''

OBSERVED = ("step", "is_final", "random_piles")
ALL_OUTPUT = 1_000_000


def right(piles: list[int]) -> None:
    for position in bulgarian.history(piles):
        print(list(position))


def draw_cases(chance: Random) -> list[list[list[int]]]:
    starts = [cut_into(count, chance) for count in (3, 6, 9, 14)]
    ending = [list(piles) for piles in max(map(bulgarian.history, starts), key=len)]
    starts = [ending[-6:][0], *starts, ending[-2], EXAMPLE, [45], cut_into(25, chance)]
    starts += [FINAL, [*FINAL[3:], *FINAL[:3]]]
    return [[start] for start in starts]


def trial(work: Work) -> Trial:
    calls = work.call("play", work.cases(draw_cases), ALL_OUTPUT, OBSERVED)
    return judged(calls, [PrintedGame.of(call, call.given) for call in calls if call.arguments])


def judged(calls: Trial, games: list[PrintedGame]) -> Trial:
    """Complain of each game's first fault. A call's `expected` is its game, with what it lacks."""
    for call in calls.where(lambda call: call.error and call.error["type"] == "SystemExit"):
        call.error = None  # one way to end a program; what it printed first decides
    shape, each_round, start = round_shape(games)
    for game in games:
        runs_on = game.runs_on(shape, each_round if game.last else start)
        game.call.expected = {"last": game.last, "missing": game.missing, "runs on": runs_on}
        game.call.size = game.last if game.last > 2 else 100 + game.last  # a few rounds show most
        if game.missing:
            round = game.missing[0]
            what = f"the piles after round {round}" if round else "the start"
            game.call.complaint = f"did not print {what}, `{shown(game.game[round])}`."
        elif runs_on:
            when = f"after round {game.last}" if game.last else "from the start"
            game.call.complaint = f"played on, though the piles were final {when}."
    return calls


exercise = Exercise(
    number=6,
    id="play",
    title="A whole game",
    lesson="05-iteration",
    statement=STATEMENT,
    stub=STUB,
    trial=trial,
    hints=(
        "You do not know how many rounds there will be, so this is a job for `while`.",
        "A game of 3 rounds prints 4 lines. So one `print` has to be outside the loop.",
    ),
    uses=("is_valid", "step", "is_final"),
    stand_ins=(right,),
)


def games(trial: Trial) -> Trial:
    return trial.where(lambda call: call.expected)


def long_games(trial: Trial) -> Trial:
    return games(trial).where(lambda call: call.expected["last"] > 2)


def lacks(call: Call) -> set[int]:
    return set(call.expected["missing"])


def shows_the_middle(call: Call) -> bool:
    return lacks(call) <= {0, call.expected["last"]}


@exercise.criterion(2)
def prints_the_start(trial: Trial) -> bool:
    """It prints the start."""
    return long_games(trial).share(lambda call: 0 not in lacks(call)) == 1


@exercise.criterion(6)
def prints_the_rounds(trial: Trial) -> bool:
    """It prints the piles after each round, in order."""
    return long_games(trial).share(shows_the_middle) == 1


@exercise.criterion(3)
def prints_the_end(trial: Trial) -> bool:
    """It gets to the final position, and prints that too."""
    starts_too = prints_the_start(trial)
    ends = games(trial).where(lambda call: call.expected["last"] or starts_too)
    reaches = long_games(trial).share(lambda call: len(lacks(call)) < call.expected["last"] / 2)
    return reaches == 1 and ends.share(lambda call: call.expected["last"] not in lacks(call)) == 1


@exercise.criterion(4)
def stops(trial: Trial) -> bool:
    """It stops at the first final position, even if that is the start."""
    fine = trial.share(lambda call: not call.error and not call.expected["runs on"])
    return fine == 1 and prints_the_rounds(trial)


def steps_in(call: Call) -> list[list[object]]:
    return [inner["given"] for inner in call.inner if inner["name"] == "step"]


@exercise.mistake(
    "`step(piles)` on a line by itself works out the next piles, then forgets them.",
    "The variable that the loop tests has to be given the new piles.",
    lesson="04-lists-and-functions",
)
def throws_away_the_step(trial: Trial) -> bool:
    """It calls `step` again and again on the same piles: what `step` returns is not kept."""
    call = trial.simplest
    given = steps_in(call)
    is_start = len(given) > 2 and given[0] and same_piles(given[0][0], call.given)
    return bool(is_start) and all(each == given[0] for each in given)


@exercise.mistake("The answer to this part is what appears on the screen.")
def prints_nothing(trial: Trial) -> bool:
    """This function should print the positions, not return them or keep them."""
    return not trial.simplest.error and not any(call.printed.strip() for call in trial)


@exercise.mistake("Print once before the first round is played.")
def start_not_printed(trial: Trial) -> bool:
    """The rounds are there, but the first line is already round 1."""
    return not trial.simplest.error and long_games(trial).share(lambda c: lacks(c) == {0}) == 1


@exercise.mistake(
    "In your loop, which comes first: the printing or the round?",
    "When the last round has been played the loop ends. Has anything printed its result?",
)
def final_not_printed(trial: Trial) -> bool:
    """It stops one line early: the final position is reached but never shown."""
    only_the_last = long_games(trial).share(lambda call: lacks(call) == {call.expected["last"]})
    return not trial.simplest.error and only_the_last == 1


@exercise.mistake(
    "Look at the loop's condition. Does it call `is_final` on the newest piles?",
    "Is there a `break` or a `return` that is never reached?",
)
def never_stops(trial: Trial) -> bool:
    """It does get to the final position, but does not notice."""
    call = trial.simplest
    return trial.was_cut_short and bool(call.expected) and call.expected["runs on"]


@exercise.mistake("Print when the round is complete: after the new pile has been laid down.")
def prints_half_rounds(trial: Trial) -> bool:
    """What it prints is a round half done, without its new pile."""
    call = trial.simplest
    if call.error or not call.arguments or not call.given:
        return False
    printed = [sorted(filter(None, numbers(row.text))) for row in printed_rows(call)]
    halves = [sorted(piles[:-1]) for piles in bulgarian.history(call.given)[1:]]
    return bool(halves) and all(half in printed for half in halves)


@exercise.mistake("Ask whether the piles are final before each round, the first one too.")
def steps_before_checking(trial: Trial) -> bool:
    """It plays a round before it first asks whether the game is over."""
    return trial.whenever_wrong(
        lambda c: c.expected and c.expected["runs on"] and not c.expected["last"]
    )


@exercise.mistake(
    "You have a function that says whether the game is over. Let it decide.",
    "Comparing with the round before notices the end only after it has passed.",
)
def stops_late(trial: Trial) -> bool:
    """It should stop at the first final position, whatever order the piles are in."""
    call = trial.simplest
    return bool(call.expected) and call.expected["runs on"] and not lacks(call)


@exercise.mistake(
    "`is_final` alone is the function itself. `is_final(piles)` calls it, and gives its answer.",
    lesson="04-lists-and-functions",
)
def never_asks(trial: Trial) -> bool:
    """It plays no round, and never calls `is_final`."""
    silent = long_games(trial).share(lambda call: not call.inner and 1 in lacks(call)) == 1
    return silent and not trial.simplest.error and trial.simplest.printed.count("\n") < 4


@exercise.mistake(
    "An `if` runs its lines once, and a `return` leaves the loop. What repeats until the end?",
    "The loop should go on while the piles are not final, however many rounds that takes.",
)
def stops_early(trial: Trial) -> bool:
    """The game was not over yet."""
    call = trial.simplest
    if call.error or not call.expected or not lacks(call):
        return False
    first, last = min(lacks(call)), call.expected["last"]
    return first > 0 and len(lacks(call)) > last - first and call.printed.count("\n") < first + 4


@exercise.mistake("Is your `print` inside the loop? Is it given the newest piles?")
def rounds_not_printed(trial: Trial) -> bool:
    """The rounds are played, but their piles do not appear."""
    return plays_unseen(trial) and not lacks(trial.simplest) & {0}


@exercise.mistake("The start is the parameter, `piles`. Dealing is a job for `main`.")
def ignores_its_argument(trial: Trial) -> bool:
    """It deals piles of its own, instead of playing the ones it is given."""
    return any(inner["name"] == "random_piles" for inner in trial.simplest.inner)


@exercise.doubt
def unreadable_output(trial: Trial) -> bool:
    """It plays every round and prints something for each, but no piles could be read in that.
    Printing them as numbers would settle it."""
    call = trial.simplest
    return plays_unseen(trial) and call.printed.count("\n") > call.expected["last"]


def plays_unseen(trial: Trial) -> bool:
    def plays(call: Call) -> bool:
        last = call.expected["last"]
        return not call.error and len(steps_in(call)) >= last and len(lacks(call)) >= last - 1

    return long_games(trial).share(plays) == 1
