from xml.etree import ElementTree

import pytest

from cogito_edu.cogito.rules.cards import DECK
from cogito_edu.cogito.rules.layouts import PLACES
from cogito_edu.explain.table import Arrow, Table
from cogito_edu.views.layout_picture import corner, draw
from tests.views.cogito.deal import LAYOUTS, REDEAL


def sprites(table):
    drawn = draw(table).sprites
    by_key = {sprite.key: sprite for sprite in drawn}
    assert len(by_key) == len(drawn)
    return by_key


@pytest.mark.parametrize("layout", LAYOUTS[::25])
def test_each_card_is_drawn_in_its_place_under_its_own_key(layout):
    drawn = sprites(Table(layout, lit=((0, 0), (0, 0))))
    for card in DECK:
        assert drawn[str(card)][2:] == corner(layout.place_of(card))


def test_sorted_runs_and_useless_gaps_differ_in_shape():
    start, stuck = (sprites(Table(LAYOUTS[turn])) for turn in (0, REDEAL))
    assert [key for key in start if key.startswith("run")] == []
    assert [key for key in stuck if key.startswith("run")] == [f"run {row}" for row in range(4)]
    assert "<path" not in start["gap (0, 0)"].svg
    assert all("<path" in stuck[f"gap {gap}"].svg for gap in LAYOUTS[REDEAL].gaps)


def test_any_arrow_can_be_drawn_and_its_label_stays_text():
    arrows = tuple(Arrow((1, 1), end, "<1>", end[1] % 2 == 0) for end in PLACES)
    picture = ElementTree.fromstring(draw(Table(LAYOUTS[0], arrows=arrows)).svg())
    assert list(picture.itertext()).count("<1>") == len(PLACES)


def test_a_still_is_small_enough_to_store_dozens_in_a_lesson():
    assert len(draw(Table(LAYOUTS[-1])).img("")) < 17_000
