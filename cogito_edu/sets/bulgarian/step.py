from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from random import Random
from typing import Any

from cogito_edu import bulgarian, exercise
from cogito_edu.marking.calls import Call, Calls
from cogito_edu.sets.positions import (
    EXAMPLE,
    Key,
    cut_into,
    is_numbers,
    on_every_position,
    same_piles,
    with_few_piles,
)
from cogito_edu.sets.public import public

_ONE_LESS = bytes([0, *range(255)])


def draw_cases(chance: Random) -> list[list[list[int]]]:
    cases = [[45], cut_into(5, chance), [44, 1], cut_into(9, chance), [43, 1, 1], EXAMPLE]
    cases += [cut_into(count, chance) for count in (*range(3, 13), *range(4, 46, 3))]
    cases += [[1, 44], [1, 1, 43], [1, 43, 1], [1] * 45, *with_few_piles()]
    return [[piles] for piles in cases]


@public("bulgarian.step", "Return the piles after one round.")
@exercise(
    cases=draw_cases,
    same=same_piles,
    uses=["is_valid"],
    title="One round",
    lesson="05-iteration",
    hints=[
        "Play one round by hand: count the piles, take a card from each, and lay the new pile.",
        "Start an empty list, and add to it what is left of each pile, if anything is.",
    ],
)
def step(piles: list[int]) -> list[int]:
    """Write `step(piles)`, which plays one round and **returns** the new piles as a list, in any
    order.

    | Call | Returns |
    |---|---|
    | `step([20, 5, 1, 9, 10])` | `[19, 4, 8, 9, 5]` |
    | `step([30, 15])` | `[29, 14, 2]` |

    Do what your hands would do: count the piles, take a card from each, leave out the empty
    ones, and add the new pile.

    There are 89,134 ways to split 45 cards into piles. The check tries your function on all of
    them.
    """
    return list(bulgarian.step(piles))


def in_place(piles: list[int]) -> list[int]:
    piles[:] = bulgarian.step(piles)
    return piles


def printing(piles: list[int]) -> list[int]:
    piles[:] = bulgarian.step(piles)
    print(piles)
    return piles


def packed_step(piles: bytes) -> bytes:
    """The rule again, on packed piles, where it is five times as fast."""
    return piles.translate(_ONE_LESS, b"\1") + len(piles).to_bytes(1, "big")


step.trial = partial(on_every_position, step, Key("numbers", packed_step))
step.stand_ins, step.printing_stand_in = (step.solution, in_place), printing
step.leeway = "in any order"


def piles_after(call: Call) -> list[int]:
    return list(call.value) if is_numbers(call.value) else []


def same_cards(value: Any, piles: Iterable[int]) -> bool:
    """The same piles, empty ones aside."""
    return is_numbers(value) and same_piles([s for s in value if s], [s for s in piles if s])


def mostly_without_ones(calls: Calls, holds: Callable[[list[int], list[int]], bool]) -> bool:
    plain = calls.where(lambda call: call.arguments and 1 not in call.given)
    return len(plain) > 2 and plain.share(lambda call: holds(call.given, piles_after(call))) > 0.9


def has_every_pile_smaller(before: Sequence[int], piles: Sequence[int]) -> bool:
    smaller = Counter(size - 1 for size in before)
    return smaller <= Counter(piles) and (
        len(piles) <= len(before) + 1 or sum(piles) == sum(before)
    )


def has_the_new_pile(before: Sequence[int], piles: Sequence[int]) -> bool:
    """Beside the others, whatever has become of them."""
    return len(before) in piles and 1 < len(piles) <= len(before) + 1


@step.criterion(5)
def takes_a_card(calls: Calls) -> bool:
    """When no pile runs out, each pile loses one card."""
    return mostly_without_ones(calls, has_every_pile_smaller)


@step.criterion(5)
def makes_a_pile(calls: Calls) -> bool:
    """When no pile runs out, those cards form one new pile."""
    return mostly_without_ones(calls, has_the_new_pile)


step.always(10, "The piles come out right for every position, with no empty ones.")
step.always(5, "It also returns those piles.", is_for_returning=True)


@step.mistake("Instead of taking empty piles out, could you never put them in?")
def removes_only_one_empty_pile(piles: list[int]) -> list[int]:
    """One empty pile goes, but here more than one ran out."""
    return [*bulgarian.step(piles)] + [0] * (piles.count(1) - 1)


@step.mistake(
    "A pile of 1 has nothing left after the round.",
    "Before a pile goes into the answer, ask with an `if` whether it still has cards.",
)
def keeps_empty_piles(piles: list[int]) -> list[int]:
    """An empty pile is still in the list, but empty piles vanish."""
    return [size - 1 for size in piles] + [len(piles)]


@step.mistake(
    "How many piles give a card? Count at the moment when that is still easy to see.",
    same=same_cards,
)
def counts_after_dropping(piles: list[int]) -> list[int]:
    """The new pile is too small: it has no card from a pile that ran out. Such a pile still gave
    its card."""
    left = [size - 1 for size in piles if size > 1]
    return [*left, len(left)]


@step.mistake("One card came from each pile. How many cards is that?", same=same_cards)
def no_new_pile(piles: list[int]) -> list[int]:
    """The new pile is missing."""
    return [size - 1 for size in piles if size > 1]


@step.mistake("In what order do your hands take cards and lay the new pile?", same=same_cards)
def takes_from_the_new_pile(piles: list[int]) -> list[int]:
    """The new pile is one card short, as if it had given a card along with the others."""
    return [size - 1 for size in [*piles, len(piles)] if size > 1]


@step.mistake(
    "Changing a variable does not change the list that its number came from.",
    "Put each smaller number somewhere: in a new list, or back in its place.",
    same=same_cards,
)
def piles_never_shrink(piles: list[int]) -> list[int]:
    """The new pile is there, but the other piles kept all their cards."""
    return [*piles, len(piles)]


@step.mistake("A pile of 2 gives one card. What is left of it?", same=same_cards)
def drops_piles_too_early(piles: list[int]) -> list[int]:
    """A pile with one card left has vanished. Only empty piles do."""
    return [size - 1 for size in piles if size > 2] + [len(piles)]


@step.symptom("Where does your code keep the new piles? Is that what it returns?")
def changes_nothing(calls: Calls) -> bool:
    """These are the piles it was given."""
    return calls.share(lambda call: same_piles(call.value, call.given)) == 1


@step.symptom("Say the rule aloud: one card from every pile, all into one new pile.")
def different_game(calls: Calls) -> bool:
    """No card is lost, but they move by some other rule than this game's."""
    varies = len({str(call.value) for call in calls}) > len(calls) / 4
    keeps_the_cards = calls.share(lambda call: sum(piles_after(call)) == 45) == 1
    return varies and keeps_the_cards and calls.share_right < 0.5


@step.remark
def changes_its_argument(calls: Calls) -> bool:
    """It also changes the list it was given. That is fine here, but remember it if you ever
    want to compare the piles before and after."""
    return any(call.after for call in calls)
