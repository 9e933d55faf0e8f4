import re
from collections.abc import Iterator

from cogito_edu import bulgarian, exercise
from cogito_edu.bulgarian.rules import CARDS, Piles
from cogito_edu.marking.calls import Call, Calls
from cogito_edu.marking.findings import Finding
from cogito_edu.marking.student_code import StudentCode
from cogito_edu.running.plain import Opaque
from cogito_edu.sets.bulgarian.play import ALL_OUTPUT, OBSERVED, judge_call
from cogito_edu.sets.printed import games_in, numbers_by_line
from cogito_edu.sets.public import public

# The likeliest start of any fair deal comes up under a quarter of the time, so twelve equal
# starts have a chance below 1e-7.
GAMES = 12
SAME_GAME = "played the same game every time."
ENOUGH_LINES = 5


@public("bulgarian.main", "Play one game from a random start.")
@exercise(
    cases=lambda _: [()] * GAMES,
    uses=["is_valid", "random_piles", "step", "is_final", "play"],
    title="The whole program",
    lesson="07-algorithm-design",
    hints=["One of your functions makes a start, and another plays a start that it is given."],
)
def main() -> None:
    """The last piece joins the others. Write `main()`, which deals a random start and plays it to
    the end, printing every position. It can be very short, because the hard work is done.

    Each time you call `main()` you should see a different game, and each should end with 1 to 9.
    """
    for piles in bulgarian.history(bulgarian.random_piles()):
        print(list(piles))


def trial(student: StudentCode) -> Calls:
    options = {"keep": ALL_OUTPUT, "observe": OBSERVED | {"play": 100}}
    calls, starts = (
        student.call("main", main.cases(student.seed), **options),
        set[frozenset[Piles]](),
    )
    for call in calls:
        games, plays_for_ever = games_in(call, bulgarian.history, CARDS)
        if plays_for_ever:
            call.failure = None
            starts.add(frozenset())  # there is no time to see whether they come again
        call.complaint = "" if games else "did not print a game of 45 cards."
        judge_call(call, max(games, key=lambda g: (bool(g.missing), g.runs_on), default=None))
        seen = [tuple(sorted(game.game[0])) for game in games if len(game.missing) <= game.last]
        starts |= {frozenset(seen)} if seen else set()
    if len(starts) > 1:
        calls[0].expected = starts
    elif not calls.wrong:
        calls[0].complaint = SAME_GAME
    return calls


def whole_program(student: StudentCode) -> Iterator[Finding]:
    """For a file that lacks this set's functions, yet is something like a game."""
    present = [name for name in ("by_hand", *main.uses) if student.look(name).is_defined]
    written = {n for n in main.uses if student.look(n).is_callable and not student.look(n).is_empty}
    if (len(present) > 3 and written) or {"step", "is_final", "play"} <= written:
        return
    printed = list(student.loaded.printed)
    own = [name for name, kind in student.variables.items() if kind and name not in main.uses]
    for name in ["main"] if "main" in own else own[-1:]:
        printed += student.call(name, [()], keep=5_000)[0].output
    call = Call("", (), output=printed)
    lists = [piles for piles in numbers_by_line(call) if len(piles) > 1]
    source = "\n".join(cell.source for cell in student.cells)
    deals = all(re.search(word, source) for word in (r"\b45\b", r"\b(while|for)\b"))
    games = games_in(call, bulgarian.history, CARDS).followed
    shows_a_game = any(game.last - len(game.missing) >= ENOUGH_LINES for game in games)
    if shows_a_game or (not present and (len(lists) >= ENOUGH_LINES or deals)):
        text = (
            "This looks like a whole program, not the functions that this set asks for. "
            'To mark it by what it does, use `set="program"`.'
        )
        transcript = "".join(text for _, text in printed)[:2_000]
        yield Finding("whole-program", text, "doubt", transcript=transcript)


main.trial, main.returns, main.about_the_file = trial, False, whole_program


@main.criterion(2)
def plays(calls: Calls) -> bool:
    """It prints a whole game, and stops."""
    return calls.whenever_wrong(lambda call: call.complaint == SAME_GAME and not call.failure)


@main.criterion(2)
def starts_at_random(calls: Calls) -> bool:
    """The start changes from game to game."""
    return isinstance(calls[0].expected, set)


main.always(6, "It does both, every time.")


@main.symptom("Where do its piles come from? Each call needs new ones.", lesson="06-random-numbers")
def start_not_random(calls: Calls) -> bool:
    """The start should be dealt at random."""
    return calls.simplest.complaint == SAME_GAME


@main.symptom("A function's name alone is the function itself. Brackets after it call it.")
def function_not_called(calls: Calls) -> bool:
    """One of your functions was handed a function, where it needs piles."""
    given = [each for inner in calls.simplest.inner for each in inner.given]
    return any(isinstance(each, Opaque) and each.kind == "function" for each in given)
