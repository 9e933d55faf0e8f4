"""What is said of a student's lines is what happened on them."""

import pytest

from cogito_edu import check
from tests.sets.corpus import checked, notebook_holding, solved_but

TRACES = [
    (
        "is_valid(piles):\n  if sum(piles) != 45:\n    return False\n  return min(piles) >= 0",
        "That came from line 4.",
    ),
    (
        "is_valid(piles):\n  for size in piles:\n    if size > 0 and sum(piles) == 45: return True"
        "\n  return False",
        "Line 3 returned `True` in the loop's first turn, when `size` was `45`.",
    ),
    (
        "is_valid(piles):\n  for size in piles:\n    if size < 1 and size != int(size):\n"
        "      return False\n  return sum(piles) == 45",
        "That came from line 5.",
    ),
    (
        "is_valid(piles):\n  fine = True\n  for size in piles:\n    fine = size > 0\n"
        "  return fine and sum(piles) == 45",
        "`fine` was `False` after one turn of the loop, when `size` was `0`. In the next turn, "
        "line 4 overwrote it with `True`.",
    ),
    (
        "step(piles):\n  for n in piles:\n    if n > 43:\n      piles.append(1)\n  return piles",
        "Line 4 changed `piles` from `[45]` to `[45, 1]`, while the loop on line 2 was going",
    ),
    (
        "is_valid(piles):\n  for n in piles:\n    if n < 2:\n      return False\n"
        "  return sum(piles) == 45",
        "Line 4 returned `False` in the loop's second turn, when `n` was `1`.",
    ),
]


@pytest.mark.parametrize(("source", "words"), TRACES)
def test_the_failing_call_is_explained_from_its_trace(source, words):
    part = source.partition("(")[0]
    finding = checked(solved_but(**{part: f"def {source}"}), f"check({part})").all_findings[0]
    assert words in finding.message
    assert f"ine {finding.line.number}" in words
    assert finding.call.startswith(f"{part}([")
    assert finding.got != finding.expected != ""
    assert "==" not in " ".join(finding.hints)


@pytest.mark.parametrize(
    ("body", "hint"),
    [
        ("if sorted(piles) == list(range(1, 9)): return True", "Every way"),
        ("for n in range(1, 10):\n    if n not in piles: return False", "loop"),
        ("sorted(piles) == list(range(1, 10))", "Only `return`"),
    ],
)
def test_no_line_is_blamed_for_a_return_that_did_not_run(body, hint):
    cells = solved_but(is_final=f"def is_final(piles):\n  {body}")
    finding = checked(cells, "check(is_final)").all_findings[0]
    assert "It reached the end of the function without running a `return`." in finding.message
    assert finding.line is None
    assert any(hint in each for each in finding.hints)


@pytest.mark.parametrize(
    "source",
    [
        "def step(piles):\n  if piles: return None",
        "def step(piles):\n  try:\n    return None\n  finally:\n    piles = 1",
        "def say(piles):\n  pass\nstep = lambda piles: say(piles) or piles",
        "def step(piles):\n  for n in piles[:]:\n    piles.remove(n)\n  return piles",
        "def step(piles):\n  for i in range(len(piles) - 1, -1, -1):\n    del piles[i]\n  return 0",
    ],
)
def test_what_was_not_seen_is_not_said(source):
    message = checked(solved_but(step=source), "check(step)").all_findings[0].message
    assert "without" not in message
    assert "going through" not in message


def test_a_return_that_ends_a_game_is_not_taken_for_the_fault():
    source = "def play(p):\n  print(p)\n  while True:\n    print(p := step(p))\n"
    source += "    if is_final(p):\n      return"
    [finding] = checked(solved_but(play=source), "check(play)").all_findings
    assert finding.code == "steps-before-checking"
    assert "return" not in " ".join([finding.message, *finding.hints])


def test_an_error_in_a_stand_in_is_not_passed_off_as_their_own():
    main = "def main():\n  play(random_piles)"
    cells = solved_but(is_final="def is_final(p):\n  return len(p) == 9", main=main)
    assert checked(cells, "check()").parts[-1].findings[0].message == (
        "`main()` stopped, as the working code in place of yours refused what it was given: "
        "`'function' object is not iterable`. "
        "One of your functions was handed a function, where it needs piles."
    )


def test_no_hint_points_at_a_call_that_is_not_shown():
    def step(piles):
        pass

    assert "above" not in " ".join(check(step).all_findings[0].hints)


@pytest.mark.parametrize("imports", ["import random", "from cogito_edu import watch"])
def test_the_line_that_shows_it_runs_as_pasted(imports):
    cells = solved_but(step="def step(piles):\n  return piles", imports=imports)
    variables = notebook_holding(cells)
    line = eval("check(step)", variables).all_findings[0].watch
    assert line.endswith("watch(step, [45])")
    exec(line, variables)


def test_a_call_that_goes_otherwise_when_it_is_traced_is_not_explained():
    source = "import sys\ndef step(piles):\n  if not sys.gettrace():\n    return [1]"
    [finding] = checked(solved_but(step=source), "check(step)").all_findings
    assert finding.message == "`step([45])` returned `[1]`; it should be `[44, 1]`, in any order."
