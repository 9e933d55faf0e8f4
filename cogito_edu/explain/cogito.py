"""Explainers of Cogito Solitaire's rules: a move, the sorted cards and a redeal."""

from cogito_edu.cogito.game import Game
from cogito_edu.cogito.rules.cards import DECK, KING, Card, checked_card
from cogito_edu.cogito.rules.dealing import redeal as redealt
from cogito_edu.cogito.rules.layouts import (
    FULL_ROW,
    ROWS,
    Layout,
    Move,
    Place,
    checked_place,
    place_name,
)
from cogito_edu.explain.frames import Explainer, Frame
from cogito_edu.explain.table import Arrow, Table
from cogito_edu.words import counted


def move(layout: Layout | Game, card: Card | str, to: Place) -> Explainer:
    """Why this card may, or may not, go to this place: (row, column), counted from 0."""
    layout, card, to = layout_of(layout), checked_card(card, "A move needs"), checked_place(to)
    at, (row, column) = layout.place_of(card), to

    question = f"Can the {card.face} go to {place_name(to)}?"
    frames = [Frame(question, Table(layout, (at, to)))]
    if layout[to] is None:
        left = ((row, column - 1),) if column else ()
        frames.append(
            Frame(f"That place is a gap. {_what_gap_takes(layout, to)}", Table(layout, (*left, to)))
        )

    if refusal := layout.why_not(Move(card, to)):
        still = Frame(refusal, Table(layout, (at,), (Arrow(at, to, blocked=True),)))
        return Explainer(question, (*frames, still), still)
    fits = f"follows the {card.above.face}" if card.above else "is a king"
    still = Frame(
        f"The {card.face} {fits}, so the move is legal.", Table(layout, (at,), (Arrow(at, to),))
    )
    after = layout.after(Move(card, to))
    opened = Frame(f"The card leaves a new gap. {_what_gap_takes(after, at)}", Table(after, (at,)))
    return Explainer(question, (*frames, still, opened), still)


def sorted_cards(layout: Layout | Game) -> Explainer:
    """Which cards count as sorted, row by row, and why each run stops."""
    layout = layout_of(layout)
    rule = (
        "A card is sorted if an unbroken run of its suit joins it to a king in the leftmost place."
    )
    frames = [Frame(rule, Table(layout))]
    for row, count in enumerate(layout.sorted_counts):
        stop = (row, count)
        frames.append(Frame(f"Row {row + 1}: {_describe_run(layout, row)}", Table(layout, (stop,))))
    frames.append(
        Frame(
            f"{_sorted_total(layout)} Only those stay in a redeal.",
            Table(layout, _sorted_places(layout)),
        )
    )
    return Explainer("Which cards are sorted?", tuple(frames), frames[-1])


def redeal(layout: Layout | Game) -> Explainer:
    """When a new round starts, and what it does. A game is redealt just as it will be in play."""
    game = layout if isinstance(layout, Game) else Game(layout=layout_of(layout))
    layout = game.layout
    if layout.is_won:
        won = Frame("Every card is sorted: the game is won, and needs no redeal.", Table(layout))
        return Explainer("A redeal", (won,), won)

    rule = "A new round starts only when all four gaps are useless."
    frames = [Frame(rule, Table(layout, layout.gaps))]
    for gap in layout.gaps:
        frames.append(
            Frame(
                f"{place_name(gap).capitalize()}: {_what_gap_takes(layout, gap)}",
                Table(layout, (gap,)),
            )
        )
    when = (
        "Stuck, so it is time to redeal."
        if layout.is_stuck
        else "Not stuck yet, but suppose it were."
    )
    frames.append(
        Frame(
            f"{when} {_sorted_total(layout)} Sorted cards stay.",
            Table(layout, _sorted_places(layout)),
        )
    )

    after = redealt(layout, game.deal, game.round + 1, game.scatter)
    loose = len(DECK) - sum(layout.sorted_counts)
    shuffle = f"The unsorted cards, {loose} of them, are shuffled and laid out again."
    gaps = (
        "The gaps are shuffled in with them; only a finished row keeps its own."
        if game.scatter
        else "Each row's gap comes right after its sorted cards."
    )
    frames += [Frame(shuffle, Table(after)), Frame(gaps, Table(after, after.gaps))]
    still = Frame(f"After a redeal. {shuffle} {gaps}", frames[-1].scene)
    return Explainer("A redeal", tuple(frames), still)


def layout_of(position: Layout | Game) -> Layout:
    if not isinstance(position, Layout | Game):
        raise ValueError(
            f"This explainer needs a Layout or a Game, not {type(position).__name__}. "
            "Use board.game, or read text with Layout.parse(text)."
        )
    return position.layout if isinstance(position, Game) else position


def _what_gap_takes(layout: Layout, gap: Place) -> str:
    row, column = gap
    if column == 0:
        return "It is leftmost in its row, so it takes any king."
    if (left := layout[row, column - 1]) is None:
        return "It is right of another gap, so it is useless until that one is filled."
    if left.below is None:
        return f"It is right of the {left.face}. Nothing follows a 2, so it is useless."
    return f"It is right of the {left.face}, so it takes only the {left.below.face}."


def _describe_run(layout: Layout, row: int) -> str:
    """Describe a row's sorted cards, and what stops their run."""
    count, cards = layout.sorted_counts[row], layout.rows[row]
    found = f"the {stop.face}" if (stop := cards[count]) else "a gap"
    if not count or not (king := cards[0]):
        return f"it starts with {found}, not a king, so none of its cards is sorted."
    last, wanted = (Card(KING - count + n, king.suit) for n in (1, 0))
    run = (
        f"the {king.face} is"
        if count == 1
        else f"the {count} cards from {king.face} to {last.face} are"
    )
    if count == FULL_ROW:
        return f"{run} sorted. The row is finished."
    return f"{run} sorted. The run stops at {found}, where the {wanted.face} belongs."


def _sorted_total(layout: Layout) -> str:
    counts = layout.sorted_counts
    return f"The rows have {' + '.join(map(str, counts))} = {counted(sum(counts), 'sorted card')}."


def _sorted_places(layout: Layout) -> tuple[Place, ...]:
    return tuple(
        (row, column) for row in range(ROWS) for column in range(layout.sorted_counts[row])
    )
