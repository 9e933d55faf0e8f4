"""Why Bulgarian Solitaire ends: cards circle on their diagonals, and can only slide to lower ones.

diagonal  the card in pile i at height j stands on diagonal i + j - 1, which has that many places
turn      a round with the new pile put first: every card moves one place round its diagonal
slide     putting the piles back in order, tallest first: some cards drop to the diagonal below
"""

from collections.abc import Iterable, Iterator, Sequence

from cogito_edu.bulgarian.rules import tallest_first
from cogito_edu.explain.frames import Explainer, Frame
from cogito_edu.explain.piles import MOST_CARDS_DRAWN, Cards, Diagonals, numbered, sizes_text
from cogito_edu.explain.playthrough import Playthrough, staircase
from cogito_edu.words import counted


def diagonals(piles: Iterable[int]) -> Explainer:
    """A whole game seen as diagonals that turn, which is the proof that it ends."""
    game = Playthrough(piles)
    cards = numbered(tallest_first(game.positions[0]))
    bottom = frozenset(pile[0] for pile in cards)
    frames = [
        Frame(
            f"Stand the piles tallest first: {sizes_text(map(len, cards))}. "
            "The dashes show the staircase that they move towards.",
            Diagonals(cards),
        ),
        Frame(
            "Number the diagonals, from 1 in the corner. Add up the numbers of all the cards: "
            f"{_diagonal_sum(cards):,}. Watch that sum.",
            Diagonals(cards),
        ),
        Frame(
            "It makes no difference which card a pile gives. So take the bottom ones, "
            "shown red, and stand them up as the first pile.",
            Diagonals(cards, bottom),
        ),
    ]

    last_slide = None
    # A game that starts at the staircase is turned once all the same, to show that it stays.
    for round in game.rounds_shown()[1:] or [1]:
        if game.total > MOST_CARDS_DRAWN:
            cards = numbered(tallest_first(game.positions[round - 1]))
        turned = _turned(cards)
        cards = _slid(turned)
        round_frames = list(_frames_of_round(round, turned, cards))
        if len(round_frames) > 1:
            last_slide = round_frames[0].scene
        frames += round_frames

    frames.append(Frame(_conclusion(game), Diagonals(cards)))
    why = "A round moves each card one place round its diagonal."
    if last_slide:
        why += " Sorting then slides cards that stick out, like the red ones here, to a lower one."
    still = Frame(f"{why} No card ever rises. {game.outcome()}", last_slide or Diagonals(cards))
    return Explainer("The diagonals turn", tuple(frames), still)


def _frames_of_round(
    round: int, turned: tuple[Cards, ...], slid: tuple[Cards, ...]
) -> Iterator[Frame]:
    before, after = _diagonal_sum(turned), _diagonal_sum(slid)
    turn = f"Round {round:,}: every card moves one place round its own diagonal."
    if before == after:
        yield Frame(
            f"{turn} Nothing slides: the sum stays {after:,}. {_why_sliding_resumes(slid)}".strip(),
            Diagonals(slid),
        )
        return
    height = len(turned[0])
    sliding = frozenset(card for pile in turned[1:] for card in pile[height:])
    out_of_order = "The new pile is shorter than the next, so the red cards stick out."
    yield Frame(f"{turn} {out_of_order}", Diagonals(turned, sliding))
    yield Frame(
        f"Sorting the piles slides {counted(len(sliding), 'card')} left, to a lower diagonal. "
        f"The sum falls from {before:,} to {after:,}.",
        Diagonals(slid, sliding),
    )


def _turned(piles: Sequence[Cards]) -> tuple[Cards, ...]:
    return ([pile[0] for pile in piles], *(pile[1:] for pile in piles if len(pile) > 1))


def _slid(piles: Sequence[Cards]) -> tuple[Cards, ...]:
    """Every card that stands higher than the new pile moves one pile to the left."""
    height = len(piles[0])
    overhangs = [pile[height:] for pile in piles[1:]] + [()]
    return tuple([*pile[:height], *top] for pile, top in zip(piles, overhangs, strict=True))


def _diagonal_sum(piles: Sequence[Cards]) -> int:
    return sum(len(pile) * (2 * index + len(pile) + 1) // 2 for index, pile in enumerate(piles))


def _why_sliding_resumes(piles: Sequence[Cards]) -> str:
    """Say why cards will slide again after a pause, or return "" if they never will."""
    tops = [index + len(pile) for index, pile in enumerate([*piles, ()])]
    hole = min(tops) + 1
    if max(tops) <= hole:
        return ""
    return (
        f"But diagonal {hole} has a hole, and the longer diagonal {hole + 1} has a card. "
        "Their distance changes until they meet."
    )


def _conclusion(game: Playthrough) -> str:
    reason = (
        "The sum cannot fall for ever, and it always falls again while a diagonal has a hole "
        "and the next has a card. So every diagonal but the last ends up full."
    )
    if game.cycle_entered is None:
        steps = staircase(len(game.positions[-1]))
        return f"{reason} This total fills the last one too, making {steps}."
    return f"{reason} This total cannot fill the last one, so its cards circle for ever."
