import pytest
from hypothesis import given

from cogito_edu.cogito import Card, backward_chain, forward_chain
from cogito_edu.cogito.chains import next_to_sort
from cogito_edu.cogito.rules.cards import DECK
from tests.cogito.positions import arranged, played_layouts, replayed


def cards_of(things):
    return " ".join(str(thing.card) for thing in things)


def test_the_queen_of_hearts_gets_out_after_the_queen_of_spades():
    chain = backward_chain(arranged("QH", ". . KH QS", ". . . KS --"), "QH")
    assert chain.works
    assert cards_of(chain.links) == "QH QS"
    assert [(str(card), to) for card, to in chain.moves] == [("QS", (2, 4)), ("QH", (1, 3))]
    assert repr(chain).splitlines() == [
        "1. The Q♥ can only go right of the K♥. The Q♠ is there.",
        "2. The Q♠ can only go right of the K♠. That place is a gap.",
        "So play the Q♠, then the Q♥.",
    ]


@pytest.mark.parametrize(
    ("rows", "card", "failure", "thought", "says"),
    [
        ([". KH QS", ". KS QH"], "QH", "loop", "QH QS", "the Q♥ is itself waiting for the Q♠"),
        (["QH KH QS", ". " * 12 + "KS"], "QH", "last-column", "QH QS", "the Q♠ cannot move"),
        ([". KH QH"], "QH", "settled", "QH", "The Q♥ already follows"),
        (["KH", "KS", "KD", "KC"], "KH", "settled", "KH", "The K♠ is in the way"),
    ],
)
def test_each_way_to_fail_is_named(rows, card, failure, thought, says):
    chain = backward_chain(arranged(*rows), card)
    assert (chain.failure, cards_of(chain.links), chain.moves) == (failure, thought, ())
    assert says in chain.conclusion
    assert not chain.works


def test_a_chain_fails_when_a_move_takes_away_a_card_that_is_needed():
    chain = backward_chain(arranged("JH", ". 6S QH 5S", ". KH --"), "JH")
    assert (chain.failure, cards_of(chain.links), chain.moves) == ("taken-away", "JH 5S QH", ())
    assert "the Q♥ has to move first" in chain.conclusion


def test_a_king_takes_the_shortest_way_and_keeps_the_dead_ends():
    layout = arranged("KS KH", "5D 6D 8C", "4H 9C --", "7S 8S --")
    chain = backward_chain(layout, "KH")
    assert [(str(card), to) for card, to in chain.moves] == [("7S", (3, 2)), ("KH", (3, 0))]
    assert (0, 0) in [dead_end.links[0].wants for dead_end in chain.dead_ends]
    assert not any(dead_end.works for dead_end in chain.dead_ends)


def test_a_forward_chain_is_promising_when_it_frees_the_leftmost_unsorted_place():
    chain = forward_chain(arranged("KS QS 4H", ". 9D --", ". 5H 8D"), (1, 2))
    assert chain.works
    assert cards_of(chain.moves) == "8D 4H"
    assert "row 1" in chain.conclusion


def test_a_forward_chain_ends_at_a_useless_gap():
    layout = arranged(". 9D -- --", ". 2H 8D", ". 2S --")
    chain = forward_chain(layout, (0, 2))
    assert (chain.failure, cards_of(chain.moves)) == ("useless", "8D")
    assert "right of the 2♥" in chain.conclusion
    assert "right of another gap" in forward_chain(layout, (0, 3)).conclusion
    assert forward_chain(layout, (2, 2)).moves == ()


def test_a_leftmost_gap_tries_each_king():
    layout = arranged("-- 2S KS 2H KH 2D KD", ". 5C KC", "4C")
    chain = forward_chain(layout, (0, 0))
    assert cards_of(chain.moves) == "KC 4C"
    assert len(chain.dead_ends) == 3


def test_emptying_the_end_of_a_finished_row_is_not_promising():
    layout = arranged("KS QS JS 10S 9S 8S 7S 6S 5S 4S 3S 2S 8D", ". 9D --")
    assert not forward_chain(layout, (1, 2)).works


@given(played_layouts)
def test_every_backward_chain_replays_and_moves_its_card_last(layout):
    for card in DECK:
        chain = backward_chain(layout, card)
        assert chain.works == (
            replayed(layout, chain.moves).place_of(card) != layout.place_of(card)
        )
        assert not chain.works or chain.moves[-1].card == card


def gets_out(layout, card, waiting=()):
    """The moves of every backward chain, found by trying them on the rules."""
    for place in [(row, column) for row in range(4) for column in range(13)]:
        if card in layout.takes(place):
            if layout[place] is None:
                yield [(card, place)]
            elif layout[place] not in (card, *waiting):
                for moves in gets_out(layout, layout[place], (card, *waiting)):
                    if card.above not in dict(moves):
                        yield [*moves, (card, place)]


@given(played_layouts)
def test_no_backward_chain_is_missed_and_none_is_shorter(layout):
    for card in DECK:
        shortest = min(map(len, gets_out(layout, card)), default=0)
        assert len(backward_chain(layout, card).moves) == shortest


@given(played_layouts)
def test_every_forward_chain_replays_and_ends_as_it_says(layout):
    for gap in layout.gaps:
        chain = forward_chain(layout, gap)
        end = replayed(layout, chain.moves)
        last_gap = chain.links[-1].at if chain.links else gap
        assert last_gap in next_to_sort(end) if chain.works else not end.takes(last_gap)


@pytest.mark.parametrize(
    ("chain", "start", "says"),
    [
        (backward_chain, "1X", "not a card"),
        (backward_chain, Card(14, "H"), "starts from a card"),
        (backward_chain, (0, 0), "starts from a card"),
        (forward_chain, (4, 0), "no place"),
        (forward_chain, "QH", "no place"),
        (forward_chain, (0, 0), "lies there"),
    ],
)
def test_a_bad_start_is_refused(chain, start, says):
    with pytest.raises(ValueError, match=says):
        chain(arranged("QH"), start)
