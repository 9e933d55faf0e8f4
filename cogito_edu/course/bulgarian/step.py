from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Any

from cogito_edu import bulgarian
from cogito_edu.course.exercise import Exercise
from cogito_edu.course.positions import EXAMPLE, Key, cut_into, on_every_position, with_few_piles
from cogito_edu.course.trial import Call, Trial, is_numbers, same_piles, shown
from cogito_edu.course.work import Work

STATEMENT = """
Write `step(piles)`, which plays one round and **returns** the new piles as a list, in any order.

| Call | Returns |
|---|---|
| `step([20, 5, 1, 9, 10])` | `[19, 4, 8, 9, 5]` |
| `step([30, 15])` | `[29, 14, 2]` |

Do what your hands did in part 1: count the piles, take a card from each, leave out the empty
ones, and add the new pile.

There are 89,134 ways to split 45 cards into piles. The check tries your function on all of them.
"""

STUB = '''def step(piles):
    """Return the piles after one round."""
    pass  # Replace this line with your code.'''

_ONE_LESS = bytes([0, *range(255)])


def returning(piles: list[int]) -> list[int]:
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
    return piles.translate(_ONE_LESS, b"\1") + bytes([len(piles)])


def draw_cases(chance: Random) -> list[list[int]]:
    cases = [[45], cut_into(5, chance), [44, 1], cut_into(9, chance), [43, 1, 1], EXAMPLE]
    cases += [cut_into(count, chance) for count in (*range(3, 13), *range(4, 46, 3))]
    cases += [[1, 44], [1, 1, 43], [1, 43, 1], [1] * 45, *with_few_piles()]
    return cases


def trial(work: Work) -> Trial:
    return on_every_position(
        work, "step", work.cases(draw_cases), Key("piles", packed_step), judged
    )


def judged(trial: Trial) -> Trial:
    """A step that only changes its argument is judged on what it left there."""
    for call in trial.expect(bulgarian.step, same_piles, ", in any order").where(is_in_place):
        call.complaint = f"returned `None` and changed the list to `{shown(call.after[0])}`"
        if not same_piles(call.after[0], call.expected):
            call.complaint += f"; it should return `{shown(call.expected)}`, in any order"
        call.complaint += "."
    return trial


def is_in_place(call: Call) -> bool:
    return call.value is None and not call.error and call.changed_its_argument


def piles_after(call: Call) -> list[int]:
    """The piles that the call made, however it gave them: returned, in place, or printed."""
    piles = call.after[0] if is_in_place(call) else call.value
    if piles is None and not call.error:
        words = call.printed.strip().rpartition("\n")[2].translate({ord(c): " " for c in "[](),"})
        piles = [int(word) for word in words.split() if word.isdecimal()]
    return piles if is_numbers(piles) else []


def same_cards(value: Any, piles: Iterable[int]) -> bool:
    """The same piles, empty ones aside."""
    return is_numbers(value) and same_piles([s for s in value if s], [s for s in piles if s])


exercise = Exercise(
    number=4,
    id="step",
    title="One round",
    lesson="05-iteration",
    statement=STATEMENT,
    stub=STUB,
    trial=trial,
    hints=(
        "Play the call above by hand. Which pile in your answer is the first that differs?",
        "Start an empty list, and add to it what is left of each pile, if anything is.",
    ),
    uses=("is_valid",),
    stand_ins=(returning, in_place),
    printing_stand_in=printing,
)


def mostly_without_ones(trial: Trial, holds: Callable[[list[int], list[int]], bool]) -> bool:
    plain = trial.where(lambda call: call.arguments and 1 not in call.given)
    return len(plain) > 2 and plain.share(lambda call: holds(call.given, piles_after(call))) > 0.9


def has_every_pile_smaller(before: Sequence[int], piles: Sequence[int]) -> bool:
    smaller = Counter(size - 1 for size in before)
    return smaller <= Counter(piles) and len(piles) <= len(before) + 1


def has_the_new_pile(before: Sequence[int], piles: Sequence[int]) -> bool:
    """Beside the others, whatever has become of them."""
    return len(before) in piles and 1 < len(piles) <= len(before) + 1


@exercise.criterion(5)
def takes_a_card(trial: Trial) -> bool:
    """When no pile runs out, each pile loses one card."""
    return mostly_without_ones(trial, has_every_pile_smaller)


@exercise.criterion(5)
def makes_a_pile(trial: Trial) -> bool:
    """When no pile runs out, those cards form one new pile."""
    return mostly_without_ones(trial, has_the_new_pile)


@exercise.criterion(10)
def every_position(trial: Trial) -> bool:
    """The piles come out right for every position, with no empty ones."""
    return trial.whenever_wrong(
        lambda c: c.value is None and c.expected and same_piles(piles_after(c), c.expected)
    )


@exercise.criterion(5)
def returns(trial: Trial) -> bool:
    """It also returns those piles."""
    return not trial.wrong


@exercise.mistake(
    "The caller writes `piles = step(piles)`. What would `piles` hold then?",
    lesson="04-lists-and-functions",
)
def changes_but_does_not_return(trial: Trial) -> bool:
    """The round is played correctly. All that is missing is to return the list."""
    return every_position(trial)


@exercise.mistake(
    "`.remove(0)` takes out one 0, the first. How many can there be after a round?",
    "Instead of taking the empty piles out, could you never put them in?",
)
def removes_only_one_empty_pile(trial: Trial) -> bool:
    """One empty pile goes, but here more than one ran out."""
    many = trial.where(lambda call: call.given.count(1) > 1)
    return only_empty_piles_are_wrong(trial) and (
        many.share(lambda call: piles_after(call).count(0) == call.given.count(1) - 1) == 1
    )


@exercise.mistake(
    "When an item is removed, everything after it moves one place to the left.",
    "Leave the list you walk through as it is, and build a second list.",
)
def removes_while_looping(trial: Trial) -> bool:
    """A pile was skipped. That happens when a loop removes items from the list it is walking
    through: the next item slides into the place just visited."""
    if not trial.whenever_wrong(lambda call: 1 in call.given):
        return False
    if error := trial.simplest.error:
        return bool(error["type"] == "IndexError")
    first = trial.where(lambda call: call.given == [1, 44])
    skips_the_next = first.share(lambda call: 44 in piles_after(call)) == 1
    empties = trial.where(lambda call: call.given.count(1) == 1)
    return skips_the_next or (only_empty_piles_are_wrong(trial) and empties.share_right == 1)


def only_empty_piles_are_wrong(trial: Trial) -> bool:
    return trial.whenever_wrong(lambda c: c.expected and same_cards(piles_after(c), c.expected))


@exercise.imitation(
    "A pile of 1 has nothing left after the round.",
    "Before a pile goes into the answer, ask with an `if` whether it still has cards.",
    same=same_piles,
)
def keeps_empty_piles(piles: list[int]) -> list[int]:
    """An empty pile is still in the list, but empty piles vanish."""
    return [size - 1 for size in piles] + [len(piles)]


@exercise.imitation(
    "How many piles give a card? Count at the moment when that is still easy to see.",
    same=same_cards,
)
def counts_after_dropping(piles: list[int]) -> list[int]:
    """The new pile is too small: the piles were counted after the empty ones had gone. A pile
    that runs out still gave its card."""
    left = [size - 1 for size in piles if size > 1]
    return [*left, len(left)]


@exercise.imitation("One card came from each pile. How many cards is that?", same=same_cards)
def no_new_pile(piles: list[int]) -> list[int]:
    """The cards that were taken never form their new pile."""
    return [size - 1 for size in piles if size > 1]


@exercise.imitation("In what order do your hands take cards and lay the new pile?", same=same_cards)
def takes_from_the_new_pile(piles: list[int]) -> list[int]:
    """The new pile is one card short. That happens when it is added first, and then loses a card
    along with the others."""
    return [size - 1 for size in [*piles, len(piles)] if size > 1]


@exercise.imitation(
    "`size = size - 1` changes the variable `size`, not the list that it came from.",
    "Put the smaller number somewhere: in a new list, or back in its place.",
    same=same_cards,
)
def piles_never_shrink(piles: list[int]) -> list[int]:
    """The new pile is there, but the other piles kept all their cards."""
    return [*piles, len(piles)]


@exercise.imitation("Is your `if` asked before or after the card is taken?", same=same_cards)
def drops_piles_too_early(piles: list[int]) -> list[int]:
    """A pile with one card left has vanished. Only empty piles do."""
    return [size - 1 for size in piles if size > 2] + [len(piles)]


@exercise.mistake(
    "A `return` ends the function at once, even in the middle of a loop.",
    "Indentation decides what is inside the loop. Which lines should run only once, after it?",
)
def returns_inside_the_loop(trial: Trial) -> bool:
    """Only the first pile was dealt with. Is the `return` inside the loop?"""

    def stops_after_one(call: Call) -> bool:
        first, *rest = call.given
        new_piles = (0, 1, len(call.given))
        answers = ([first - 1, *kept, new] for kept in ([0], rest) for new in new_piles)
        return any(same_cards(piles_after(call), answer) for answer in answers)

    return trial.where(lambda call: len(call.given) > 1).share(stops_after_one) > 0.9


@exercise.mistake("Where does your code keep the new piles? Is that what it returns?")
def changes_nothing(trial: Trial) -> bool:
    """These are the piles it was given."""
    return trial.share(lambda call: same_piles(call.value, call.given)) == 1


@exercise.mistake("Say the rule aloud: one card from every pile, all into one new pile.")
def different_game(trial: Trial) -> bool:
    """No card is lost, but they move by some other rule than this game's."""
    varies = len({str(call.value) for call in trial}) > len(trial) / 4
    keeps_the_cards = trial.share(lambda call: sum(piles_after(call)) == 45) == 1
    return varies and keeps_the_cards and trial.share_right < 0.5


@exercise.remark
def changes_its_argument(trial: Trial) -> bool:
    """It also changes the list it was given. That is fine here, but remember it if you ever
    want to compare the piles before and after."""
    return any(call.changed_its_argument for call in trial)
