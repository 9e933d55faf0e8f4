from collections import Counter

import pytest

from cogito_edu import bulgarian
from cogito_edu.bulgarian import dealing


@pytest.mark.parametrize(
    ("way", "mean", "longest"),
    [
        ("handfuls", 45.96200718144155, 4.376319251807158e-05),
        ("coin", 55.1909750783019, 0.01148356586236332),
        ("hat", 57.986077142282696, 0.06379159467767992),
    ],
)
def test_exact_figures_for_45_cards(way, mean, longest):
    assert bulgarian.mean_rounds(way) == pytest.approx(mean)
    assert bulgarian.chances(way)[72] == pytest.approx(longest)


@pytest.mark.parametrize("way", bulgarian.WAYS)
@pytest.mark.parametrize("total", [6, 8])
def test_simulated_games_follow_the_exact_chances(way, total):
    games = 4000
    played = Counter(bulgarian.simulate(way, games, total, seed=1))
    chances = bulgarian.chances(way, total)
    assert max(played) < len(chances)
    assert [played[n] / games for n in range(len(chances))] == pytest.approx(chances, abs=0.025)


@pytest.mark.parametrize("way", bulgarian.WAYS)
@pytest.mark.parametrize("total", [1, 2, 20])
def test_a_deal_uses_every_card_and_a_seed_repeats_it(way, total):
    for seed in range(20):
        piles = bulgarian.deal(way, total, seed)
        assert sum(piles) == total
        assert min(piles) > 0
        assert piles == bulgarian.deal(way, total, seed)


def test_only_the_hat_needs_every_position_listed():
    assert sum(bulgarian.deal("coin", 1000)) == sum(bulgarian.deal("handfuls", 1000)) == 1000
    with pytest.raises(ValueError, match="the limit is 55 cards"):
        bulgarian.deal("hat", 1000)


def test_only_a_long_simulation_shows_progress(capsys, monkeypatch):
    monkeypatch.setattr(dealing, "QUIET_CARDS", 100)
    bulgarian.simulate("coin", 10, total=10)
    assert capsys.readouterr() == ("", "")
    bulgarian.simulate("coin", 11, total=10)
    assert "11/11" in capsys.readouterr().err


@pytest.mark.parametrize("games", [0, -1, 2.5, "many", True, 1_000_001])
def test_a_bad_number_of_games_is_refused(games):
    with pytest.raises(ValueError, match="from 1 to 1,000,000"):
        bulgarian.simulate("coin", games)


@pytest.mark.parametrize("way", ["dice", 45, ["coin"]])
def test_an_unknown_way_is_answered_with_the_known_ones(way):
    with pytest.raises(ValueError, match="'handfuls', 'coin', 'hat'"):
        bulgarian.deal(way)
