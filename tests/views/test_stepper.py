import json
import sys
from xml.etree import ElementTree

import pytest

from cogito_edu import cogito, explain, show, watch
from cogito_edu.views.frames import pack, panels

EXAMPLE = [20, 5, 1, 9, 10]
FROM_PILES = [explain.one_round, explain.final_check, explain.whole_game, explain.diagonals]
AWKWARD = [[1], [45], [1] * 45, [33] + [1] * 20, [1] * 60, [121], [1] * 200]


def words_in(svg):
    return " ".join(ElementTree.fromstring(svg).itertext()).replace("\xa0", " ")


def drawn_cards(picture):
    return [sprite for sprite in picture.sprites if sprite.key.isdigit()]


@pytest.mark.parametrize("explainer", FROM_PILES)
@pytest.mark.parametrize("piles", AWKWARD, ids=lambda piles: f"{sum(piles)} in {len(piles)}")
def test_any_position_is_drawn_inside_its_picture(explainer, piles):
    frames = explainer(piles).frames
    for frame in (*frames[:12], frames[-1]):
        (picture,) = panels(frame.scene)
        ElementTree.fromstring(picture.svg())
        assert len({sprite.key for sprite in picture.sprites}) == len(picture.sprites)
        assert all(
            0 <= x < picture.width and 0 <= y < picture.height for *_, x, y in picture.sprites
        )
        if sum(piles) <= 45:
            assert len({(card.x, card.y) for card in drawn_cards(picture)}) == sum(piles)


def test_only_the_card_that_travels_moves_between_frames():
    before, after = (panels(frame.scene)[0] for frame in explain.one_round(EXAMPLE).frames[2:4])
    assert [card.key for card in set(drawn_cards(after)) - set(drawn_cards(before))] == ["24"]


def test_the_film_unpacks_to_the_pictures():
    frames = explain.backward_chain(cogito.Game(7), "QC").frames
    packed = json.loads(json.dumps(pack(frames)))
    for frame, (caption, text, [(_, _, numbers)]) in zip(frames, packed["frames"], strict=True):
        placed = [packed["sprites"][number] for number in numbers]
        sprites = tuple((key, packed["drawings"][drawing], x, y) for key, drawing, x, y in placed)
        assert (caption, text, sprites) == (
            frame.caption,
            str(frame.scene),
            panels(frame.scene)[0].sprites,
        )


@pytest.mark.parametrize("explainer", [explain.whole_game, explain.diagonals])
def test_the_longest_game_of_45_cards_is_a_small_film(explainer):
    assert len(json.dumps(pack(explainer([8, 8, 7, 6, 5, 4, 3, 2, 1, 1]).frames))) < 150_000


def test_a_stepper_is_saved_in_a_notebook_as_a_captioned_picture():
    explainer = explain.one_round(EXAMPLE)
    stepper = show(explainer)
    saved, _ = stepper._repr_mimebundle_()
    assert saved["text/plain"] == f"One round\n{explainer.summary}"
    assert '<img alt="19, 4, 0, 8, 9, 5 (new)"' in saved["text/html"]
    assert explainer.summary in saved["text/html"]
    assert str(stepper) == str(explainer)


def test_a_still_is_saved_with_its_caption(tmp_path):
    stepper = show(explain.one_round(EXAMPLE))
    stepper.save(tmp_path / "summary.svg")
    stepper.save(str(tmp_path / "third.SVG"), frame=3)
    assert stepper.explainer.summary in words_in((tmp_path / "summary.svg").read_bytes())
    assert "20 becomes 19" in words_in((tmp_path / "third.SVG").read_bytes())


@pytest.mark.parametrize(
    ("name", "frame", "why"),
    [("a.png", None, "must end in .svg"), ("a.svg", 0, "9 frames"), ("a.svg", 10, "no frame 10")],
)
def test_a_still_that_cannot_be_made_writes_nothing(tmp_path, name, frame, why):
    with pytest.raises(ValueError, match=why):
        show(explain.one_round(EXAMPLE)).save(tmp_path / name, frame)
    assert not list(tmp_path.iterdir())


def test_show_says_what_it_needs():
    with pytest.raises(ValueError, match="needs an explainer, not list"):
        show(EXAMPLE)


def test_a_learners_text_stays_text(tmp_path):
    def shout(text):
        print(text, "\x00\x07\ud800")
        raise ValueError(text + "\x00\ud800")

    stepper = watch(shout, "<b>&</b>")
    stepper.save(tmp_path / "shout.svg", frame=len(stepper.explainer.frames))
    assert "text = '<b>&</b>'" in words_in((tmp_path / "shout.svg").read_bytes())
    assert "&lt;b&gt;&amp;" in stepper._still()
    assert "<b>&" not in stepper._still()
    assert "\ud800" not in json.dumps(stepper._frames, ensure_ascii=False)


def test_a_long_function_is_shown_around_its_current_line(tmp_path, monkeypatch):
    lines = ["def long():", *(f"    n = {n}" for n in range(100))]
    (tmp_path / "long_function.py").write_text("\n".join(lines), encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    code, _ = panels(explain.run(__import__("long_function").long).frames[51].scene)
    assert "n = 50" in words_in(code.svg())
    assert "n = 99" not in words_in(code.svg())


@pytest.mark.parametrize("terminal", [True, False])
def test_a_terminal_gets_the_text(capsys, monkeypatch, terminal):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    stepper = watch(len, [1])
    assert capsys.readouterr().out == f"{stepper}\n" * terminal
