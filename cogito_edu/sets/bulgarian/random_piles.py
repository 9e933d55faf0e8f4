import random
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from cogito_edu import Call, Calls

from .piles import CARDS, exercise, is_numbers, stub, with_all_cards

DEALS = 1_000
# The least varied fair deal, card by card onto two piles, has seven positions that each come up
# over 3% of the time: a thousand deals miss one of them with a chance below 1e-12.
VARIED = 6
ENOUGH_TO_DIFFER = 20  # deals. A slow answer that made so many has dealt two different starts.
IN_A_ROW = 10  # deals that are compared with the one before. Most of them must be lists.
STARTS = with_all_cards([12, 30, 1, 2]), with_all_cards([7, 7, 9, 3, 19])


@exercise(
    cases=[()],
    compare=None,
    repeat=DEALS,
    uses=["is_valid"],
    starter=stub(
        "random_piles()", f"Return a random list of positive whole numbers that total {CARDS}."
    ),
    title="A random start",
    lesson="06-random-numbers",
    hints=[
        "Keep the number of cards still in your hand in a variable.",
        "While cards are left, a new pile takes at least one and at most all of them.",
    ],
)
def random_piles() -> list[int]:
    """A game starts with the {{ CARDS }} cards split at random into some number of piles of random
    size. Write `random_piles()`, which returns such a start as a list. One call might return
    `{{ STARTS[0] }}` and the next `{{ STARTS[1] }}`.

    How you deal is up to you. Think of the cards in your hand: how many may the next pile take, and
    when are you done? `random.randint(a, b)` gives a whole number from `a` to `b`, both included.

    The check deals a thousand times, because a deal can go wrong only now and then.
    """
    piles: list[int] = []
    while sum(piles) < CARDS:
        piles.append(random.randint(1, CARDS - sum(piles)))
    return piles


@random_piles.rule
def fault_in(deal: Call) -> str:
    """A deal is a list of positive whole numbers that hold all the cards."""
    if not is_numbers(deal.value):
        return "It should be a list of numbers."
    if float in map(type, deal.value) and any(size % 1 for size in deal.value):
        return "Every pile should be a whole number."
    if sum(deal.value) != CARDS:
        return f"Its total is {sum(deal.value)}; it should be {CARDS}."
    return "Every pile should hold a card." if min(deal.value) < 1 else ""


def deals_in(calls: Calls) -> Iterator[Any]:
    """Yield the values that are lists of numbers."""
    return (call.value for call in calls if is_numbers(call.value) and call.value)


def count_of_starts(calls: Calls) -> int:
    """Count the different positions that were dealt, up to `VARIED`."""
    seen = set()
    for piles in deals_in(calls):
        seen.add(tuple(sorted(piles)))
        if len(seen) == VARIED:
            break
    return len(seen)


def is_varied(calls: Calls) -> bool:
    """Do the deals differ enough? Less is asked of a right answer that was too slow for all."""
    if len(calls) == DEALS or calls.wrong:
        return count_of_starts(calls) == VARIED
    return count_of_starts(calls) > 1 or len(calls) < ENOUGH_TO_DIFFER


@random_piles.criterion(5)
def varies(calls: Calls) -> bool:
    """It returns a list of numbers, and the piles change from call to call."""
    count = count_of_starts(calls)
    assert is_varied(calls), f"In {len(calls):,} calls, the number of different starts was {count}."
    return True


@random_piles.criterion(5)
def whole_piles(calls: Calls) -> bool:
    """Each of those piles is a whole number, 1 or more."""
    sizes = (size for piles in deals_in(calls.wrong) for size in piles)
    return is_varied(calls) and all(size >= 1 and size % 1 == 0 for size in sizes)


@random_piles.criterion(5)
def totals(calls: Calls) -> bool:
    """Each of those deals totals {{ CARDS }}."""
    return is_varied(calls) and all(sum(piles) == CARDS for piles in deals_in(calls.wrong))


@random_piles.criterion(5)
def always(calls: Calls) -> bool:
    """All of that holds on every call, and no call fails."""
    return not calls.wrong and is_varied(calls)


@random_piles.mistake_test(
    "Follow the deal that failed. What do the variables hold when it gets to that line?",
)
def deal_sometimes_crashes(calls: Calls) -> bool:
    """Most deals work, so you may never have seen this: it depends on the numbers drawn."""
    return bool(calls.simplest.error) and not calls[-1].was_stopped and calls.share() > 0.5


@random_piles.mistake_test(
    "Does every start get new piles, whose sizes come from new random numbers?",
)
def start_not_random(calls: Calls) -> bool:
    """The start should be random, with piles of other sizes each time."""
    return not calls.wrong


@random_piles.mistake_test("Where is the list made? Each call needs a new, empty one.")
def keeps_the_last_deal(calls: Calls) -> bool:
    """The piles of the call before are still in the list."""
    deals = list(deals_in(Calls(calls[:IN_A_ROW])))
    return len(deals) > IN_A_ROW / 2 and all(a == b[: len(a)] != b for a, b in pairwise(deals))


@random_piles.mistake_test(
    "Can a pile take more cards than are left? Can cards be left over at the end?",
    "Let the cards still in your hand set the upper limit of each pile.",
)
def total_not_45(calls: Calls) -> bool:
    """Every card must be dealt, and only once. With another total the game may never end."""
    deal = calls.simplest.value
    is_whole = is_numbers(deal) and not any(size % 1 for size in deal)
    is_one_pile = all(is_numbers(call.value) and len(call.value) == 1 for call in calls)
    return is_whole and sum(deal) != CARDS and not is_one_pile


@random_piles.mistake_test(
    "What is the smallest number your code can choose, or be left with, for a pile?"
)
def deals_empty_piles(calls: Calls) -> bool:
    """A pile with no cards is not a pile."""
    return bool(sum(calls.simplest.value) == CARDS and min(calls.simplest.value) < 1)


@random_piles.remark
def fixed_number_of_piles(calls: Calls) -> bool:
    """It always deals the same number of piles. That is allowed; could it vary too?"""
    return len(calls) == DEALS and all(len(deal.value) == len(calls[0].value) for deal in calls)
