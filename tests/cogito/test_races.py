import sys

import pytest
from hypothesis import given

from cogito_edu.cogito import Game, IllegalMove, Move, bots, par, race, races, redeals
from tests.cogito.positions import arranged, played_layouts

SIMPLE_BOTS = [bots.random_move, bots.greedy, bots.backward, bots.forward]
ENDGAMES = redeals((10, 10, 10, 10), 3)


def first(layout):
    return bots.useful_moves(layout)[0]


@given(played_layouts)
def test_bots_choose_a_useful_move_and_always_the_same(layout):
    for bot in SIMPLE_BOTS if layout.moves() else []:
        assert bot(layout) in bots.useful_moves(layout)
        assert bot(layout) == bot(layout)


@pytest.mark.parametrize("bot", [*SIMPLE_BOTS, bots.coach])
def test_a_bot_says_when_the_round_is_over(bot):
    with pytest.raises(IllegalMove, match="the round is over"):
        bot(arranged("2S --", "2H --", "2D --", "2C --"))


@pytest.mark.parametrize("bot", [bots.backward, bots.forward])
def test_the_chain_bots_see_further_than_greedy(bot):
    layout = arranged("KS 4H 2S -- --", "5S 8C -- 7C", "6S 9D -- 2D 3H", "7S 5H 8D")
    assert str(bots.greedy(layout).card) == "7C"
    assert str(bot(layout).card) == "8D"


def test_a_race_counts_the_rounds_of_real_games():
    game = Game(3, scatter=True)
    while not game.layout.is_won:
        game.new_round() if game.layout.is_stuck else game.play(first(game.layout))
    assert race(first, [3], scatter=True).rounds == {"first": [game.round]}


def test_the_coach_races_to_par():
    assert race(bots.coach, [1, 2]).rounds == {"coach": [par(1, 1), par(2, 1)]}


def test_the_table_puts_the_best_first():
    table = races.Race({"slow": [3, 6], "broken": [1, None], "quick": [1, 2]}, {"broken": "x."})
    assert repr(table).splitlines() == [
        "strategy  games  mean rounds  won in one round  most rounds",
        "quick         2         1.50               50%            2",
        "slow          2         4.50                0%            6",
        "broken    stopped",
        "",
        "broken was stopped in x.",
    ]


def test_strategies_are_named_by_a_dictionary_or_by_themselves():
    assert list(race({"mine": first}, ENDGAMES).rounds) == ["mine"]
    assert list(race([first, first], ENDGAMES).rounds) == ["first", "first 2"]


def endless(layout):
    while True: pass  # noqa: E701 # fmt: skip


def stubborn(layout):
    while True:
        try:
            layout.moves()[99]
        except Exception:
            continue


def deaf(layout):
    while True:
        try:
            layout.moves()[99]
        except:  # noqa: E722
            continue


def hopping(layout):
    return min(layout.moves(), key=lambda move: move in bots.useful_moves(layout))


@pytest.mark.parametrize(
    ("strategy", "says"),
    [
        (endless, "never chose a move"),
        (stubborn, "never chose a move"),
        (deaf, "never chose a move"),
        (hopping, "kings back and forth"),
        (lambda layout: None, "returned None"),
        (lambda layout: layout.moves(), "is not a move"),
        (lambda layout: layout.moves()[0].card, "is not a move"),
        (lambda layout: Move(layout[1, 1], (0, 1)), "cannot go there"),
        (lambda layout: 1 / 0, "raised ZeroDivisionError"),
        (lambda: None, "raised TypeError"),
        (lambda layout: sys.exit(), "raised SystemExit"),
    ],
)
def test_a_faulty_strategy_is_stopped_and_the_others_race_on(strategy, says, monkeypatch):
    monkeypatch.setattr(races, "MAX_STEPS", 50_000)
    monkeypatch.setattr(races, "MAX_MOVES", 200)
    tracer = sys.gettrace()
    result = race({"mine": strategy, "greedy": bots.greedy}, redeals((0, 10, 10, 10), 1))
    assert says in result.faults["mine"]
    assert says in repr(result)
    assert result.rounds["mine"] == [None]
    assert result.rounds["greedy"][0] >= 1
    assert sys.gettrace() is tracer


def test_a_stuck_layout_has_no_useful_moves_so_they_can_be_counted():
    def roomiest(layout):
        moves = bots.useful_moves(layout)
        return max(moves, key=lambda move: len(bots.useful_moves(layout.after(move))))

    assert bots.useful_moves(arranged("2S --", "2H --", "2D --", "2C --")) == []
    assert race(roomiest, redeals((9, 9, 9, 9), 3)).faults == {}


def test_an_error_names_the_players_own_line():
    def score(layout):
        return layout.after("nonsense")

    fault = race({"mine": lambda layout: score(layout)}, [1]).faults["mine"]
    line = score.__code__.co_firstlineno + 1
    assert fault.endswith(f'on line {line}, in score: return layout.after("nonsense")')


def test_asking_the_coach_does_not_count_as_an_endless_loop(monkeypatch):
    monkeypatch.setattr(races, "MAX_STEPS", 200_000)
    coach = bots.coach_at(2)
    coach(Game(12).layout)  # its first use loads NumPy, which would use up so low a limit
    assert not race(lambda layout: coach(layout), [11]).faults


@pytest.mark.parametrize(
    ("strategies", "starts", "says"),
    [
        ([], [1], "needs strategies"),
        (first(ENDGAMES[0]), [1], "without brackets"),
        (first, [], "deal numbers or layouts"),
        (first, 10, "range"),
        (first, [1.5], "whole number"),
        (first, [None], "whole number"),
        (first, range(10**12), "at most 10,000"),
    ],
)
def test_a_bad_race_is_refused(strategies, starts, says):
    with pytest.raises(ValueError, match=says):
        race(strategies, starts)


def test_redeals_differ_and_keep_what_was_sorted():
    layouts = redeals((12, 9, 3, 0))
    assert len(set(layouts)) == 20
    assert {layout.sorted_counts for layout in layouts} == {(12, 9, 3, 0)}


@pytest.mark.parametrize("counts", [(1, 2, 3), (13, 0, 0, 0), (-1, 0, 0, 0), (1.0, 0, 0, 0), 10])
def test_bad_sorted_counts_are_refused(counts):
    with pytest.raises(ValueError, match="4 sorted counts"):
        redeals(counts)


def test_even_rows_win_sooner():
    even, uneven = (race(bots.greedy, redeals(c, 40)) for c in [(10,) * 4, (12, 12, 12, 4)])
    assert even.mean("greedy") < uneven.mean("greedy")
