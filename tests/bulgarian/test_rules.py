from itertools import count

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogito_edu.bulgarian import history, is_final, random_piles, step
from cogito_edu.bulgarian.rules import parse_piles, partitions

any_piles = st.lists(st.integers(1, 20), min_size=1, max_size=12)


def test_the_example():
    game = history([20, 5, 1, 9, 10])
    assert game[:2] == [(20, 5, 1, 9, 10), (19, 4, 8, 9, 5)]
    assert [is_final(piles) for piles in game] == [False] * 39 + [True]


def test_a_final_start_is_the_whole_game():
    assert history([2, 3, 1]) == [(2, 3, 1)]


def test_a_cycle_is_gone_round_once():
    assert history([4]) == [(4,), (3, 1), (2, 2), (1, 1, 2)]


@given(any_piles)
def test_a_round_keeps_the_cards_and_its_argument(piles):
    given_piles = list(piles)
    assert sum(step(piles)) == sum(piles)
    assert step(piles)[-1] == len(piles)
    assert piles == given_piles


@given(any_piles)
def test_a_game_ends_where_the_next_round_would_repeat_a_position(piles):
    game = [sorted(position) for position in history(piles)]
    assert sorted(step(game[-1])) in game
    assert all(game.count(position) == 1 for position in game)


@given(st.integers(1, 200), st.integers())
def test_a_random_start_has_every_card_and_follows_its_seed(total, seed):
    piles = random_piles(total, seed)
    assert (sum(piles), min(piles) > 0) == (total, True)
    assert piles == random_piles(total, seed)


def test_the_positions_of_a_total_are_its_partitions():
    assert list(partitions(4)) == [(4,), (3, 1), (2, 2), (2, 1, 1), (1, 1, 1, 1)]
    assert len(set(partitions(20))) == 627


def test_numpy_integers_are_whole_numbers():
    assert step(np.array([2, 1])) == (1, 2)


@pytest.mark.parametrize("text", ["20,5,1", "20 5 1", " [20, 5, 1] ", "(20; 5; 1)"])
def test_piles_are_read_as_people_type_them(text):
    assert parse_piles(text) == (20, 5, 1)


@pytest.mark.parametrize("rule", [step, is_final, history])
@pytest.mark.parametrize(
    ("piles", "why"),
    [
        ([], "no piles"),
        ([3, 0], "at least one card, not 0"),
        ([22.5, 22.5], "whole number of cards, not 22.5"),
        ([True], "whole number"),
        ("20 5", "list of sizes"),
        (45, "list of sizes"),
        ([10**9], "limit is 10,000"),
        (count(1), "limit is 10,000"),
    ],
)
def test_bad_piles_say_why(rule, piles, why):
    with pytest.raises(ValueError, match=why):
        rule(piles)
