import random
from itertools import pairwise

from cogito_edu import bulgarian
from cogito_edu.course.exercise import Exercise
from cogito_edu.course.trial import Call, Trial, is_numbers, shown
from cogito_edu.course.work import Work

STATEMENT = """
A game starts with the 45 cards split at random into some number of piles of random size. Write
`random_piles()`, which returns such a start as a list. One call might return `[12, 30, 1, 2]` and
the next `[7, 7, 9, 3, 19]`.

How you deal is up to you. Think of the cards in your hand: how many may the next pile take, and
when are you done? `random.randint(a, b)` gives a whole number from `a` to `b`, both included.

The check deals a thousand times, because a deal can go wrong only now and then.
"""

STUB = '''def random_piles():
    """Return a random list of positive whole numbers that total 45."""
    pass  # Replace this line with your code.'''

DEALS = 1_000
# The least varied fair deal, card by card onto two piles, has seven positions that each come up
# over 3% of the time: a thousand deals miss one of them with a chance below 1e-12.
VARIED = 6
UNSEEDED = "other piles, as it deals once its seed is ignored"


def right() -> list[int]:
    return list(bulgarian.random_piles(seed=random.getrandbits(32)))


def trial(work: Work) -> Trial:
    """A deal that never varies may be a good one but for its seed, so it is tried without that."""
    deals = judged(work.call("random_piles", [[]] * DEALS))
    if deals.wrong or is_varied(deals):
        return deals
    first, kinds = deals[0], positions_in(deals)
    how = "every time" if kinds == 1 else f"or one of {kinds - 1} others, in {len(deals)} calls"
    first.complaint = f"returned the piles `{shown(first.value)}` {how}."
    unseeded = judged(work.call("random_piles", [[]] * DEALS, unseeded=True))
    if not is_varied(unseeded) or kinds == positions_in(unseeded):
        return deals
    first.expected = UNSEEDED
    return Trial([first, *unseeded])


def judged(deals: Trial) -> Trial:
    for deal in deals:
        if fault := fault_in(deal):
            deal.complaint = f"returned `{shown(deal.value)}`{fault}."
    return deals


def fault_in(deal: Call) -> str:
    if not is_numbers(deal.value):
        return "; it should be a list of numbers"
    if any(size % 1 for size in deal.value):
        return "; every pile should be a whole number"
    if sum(deal.value) != 45:
        return f", which is {sum(deal.value)} cards; it should be 45"
    return "; every pile should hold a card" if min(deal.value) < 1 else ""


def positions_in(deals: Trial) -> int:
    return len({tuple(sorted(deal.value)) for deal in deals if is_numbers(deal.value)})


def is_varied(deals: Trial) -> bool:
    """A slow deal is seen fewer times, and less is asked of it."""
    needed = VARIED if len(deals) == DEALS else 2 if len(deals) >= 20 else 1
    return positions_in(deals) >= needed


exercise = Exercise(
    number=3,
    id="random_piles",
    title="A random start",
    lesson="06-random-numbers",
    statement=STATEMENT,
    stub=STUB,
    trial=trial,
    hints=(
        "Keep the number of cards still in your hand in a variable.",
        "While cards are left, a new pile takes at least one and at most all of them.",
    ),
    uses=("is_valid", "is_final"),
    stand_ins=(right,),
)


def dealt(trial: Trial) -> Trial:
    """The calls that gave numbers, provided that most did and that they vary."""
    deals = trial.where(lambda deal: is_numbers(deal.value) and deal.value)
    return deals if positions_in(deals) >= VARIED else Trial()


@exercise.criterion(5)
def varies(trial: Trial) -> bool:
    """It returns a list of numbers, and the piles change from call to call."""
    return bool(dealt(trial)) and not seeds_every_deal(trial)


@exercise.criterion(5)
def whole_piles(trial: Trial) -> bool:
    """Each of those piles is a whole number, 1 or more."""
    return dealt(trial).share(lambda deal: all(s >= 1 and s % 1 == 0 for s in deal.value)) == 1


@exercise.criterion(5)
def totals(trial: Trial) -> bool:
    """Each of those deals totals 45."""
    return dealt(trial).share(lambda deal: sum(deal.value) == 45) == 1


@exercise.criterion(5)
def always(trial: Trial) -> bool:
    """All of that holds on every call, and no call fails."""
    return not trial.wrong


@exercise.mistake("A seed restarts the same random numbers. Set it once, outside, or not at all.")
def seeds_every_deal(trial: Trial) -> bool:
    """The deal itself would vary, but its seed starts it from the same place each time."""
    return bool(trial[0].expected == UNSEEDED)


@exercise.mistake(
    "Follow the last turn of your loop. How many cards are left when it asks for a number?",
    "The loop should not begin another turn once your hand is empty.",
)
def deal_sometimes_crashes(trial: Trial) -> bool:
    """Most deals work, so you may never have seen this: it depends on the numbers drawn."""
    error = trial.simplest.error
    return bool(error) and not trial.was_cut_short and trial.share_right > 0.5


@exercise.mistake(
    "Look for `random.seed(…)` inside the function, or piles written into the code.",
    "A seed restarts the same random numbers. Set it once, outside, or not at all.",
)
def start_not_random(trial: Trial) -> bool:
    """The start should be random: many different piles, not a few in different orders."""
    return trial.share(lambda deal: not deal.error and not fault_in(deal)) == 1


@exercise.mistake(
    "A `return` ends the function at once, even in the middle of a loop.", lesson="05-iteration"
)
def returns_inside_the_loop(trial: Trial) -> bool:
    """It only ever deals one pile. Is the `return` inside the loop?"""
    return trial.share(lambda deal: is_numbers(deal.value) and len(deal.value) == 1) == 1


@exercise.mistake("Where is the list made? Each call needs a new, empty one.")
def keeps_the_last_deal(trial: Trial) -> bool:
    """The piles of the call before are still in the list."""
    deals = [deal.value for deal in trial[:10] if is_numbers(deal.value) and deal.value]
    return len(deals) > 5 and all(a == b[: len(a)] != b for a, b in pairwise(deals))


@exercise.mistake(
    "Can the last pile take more cards than are left? Can cards be left over at the end?",
    "Let the cards still in your hand set the upper limit of each random number.",
)
def total_not_45(trial: Trial) -> bool:
    """Every card must be dealt, and only once. With another total the game may never end."""
    return is_numbers(trial.simplest.value) and "should be 45" in trial.simplest.complaint


@exercise.mistake("What is the smallest number your code can choose, or be left with, for a pile?")
def deals_empty_piles(trial: Trial) -> bool:
    """A pile with no cards is not a pile."""
    return "hold a card" in trial.simplest.complaint


@exercise.remark
def fixed_number_of_piles(trial: Trial) -> bool:
    """It always deals the same number of piles. That is allowed; could it vary too?"""
    return len(trial) == DEALS and len({len(deal.value) for deal in trial}) == 1
