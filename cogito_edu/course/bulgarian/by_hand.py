from cogito_edu import bulgarian
from cogito_edu.course.exercise import Exercise
from cogito_edu.course.positions import EXAMPLE
from cogito_edu.course.trial import Call, Trial, is_numbers, same_piles, shown
from cogito_edu.course.work import Work

STATEMENT = """
Before you teach a computer a game, play it yourself. In each **round** you take one card from
every pile, and those cards form a new pile. A pile with no cards left vanishes.

For example, one round turns the piles 6, 1, 3 into 5, 0, 2 and a new pile of 3: that is 5, 2, 3.

Start from **20, 5, 1, 9, 10** and play **two** rounds, on paper or with real cards. Write the
piles you end with as a list, in any order.
"""

GAME = bulgarian.history(EXAMPLE)


def trial(work: Work) -> Trial:
    call = Call("by_hand", None, work.look("by_hand").get("value"))
    if not same_piles(call.value, GAME[2]):
        call.complaint = f"is `{shown(call.value)}`, which is not where two rounds lead."
    return Trial([call])


exercise = Exercise(
    number=1,
    id="by_hand",
    title="Two rounds by hand",
    lesson="03-bulgarian-solitaire",
    statement=STATEMENT,
    stub="by_hand = []  # Put the sizes of the piles between the brackets, with commas.",
    trial=trial,
    hints=(
        "Write one round to a line. First count the piles: that is the size of the new pile.",
        "After each round, add up the piles. There must still be 45 cards.",
    ),
)


@exercise.criterion(5)
def right(trial: Trial) -> bool:
    """The piles are the right ones."""
    return not trial.wrong


@exercise.mistake("A list has square brackets, and commas between its numbers: `[5, 2, 3]`.")
def not_a_list(trial: Trial) -> bool:
    """It should be one list of numbers."""
    return not is_numbers(trial[0].value)


@exercise.mistake("Your start for the second round is where the first round ended.")
def wrong_number_of_rounds(trial: Trial) -> bool:
    """These piles do come up in this game, but after another number of rounds."""
    return any(same_piles(trial[0].value, piles) for piles in GAME)


@exercise.mistake("Work the first round out yourself: what does the pile of 10 become?")
def follows_the_misprint(trial: Trial) -> bool:
    """That is 46 cards. Some copies of this assignment misprint the first round as
    19, 4, 8, 10, 5, and yours follows from that."""
    misprint = [19, 4, 8, 10, 5]
    return any(same_piles(trial[0].value, piles) for piles in (misprint, bulgarian.step(misprint)))


@exercise.mistake("Once a pile is empty it is gone: it gives no card in the next round.")
def keeps_empty_piles(trial: Trial) -> bool:
    """An empty pile vanishes, so leave it out."""
    return 0 in trial[0].value


@exercise.mistake("Each round makes a new pile, with one card from every pile there was.")
def total_not_45(trial: Trial) -> bool:
    """These do not add up to 45, but a round only moves cards."""
    return bool(sum(trial[0].value) != 45)
