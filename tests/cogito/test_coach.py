"""The search's own rules and bookkeeping, held to `Layout`."""

import numpy as np
import pytest
from hypothesis import given

from cogito_edu.cogito import Game, Layout, Move, plans, redeals
from cogito_edu.cogito.coach import evaluation, positions, rounds, search, weights
from cogito_edu.cogito.coach.tidying import played_out, tidied
from tests.benchmarks import tune_coach
from tests.cogito.positions import arranged, played_layouts, replayed

SCORE = evaluation.Score(weights.load().pairs, crowding=0)


def batch(layouts):
    return np.concatenate([positions.from_layout(layout) for layout in layouts])


def card_spots(batch):
    return batch[:, [positions.SPOTS + piece for piece in positions.PIECES.values()]].tolist()


@given(played_layouts)
def test_the_fast_rules_are_the_rules(layout):
    layouts = [layout, *map(layout.after, layout.moves())]
    many = batch(layouts)
    assert positions.can_move(many).tolist() == [bool(each.moves()) for each in layouts]
    assert positions.sorted_counts(many).T.tolist() == [[*each.sorted_counts] for each in layouts]

    found = positions.legal_moves(many)
    moves = [(n, positions.as_move(card, to)) for n, card, _, to in zip(*found, strict=True)]
    assert sorted(moves) == sorted((n, m) for n, each in enumerate(layouts) for m in each.moves())
    if moves:
        expected = batch(layouts[n].after(move) for n, move in moves)
        moved = positions.after(many, found)
        assert card_spots(moved) == card_spots(expected)
        assert SCORE(moved).tolist() == SCORE(expected).tolist()


@given(played_layouts)
def test_the_score_cares_for_neither_the_order_of_rows_nor_the_names_of_suits(layout):
    renamed = Layout.parse(str(layout).translate(str.maketrans("SHDC", "HDCS")))
    scores = SCORE(batch([layout, renamed, Layout(layout.rows[::-1])]))
    assert len(set(scores.tolist())) == 1


def test_scoring_in_batches_changes_nothing(monkeypatch):
    many = batch(Game(deal).layout for deal in range(7))
    whole = SCORE(many).tolist()
    monkeypatch.setattr(evaluation, "BATCH", 3)
    assert SCORE(many).tolist() == whole


def test_a_position_pays_for_looking_like_its_rivals():
    many = batch(Game(deal).layout for deal in [1, 1, 1, 2])
    *copies, odd_one = SCORE(many) - evaluation.Score(weights.load().pairs)(many)
    assert min(copies) > odd_one > 0


def test_keys_that_share_a_slot_are_not_lost():
    seen = np.zeros(4, np.uint64)
    keys = np.array([5, 9, 6, 6, 13], np.uint64)
    assert sorted(keys[search._first_seen(keys, seen)]) == [5, 6, 9, 13]
    assert not len(search._first_seen(np.array([6, 13], np.uint64), seen))


def test_a_move_that_changes_nothing_in_the_end_is_dropped():
    layout = arranged("-- 2S KH", "-- 2H", ". 9D --")
    king = layout[0, 2]
    detour = [Move(king, (0, 0)), layout.moves()[8], Move(king, (1, 0))]
    assert tidied(layout, detour) == tuple(detour[1:])


@given(played_layouts)
def test_any_round_can_be_played_to_its_end(layout):
    moves, end = played_out(layout, ())
    assert end == replayed(layout, moves)
    assert not end.moves()


def test_a_search_cut_short_claims_nothing(monkeypatch):
    monkeypatch.setattr(rounds, "SEARCHES", [(200, 2)])
    layout = Game(1).layout
    planned = plans.plan(layout, 1)
    assert planned.verdict == "no win found"
    assert planned.end.is_stuck


def test_each_effort_has_a_search():
    assert len(rounds.SEARCHES) == len(plans.EFFORTS)


@pytest.mark.parametrize("scatter", [False, True])
def test_even_rows_are_the_better_ending(scatter):
    ends = batch(redeals(c, 1)[0] for c in [(12,) * 4, (10,) * 4, (8, 12, 8, 12), (12, 4, 12, 12)])
    costs = evaluation.ending_cost(weights.load().further_rounds[int(scatter)], ends).tolist()
    assert costs[0] == search.WON
    assert 1000 <= costs[1] < costs[2] < costs[3]


def test_weights_of_another_format_are_refused(tmp_path):
    np.savez(tmp_path / "weights.npz", format=2)
    with pytest.raises(ValueError, match="format 2"):
        weights.load(tmp_path / "weights.npz")


@pytest.mark.slow
def test_tuning_teaches_the_score_to_prefer_winners():
    rng, guess = np.random.default_rng(0), tune_coach.first_guess()
    layouts = redeals((2, 2, 2, 2), 200)
    games = [tune_coach.contests(layout, 100, SCORE, rng)[1] for layout in layouts]
    taught, unseen = (np.array([c for game in games[n::2] for c in game]) for n in (0, 1))

    def rivals_beaten(pairs):
        scores = evaluation.Score(pairs.astype(np.int16), 0)(unseen.reshape(-1, positions.SIZE))
        scores = scores.reshape(len(unseen), -1)
        return (scores[:, :1] > scores[:, 1:]).mean()

    assert rivals_beaten(tune_coach.fitted(guess, taught, rng)) > rivals_beaten(guess)


@pytest.mark.slow
@pytest.mark.parametrize("part", weights.Weights._fields)
def test_the_tuning_script_rewrites_only_its_part(part, tmp_path):
    name, out = "score" if part == "pairs" else "endings", tmp_path / "weights.npz"
    tune_coach.main([name, "--generations=1", "--games=20", "--width=100", f"--out={out}"])
    pairs = zip(weights.Weights._fields, weights.load(), weights.load(out), strict=True)
    assert [field for field, old, new in pairs if not np.array_equal(old, new)] == [part]
