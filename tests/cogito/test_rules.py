import pytest
from hypothesis import given

from cogito_edu.cogito import Card, Game, IllegalMove, Layout, Move
from cogito_edu.cogito.rules.cards import DECK
from cogito_edu.cogito.rules.layouts import PLACES
from tests.cogito.playing import WON, games

TEXT = """
    KH QH JH 7H -- -- 10H 9H 8H 6H 5H 4H 3H
    -- KS QS JS 10S 9S 8S 7S 6S 5S 4S 3S 2S
    KC QC JC 10C 9C 8C 7C 6C 5C 4C 3C 2H 2C
    QD KD JD 10D 9D 8D 7D 6D 5D 4D 2D -- 3D
"""
LAYOUT = Layout.parse(TEXT)


def move(card, row, column):
    return Move(Card.parse(card), (row, column))


def test_a_gap_takes_the_next_card_down_and_a_leftmost_gap_any_king():
    assert {(str(each.card), each.to) for each in LAYOUT.moves()} == {
        ("6H", (0, 4)),
        *((king, (1, 0)) for king in ("KH", "KS", "KC", "KD")),
    }


def test_a_move_leaves_a_gap_behind_and_the_old_layout_unchanged():
    after = LAYOUT.after(move("6H", 0, 4))
    assert (str(after[0, 4]), after[0, 9]) == ("6H", None)
    assert Layout.parse(TEXT) == LAYOUT != after
    assert len({LAYOUT, Layout.parse(TEXT), after}) == 2


def test_only_a_run_from_a_leftmost_king_is_sorted():
    assert LAYOUT.sorted_counts == (3, 0, 11, 0)


def test_a_won_layout_is_not_stuck():
    assert (WON.is_won, WON.is_stuck, WON.moves()) == (True, False, [])


@pytest.mark.parametrize(
    ("illegal", "why"),
    [
        (move("9C", 0, 4), "The 9♣ cannot go there: the gap is right of the 7♥, so it takes only"),
        (move("5H", 0, 5), "right of another gap"),
        (move("3D", 3, 11), "nothing follows a 2"),
        (move("QS", 1, 0), "only a king"),
        (move("6H", 0, 3), "the 7♥ lies there"),
        (move("KS", -3, 0), "no place"),
        ("6H", "is not a move"),
    ],
)
def test_an_illegal_move_says_why(illegal, why):
    with pytest.raises(IllegalMove, match=why):
        LAYOUT.after(illegal)


@pytest.mark.parametrize(
    "text",
    [
        TEXT.lower(),
        TEXT.replace("10", "T"),
        TEXT.replace("H", "♥\ufe0f").replace("S", "♠"),
        TEXT.replace(" ", ", "),
        TEXT.replace("--", "AS"),
        "\ufeff" + TEXT.replace("\n", "\r\n\r\n").replace(" ", "\t"),
    ],
)
def test_a_layout_is_read_as_people_write_it(text):
    assert Layout.parse(text) == LAYOUT


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("", "this one has 0"),
        (TEXT.replace(" 3S", ""), "row 2 has 12"),
        (TEXT.replace("9C", "1C"), "Row 3: '1C' is not a card"),
        (TEXT.replace("9C", "9H"), "more than once: 9♥. Missing: 9♣"),
        (TEXT.replace("9C", "--"), "Missing: 9♣"),
        (None, "as text"),
    ],
)
def test_a_bad_layout_says_why(text, why):
    with pytest.raises(ValueError, match=why):
        Layout.parse(text)


@given(games())
def test_there_are_always_48_cards_and_4_gaps(game):
    held = [game.layout[place] for place in PLACES]
    assert held.count(None) == 4
    assert sorted(filter(None, held)) == sorted(DECK)


@given(games())
def test_text_and_repr_read_back(game):
    assert Layout.parse(str(game.layout)) == eval(repr(game.layout)) == game.layout


@given(games())
def test_the_listed_moves_are_exactly_the_legal_ones(game):
    every = [Move(card, gap) for card in DECK for gap in game.layout.gaps]
    assert {each for each in every if not game.layout.why_not(each)} == set(game.layout.moves())


@pytest.mark.parametrize(
    ("deal", "text"),
    [
        (
            1,
            """ 8S 10C  JS  7D  3D  2D  4C  7H  5D  8D  4D  6H  5S
               10D  5C  QS  7S  --  3H  QC  QD  4H  KD  JC  KH  2C
                KC  6C  KS  7C  8C  3C 10S  2S  --  8H  9D  --  3S
                6S  9S  JD  4S  5H  JH  QH  6D  9C  --  9H  2H 10H""",
        ),
        (
            7,
            """ 6H  6C  7C  8H  QH  2D  2S  JS  9S  4D  2H  3C  5C
               10C  7S  4C  5S  --  8S  KS  5D  QD 10S  -- 10H  7H
                JH  8D  9C  KC  3S  8C  JC  QC  --  6D  3D  5H  2C
                --  9H  6S  KH  3H  KD  7D  JD  4H  4S 10D  9D  QS""",
        ),
        (
            123456789,
            """ QH  4D  9C 10D  3H 10S  QC  6C  8H  5C  4H 10C  JD
                6S  7H  3S  8S  4C  5H  QD  7C  KS  KD  8C  9D  9H
                7D  JC  --  2S  KH  2D  6H  KC  JH 10H  --  5D  3C
                --  4S  2H  2C  9S  5S  7S  3D  JS  QS  8D  6D  --""",
        ),
    ],
)
def test_a_deal_number_means_the_same_cards_for_ever(deal, text):
    assert Game(deal).layout == Layout.parse(text)
