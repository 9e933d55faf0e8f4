import pytest
from hypothesis import given

from cogito_edu.cogito import Game, IllegalMove, Layout
from cogito_edu.cogito.rules.dealing import redeal
from tests.cogito.playing import WON, games, play_to_the_end_of_the_round

SECOND_ROUNDS = {
    False: """KC  --  8H  3H 10H 10S  2H  6H  JC  8S  3C  2D  7H
              KD  QD  --  8C  5H  9C  4H  2S  9D  7D  2C  4C  JD
              KH  QH  JH  --  4D  3S  5D  3D  7S 10C  8D  6D  7C
              KS  QS  JS  --  6S  5C  5S  9S 10D  6C  9H  4S  QC""",
    True: """ KC  8H  3H 10H 10S  2H  6H  --  JC  8S  3C  2D  7H
              KD  QD  8C  5H  9C  4H  2S  9D  7D  2C  4C  JD  4D
              KH  QH  JH  3S  5D  3D  7S 10C  8D  6D  7C  6S  5C
              KS  QS  JS  5S  9S 10D  --  --  6C  9H  --  4S  QC""",
}


@pytest.mark.parametrize("scatter", [False, True])
def test_a_redeal_is_the_same_for_ever_and_after_an_undo(scatter):
    game = play_to_the_end_of_the_round(Game(7, scatter=scatter))
    for _ in range(2):
        game.new_round()
        assert (game.round, game.layout) == (2, Layout.parse(SECOND_ROUNDS[scatter]))
        game.undo()
        assert (game.round, game.layout.is_stuck) == (1, True)


@given(games())
def test_a_redeal_keeps_the_sorted_cards_and_only_they_matter(game):
    before = game.layout
    after = redeal(before, game.deal, 9, game.scatter)
    for old, new, count in zip(before.rows, after.rows, before.sorted_counts, strict=True):
        assert new[:count] == old[:count]
        assert game.scatter or new[count] is None
    if not game.scatter:
        assert after.sorted_counts == before.sorted_counts
        assert redeal(after, game.deal, 9) == after != redeal(after, game.deal, 10)


def test_a_finished_row_keeps_its_gap_when_gaps_are_scattered():
    rows = (WON.rows[0], *(row[::-1] for row in WON.rows[1:]))
    assert {redeal(Layout(rows), deal, 2, scatter=True).rows[0] for deal in range(20)} == {rows[0]}


def test_a_layout_redeals_as_deal_0():
    stuck = play_to_the_end_of_the_round(Game(7)).layout
    game = Game(layout=stuck)
    game.new_round()
    assert game.layout == redeal(stuck, 0, 2)


@given(games())
def test_undoing_everything_then_redoing_it_changes_nothing(game):
    history = game.history
    for _ in history[1:]:
        game.undo()
    assert (game.layout, game.round, game.can_undo) == (Game(game.deal).layout, 1, False)
    while game.can_redo:
        game.redo()
    assert game.history == history


def test_a_new_move_forgets_what_was_undone():
    game = Game(7)
    first, second, *_ = game.layout.moves()
    game.play(first)
    game.undo()
    game.play(second)
    assert (game.can_redo, game.history[-1].move) == (False, second)


@pytest.mark.parametrize(
    ("game", "action", "why"),
    [
        (Game(7), Game.new_round, "You can still play the 4♠"),
        (Game(layout=WON), Game.new_round, "is won"),
        (Game(7), Game.undo, "nothing to undo"),
        (Game(7), Game.redo, "nothing to redo"),
        (Game(7), lambda game: game.play(Game(1).layout.moves()[0]), "cannot go there"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(game, action, why):
    before = game.history
    with pytest.raises(IllegalMove, match=why):
        action(game)
    assert game.history == before


@pytest.mark.parametrize("deal", [-1, 1.5, "7", True])
def test_a_deal_number_is_a_whole_number(deal):
    with pytest.raises(ValueError, match="whole number"):
        Game(deal)
