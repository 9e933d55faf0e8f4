from random import Random

from cogito_edu import bulgarian, exercise
from cogito_edu.marking.calls import Call, Calls
from cogito_edu.marking.student_code import StudentCode
from cogito_edu.sets.positions import EXAMPLE, FINAL, cut_into, same_piles
from cogito_edu.sets.printed import Followed, follow, numbers_by_line
from cogito_edu.sets.public import public

ALL_OUTPUT = 1_000_000
OBSERVED = {"step": 200, "is_final": 1, "random_piles": 100}  # calls of each, in one game


def draw_cases(chance: Random) -> list[list[list[int]]]:
    """The first five are one of each kind, as a slow answer may get no others."""
    starts = [cut_into(count, chance) for count in (3, 6, 9, 14)]
    ending = [list(piles) for piles in max(map(bulgarian.history, starts), key=len)]
    longest = max(starts, key=lambda start: len(bulgarian.history(start)))
    first = [ending[-6:][0], longest, ending[-2], FINAL, [*FINAL[3:], *FINAL[:3]]]
    others = [start for start in starts if start is not longest]
    return [[start] for start in (*first, *others, EXAMPLE, [45], cut_into(25, chance))]


@public("bulgarian.play", "Print the start and every later position, up to the first final one.")
@exercise(
    cases=draw_cases,
    uses=["is_valid", "step", "is_final"],
    title="A whole game",
    lesson="05-iteration",
    hints=[
        "You do not know how many rounds there will be, so this is a job for `while`.",
        "A game of 3 rounds prints 4 lines. So one `print` has to be outside the loop.",
    ],
)
def play(piles: list[int]) -> None:
    """Now put your functions to work. Write `play(piles)`, which **prints** the start, then plays
    round after round and prints the piles after each. It stops at the first final position,
    which it prints too. For `play([2, 3, 4, 5, 6, 7, 9, 9])` it might print:

    ```text
    [2, 3, 4, 5, 6, 7, 9, 9]
    [1, 2, 3, 4, 5, 6, 8, 8, 8]
    [1, 2, 3, 4, 5, 7, 7, 7, 9]
    …and so on, down to a line that holds 1 to 9
    ```

    The lines can look however you like, with words and round numbers too. If `step` or `is_final`
    is not right yet, the check puts a right one in its place, so you can do this part anyway.
    """
    for position in bulgarian.history(piles):
        print(list(position))


def trial(student: StudentCode) -> Calls:
    calls = student.call("play", play.cases(student.seed), keep=ALL_OUTPUT, observe=OBSERVED)
    for call in calls:
        if call.arguments:
            judge_call(call, follow(call, bulgarian.history(call.given), like=calls[0].notes))
    return calls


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


play.trial, play.returns = trial, False


def games(calls: Calls) -> Calls:
    return calls.where(lambda call: call.notes)


def long_games(calls: Calls) -> Calls:
    return games(calls).where(lambda call: call.notes.last > 2)


def lacks(call: Call) -> set[int]:
    return set(call.notes.missing)


def shows_the_middle(call: Call) -> bool:
    return lacks(call) <= {0, call.notes.last}


def steps_in(call: Call) -> list[list[object]]:
    return [inner.given for inner in call.inner if inner.name == "step"]


def steps_to_the_end(call: Call) -> bool:
    """Whatever it prints, it hands `step` each position before the final one, and no other."""
    given, game = steps_in(call), call.notes.game[:-1]
    pairs = zip(given, game, strict=False)
    return len(given) == len(game) and all(each and same_piles(each[0], p) for each, p in pairs)


def gives_up(call: Call) -> bool:
    """After many rounds, all of them shown."""
    first, last = min(lacks(call) - {0}, default=0), call.notes.last
    return first > 10 and not call.failure and lacks(call) >= set(range(first, last + 1))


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
    starts_too = prints_the_start(calls)
    ends = games(calls).where(lambda call: call.notes.last or starts_too)
    reaches = long_games(calls).share(
        lambda call: len(lacks(call)) < call.notes.last / 2 or steps_to_the_end(call)
    )
    return reaches == 1 and ends.share(lambda call: call.notes.last not in lacks(call)) == 1


@play.criterion(4)
def stops(calls: Calls) -> bool:
    """It stops at the first final position, even if that is the start."""
    fine = calls.share(lambda call: not call.failure and not call.notes.runs_on)
    is_seen = long_games(calls).share(shows_the_middle), games(calls).share(steps_to_the_end)
    return fine == 1 and 1 in is_seen


@play.symptom(
    "`step` gives the next piles back. Are they kept, and handed to it the next time?",
    lesson="04-lists-and-functions",
)
def throws_away_the_step(calls: Calls) -> bool:
    """It calls `step` again and again on the same piles."""
    call = calls.simplest
    given = steps_in(call)
    is_start = len(given) > 2 and given[0] and same_piles(given[0][0], call.given)
    return bool(is_start) and all(each == given[0] for each in given)


@play.symptom("The answer to this part is what appears on the screen.")
def prints_nothing(calls: Calls) -> bool:
    """It prints nothing at all."""
    return not calls.simplest.failure and not any(call.printed.strip() for call in calls)


@play.symptom("Print once before the first round is played.")
def start_not_printed(calls: Calls) -> bool:
    """The rounds after it are all there."""
    return not calls.simplest.failure and long_games(calls).share(lambda c: lacks(c) == {0}) == 1


@play.symptom(
    "When the last round has been played, which line prints its result?",
)
def final_not_printed(calls: Calls) -> bool:
    """Only the final position is missing."""
    only_the_last = long_games(calls).share(lambda call: lacks(call) == {call.notes.last})
    return not calls.simplest.failure and only_the_last == 1


@play.symptom(
    "Which line should end the game? Does it look at the newest piles?",
)
def never_stops(calls: Calls) -> bool:
    """It does get to the final position, but goes on."""
    call = calls.simplest
    return calls.was_cut_short and bool(call.notes) and call.notes.runs_on


@play.symptom("Print when the round is complete: after the new pile has been laid down.")
def prints_half_rounds(calls: Calls) -> bool:
    """What it prints is a round half done, without its new pile."""
    call = calls.simplest
    if call.failure or not call.arguments or not call.given:
        return False
    printed = [sorted(filter(None, line)) for line in numbers_by_line(call)]
    halves = [sorted(piles[:-1]) for piles in bulgarian.history(call.given)[1:]]
    return bool(halves) and all(half in printed for half in halves)


@play.symptom("Ask whether the piles are final before each round, the first one too.")
def steps_before_checking(calls: Calls) -> bool:
    """It goes wrong only when the start is final already."""
    return calls.whenever_wrong(lambda c: c.notes and c.notes.runs_on and not c.notes.last)


@play.symptom(
    "What decides that the game is over? Is it asked of the newest piles, before the next round?",
)
def stops_late(calls: Calls) -> bool:
    """It should stop at the first final position, whatever order the piles are in."""
    call = calls.simplest
    return bool(call.notes) and call.notes.runs_on and not lacks(call)


@play.symptom(
    "To ask whether the game is over, call the function, with brackets: `is_final(piles)`.",
    lesson="04-lists-and-functions",
)
def never_asks(calls: Calls) -> bool:
    """It called neither `step` nor `is_final`."""
    silent = long_games(calls).share(lambda call: not call.inner and 1 in lacks(call)) == 1
    return silent and not calls.simplest.failure and calls.simplest.printed.count("\n") < 4


@play.symptom(
    "It should go on while the piles are not final, however many rounds that takes.",
)
def stops_early(calls: Calls) -> bool:
    """The game was not over yet."""
    call = calls.simplest
    if call.failure or not call.notes or not lacks(call):
        return False
    first, last = min(lacks(call)), call.notes.last
    return first > 0 and len(lacks(call)) > last - first and call.printed.count("\n") < first + 4


@play.symptom("Each round needs a `print` of the newest piles.")
def rounds_not_printed(calls: Calls) -> bool:
    """The rounds are played, but their piles do not appear."""
    return plays_unseen(calls) and not lacks(calls.simplest) & {0}


@play.symptom("The start is the parameter, `piles`. Dealing is a job for `main`.")
def ignores_its_argument(calls: Calls) -> bool:
    """It deals piles of its own, instead of playing the ones it is given."""
    return any(inner.name == "random_piles" for inner in calls.simplest.inner)


@play.symptom(kind="doubt")
def unreadable_output(calls: Calls) -> bool:
    """It plays every round and prints something for each, but no piles could be read in that.
    Printing them as numbers would settle it."""
    call = calls.simplest
    return plays_unseen(calls) and call.printed.count("\n") > call.notes.last


def plays_unseen(calls: Calls) -> bool:
    def plays(call: Call) -> bool:
        last = call.notes.last
        return not call.failure and len(steps_in(call)) >= last and len(lacks(call)) >= last - 1

    return long_games(calls).share(plays) == 1
