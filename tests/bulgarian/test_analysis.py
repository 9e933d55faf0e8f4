import subprocess
import sys
from collections import Counter

import pytest

from cogito_edu import bulgarian
from cogito_edu.bulgarian.rules import tallest_first

LISTINGS = [
    bulgarian.all_positions,
    bulgarian.all_rounds,
    bulgarian.cycles,
    bulgarian.gardens_of_eden,
    bulgarian.tree,
]


def test_every_position_of_45_cards():
    rounds = bulgarian.all_rounds()
    times = Counter(rounds.values())
    assert len(rounds) == 89_134
    assert [times[count] for count in (0, 1, 2, 39, 71, 72, 73)] == [1, 1, 3, 617, 7731, 5686, 0]
    assert (rounds[20, 10, 9, 5, 1], rounds[(45,)], rounds[(1,) * 45]) == (39, 36, 37)
    assert len(bulgarian.gardens_of_eden()) == 38_032
    assert bulgarian.cycles() == [[(9, 8, 7, 6, 5, 4, 3, 2, 1)]]


# The counts are terms of OEIS A000041, A123975 and A037306.
@pytest.mark.parametrize(
    ("total", "positions", "gardens", "cycle_lengths", "longest"),
    [
        (1, 1, 0, [1], 0),
        (2, 2, 0, [2], 0),
        (8, 22, 7, [2, 4], 5),
        (18, 385, 147, [2, 6, 6, 6], 13),
        (32, 8349, 3443, [2, 4, *[8] * 8], 25),
    ],
)
def test_other_totals(total, positions, gardens, cycle_lengths, longest):
    assert len(bulgarian.all_positions(total)) == positions
    assert len(bulgarian.gardens_of_eden(total)) == gardens
    assert sorted(map(len, bulgarian.cycles(total))) == cycle_lengths
    assert max(bulgarian.all_rounds(total).values()) == longest


@pytest.mark.parametrize("total", range(1, 19))
def test_the_analysis_agrees_with_playing_by_the_rules(total):
    before, rounds = bulgarian.tree(total), bulgarian.all_rounds(total)
    for position in bulgarian.all_positions(total):
        game = [tallest_first(piles) for piles in bulgarian.history(position)]
        assert position in before[tallest_first(bulgarian.step(position))]
        assert game[rounds[position]] == tallest_first(bulgarian.step(game[-1]))
    assert sum(map(len, before.values())) == len(rounds)
    for cycle in bulgarian.cycles(total):
        assert [tallest_first(piles) for piles in bulgarian.history(cycle[0])] == cycle


@pytest.mark.parametrize("listing", LISTINGS)
def test_changing_a_result_does_not_change_the_next(listing):
    size = len(listing(8))
    listing(8).clear()
    assert len(listing(8)) == size > 0


@pytest.mark.parametrize("listing", LISTINGS)
@pytest.mark.parametrize("total", [56, 10_000, 10**100])
def test_too_many_positions_are_refused_with_the_limit(listing, total):
    with pytest.raises(ValueError, match="the limit is 55 cards"):
        listing(total)


@pytest.mark.parametrize("listing", LISTINGS)
@pytest.mark.parametrize("total", [0, -3, 4.5, "45", True, None, [45]])
def test_a_total_is_a_whole_number(listing, total):
    with pytest.raises(ValueError, match="whole number of cards"):
        listing(total)


def test_the_game_loads_no_library():
    code = "import sys, cogito_edu.bulgarian; print(*{'numpy', 'tqdm'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


def test_rounds_can_be_looked_up_for_piles_as_they_lie():
    rounds = bulgarian.all_rounds(45)
    assert rounds[[20, 5, 1, 9, 10]] == 39 == rounds[bulgarian.step([20, 5, 1, 9, 10])] + 1
