import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogito_edu import bulgarian, explain
from cogito_edu.explain.playthrough import MOST_ROUNDS_SHOWN
from cogito_edu.explain.prediction import fault_in

EXAMPLE = [20, 5, 1, 9, 10]
positions = st.lists(st.integers(1, 12), min_size=1, max_size=10)
FROM_PILES = [explain.one_round, explain.final_check, explain.whole_game, explain.diagonals]


def sizes(frame):
    return tuple(len(pile.cards) for pile in frame.scene.piles)


def cards(frame):
    return sorted(card for pile in frame.scene.piles for card in pile.cards)


def places(frame):
    """Each card's pile and height, counted from 1."""
    piles = enumerate(frame.scene.piles, 1)
    return {card: (i, j) for i, pile in piles for j, card in enumerate(pile, 1)}


def test_the_example_round_in_slow_motion():
    explainer = explain.one_round(EXAMPLE)
    assert [sizes(frame) for frame in explainer.frames] == [
        (20, 5, 1, 9, 10),
        (20, 5, 1, 9, 10, 0),
        (19, 5, 1, 9, 10, 1),
        (19, 4, 1, 9, 10, 2),
        (19, 4, 0, 9, 10, 3),
        (19, 4, 0, 8, 10, 4),
        (19, 4, 0, 8, 9, 5),
        (19, 4, 0, 8, 9, 5),
        (19, 4, 8, 9, 5),
    ]
    assert "19, 4, 0, 8, 9 and a new pile of 5" in explainer.summary
    assert str(explainer).startswith("One round\n\n1. 45 cards in 5 piles: 20, 5, 1, 9, 10.\n")


@given(st.lists(st.integers(1, 9), min_size=1, max_size=30))
def test_the_top_cards_travel_to_the_new_pile(piles):
    first, *later = explain.one_round(piles).frames
    assert sizes(later[-1]) == bulgarian.step(piles)
    assert later[-1].scene.piles[-1].cards == [pile.cards[-1] for pile in first.scene.piles]
    assert all(cards(frame) == cards(first) for frame in later)


@given(st.integers(1, 200), st.integers())
def test_a_deal_keeps_every_card_and_is_the_librarys_deal(total, seed):
    frames = explain.random_deal(total, seed).frames
    assert sizes(frames[0]) == (total,)
    assert sizes(frames[-1]) == bulgarian.random_piles(total, seed)
    assert all(cards(frame) == list(range(total)) for frame in frames)


@given(positions | st.permutations(range(1, 10)))
def test_the_final_check_agrees_with_the_rules(piles):
    assert ("is final" in explain.final_check(piles).summary) == bulgarian.is_final(piles)


def test_the_final_check_stops_at_the_first_wrong_pile():
    last = explain.final_check([4, 1, 2, 3, 4, 7]).frames[-1]
    assert [pile.mark for pile in last.scene.piles] == ["right"] * 4 + ["wrong", ""]
    assert "pile 5 should hold 5 cards, but it holds 4" in last.caption


def test_the_example_game_ends_after_39_rounds():
    explainer = explain.whole_game(EXAMPLE)
    assert [sizes(frame) for frame in explainer.frames] == bulgarian.history(EXAMPLE)
    assert ["final" in frame.caption for frame in explainer.frames] == [False] * 39 + [True]
    assert "39 rounds" in explainer.summary


def test_a_cycle_is_noticed_on_entering_and_on_closing():
    assert [frame.caption for frame in explain.whole_game([1, 1, 1, 1]).frames] == [
        "Start: 1, 1, 1, 1.",
        "Round 1: 4.",
        "Round 2: 3, 1. The game enters a cycle here: these sizes come back after 3 rounds.",
        "Round 3: 2, 2.",
        "Round 4: 1, 1, 2.",
        "Round 5: 1, 3. The same sizes as in round 2, so this cycle of 3 rounds repeats for ever.",
    ]


def test_a_long_game_shows_some_of_its_rounds_and_says_so():
    explainer = explain.whole_game([1035])
    history = bulgarian.history([1035])
    assert len(explainer.frames) <= MOST_ROUNDS_SHOWN + 2
    assert f"of its {len(history) - 1:,} rounds" in explainer.title
    assert sizes(explainer.frames[-1]) == history[-1]


@given(positions)
def test_cards_keep_their_diagonal_in_a_turn_and_drop_one_in_a_slide(piles):
    frames = explain.diagonals(piles).frames
    for earlier, frame in pairwise(frames):
        before, after = places(earlier), places(frame)
        for card, (i, j) in before.items():
            if frame.caption.startswith("Round"):
                assert after[card] == ((i + 1, j - 1) if j > 1 else (1, i))
            elif frame.caption.startswith("Sorting") and card in frame.scene.lit:
                assert after[card] == (i - 1, j)
            else:
                assert after[card] == (i, j)


@given(positions)
def test_the_diagonals_play_the_same_game_and_tell_the_truth(piles):
    frames = explain.diagonals(piles).frames
    ending = sorted(map(len, frames[-1].scene.piles))
    assert ending == sorted(sizes(explain.whole_game(piles).frames[-1]))
    for number, frame in enumerate(frames):
        total = sum(i + j - 1 for i, j in places(frame).values())
        if frame.caption.startswith("Sorting"):
            assert frame.caption.endswith(f"to {total:,}.")
        if "Nothing slides" in frame.caption:
            slides_again = any("Sorting" in later.caption for later in frames[number:])
            assert f"stays {total:,}." in frame.caption
            assert ("until they meet" in frame.caption) == slides_again


@pytest.mark.parametrize("explainer", FROM_PILES)
@pytest.mark.parametrize(
    ("piles", "why"),
    [([], "no piles"), ([3, 0], "at least one"), ("20 5", "a list"), ([10**9], "10,000")],
)
def test_bad_piles_are_refused(explainer, piles, why):
    with pytest.raises(ValueError, match=why):
        explainer(piles)


@pytest.mark.parametrize(
    ("guess", "hint"),
    [
        ((19, 4, 8, 9), "Where do the cards that you took go"),
        ((19, 4, 8, 9, 4), "even from a pile of 1"),
        ((19, 4, 8, 10, 5), "add up to 46"),
        ((20, 5, 1, 9, 10), "not the sizes"),
    ],
)
def test_a_wrong_prediction_gets_a_hint(guess, hint):
    assert hint in fault_in(guess, EXAMPLE)


@given(positions)
def test_a_right_prediction_may_come_in_any_order(piles):
    assert fault_in(bulgarian.step(piles)[::-1], piles) is None


def test_explainers_load_nothing_heavy():
    script = (
        "import sys; from cogito_edu import explain; explain.one_round([3]); explain.run(len, []);"
        "print(*{'IPython', 'ipywidgets', 'numpy', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
