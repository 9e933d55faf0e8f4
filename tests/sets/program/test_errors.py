"""An error is the first thing said, and nothing is said that did not happen."""

import pytest

from cogito_edu.marking.engine import mark
from cogito_edu.running.messages import Cell
from cogito_edu.running.session import StudentSession
from cogito_edu.sets.printed.readers import rows_of
from cogito_edu.sets.program import reruns
from tests.sets.program.corpus import HERE, PROGRAM, entries

SCRIPT, FUNCTIONS, *_ = entries(HERE / "beginners.txt").values()
REMOVING = "    while 0 in piles:\n        piles.remove(0)\n"


@pytest.fixture(autouse=True)
def fewer_runs(monkeypatch):
    monkeypatch.setattr(reruns, "GAMES", 12)
    monkeypatch.setattr(reruns, "DEALS", 30)


def marked(source, *changes):
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    return mark(PROGRAM, [Cell(0, source)], StudentSession(), 0)


def said(marks):
    return " ".join(text for each in marks.all_findings for text in (each.message, *each.hints))


@pytest.mark.parametrize(
    ("source", "old", "new", "error", "line"),
    [
        (SCRIPT, "append(new_pile)", "append(newpile)", "NameError", 13),
        (SCRIPT, "    print(piles)", "    piles = piles.sort()\n    print(piles)", "TypeError", 9),
        (SCRIPT, REMOVING, "    piles.remove(0)\n", "ValueError", 14),
        (SCRIPT, "sorted(piles)", "sorted(pile)", "NameError", 9),
        (SCRIPT, "    print(piles)", "    print('Now ' + piles)", "TypeError", 16),
        (SCRIPT, "- 1\n", "- 1\n        print(piles)\n    1 / 0\n", "ZeroDivisionError", 14),
        (FUNCTIONS, "piles = deal()", "piles = deal", "TypeError", 19),
        (FUNCTIONS, "    return dealt\n", "\n", "TypeError", 19),
        (FUNCTIONS, "return True", "return true", "NameError", 21),
    ],
    ids=lambda value: str(value)[:24].split("\n")[0],
)
def test_an_error_comes_first_and_no_round_is_made_up(source, old, new, error, line):
    marks = marked(source, (old, new))
    first = marks.all_findings[0]
    assert (f"`{error}:" in first.message, first.line.number) == (True, line)
    assert marks.status == "review"
    for false in (" came `[", "never stopped", "played on", "wrong number", "needs a `print`"):
        assert false not in said(marks)


@pytest.mark.parametrize(
    ("last_line", "status"),
    [("", "graded"), ("main\n", "review"), ('if __name__ == "main":\n    main()\n', "review")],
)
def test_a_call_of_main_that_goes_amiss_is_not_called_right(last_line, status):
    marks = marked(FUNCTIONS, ("\nmain()\n", f"\n{last_line}"))
    assert ([each.code for each in marks.findings], marks.status) == (["never-called"], status)


@pytest.mark.parametrize(
    ("old", "new", "part"),
    [("    return dealt\n", "", "start"), ("return True", "return true", "stop")],
)
def test_the_part_that_crashes_does_not_get_full_marks(old, new, part):
    [mark] = [each for each in marked(FUNCTIONS, (old, new)).parts if each.id == part]
    assert mark.score < mark.max_score


def test_the_line_that_gave_none_is_named():
    marks = marked(SCRIPT, ("    print(piles)", "    piles = piles.sort()\n    print(piles)"))
    assert "`piles = piles.sort()` (line 16) gave `None`" in marks.all_findings[0].message


def test_an_error_after_the_game_costs_little_even_inside_main():
    marks = marked(FUNCTIONS, ("\nmain()", "    print('Piles: ' + len(piles))\nmain()"))
    assert (marks.score, marks.status, marks.findings[0].code) == (97, "graded", "exception")


def test_a_name_on_the_crashing_line_changes_no_mark():
    crashes = (
        "    {0} = [size for size in piles if size]\n    piles = {0} + [][: 0 // (len({0}) - 7)]\n"
    )
    every = [marked(SCRIPT, (REMOVING, crashes.format(name))) for name in ("rest", "leftover")]
    assert [(marks.score, marks.status) for marks in every] == [(85, "review")] * 2


def test_zeros_that_are_never_printed_are_not_taken_for_a_wait_for_no_change():
    step = "piles = [max(size - 1, 0) for size in piles] + [sum(map(bool, piles))]"
    loop = f"while piles[-9:] != [*range(1, 10)]:\n    {step}\n    print([*filter(None, piles)])\n"
    marks = marked(SCRIPT[: SCRIPT.index("while sorted")] + loop)
    assert "which is final, and then played on" in said(marks)
    assert "changed nothing" not in said(marks)
    assert [part.id for part in marks.parts if not part.is_right] == ["stop"]


def test_the_start_that_is_quoted_is_the_one_that_was_played():
    deal = (
        "import random\npiles = [0] * 30\nfor card in range(45):\n"
        "    piles[random.randrange(30)] += 1\npiles = [size for size in piles if size]\n"
    )
    marks = marked(deal + SCRIPT[SCRIPT.index("while sorted") :])
    [finding] = marks.all_findings
    assert (marks.score, finding.code) == (96, "start-not-printed")
    assert " 0," not in finding.message.replace("[", " ").replace("]", ",")


@pytest.mark.slow
def test_a_deal_that_outlasts_the_limit_is_given_no_faults():
    splits = (
        "def splits(cards):\n    if cards == 0:\n        return [[]]\n    found = []\n"
        "    for size in range(1, cards + 1):\n        for rest in splits(cards - size):\n"
        "            found.append([size] + rest)\n    return found\n"
    )
    marks = marked(splits + FUNCTIONS, ("piles = deal()", "piles = random.choice(splits(45))"))
    assert marks.status == "review"
    assert "Nothing was printed in the time allowed" in said(marks)
    assert {finding.code for finding in marks.all_findings} == {"never-ends", "unclear", "no-game"}


def test_a_window_goes_to_a_person(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    marks = marked("import tkinter\ntkinter.Tk()\n" + SCRIPT)
    assert (marks.status, marks.findings[0].code) == ("review", "opens-a-window")


def test_the_digits_of_an_address_are_no_piles():
    assert rows_of([("0:1", "<function deal at 0x7f20a25b>")])[0].text == "<function deal>"


def test_a_main_that_only_calls_itself_is_not_called_right():
    assert marked(FUNCTIONS, ("\nmain()", "\n    main()")).status == "review"


def test_a_position_that_comes_round_again_is_not_taken_for_a_banner():
    marks = marked(SCRIPT, ("cards = 45", "cards = 17"))
    assert [part.id for part in marks.parts if not part.is_right] == ["start"]
