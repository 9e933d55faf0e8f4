import random
from itertools import pairwise

from cogito_edu import Call, Calls, bulgarian, exercise

from .piles import CARDS, REPLIES, is_numbers, stub, with_all_cards

DEALS = 1_000
# The least varied fair deal, card by card onto two piles, has seven positions that each come up
# over 3% of the time: a thousand deals miss one of them with a chance below 1e-12.
VARIED = 6
STARTS = with_all_cards([12, 30, 1, 2]), with_all_cards([7, 7, 9, 3, 19])


@exercise(
    cases=[()],
    compare=None,
    repeat=DEALS,
    uses=["is_valid"],
    forbid=[bulgarian],
    replies=REPLIES,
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


def positions_in(deals: Calls) -> int:
    """How many different ones, as far as that matters."""
    seen = set[object]()
    for deal in deals:
        if len(seen) < VARIED:
            seen.add(tuple(sorted(deal.value)))
    return len(seen)


def dealt(calls: Calls) -> Calls:
    """The calls that gave numbers, provided that they vary. Less is asked of a slow deal."""
    deals = calls.where(lambda deal: deal.is_right or (is_numbers(deal.value) and deal.value))
    needed = VARIED if len(calls) == DEALS or calls.wrong else 2 if len(calls) >= 20 else 1
    return deals if positions_in(deals) >= needed else Calls()


@random_piles.criterion(5)
def varies(calls: Calls) -> bool:
    """It returns a list of numbers, and the piles change from call to call."""
    assert dealt(calls), (
        f"In {len(calls):,} calls, the number of different starts was {positions_in(calls)}."
    )
    return True


@random_piles.criterion(5)
def whole_piles(calls: Calls) -> bool:
    """Each of those piles is a whole number, 1 or more."""
    return (
        dealt(calls).share(lambda d: d.is_right or all(s >= 1 and s % 1 == 0 for s in d.value)) == 1
    )


@random_piles.criterion(5)
def totals(calls: Calls) -> bool:
    """Each of those deals totals {{ CARDS }}."""
    return dealt(calls).share(lambda deal: sum(deal.value) == CARDS) == 1


@random_piles.criterion(5)
def always(calls: Calls) -> bool:
    """All of that holds on every call, and no call fails."""
    return not calls.wrong and bool(dealt(calls))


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


def is_one_pile(calls: Calls) -> bool:
    return calls.share(lambda deal: is_numbers(deal.value) and len(deal.value) == 1) == 1


@random_piles.mistake_test("Where is the list made? Each call needs a new, empty one.")
def keeps_the_last_deal(calls: Calls) -> bool:
    """The piles of the call before are still in the list."""
    deals = [deal.value for deal in calls[:10] if is_numbers(deal.value) and deal.value]
    return len(deals) > 5 and all(a == b[: len(a)] != b for a, b in pairwise(deals))


@random_piles.mistake_test(
    "Can a pile take more cards than are left? Can cards be left over at the end?",
    "Let the cards still in your hand set the upper limit of each pile.",
)
def total_not_45(calls: Calls) -> bool:
    """Every card must be dealt, and only once. With another total the game may never end."""
    deal = calls.simplest.value
    is_whole = is_numbers(deal) and not any(size % 1 for size in deal)
    return is_whole and sum(deal) != CARDS and not is_one_pile(calls)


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
