from cogito_edu.bulgarian.rules import tallest_first
from cogito_edu.course.bulgarian import play
from cogito_edu.course.exercise import Exercise
from cogito_edu.course.printed_game import PrintedGame, first_positions, is_position
from cogito_edu.course.trial import Call, Trial
from cogito_edu.course.work import Work

STATEMENT = """
The last piece joins the others. Write `main()`, which deals a random start and plays it to the
end, printing every position. It can be very short, because the hard work is done.

Each time you call `main()` you should see a different game, and each should end with 1 to 9.
"""

STUB = '''def main():
    """Play one game from a random start."""
    pass  # Replace this line with your code.'''

# The likeliest start of any fair deal comes up under a quarter of the time, so twelve equal
# starts have a chance below 1e-7.
GAMES = 12


def trial(work: Work) -> Trial:
    """Yes to "Continue?" may start game after game, so then it gets the other answer."""
    calls = played(work, manner=0)
    if calls.was_cut_short and "input" in work.look("main").get("uses", ()):
        return min(calls, played(work, manner=1), key=lambda each: each.was_cut_short)
    return calls


def played(work: Work, manner: int) -> Trial:
    observed = (*play.OBSERVED, "play")
    calls = work.call("main", [[]] * GAMES, play.ALL_OUTPUT, observed, manner=manner)
    games = [game for call in calls if (game := game_in(call))]
    for call in calls:
        call.complaint = "did not print a game of 45 cards."
    for game in games:
        game.call.complaint = ""
    play.judged(calls, games)
    for game in games:
        game.call.expected["start"] = tallest_first(game.game[0])
    if not calls.wrong and len(calls) == GAMES and not starts_at_random(calls):
        calls[0].complaint = "played the same game every time."
    return calls


def game_in(call: Call) -> PrintedGame | None:
    """The game handed to `play`; failing that, the one that the output shows best."""
    for inner in call.inner:
        if inner["name"] == "play" and inner["given"] and is_position(inner["given"][0]):
            return PrintedGame.of(call, inner["given"][0])
    dealt = [inner.get("value") for inner in call.inner if inner["name"] == "random_piles"]
    games = [PrintedGame.of(call, piles) for piles in dealt[-3:] if piles and is_position(piles)]
    if not games:
        games = [PrintedGame.of(call, piles) for piles in first_positions(call)[:6]]

    def how_well_shown(game: PrintedGame) -> tuple[bool, int]:
        return game.last > 0 and not game.missing, len(game.game) - len(game.missing)

    return max(games, key=how_well_shown, default=None)


exercise = Exercise(
    number=7,
    id="main",
    title="The whole program",
    lesson="07-algorithm-design",
    statement=STATEMENT,
    stub=STUB,
    trial=trial,
    hints=(
        "One of your functions makes a start, and another plays a start that it is given.",
        "`random_piles` is the function itself. `random_piles()` calls it, and gives you piles.",
    ),
    uses=("is_valid", "random_piles", "step", "is_final", "play"),
)


@exercise.criterion(2)
def plays(trial: Trial) -> bool:
    """It prints a whole game, and stops."""
    return trial.share(lambda call: call.is_right or "same game" in call.complaint) == 1


@exercise.criterion(2)
def starts_at_random(trial: Trial) -> bool:
    """The start changes from game to game."""
    return len({call.expected["start"] for call in trial if call.expected}) > 1


@exercise.criterion(6)
def both(trial: Trial) -> bool:
    """It does both, every time."""
    return not trial.wrong


@exercise.mistake(
    "Where do the piles that you hand to `play` come from?", lesson="06-random-numbers"
)
def start_not_random(trial: Trial) -> bool:
    """Its start is written into the code, dealt once outside the function, or seeded."""
    return "same game" in trial.simplest.complaint


@exercise.mistake("`random_piles` is the function itself. `random_piles()` calls it.")
def function_not_called(trial: Trial) -> bool:
    """`play` was handed a function, where it needs piles."""
    given = [each for inner in trial.simplest.inner for each in inner["given"]]
    return any(isinstance(each, dict) and each["kind"] == "function" for each in given)
