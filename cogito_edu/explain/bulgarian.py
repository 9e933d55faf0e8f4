"""Explainers of Bulgarian Solitaire: a round, a deal, the final check and a whole game."""

from collections.abc import Iterable

from cogito_edu.bulgarian import rules
from cogito_edu.explain.frames import Explainer, Frame
from cogito_edu.explain.piles import Pile, PilesScene, numbered, sizes_text
from cogito_edu.explain.playthrough import Playthrough, staircase, steps_in
from cogito_edu.words import counted

MOST_TAKEN_SINGLY = 10  # piles; more would be a dull run of like frames
FIRST_TAKEN_SINGLY = 3  # of more than that, which is enough to show the idea


def one_round(piles: Iterable[int]) -> Explainer:
    """One round in slow motion: a card travels from each pile to the new one."""
    sizes = rules.checked_piles(piles)
    cards, count = numbered(sizes), len(sizes)
    space = (count + 1, max(*sizes, count))

    def after_taking(taken: int) -> PilesScene:
        done = [Pile(pile[:-1]) for pile in cards[:taken]]
        waiting = [Pile(pile, lifted=True) for pile in cards[taken:]]
        return PilesScene(
            (*done, *waiting, Pile([pile[-1] for pile in cards[:taken]], "new")), space
        )

    start = f"{counted(sum(sizes), 'card')} in {counted(count, 'pile')}: {sizes_text(sizes)}."
    frames = [
        Frame(start, PilesScene(tuple(map(Pile, cards)), space)),
        Frame("A round takes one card from every pile to make a new pile.", after_taking(0)),
    ]
    singly = count if count <= MOST_TAKEN_SINGLY else FIRST_TAKEN_SINGLY
    for number, size in enumerate(sizes[:singly], 1):
        left = f"{size} becomes {size - 1}" if size > 1 else "it was the only one, so 1 becomes 0"
        frames.append(Frame(f"Take a card from pile {number}: {left}.", after_taking(number)))

    all_taken = after_taking(count)
    if singly < count:
        frames.append(Frame(f"And one from each of the other {count - singly:,} piles.", all_taken))
    half_done = f"{sizes_text(size - 1 for size in sizes)} and a new pile of {count}"
    frames.append(Frame(f"That leaves {half_done}: one card for each old pile.", all_taken))

    endings = {0: "No pile is empty", 1: "The empty pile vanishes"}
    vanish = endings.get(sizes.count(1), "The empty piles vanish")
    result = f"{vanish}, so the round ends with {sizes_text(rules.step(sizes))}."
    kept = PilesScene(tuple(pile for pile in all_taken.piles if pile.cards), space)
    frames.append(Frame(f"{result} No card was lost: they still add up to {sum(sizes):,}.", kept))
    still = Frame(
        f"Taking a card from each of {sizes_text(sizes)} leaves {half_done}. {result}", all_taken
    )
    return Explainer("One round", tuple(frames), still)


def random_deal(total: int = rules.CARDS, seed: int | None = None) -> Explainer:
    """A random start being dealt from the hand, pile by pile."""
    sizes = rules.random_piles(total, seed)
    cards, in_hand = numbered(sizes), sum(sizes)
    space = (len(sizes) + 1, in_hand)

    def after_dealing(dealt: int) -> PilesScene:
        hand = [card for pile in reversed(cards[dealt:]) for card in pile]
        return PilesScene((Pile(hand, "in hand"), *map(Pile, cards[:dealt])), space)

    frames = [
        Frame(f"Start with {counted(in_hand, 'card')} in hand, and no piles.", after_dealing(0))
    ]
    for number, size in enumerate(sizes, 1):
        pick = f"Pick a number from 1 to {in_hand} at random: {size}. That many cards make a pile"
        in_hand -= size
        frames.append(Frame(f"{pick}, leaving {in_hand} in hand.", after_dealing(number)))
    result = (
        f"The hand is empty, and the start is {sizes_text(sizes)}. No pile could take more cards "
        f"than were left in hand, so the total is exactly {sum(sizes):,}."
    )
    frames.append(Frame(result, PilesScene(tuple(map(Pile, cards)))))
    return Explainer("A random deal", tuple(frames), frames[-1])


def final_check(piles: Iterable[int]) -> Explainer:
    """Is this the final position? Line the piles up and compare them with 1, 2, 3 and so on."""
    sizes = rules.checked_piles(piles)
    dealt = [Pile(cards) for cards in numbered(sizes)]
    lined_up = sorted(dealt, key=lambda pile: len(pile.cards))
    order = "They already stand" if lined_up == dealt else "So line them up"
    frames = [
        Frame(f"Is {sizes_text(sizes)} final? {_goal(sum(sizes))}", PilesScene(tuple(dealt))),
        Frame(f"Their order does not matter. {order} smallest first.", PilesScene(tuple(lined_up))),
    ]
    verdict = f"{sizes_text(sizes)} is final: there is {staircase(len(sizes))}."
    for wanted, size in enumerate(sorted(sizes), 1):
        lined_up[wanted - 1] = lined_up[wanted - 1]._replace(
            mark="right" if size == wanted else "wrong"
        )
        found = "and it does" if size == wanted else f"but it holds {size}"
        comparison = f"pile {wanted} should hold {counted(wanted, 'card')}, {found}."
        frames.append(Frame(comparison.capitalize(), PilesScene(tuple(lined_up))))
        if size != wanted:
            verdict = f"{sizes_text(sizes)} is not final: smallest first, {comparison}"
            break
    frames.append(Frame(verdict, frames[-1].scene))
    return Explainer("The final check", tuple(frames), frames[-1])


def whole_game(piles: Iterable[int]) -> Explainer:
    """Every round, to the final position or once round the cycle."""
    game = Playthrough(piles)
    frames = tuple(game.frame(round) for round in game.rounds_shown())
    title = "A whole game"
    if len(frames) <= game.rounds:
        title += f" ({len(frames) - 1} of its {game.rounds:,} rounds)"
    return Explainer(title, frames, Frame(game.outcome(), frames[-1].scene))


def _goal(total: int) -> str:
    steps = steps_in(total)
    if steps * (steps + 1) // 2 == total:
        return f"With {counted(total, 'card')}, that means {staircase(steps)}."
    return f"That means piles of 1, 2, 3 and so on, which never add up to {total:,}."
