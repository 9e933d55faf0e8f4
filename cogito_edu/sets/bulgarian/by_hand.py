from cogito_edu import Calls

from .piles import CARDS, EXAMPLE, exercise, is_numbers, same_piles
from .step import RULE, step  # noqa: F401 (the statement quotes the rule)

GAME = [EXAMPLE]  # the start, and more rounds than anyone would play by hand
for _ in range(CARDS):
    GAME.append(step(GAME[-1][:]))


def in_words(piles: list[int]) -> str:
    return ", ".join(map(str, piles))


@exercise(
    variable=True,
    same=same_piles,
    starter="by_hand = []  # Put the sizes of the piles between the brackets, with commas.",
    title="Two rounds by hand",
    lesson="03-bulgarian-solitaire",
    hints=[
        "Write one round to a line. First work out the size of the new pile.",
        f"After each round, add up the piles. There must still be {CARDS} cards.",
    ],
)
def by_hand() -> list[int]:
    """Before you teach a computer a game, play it yourself. {{ RULE }}

    For example, one round turns the piles 6, 1, 3 into {{ in_words(step([6, 1, 3])) }}.

    Start from **{{ in_words(EXAMPLE) }}** and play **two** rounds, on paper or with real cards.
    Write the piles you end with as a list, in any order.
    """
    return GAME[2]


@by_hand.criterion(5)
def is_right(calls: Calls) -> bool:
    """The piles are the right ones."""
    return not calls.wrong


@by_hand.mistake_test("A list has square brackets, and commas between its numbers: `[5, 2, 3]`.")
def not_a_list(calls: Calls) -> bool:
    """It should be one list of numbers."""
    return not is_numbers(calls[0].value)


@by_hand.mistake_test("Your start for the second round is where the first round ended.")
def wrong_number_of_rounds(calls: Calls) -> bool:
    """These piles do come up in this game, but after another number of rounds."""
    return any(same_piles(calls[0].value, piles) for piles in GAME)


@by_hand.mistake_test("Work the first round out yourself: what does the pile of 10 become?")
def follows_the_misprint(calls: Calls) -> bool:
    """That is 46 cards. Some copies of this assignment misprint the first round as
    19, 4, 8, 10, 5, and your piles fit that misprint."""
    return sorted(calls[0].value) in ([4, 5, 8, 10, 19], [3, 4, 5, 7, 9, 18])


@by_hand.mistake_test("Once a pile is empty it is gone: it gives no card in the next round.")
def keeps_empty_piles(calls: Calls) -> bool:
    """An empty pile vanishes, so leave it out."""
    return 0 in calls[0].value


@by_hand.mistake_test("Each round makes a new pile, of all the cards that were taken.")
def total_not_45(calls: Calls) -> bool:
    """These do not add up to {{ CARDS }}, but a round only moves cards."""
    return bool(sum(calls[0].value) != CARDS)
