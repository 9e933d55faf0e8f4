import pytest

from cogito_edu.cogito import Game, bots, plan, redeals, review, reviews
from cogito_edu.cogito.plans import Plan
from cogito_edu.cogito.reviews import review_in_slices
from tests.cogito.playing import every_end, play_to_the_end_of_the_round
from tests.cogito.positions import replayed

ENDGAMES = redeals((8, 8, 9, 9), 12)


def can_be_won(layout):
    return any(end.is_won for end in every_end(layout))


def test_in_an_endgame_a_review_agrees_with_exhaustive_search():
    kinds = set()
    for start in ENDGAMES:
        game = play_to_the_end_of_the_round(Game(layout=start))
        history, found = game.history, review(game)
        winnable = [turn for turn, moment in enumerate(history) if can_be_won(moment.layout)]
        assert found.turn == max(winnable, default=None)
        assert found.lost == game.layout.is_stuck
        assert game.history == history
        if found.turn is not None:
            assert replayed(history[found.turn].layout, found.better).is_won
        if found.played:
            assert found.played == history[found.turn + 1].move != found.better[0]
            assert found.summary.endswith("That move lost the round.")
        kinds.add((found.turn is None, found.lost))
    assert kinds == {(True, True), (False, True), (False, False)}


@pytest.mark.parametrize("deal", [2, 3, 4, 7])
def test_in_a_whole_deal_the_better_line_wins_and_lost_needs_proof(deal):
    game = Game(deal)
    for move in plan(game.layout, 1).moves[:10]:
        game.play(move)
    while game.layout.moves():
        game.play(bots.random_move(game.layout))
    found = review(game, effort=1)
    next_turn = 0 if found.turn is None else found.turn + 1
    verdicts = [plan(moment.layout, 1).verdict for moment in game.history[next_turn:]]
    assert "win" not in verdicts
    assert found.lost == (verdicts[0] == "impossible") == ("lost" in found.summary)
    assert found.lost or "No win found" in found.summary
    if found.turn is not None:
        assert replayed(game.history[found.turn].layout, found.better).is_won


def test_a_win_is_found_beyond_positions_where_the_coach_misses_it(monkeypatch):
    game = Game(1)
    for move in (moves := plan(game.layout, 2).moves)[:-3]:
        game.play(move)
    seen_from = game.history[-2].layout

    def short_sighted(layout, effort, scatter):
        yield 0.5
        is_seen = layout == seen_from
        return Plan(layout, moves[-4:] if is_seen else (), "win" if is_seen else "no win found")

    monkeypatch.setattr(reviews, "plan_in_slices", short_sighted)
    found = review(game)
    assert (found.turn, found.better, found.played) == (len(moves) - 3, moves[-3:], None)
    assert found.summary == "Round 1 can still be won, in 3 moves."


def test_each_round_is_reviewed_without_the_shuffles_that_follow():
    start = next(s for s in ENDGAMES if review(play_to_the_end_of_the_round(Game(layout=s))).played)
    found = set()
    for deal in (1, 2):
        game = play_to_the_end_of_the_round(Game(deal, layout=start))
        game.new_round()
        second = game.layout
        found.add(review(play_to_the_end_of_the_round(game)))
        later = review(game, round=2)
        assert later.round == 2
        played = [moment.move for moment in game.history if moment.round == 2][1:]
        assert later.layout == replayed(second, played[: later.turn or 0])
    assert len(found) == 1


def test_progress_only_grows():
    shares = list(review_in_slices(play_to_the_end_of_the_round(Game(11)), 1, 1, {}))
    assert len(shares) > 10
    assert shares == pytest.approx(sorted(shares))
    assert 0 <= shares[0] < shares[-1] <= 1


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ((Game(1).layout,), "reviews a Game"),
        ((Game(1), 2), "no round 2"),
        ((Game(1), 0), "no round 0"),
        ((Game(1), "1"), "no round '1'"),
        ((Game(1), 1, 9), "from 1 to 8"),
    ],
)
def test_a_bad_argument_is_named(arguments, why):
    with pytest.raises(ValueError, match=why):
        review(*arguments)
