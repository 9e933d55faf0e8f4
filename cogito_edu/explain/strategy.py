"""Explainers of thinking ahead in Cogito Solitaire: the two chains, and the coach's plan."""

from collections.abc import Iterator

from cogito_edu import cogito
from cogito_edu.cogito import Card, Game, Layout, chains
from cogito_edu.cogito.rules.layouts import Place, checked_place, place_name
from cogito_edu.explain.cogito import layout_of
from cogito_edu.explain.frames import Explainer, Frame
from cogito_edu.explain.table import Arrow, Table, link_arrows, move_arrows
from cogito_edu.words import counted

MOST_DEAD_ENDS = 3  # enough to make the point
FIRST_MOVES = 3  # of a plan, drawn in its still; more arrows would hide the cards
LINKS_TOLD = 3  # in the caption of a still, which has room for no more


def backward_chain(layout: Layout | Game, card: Card | str) -> Explainer:
    """How do I get this card out of here? Think back to a gap, then play the moves."""
    layout = layout_of(layout)
    chain = chains.backward_chain(layout, card)
    first = chain.links[0]
    question = f"How do I get the {first.card.face} out of here?"
    frames = [
        Frame(f"{question} Think backward from where it must go.", Table(layout, (first.at,)))
    ]
    for count, link in enumerate(chain.links, 1):
        lit = (link.at, link.wants or layout.place_of(link.card.above or link.card))
        frames.append(Frame(link.sentence, Table(layout, lit, link_arrows(chain.links[:count]))))

    # A chain that works is renumbered in the order of play: the last thought is the first move.
    arrows = (
        link_arrows(chain.links[::-1]) if chain.works else link_arrows(chain.links, blocked=True)
    )
    thought_through = Table(layout, (first.at,), arrows)
    renumbered = " The numbers now give the order of play." if len(chain.moves) > 1 else ""
    frames.append(Frame(chain.conclusion + renumbered, thought_through))
    if not chain.works:
        frames += _dead_ends(layout, chain)
    for number, move in enumerate(chain.moves, 1):
        left, layout = layout.place_of(move.card), layout.after(move)
        effect = "It is out!" if move.card == first.card else "That frees the next card's place."
        caption = f"Move {number}: the {move}. {effect}"
        frames.append(Frame(caption, Table(layout, (left,), arrows[number:])))

    more = "…" if len(chain.links) > LINKS_TOLD else ""
    story = " ".join([*(link.sentence for link in chain.links[:LINKS_TOLD]), more])
    return Explainer(
        question, tuple(frames), Frame(f"{story.strip()} {chain.conclusion}", thought_through)
    )


def forward_chain(layout: Layout | Game, gap: Place) -> Explainer:
    """What happens if I fill this gap, (row, column) from 0, and then the gap that this opens?"""
    start = layout = layout_of(layout)
    gap = checked_place(gap)
    chain = chains.forward_chain(layout, gap)
    question = f"What happens if I fill the gap in {place_name(gap)}?"
    frames = [Frame(f"{question} Think forward, gap after gap.", Table(layout, (gap,)))]
    for arrow, link, move in zip(link_arrows(chain.links), chain.links, chain.moves, strict=True):
        frames.append(Frame(link.sentence, Table(layout, (move.to,), (arrow,))))
        layout, gap = layout.after(move), link.at
    frames.append(Frame(chain.conclusion, Table(layout, (gap,))))
    if not chain.works:
        frames += _dead_ends(start, chain)

    order = ", then ".join(f"the {move.card.face}" for move in chain.moves)
    story = f"Play {order}. {chain.conclusion}" if order else chain.conclusion
    return Explainer(
        question, tuple(frames), Frame(story, Table(start, (gap,), link_arrows(chain.links)))
    )


def plan(layout: Layout | Game, plan: cogito.Plan | None = None) -> Explainer:
    """The coach's plan for this round, with a reason for each move. Pass `plan` to reuse one."""
    scatter = isinstance(layout, Game) and layout.scatter
    layout = layout_of(layout)
    if plan is None:
        plan = cogito.plan(layout, scatter=scatter)
    elif not isinstance(plan, cogito.Plan) or plan.layout != layout:
        raise ValueError("That is not a plan for this layout. Make one with cogito.plan(layout).")

    opening = Table(layout, (), move_arrows(layout, plan.moves[:FIRST_MOVES]))
    frames = [Frame(plan.summary, Table(layout))]
    for number, move in enumerate(plan.moves):
        caption = f"Move {number + 1}. {cogito.reason(layout, plan.moves[number:])}"
        frames.append(
            Frame(caption, Table(layout, (), (Arrow(layout.place_of(move.card), move.to),)))
        )
        layout = layout.after(move)
    stuck = (
        f"Stuck, with {counted(sum(layout.sorted_counts), 'card')} sorted: time for a new round."
    )
    frames.append(
        Frame("Every row is sorted: the game is won." if layout.is_won else stuck, Table(layout))
    )
    begins = " The arrows show how it begins." if plan.moves else ""
    return Explainer("The coach's plan", tuple(frames), Frame(plan.summary + begins, opening))


def _dead_ends(layout: Layout, chain: chains.Chain) -> Iterator[Frame]:
    """A king gives a choice. When the best one fails, show that the others do too."""
    for other in chain.dead_ends[:MOST_DEAD_ENDS]:
        caption = f"A king gives another choice, but it does no better. {other.conclusion}"
        yield Frame(caption, Table(layout, (), link_arrows(other.links, blocked=not other.moves)))
