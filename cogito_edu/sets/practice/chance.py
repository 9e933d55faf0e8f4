"""Lesson 6: random numbers. An answer is tried many times, and judged by what must always hold."""

import random
from functools import partial
from itertools import pairwise

import cogito_edu
from cogito_edu import Call, Calls

from .tasks import FROM_THE_TOP, is_always_right, is_random, is_whole_numbers, used_too_early

exercise = partial(cogito_edu.exercise, lesson="06-random-numbers")
TRIES = 200  # a result that has one chance in five is then missed with a chance below 1e-19
MANY_DICE = 20  # which are all alike with a chance of 1e-15
NO_LIST = "It should be a list of whole numbers."


@exercise(
    cases=[(2,), (1,), (MANY_DICE,)],
    compare=None,
    repeat=TRIES // 4,
    hints=[
        "Set up an empty list, update it in the loop, and hand it back after the loop.",
        "Each die needs a random number of its own, so two lines belong inside the loop.",
    ],
)
def roll(dice: int) -> list[int]:
    """Write `roll(dice)`, which rolls that many dice and returns a list of what they show."""
    return [random.randint(1, 6) for _ in range(dice)]


@roll.rule
def fault_in_rolls(call: Call) -> str:
    """It returns that many dice, each rolled by itself."""
    if not is_whole_numbers(call.value):
        return NO_LIST
    if len(call.value) != call.arguments[0]:
        return f"Its length is {len(call.value)}; it should be {call.arguments[0]}."
    if not all(1 <= number <= 6 for number in call.value):
        return "A die shows 1 to 6."
    is_one_roll = len(call.value) == MANY_DICE and len(set(call.value)) == 1
    return "All the dice show the same." if is_one_roll else ""


@roll.criterion(1)
def shows_every_face(calls: Calls) -> bool:
    """Each number from 1 to 6 comes up."""
    rolls = [number for call in calls for number in call.value]
    never = sorted({1, 2, 3, 4, 5, 6} - set(rolls))
    assert not never, f"In {len(rolls):,} rolls, a {never[0]} never came up."
    return True


roll.criterion(1)(is_always_right)
roll.criterion(1)(is_random)
roll.mistake_test(FROM_THE_TOP)(used_too_early)


@roll.mistake_test(
    "Which lines must run once for each die? Indent those under `for`, and no others."
)
def one_die_only(calls: Calls) -> bool:
    """However many dice are asked for, the list holds one."""
    return all(is_whole_numbers(call.value) and len(call.value) == 1 for call in calls)


@roll.mistake_test(
    "`random.randint` gives a new number only when its line runs again, inside the loop."
)
def rolls_once(calls: Calls) -> bool:
    """One roll is used for every die."""
    return all(len(call.value) == call.arguments[0] and len(set(call.value)) == 1 for call in calls)


def lists_of_rolls(rng: random.Random) -> list[tuple[list[int]]]:
    good = [[rng.randint(1, 6) for _ in range(size)] for size in (2, 3, 3, 4)]
    spoilt = [[*rolls[:n], bad, *rolls[n:]] for rolls in good for n, bad in enumerate((0, 7, 9))]
    return [(rolls,) for rolls in [[1], [6], [0], [7], [3, 7], [0, 3], [6, 2, 0], *good, *spoilt]]


@exercise(
    cases=lists_of_rolls,
    hints=[
        "One bad number is enough to return `False` at once.",
        "A number is bad if it is below 1 `or` above 6. Return `True` only after the loop.",
    ],
)
def are_dice(rolls: list[int]) -> bool:
    """Write `are_dice(rolls)`. It returns `True` if every number in the list is from 1 to 6, and
    `False` if not.
    """
    return all(1 <= number <= 6 for number in rolls)


@are_dice.mistake("You can say yes only after the loop has seen them all.")
def decided_by_the_first(rolls: list[int]) -> bool:
    """Its answer depends on the first number alone."""
    return 1 <= rolls[0] <= 6


@are_dice.mistake("Is your test ever true for a bad number? No number is below 1 `and` above 6.")
def accepts_everything(rolls: list[int]) -> bool:
    """It says `True` whatever the numbers are."""
    return True


@are_dice.mistake("1 and 6 are both on a die.")
def refuses_the_ends(rolls: list[int]) -> bool:
    """It refuses a 1 or a 6."""
    return all(1 < number < 6 for number in rolls)


@exercise(
    cases=[(3,), (5,), (45,)],
    compare=None,
    repeat=TRIES,
    hints=[
        "Ben's two lines are like Ann's. For how many people must he leave one?",
        "Cy needs no random number.",
    ],
)
def share(sweets: int) -> list[int]:
    """Write `share(sweets)`. It shares 3 or more sweets at random among three people, and returns
    the three shares as a list. Everyone gets at least one, and none is left over.
    """
    first, second = sorted(random.sample(range(1, sweets), 2))
    return [first, second - first, sweets - second]


@share.rule
def fault_in_shares(call: Call) -> str:
    if not is_whole_numbers(call.value) or len(call.value) != 3:
        return "It should be a list of three whole numbers."
    if sum(call.value) != call.arguments[0]:
        return f"That makes {sum(call.value)}; it should make {call.arguments[0]}."
    return "Everyone should get at least one." if min(call.value) < 1 else ""


share.criterion(1)(is_always_right)
share.criterion(1)(is_random)


@share.mistake_test("Ben may take all that is left, but for one.")
def nothing_for_the_last(calls: Calls) -> bool:
    """Now and then the first two take everything."""
    return calls.wrong.share(lambda c: sum(c.value) == c.arguments[0] and c.value[2] == 0) == 1


@share.mistake_test("After each share, take it away from what is left. The last gets all the rest.")
def wrong_total(calls: Calls) -> bool:
    """Sweets appear or vanish."""
    call = calls.simplest
    return len(call.value) == 3 and sum(call.value) != call.arguments[0]


@exercise(
    cases=[([20, 15, 10],), ([7, 9],), ([11, 12, 13, 14, 16],), ([8],)],
    compare=None,
    repeat=TRIES,
    hints=[
        "A list can have any length. Which indexes does it have? Each should be able to come up."
    ],
)
def pick_pile(piles: list[int]) -> int:
    """Write `pick_pile(piles)`, which returns the size of a random pile. Any pile can be picked."""
    return random.choice(piles)


@pick_pile.rule
def is_a_pile(call: Call) -> str:
    """It returns one of the piles."""
    return "" if call.value in call.arguments[0] else "That is not one of the piles."


@pick_pile.criterion(1)
def picks_each(calls: Calls) -> bool:
    """Any pile can be picked."""
    picked = [call.value for call in calls]
    for call in calls:
        for size in call.arguments[0]:
            assert size in picked, f"`pick_pile({call.arguments[0]})` never picked the {size}."
    return True


pick_pile.criterion(1)(is_always_right)


@pick_pile.mistake_test(
    "`randint` can give both of its ends. What is the highest index that the list has?",
    "The highest index is `len(piles) - 1`.",
)
def sometimes_past_the_end(calls: Calls) -> bool:
    """Most calls work: it depends on the number that is drawn."""
    return isinstance(calls.simplest.error, IndexError) and calls.share() > 0.5


@pick_pile.mistake_test("The first pile has index 0.")
def never_the_first(calls: Calls) -> bool:
    """The first pile should have its chance too."""
    fails_only_on_one_pile = all(len(call.arguments[0]) == 1 for call in calls.wrong)
    return fails_only_on_one_pile and all(call.value != call.arguments[0][0] for call in calls)


@exercise(
    cases=[(3,), (1,), (24,)],
    compare=None,
    repeat=TRIES // 2,
    hints=[
        "The biting goes on for as long as any squares are left, however many bites that takes.",
        "In each turn: choose a bite of 1 up to what is left, take it away, and note what is left.",
    ],
)
def bites(left: int) -> list[int]:
    """You have `left` squares of chocolate, and take bites of random size until none is left. Write
    `bites(left)`, which returns a list of how many squares are left after each bite. So `bites(12)`
    might return `[7, 6, 2, 0]`.
    """
    return sorted([0, *(square for square in range(1, left) if random.random() < 0.3)])[::-1]


@bites.rule
def fault_in_bites(call: Call) -> str:
    if not is_whole_numbers(call.value):
        return NO_LIST
    if any(after >= before for before, after in pairwise([call.arguments[0], *call.value])):
        return "Each number should be less than the one before, and than the whole bar."
    return "" if call.value and call.value[-1] == 0 else "It should end with 0."


bites.criterion(1)(is_always_right)
bites.criterion(1)(is_random)


@bites.mistake_test("Append what is left after the bite.")
def lists_the_bites(calls: Calls) -> bool:
    """The numbers add up to the whole bar, as the bites themselves would."""
    return all(is_whole_numbers(c.value) and sum(c.value) == c.arguments[0] for c in calls)


@bites.mistake_test("Let what is left be the upper limit of each bite.")
def bites_too_much(calls: Calls) -> bool:
    """A bite took more squares than were left."""
    value = calls.simplest.value
    return is_whole_numbers(value) and min(value, default=0) < 0


@bites.mistake_test("Take the bite away first, and then append what is left.")
def notes_before_the_bite(calls: Calls) -> bool:
    """The list always begins with the whole bar."""
    return all(call.value[:1] == [call.arguments[0]] for call in calls)
