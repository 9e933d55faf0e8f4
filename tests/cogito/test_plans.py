import subprocess
import sys

import pytest

from cogito_edu.cogito import Game, IllegalMove, par, plan, reason, redeals, winnable_deal
from cogito_edu.cogito.coach import weights
from tests.cogito.playing import every_end
from tests.cogito.positions import arranged, replayed

WON = redeals((12, 12, 12, 12), 1)[0]
STUCK = arranged("2S --", "2H --", "2D --", "2C --")
ENDGAMES = [
    layout
    for counts in [(8, 8, 8, 8), (12, 12, 6, 5), (12, 12, 12, 0)]
    for scatter in (False, True)
    for layout in redeals(counts, 4, scatter=scatter)
    if layout.moves()
] + redeals((0, 10, 11, 12), 3, scatter=True)[1:]


@pytest.mark.parametrize("scatter", [False, True])
def test_in_an_endgame_the_coach_is_as_good_as_exhaustive_search(scatter):
    further_rounds = weights.load().further_rounds[int(scatter)]
    verdicts = set()
    for layout in ENDGAMES:
        ends, planned = every_end(layout), plan(layout, scatter=scatter)
        assert planned.verdict == ("win" if any(end.is_won for end in ends) else "impossible")
        costs = {end: further_rounds[tuple(sorted(end.sorted_counts))] for end in ends}
        assert costs[replayed(layout, planned.moves)] == min(costs.values())
        verdicts.add(planned.verdict)
    assert verdicts == {"win", "impossible"}


@pytest.mark.parametrize("deal", range(1, 7))
def test_a_plan_replays_to_the_end_of_the_round_with_no_pointless_move(deal):
    layout = Game(deal).layout
    planned = plan(layout, 1)
    end = replayed(layout, planned.moves)
    assert end == planned.end
    assert end.is_won if planned.wins else end.is_stuck
    for turn, move in enumerate(planned.moves):
        assert move.card.face in reason(layout, planned.moves[turn : turn + 12])
        try:
            without = replayed(layout, planned.moves[turn + 1 :])
        except IllegalMove:
            without = None
        assert without != end
        layout = layout.after(move)


def test_a_narrow_search_that_fails_does_not_say_impossible():
    layouts = (Game(deal).layout for deal in range(1, 30))
    hard = next(layout for layout in layouts if not plan(layout, 1).wins and plan(layout, 2).wins)
    assert plan(hard, 1).verdict == "no win found"
    assert plan(hard, 1).summary.startswith("No win found.")


def test_a_finished_round_needs_no_moves():
    assert (plan(WON).moves, plan(WON).wins, plan(WON).summary) == ((), True, "The game is won.")
    assert (plan(STUCK).moves, plan(STUCK).wins) == ((), False)
    assert "new round" in plan(STUCK).summary


def test_par_is_the_rounds_of_following_the_coach():
    game = Game(2, scatter=True)
    while not game.layout.is_won:
        for move in plan(game.layout, 1, scatter=True).moves:
            game.play(move)
        if game.layout.is_stuck:
            game.new_round()
    history = game.history
    assert par(2, 1, scatter=True) == par(game, 1) == game.round
    assert game.history == history


def test_a_winnable_deal_has_par_one():
    deal = winnable_deal(3)
    assert deal >= 3
    assert par(deal) == 1


@pytest.mark.parametrize("effort", [0, 9, -1, 1.0, True, "high", None])
def test_a_bad_effort_is_refused(effort):
    with pytest.raises(ValueError, match="from 1 to 8"):
        plan(STUCK, effort)


@pytest.mark.parametrize("thing", [Game(1), str(STUCK), 7])
def test_only_a_layout_can_be_planned(thing):
    with pytest.raises(ValueError, match=r"game\.layout"):
        plan(thing)


def test_numpy_loads_only_for_a_plan_and_another_process_plans_the_same():
    program = (
        "import sys; from cogito_edu import cogito; print('numpy' in sys.modules); "
        "print(cogito.plan(cogito.Game(1).layout, 1).moves)"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.splitlines() == ["False", str(plan(Game(1).layout, 1).moves)]


@pytest.mark.slow
def test_the_coach_wins_most_deals_at_once_and_the_rest_soon():
    rounds = [par(deal) for deal in range(1, 21)]
    assert rounds.count(1) >= 13
    assert sum(rounds) <= 30
