import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogito_edu import cogito, explain
from cogito_edu.cogito import Game, Move
from cogito_edu.cogito.rules.cards import DECK
from cogito_edu.cogito.rules.layouts import PLACES
from tests.cogito.positions import arranged, played_layouts, replayed

QUEENS = arranged("QH", ". . KH QS", ". . . KS --")
WON = arranged(*(" ".join(str(card) for card in DECK if card.suit == suit) for suit in "SHDC"))


def captions(explainer):
    return [frame.caption for frame in explainer.frames]


def test_a_legal_move_is_explained_and_played():
    explainer = explain.move(QUEENS, "q♠", [2, 4])
    assert captions(explainer)[:3] == [
        "Can the Q♠ go to row 3, column 5?",
        "That place is a gap. It is right of the K♠, so it takes only the Q♠.",
        "The Q♠ follows the K♠, so the move is legal.",
    ]
    assert str(explainer.frames[-1].scene.layout[2, 4]) == "QS"


@given(played_layouts, st.sampled_from(DECK), st.sampled_from(PLACES))
def test_any_move_gets_the_rules_verdict(layout, card, place):
    for move in [*layout.moves(), Move(card, place), *(Move(card, gap) for gap in layout.gaps)]:
        still = explain.move(layout, *move).still
        legal = move in layout.moves()
        assert (
            still.caption.endswith("is legal.") if legal else still.caption == layout.why_not(move)
        )
        assert still.scene.arrows[0].blocked != legal


def test_each_row_says_where_its_run_stops():
    layout = arranged("KS QS JS 9S", "KH --", "QD JD", " ".join(map(str, DECK[36:])) + " --")
    explainer = explain.sorted_cards(layout)
    assert captions(explainer)[1:5] == [
        "Row 1: the 3 cards from K♠ to J♠ are sorted. The run stops at the 9♠, "
        "where the 10♠ belongs.",
        "Row 2: the K♥ is sorted. The run stops at a gap, where the Q♥ belongs.",
        "Row 3: it starts with the Q♦, not a king, so none of its cards is sorted.",
        "Row 4: the 12 cards from K♣ to 2♣ are sorted. The row is finished.",
    ]
    assert len(explainer.still.scene.lit) == 16


@pytest.mark.parametrize("scatter", [False, True])
def test_a_redeal_is_the_one_the_game_will_make(scatter):
    game = Game(7, scatter=scatter)
    while not game.layout.is_stuck:
        game.play(cogito.bots.greedy(game.layout))
    explainer = explain.redeal(game)
    assert game.round == 1
    game.new_round()
    assert explainer.frames[-1].scene.layout == game.layout
    assert ("shuffled in" in explainer.summary) == scatter
    assert "Stuck, so" in str(explainer)


def test_a_redeal_admits_that_it_is_not_due():
    assert "Not stuck yet" in str(explain.redeal(QUEENS))
    assert "won" in explain.redeal(WON).summary


def test_the_queen_of_hearts_is_thought_out_backward_then_played():
    explainer = explain.backward_chain(QUEENS, "QH")
    assert captions(explainer)[1:] == [
        "The Q♥ can only go right of the K♥. The Q♠ is there.",
        "The Q♠ can only go right of the K♠. That place is a gap.",
        "So play the Q♠, then the Q♥. The numbers now give the order of play.",
        "Move 1: the Q♠ to row 3, column 5. That frees the next card's place.",
        "Move 2: the Q♥ to row 2, column 4. It is out!",
    ]
    arrows = [arrow[:3] for arrow in explainer.still.scene.arrows]
    assert arrows == [((1, 3), (2, 4), "1"), ((0, 0), (1, 3), "2")]


@given(played_layouts, st.sampled_from(DECK))
def test_a_backward_chain_is_played_or_crossed_out(layout, card):
    chain, explainer = cogito.backward_chain(layout, card), explain.backward_chain(layout, card)
    assert explainer.frames[-1].scene.layout == replayed(layout, chain.moves)
    assert explainer.still.scene.arrows[-1].blocked != chain.works
    assert explainer.summary.endswith(chain.conclusion)


@given(played_layouts)
def test_a_forward_chain_is_played_to_its_conclusion(layout):
    for gap in layout.gaps:
        chain = cogito.forward_chain(layout, gap)
        concluding = explain.forward_chain(layout, gap).frames[len(chain.moves) + 1]
        assert concluding.caption == chain.conclusion
        assert concluding.scene.layout == replayed(layout, chain.moves)


def test_a_plan_has_a_frame_with_a_reason_for_each_move():
    layout = Game(7).layout
    plan = cogito.plan(layout, effort=1)
    first, *moves, last = explain.plan(layout, plan).frames
    assert (first.caption, last.scene.layout) == (plan.summary, replayed(layout, plan.moves))
    assert ("won" in last.caption) == plan.wins
    for frame, move in zip(moves, plan.moves, strict=True):
        (arrow,) = frame.scene.arrows
        assert (frame.scene.layout[arrow.start], arrow.end) == move
        assert move.card.face in frame.caption


def test_the_coach_is_asked_when_no_plan_is_given():
    nearly = cogito.Layout.parse(str(WON).replace("2S  --", "--  2S"))
    assert [frame.scene.layout for frame in explain.plan(Game(layout=nearly)).frames] == [
        nearly,
        nearly,
        WON,
    ]
    assert "won" in explain.plan(WON).frames[-1].caption


@pytest.mark.parametrize(
    ("attempt", "why"),
    [
        (lambda: explain.sorted_cards(str(QUEENS)), "needs a Layout or a Game, not str"),
        (lambda: explain.move(QUEENS, "AH", (0, 0)), "not a card"),
        (lambda: explain.move(QUEENS, 12, (0, 0)), "needs a card"),
        (lambda: explain.move(QUEENS, "QH", (4, 0)), "no place"),
        (lambda: explain.forward_chain(QUEENS, (0, 0)), "the Q♥ lies there"),
        (lambda: explain.plan(QUEENS, cogito.plan(WON)), "not a plan for this layout"),
    ],
)
def test_bad_input_is_refused(attempt, why):
    with pytest.raises(ValueError, match=why):
        attempt()
