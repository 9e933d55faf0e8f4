import json
import os
from pathlib import Path

import pytest
from hypothesis import given

from cogito_edu.cogito import Game
from tests.cogito.playing import games

FORMAT_1 = Path(__file__).with_name("save-format-1.json")
SAVED = json.loads(FORMAT_1.read_bytes())


@given(game=games())
def test_a_game_comes_back_whole(game, tmp_path_factory):
    path = tmp_path_factory.mktemp("saves") / "game.json"
    whole = game.history
    if game.can_undo:
        game.undo()
    game.save(path)
    loaded = Game.load(path)
    assert (loaded.deal, loaded.scatter, loaded.history) == (game.deal, game.scatter, game.history)
    while loaded.can_redo:
        loaded.redo()
    assert loaded.history == whole


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_format_1_opens_however_an_editor_saved_it(encoding, tmp_path):
    path = tmp_path / "game.json"
    path.write_text(FORMAT_1.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    game = Game.load(path)
    assert (game.deal, game.round, game.can_redo) == (7, 2, True)
    assert game.layout.sorted_counts == (1, 2, 3, 3)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("", "cut short"),
        (json.dumps(SAVED)[:-40], "cut short"),
        ("[" * 100_000, "not JSON"),
        (" " * 2_000_001, "over the limit"),
        ("[]", "other than a game"),
        (json.dumps(SAVED | {"format": 2}), "newer cogito-edu"),
        (json.dumps(SAVED | {"deal": "7"}), "'deal' is missing or damaged"),
        (json.dumps(SAVED | {"played": 999}), "999 were played"),
        (json.dumps(SAVED | {"start": SAVED["start"][1:]}), "has 3"),
        (json.dumps(SAVED | {"turns": ["2H 1,4"], "played": 1}), "cannot go there"),
        (json.dumps(SAVED | {"turns": [5], "played": 1}), "neither a move"),
        (json.dumps(SAVED | {"earlier": [7]}), "'earlier' is damaged"),
        (json.dumps(SAVED | {"earlier": [{}]}), "'deal' is missing"),
        (json.dumps(SAVED | {"watched": "all"}), "'watched' is damaged"),
    ],
    ids=range(14),
)
def test_a_damaged_save_is_named_with_its_fault(text, why, tmp_path):
    path = tmp_path / "game.json"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(ValueError, match=rf"game\.json cannot be opened.*{why}"):
        Game.load(path)


def test_a_save_that_fails_leaves_the_old_one(tmp_path, monkeypatch):
    path = tmp_path / "game.json"
    Game(1).save(path)

    def disk_full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match=r"No space.*game\.json"):
        Game(2).save(path)
    assert (Game.load(path).deal, list(tmp_path.iterdir())) == (1, [path])
