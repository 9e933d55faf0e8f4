"""A browser's Python can start neither a thread nor a process."""

import subprocess
import sys
import threading

import pytest

from cogito_edu import check_file
from cogito_edu.materials import SOLUTIONS
from tests.sets.corpus import ANSWERS, checked

TITLES = ["zeros stay", "the index never moves", "under two bare excepts", "the result is dropped"]


def take_away_threads(monkeypatch):
    def refuse(*_, **__):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    monkeypatch.setattr(subprocess, "Popen", refuse)


@pytest.mark.parametrize("answer", [each for each in ANSWERS if each.title in TITLES], ids=str)
def test_check_gives_the_same_marks_and_words(answer, monkeypatch):
    cells, call, screen = answer.cells, f"check({answer.part})", sys.stdout
    usual = repr(checked(cells, call))
    take_away_threads(monkeypatch)
    assert repr(checked(cells, call)) == usual
    assert (sys.stdout, sys.gettrace()) == (screen, None)


@pytest.mark.parametrize("name", ["bulgarian.ipynb", "program.py"])
def test_a_file_is_marked_in_this_process_and_leaves_it_as_it_was(name, monkeypatch):
    import IPython

    import cogito_edu

    take_away_threads(monkeypatch)
    assert check_file(SOLUTIONS / name, name.partition(".")[0]).score == 100
    assert (sys.modules["IPython"], cogito_edu.check_file) == (IPython, check_file)
