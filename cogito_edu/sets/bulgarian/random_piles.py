import random
from itertools import pairwise

from cogito_edu import bulgarian, exercise
from cogito_edu.marking.calls import Call, Calls
from cogito_edu.marking.student_code import StudentCode
from cogito_edu.running.swapping import swapped
from cogito_edu.sets.positions import is_numbers
from cogito_edu.sets.public import public

DEALS = 1_000
# The least varied fair deal, card by card onto two piles, has seven positions that each come up
# over 3% of the time: a thousand deals miss one of them with a chance below 1e-12.
VARIED = 6
SEEDED = "it deals other piles once its seed is ignored"


@public("bulgarian.random_piles", "Return a random list of positive whole numbers that total 45.")
@exercise(
    cases=lambda _: [()] * DEALS,
    uses=["is_valid", "is_final"],
    title="A random start",
    lesson="06-random-numbers",
    hints=[
        "Keep the number of cards still in your hand in a variable.",
        "While cards are left, a new pile takes at least one and at most all of them.",
    ],
)
def random_piles() -> list[int]:
    """A game starts with the 45 cards split at random into some number of piles of random size.
    Write `random_piles()`, which returns such a start as a list. One call might return `[12, 30,
    1, 2]` and the next `[7, 7, 9, 3, 19]`.

    How you deal is up to you. Think of the cards in your hand: how many may the next pile take, and
    when are you done? `random.randint(a, b)` gives a whole number from `a` to `b`, both included.

    The check deals a thousand times, because a deal can go wrong only now and then.
    """
    return list(bulgarian.random_piles(seed=random.getrandbits(32)))


def trial(student: StudentCode) -> Calls:
    """A deal that never varies may be a good one but for its seed, so it is tried without that."""
    deals = judged(student)
    if deals.wrong or is_varied(deals):
        return deals
    first, kinds = deals[0], positions_in(deals)
    first.complaint = (
        f"All {len(deals):,} calls gave piles of those sizes."
        if kinds == 1
        else f"In {len(deals):,} calls there were only {kinds} different starts."
    )
    with swapped(student, conditions=student.conditions._replace(ignore_seeds=True)):
        unseeded = judged(student)
    if not is_varied(unseeded) or kinds == positions_in(unseeded):
        return deals
    first.notes = SEEDED
    return Calls([first, *unseeded])


random_piles.trial = trial


def judged(student: StudentCode) -> Calls:
    deals = student.call("random_piles", random_piles.cases(student.seed))
    for deal in deals:
        deal.complaint = fault_in(deal)
    return deals


def fault_in(deal: Call) -> str:
    if not is_numbers(deal.value):
        return "It should be a list of numbers."
    if float in map(type, deal.value) and any(size % 1 for size in deal.value):
        return "Every pile should be a whole number."
    if sum(deal.value) != 45:
        return f"Its total is {sum(deal.value)}; it should be 45."
    return "Every pile should hold a card." if min(deal.value) < 1 else ""


def positions_in(deals: Calls) -> int:
    return len({tuple(sorted(deal.value)) for deal in deals if is_numbers(deal.value)})


def is_varied(deals: Calls) -> bool:
    """A slow deal is seen fewer times, and less is asked of it."""
    needed = VARIED if len(deals) == DEALS else 2 if len(deals) >= 20 else 1
    return positions_in(deals) >= needed


def dealt(calls: Calls) -> Calls:
    """The calls that gave numbers, provided that most did and that they vary."""
    deals = calls.where(lambda deal: is_numbers(deal.value) and deal.value)
    return deals if positions_in(deals) >= VARIED else Calls()


@random_piles.criterion(5)
def varies(calls: Calls) -> bool:
    """It returns a list of numbers, and the piles change from call to call."""
    return bool(dealt(calls)) and not seeds_every_deal(calls)


@random_piles.criterion(5)
def whole_piles(calls: Calls) -> bool:
    """Each of those piles is a whole number, 1 or more."""
    return dealt(calls).share(lambda deal: all(s >= 1 and s % 1 == 0 for s in deal.value)) == 1


@random_piles.criterion(5)
def totals(calls: Calls) -> bool:
    """Each of those deals totals 45."""
    return dealt(calls).share(lambda deal: sum(deal.value) == 45) == 1


random_piles.always(5, "All of that holds on every call, and no call fails.")


@random_piles.symptom(
    "A seed restarts the same random numbers. Set it once, outside, or not at all."
)
def seeds_every_deal(calls: Calls) -> bool:
    """The deal itself would vary, but its seed starts it from the same place each time."""
    return bool(calls[0].notes == SEEDED)


@random_piles.symptom(
    "Follow the deal that failed. What do the variables hold when it gets to that line?",
)
def deal_sometimes_crashes(calls: Calls) -> bool:
    """Most deals work, so you may never have seen this: it depends on the numbers drawn."""
    return bool(calls.simplest.failure) and not calls.was_cut_short and calls.share_right > 0.5


@random_piles.symptom(
    "Does every start get new piles, whose sizes come from new random numbers?",
)
def start_not_random(calls: Calls) -> bool:
    """The start should be random, with piles of other sizes each time."""
    return calls.share(lambda deal: not deal.failure and not fault_in(deal)) == 1


def is_one_pile(calls: Calls) -> bool:
    return calls.share(lambda deal: is_numbers(deal.value) and len(deal.value) == 1) == 1


@random_piles.symptom("Where is the list made? Each call needs a new, empty one.")
def keeps_the_last_deal(calls: Calls) -> bool:
    """The piles of the call before are still in the list."""
    deals = [deal.value for deal in calls[:10] if is_numbers(deal.value) and deal.value]
    return len(deals) > 5 and all(a == b[: len(a)] != b for a, b in pairwise(deals))


@random_piles.symptom(
    "Can a pile take more cards than are left? Can cards be left over at the end?",
    "Let the cards still in your hand set the upper limit of each pile.",
)
def total_not_45(calls: Calls) -> bool:
    """Every card must be dealt, and only once. With another total the game may never end."""
    return (
        is_numbers(calls.simplest.value)
        and "should be 45" in calls.simplest.complaint
        and not is_one_pile(calls)
    )


@random_piles.symptom(
    "What is the smallest number your code can choose, or be left with, for a pile?"
)
def deals_empty_piles(calls: Calls) -> bool:
    """A pile with no cards is not a pile."""
    return "hold a card" in calls.simplest.complaint


@random_piles.remark
def fixed_number_of_piles(calls: Calls) -> bool:
    """It always deals the same number of piles. That is allowed; could it vary too?"""
    return len(calls) == DEALS and all(len(deal.value) == len(calls[0].value) for deal in calls)
