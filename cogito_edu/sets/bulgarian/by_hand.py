from cogito_edu import bulgarian, exercise
from cogito_edu.marking.calls import Call, Calls
from cogito_edu.marking.student_code import StudentCode
from cogito_edu.sets.positions import EXAMPLE, is_numbers, same_piles
from cogito_edu.sets.public import public

GAME = bulgarian.history(EXAMPLE)


@public("bulgarian.by_hand")
@exercise(
    cases=lambda _: [()],
    title="Two rounds by hand",
    lesson="03-bulgarian-solitaire",
    hints=[
        "Write one round to a line. First count the piles: that is the size of the new pile.",
        "After each round, add up the piles. There must still be 45 cards.",
    ],
)
def by_hand() -> list[int]:
    """Before you teach a computer a game, play it yourself. In each **round** you take one card
    from every pile, and those cards form a new pile. A pile with no cards left vanishes.

    For example, one round turns the piles 6, 1, 3 into 5, 0, 2 and a new pile of 3: that is 5, 2,
    3.

    Start from **20, 5, 1, 9, 10** and play **two** rounds, on paper or with real cards. Write the
    piles you end with as a list, in any order.
    """
    return list(GAME[2])


def trial(student: StudentCode) -> Calls:
    name = student.names.get("by_hand", "by_hand")
    call = Call(name, None, student.look("by_hand").value, verb="is")
    if not same_piles(call.value, by_hand()):
        call.complaint = "That is not where two rounds lead."
    return Calls([call])


by_hand.trial = trial
by_hand.stub = "by_hand = []  # Put the sizes of the piles between the brackets, with commas."
by_hand.always(5, "The piles are the right ones.")


@by_hand.symptom("A list has square brackets, and commas between its numbers: `[5, 2, 3]`.")
def not_a_list(calls: Calls) -> bool:
    """It should be one list of numbers."""
    return not is_numbers(calls[0].value)


@by_hand.symptom("Your start for the second round is where the first round ended.")
def wrong_number_of_rounds(calls: Calls) -> bool:
    """These piles do come up in this game, but after another number of rounds."""
    return any(same_piles(calls[0].value, piles) for piles in GAME)


@by_hand.symptom("Work the first round out yourself: what does the pile of 10 become?")
def follows_the_misprint(calls: Calls) -> bool:
    """That is 46 cards. Some copies of this assignment misprint the first round as
    19, 4, 8, 10, 5, and your piles fit that misprint."""
    misprint = [19, 4, 8, 10, 5]
    return any(same_piles(calls[0].value, piles) for piles in (misprint, bulgarian.step(misprint)))


@by_hand.symptom("Once a pile is empty it is gone: it gives no card in the next round.")
def keeps_empty_piles(calls: Calls) -> bool:
    """An empty pile vanishes, so leave it out."""
    return 0 in calls[0].value


@by_hand.symptom("Each round makes a new pile, with one card from every pile there was.")
def total_not_45(calls: Calls) -> bool:
    """These do not add up to 45, but a round only moves cards."""
    return bool(sum(calls[0].value) != 45)
