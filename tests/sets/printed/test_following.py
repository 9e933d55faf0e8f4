import pytest

from cogito_edu import Call, Case, bulgarian
from cogito_edu.running.messages import STOPPED, Failure, InnerCall, Record
from cogito_edu.sets.printed import follow, games_in, numbers_by_line


def from_the_tallest(piles):
    """Another rule: a card leaves the tallest pile to be a pile, until none has more than two."""
    game = [sorted(piles)]
    while (piles := game[-1])[-1] > 2:
        game.append(sorted([1, *piles[:-1], piles[-1] - 1]))
    return game


GAMES = pytest.mark.parametrize(
    ("game_from", "start"),
    [
        (bulgarian.history, [20, 5, 1, 9, 10]),
        (bulgarian.history, [30, 6]),
        (bulgarian.history, [50, 2, 3]),
        (from_the_tallest, [7, 9]),
    ],
)


def printed(game, end=(), failure=None, inner=()):
    rounds = [("0:4", f"{n} {list(piles)}\n") for n, piles in enumerate(game[1:], 1)]
    output = [("0:2", f"Start: {list(game[0])}\n"), *rounds, *end]
    return Call(Case(), Record(printed=output, failure=failure, inner=inner))


@GAMES
def test_a_game_of_any_total_and_rule_is_followed(game_from, start):
    game = game_from(start)
    call = printed(game, [("0:5", f"Done: {game[-1]}\n")])
    [found] = games_in(call, game_from, sum(start)).followed
    for followed in (follow(call, game), found):
        assert (followed.missing, followed.runs_on, followed.last) == ([], False, len(game) - 1)


@GAMES
def test_a_missing_round_and_a_round_too_many_are_seen(game_from, start):
    game = game_from(start)
    assert follow(printed([*game[:3], *game[4:]]), game).missing == [3]
    assert follow(printed([*game, game[-1]]), game).runs_on


def test_a_repeat_is_no_round_unless_step_was_called_for_it():
    game = bulgarian.history([20, 5, 1, 9, 10])
    steps = [InnerCall("step", [list(piles)], None, "") for piles in game]
    assert follow(printed([*game, game[-1]], inner=steps), game).runs_on
    assert not follow(printed([*game, game[-1]], inner=steps[:-1]), game).runs_on


def test_a_longer_game_tells_a_summary_from_a_round_after_a_final_start():
    game = bulgarian.history([20, 5, 1, 9, 10])
    like, final = follow(printed(game), game), game[-1:]
    assert follow(printed(final * 2), final, like).runs_on
    assert not follow(printed(final, [("0:3", f"Over already: {final}\n")]), final, like).runs_on


def test_the_goal_beside_each_round_is_not_the_final_position():
    game = bulgarian.history([20, 5, 1, 9, 10])
    lines = [[("0:3", f"{piles}\n"), ("0:4", "Goal: 1 2 3 4 5 6 7 8 9\n")] for piles in game[:-1]]
    call = printed(game[:1], [line for pair in lines for line in pair])
    assert follow(call, game).missing == [len(game) - 1]


@pytest.mark.parametrize(("count", "for_ever"), [(1, False), (4, True)])
def test_game_after_game_is_told_from_one_that_never_ends(count, for_ever):
    calls = [printed(bulgarian.history([40 - n, 5 + n])) for n in range(count)]
    output = [line for call in calls for line in call.output][:-3]
    call = Call(Case(), Record(printed=output, failure=Failure(STOPPED, "endless-printing")))
    games = games_in(call, bulgarian.history, 45)
    assert games.plays_for_ever == for_ever
    assert any(game.missing for game in games.followed) != for_ever


def test_the_numbers_on_each_line():
    assert numbers_by_line(printed([[44, 1], [43, 2]])) == [(44, 1), (1, 43, 2)]


def test_banners_and_examples_are_set_aside():
    game = bulgarian.history([30, 15])
    banner = [("0:1", "45 cards, to be 1 2 3 4 5 6 7 8 9\n"), ("0:1", "Such as 20 5 1 9 10\n")]
    call = Call(Case(), Record(printed=[*banner, *printed(game).output]))
    [found] = games_in(call, bulgarian.history, 45).followed
    assert (sorted(found.game[0]), found.missing, found.runs_on) == ([15, 30], [], False)


@pytest.mark.parametrize("late", [0, 1])
def test_a_late_round_is_not_an_echo(late):
    game = bulgarian.history([20, 5, 1, 9, 10])
    twice = [piles for piles in game + game[-1:] * late for _ in range(2)]
    assert follow(printed(twice), game).runs_on == late


def test_the_goal_alone_is_no_game():
    assert games_in(printed([range(1, 10)]), bulgarian.history, 45).followed == []
