import re
from collections.abc import Iterator, Sequence
from typing import Any

from cogito_edu import bulgarian, exercise
from cogito_edu.bulgarian.rules import Piles
from cogito_edu.marking.calls import Call, Calls
from cogito_edu.marking.findings import Finding
from cogito_edu.marking.student_code import StudentCode
from cogito_edu.running.messages import is_stop
from cogito_edu.running.plain import Opaque
from cogito_edu.sets.positions import is_numbers
from cogito_edu.sets.printed.known_start import (
    ALL_OUTPUT,
    OBSERVED,
    Followed,
    Printouts,
    judge_call,
)
from cogito_edu.sets.printed.readers import numbers, rows_of
from cogito_edu.sets.printed.similarity import FINAL, is_valid, position
from cogito_edu.sets.public import public

# The likeliest start of any fair deal comes up under a quarter of the time, so twelve equal
# starts have a chance below 1e-7.
GAMES = 12
SAME_GAME = "played the same game every time."
ENOUGH_LINES = 5
MAX_STARTS = 6  # that are followed in one call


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
    """Its variables are watched only if that is needed to tell where its games start."""
    for watch in (False, True):
        options = {"keep": ALL_OUTPUT, "observe": OBSERVED | {"play": 100}, "watch": watch}
        calls = student.call("main", main.cases(student.seed), **options)
        printouts, starts = Printouts(calls), set[frozenset[Piles]]()
        for number, call in enumerate(calls):
            games = games_in(printouts, number, call)
            if is_stop(call.failure, "endless-printing", "endless-input") and games[2:]:
                call.failure, games = None, games[:-1]  # it plays game after game
                starts.add(frozenset())  # and there is no time to see whether they come again
            call.complaint = "" if games else "did not print a game of 45 cards."
            judge_call(call, max(games, key=lambda g: (bool(g.missing), g.runs_on), default=None))
            seen = [position(game.game[0]) for game in games if len(game.missing) <= game.last]
            starts |= {frozenset(seen)} if seen else set()
        if not calls.wrong or calls.was_cut_short or any(call.inner for call in calls):
            break
    if len(starts) > 1:
        calls[0].expected = starts
    elif not calls.wrong:
        calls[0].complaint = SAME_GAME
    return calls


def games_in(printouts: Printouts, number: int, call: Call) -> list[Followed]:
    """From the starts that it played or dealt; or that its output shows; or that it held."""

    def followed(values: Sequence[Any]) -> list[Followed]:
        starts: dict[Piles, Piles] = {}
        for piles in (tuple(map(int, each)) for each in values if is_position(each)):
            starts.setdefault(position(piles), piles)
        return [printouts.follow(number, start) for start in list(starts.values())[:MAX_STARTS]]

    played = [each.given[0] for each in call.inner if each.name == "play" and each.given]
    if games := followed(played):
        return games
    dealt = followed([each.value for each in call.inner if each.name == "random_piles"])
    games = [game for game in dealt if len(game.missing) < game.last / 2]
    games = games or followed([game.piles[0] for game in printouts.games[number]])
    if not games or any(game.missing for game in games):
        held = followed([numbers(text) for _, text in call.held if numbers(text) != FINAL])
        games = [game for game in held[:2] if not game.missing][:1] or games
    return games or dealt[-1:]


def is_position(value: Any) -> bool:
    return is_numbers(value) and is_valid(value) and not any(size % 1 for size in value)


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
    lists = [piles for row in rows_of(printed) if len(piles := numbers(row.text)) > 1]
    source = "\n".join(cell.source for cell in student.cells)
    deals = all(re.search(word, source) for word in (r"\b45\b", r"\b(while|for)\b"))
    [games] = Printouts([Call("", (), output=printed)]).games
    shows_a_game = any(len(game.piles) >= ENOUGH_LINES for game in games)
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
