import pytest

from cogito_edu import bulgarian
from cogito_edu.sets.printed.readers import rows_of
from cogito_edu.sets.printed.readings import readings
from cogito_edu.sets.printed.transcript import shown_in

GAME = bulgarian.history([20, 5, 1, 9, 10])


@pytest.mark.parametrize(
    "text",
    [
        "Step 12: [19, 4, 22]",
        "3.  19, 4, 22",
        "7 19 4 22 45",
        "19-4-22",
        "[np.int64(19), np.int64(4), np.int64(22)]",
        "\x1b[31m19\x1b[0m|\x1b[32m4\x1b[0m|22",
        "array([19.,  4.,\n       22.])",
        "{0: 19, 1: 4, 2: 22}",
        "Pile 1: 19 cards\nPile 2: 4 cards\nPile 3: 22 cards",
        "1 pile of 19, 1 pile of 4, 1 pile of 22",
        "\n".join("#" * size for size in (19, 4, 22)),
        "\n".join(["[] [] []"] * 4 + ["[] []"] * 15 + ["[]"] * 3),
        str([["AH"] * size for size in (19, 4, 22)]),
    ],
)
def test_a_position_is_seen_in_any_format(text):
    assert (4, 19, 22) in shown_in(rows_of([("0:1", text)]))


def games_in(printed):
    rows = rows_of(printed)
    (reading,) = readings([rows])
    return reading.games(rows)


def test_banners_and_summaries_are_set_aside():
    printed = [("0:1", "45 cards, to be 1 2 3 4 5 6 7 8 9"), ("0:2", f"Start: {GAME[0]}")]
    printed += [("0:4", f"{n} {piles}") for n, piles in enumerate(GAME[1:], 1)]
    (game,) = games_in([*printed, ("0:5", f"39 {GAME[-1]}")])
    assert (game.piles, game.repeats) == (GAME, 0)


def test_a_late_round_is_not_an_echo():
    (game,) = games_in(("0:1", str(piles)) for piles in [*GAME, GAME[-1]] for _ in range(2))
    assert (game.piles, game.repeats) == (GAME, 1)


def test_a_wrong_round_is_kept():
    shown = [*GAME[:9], (9, 9, 9, 9, 8), *GAME[10:]]
    (game,) = games_in(("0:1", str(piles)) for piles in shown)
    assert game.piles == shown


def test_the_goal_alone_is_no_game():
    assert readings([rows_of([("0:1", "1 2 3 4 5 6 7 8 9")])]) == []
