"""An error is placed on its own line, and its explanation fits the code."""

import pytest

from cogito_edu.marking.errors import explained
from cogito_edu.running.limits import Limits
from cogito_edu.running.loading import Loader
from cogito_edu.running.messages import Cell, Failure, RunSettings
from cogito_edu.running.statements import Compiled
from tests.sets.corpus import checked, solved_but


def finding_for(source):
    steps = Compiled([Cell(0, source)]).steps
    with Limits({}, RunSettings(seconds=60)) as limits:
        [failure] = Loader({}, limits).run([steps])
    return explained(failure)


@pytest.mark.parametrize("before", ["count = len(piles)", "count = 2", "count = piles"])
def test_an_unbound_name_is_placed_on_its_own_line_in_a_warm_function(before):
    source = f"""\
def mean(piles):
    {before}
    share = cards / count
    cards = sum(piles)
for _ in range(100):
    try: mean([1])
    except NameError: pass
mean([1])"""
    assert finding_for(source).line.number == 3


def test_an_error_inside_a_right_part_names_the_line_that_called_it():
    cells = solved_but(main="def main():\n  start = random_piles\n  play(start)")
    finding = checked(cells, "check(main)").all_findings[0]
    assert "Python got there through `play(start)` (" in finding.message
    assert "`def main():`, line 3)" in finding.message


def test_a_comprehension_or_a_recursion_is_not_its_own_caller():
    source = "def f(n):\n  return [f(n - 1) if n else 1 / n for _ in 'a']\nf(3)"
    assert finding_for(source).text.endswith("Python got there through `f(3)` (line 3).")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (
            "print\uff081)",
            "a Chinese or Japanese keyboard types. Switch it to English, and type `(`.",
        ),
        ("a = \u30101]", "type `[`."),
        ("a = \u201cb\u201d", 'Type `"` in its place.'),
        ("a = 1 \u2264 2", "Type `<=` in its place."),
        ("a =\u30001", "a special kind of space"),
        ("a =\u200b1", "cannot be seen"),
        ("a = \u20ac5", "only between quotes"),
        ("def f():\n  sum += 1\nf()", "before this function has given it a value"),
        ("a = 1 + 'b'", '`int("3")` makes a number of text'),
        ("a = max(lambda: 1)", "followed by round brackets"),
        ("[].pop()", "no items here"),
        ("{}['not in list']", "under that key"),
    ],
)
def test_the_explanation_fits_the_code(source, words):
    assert words in finding_for(source).text


@pytest.mark.parametrize(
    "failure",
    [
        Failure("TclError", "Can't find a usable init.tcl in the following directories: /usr/lib"),
        Failure("ModuleNotFoundError", "No module named '_tkinter'"),
    ],
)
def test_a_window_goes_to_a_person(failure):
    finding = explained(failure, "Your program")
    assert finding.text == "Your program opens a window, and a window cannot be marked."
    assert finding.kind == "doubt"
