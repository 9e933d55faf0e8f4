from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Any

from cogito_edu import Call, Calls

from .piles import (
    CARDS,
    EXAMPLE,
    MOST_POSITIONS,
    count_of_positions,
    cut_into,
    every_position,
    exercise,
    is_numbers,
    same_piles,
    shuffled_sample,
    stub,
    with_all_cards,
    with_few_piles,
)

# If you change the solution of `step`, say the new rule here. The examples follow by themselves.
RULE = (
    "In each **round** you take one card from every pile, and those cards form a new pile. A pile "
    "with no cards left vanishes."
)
MOSTLY = 0.9  # A rarer fault costs only in `always`, so that its cost is not left to chance.
LEAST_CASES = 3  # in which an answer must show a habit, so that luck earns nothing
VARIED = 1 / 4  # of the calls. With fewer different answers, it hardly looks at its piles.
TWO_PILES = with_all_cards([30, 15])
POSITIONS = count_of_positions()
TRIED = "all of them" if POSITIONS <= MOST_POSITIONS else f"{MOST_POSITIONS:,} of them"


def draw_cases(rng: Random) -> list[tuple[list[int]]]:
    """List telling cases first, since a slow answer may get no others, and then all the rest."""
    one, two = [CARDS - 1, 1], [CARDS - 2, 1, 1]  # so many piles run out
    first = [[CARDS], cut_into(5, rng), one, cut_into(9, rng), two, EXAMPLE]
    first += [cut_into(count, rng) for count in (*range(3, 13), *range(4, CARDS + 1, 3))]
    first += [one[::-1], two[::-1], [1, CARDS - 2, 1], [1] * CARDS, *with_few_piles()]
    positions = every_position()
    return [(piles,) for piles in first] + shuffled_sample(positions, rng) + positions


@exercise(
    cases=draw_cases,
    same="any order",
    uses=["is_valid"],
    starter=stub("step(piles)", "Return the piles after one round."),
    title="One round",
    lesson="05-iteration",
    hints=[
        "Play one round by hand: count the piles, take the cards, and lay the new pile.",
        "Start an empty list, and add to it what is left of each pile, if anything is.",
    ],
)
def step(piles: list[int]) -> list[int]:
    """Write `step(piles)`, which plays one round and **returns** the new piles as a list, in any
    order. {{ RULE }}

    | Call | Returns |
    |---|---|
    | `step({{ EXAMPLE }})` | `{{ step(EXAMPLE[:]) }}` |
    | `step({{ TWO_PILES }})` | `{{ step(TWO_PILES[:]) }}` |

    Do what your hands would do: count the piles, take the cards, leave out the empty piles, and
    add the new one.

    There are {{ f"{POSITIONS:,}" }} ways to split {{ CARDS }} cards into piles. The check tries
    your function on {{ TRIED }}.
    """
    left = [size - 1 for size in piles if size > 1]
    left.append(len(piles))  # the criteria below look for the new pile last
    return left


def piles_after(call: Call) -> list[int]:
    return list(call.value) if is_numbers(call.value) else []


def same_cards(value: Any, piles: Iterable[int]) -> bool:
    """Are these the same piles, apart from empty ones?"""
    return is_numbers(value) and same_piles([s for s in value if s], [s for s in piles if s])


def has_the_old_piles(piles: Sequence[int], right: Sequence[int]) -> bool:
    has_no_more = len(piles) <= len(right) or sum(piles) == sum(right)
    return Counter(right[:-1]) <= Counter(piles) and has_no_more


def has_the_new_pile(piles: Sequence[int], right: Sequence[int]) -> bool:
    """Is the new pile there beside the old ones, whatever has become of those?"""
    return right[-1] in piles and min(2, len(right)) <= len(piles) <= len(right)


def mostly_where_none_runs_out(calls: Calls, holds: Callable[[list[int], Any], bool]) -> bool:
    plain = calls.where(lambda call: len(call.expected) > len(call.arguments[0])) or calls
    share = plain.share(lambda call: holds(piles_after(call), call.expected))
    return len(plain) >= LEAST_CASES and share > MOSTLY


@step.criterion(5)
def shrinks_the_piles(calls: Calls) -> bool:
    """When no pile runs out, each pile loses what it should."""
    return mostly_where_none_runs_out(calls, has_the_old_piles)


@step.criterion(5)
def makes_a_pile(calls: Calls) -> bool:
    """When no pile runs out, those cards form one new pile."""
    return mostly_where_none_runs_out(calls, has_the_new_pile)


@step.criterion(15)
def always(calls: Calls) -> bool:
    """The piles come out right for every position, with no empty ones."""
    return not calls.wrong


@step.mistake("Instead of taking empty piles out, could you never put them in?")
def removes_only_one_empty_pile(piles: list[int]) -> list[int]:
    """One empty pile goes, but here more than one ran out."""
    return [size - 1 for size in piles if size > 1] + [len(piles)] + [0] * (piles.count(1) - 1)


@step.mistake(
    "A pile of 1 has nothing left after the round.",
    "A pile goes into the answer only if it still has cards after it has given one.",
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


@step.mistake_test("Where does your code keep the new piles? Is that what it returns?")
def changes_nothing(calls: Calls) -> bool:
    """These are the piles it was given."""
    return calls.share(lambda call: same_piles(call.value, call.arguments[0])) == 1


@step.mistake_test("Say the rule aloud, and do it with real cards.")
def different_game(calls: Calls) -> bool:
    """No card is lost, but they move by some other rule than this game's."""
    varies = len({str(call.value) for call in calls}) > VARIED * len(calls)
    keeps_the_cards = calls.share(lambda call: sum(piles_after(call)) == CARDS) == 1
    return varies and keeps_the_cards and not (shrinks_the_piles(calls) and makes_a_pile(calls))


@step.remark
def changes_its_argument(calls: Calls) -> bool:
    """It also changes the list it was given. That is fine here, but remember it if you ever
    want to compare the piles before and after."""
    return any(call.after != call.arguments for call in calls)
