"""The call that is shown can be made again, and the offered `watch` shows its fault."""

import pytest

from cogito_edu import explain
from tests.grading.handing_in import write
from tests.sets.corpus import notebook_holding, solved_but

STEP = """def step(piles{}):
    for size in piles:
        if size > 1:
            new.append(size - 1)
    new.append(len(piles))
    return new"""
EXERCISES = '''from cogito_edu import Case, exercise

@exercise(cases=[Case(typed=["1", "2"]), Case(typed=["3"])])
def total():
    """Add the numbers that are typed, up to the end of input."""
    import sys
    return sum(map(int, sys.stdin))

@exercise(cases=[Case(steps=["s = Stack()", f"s.push({n})", "s.size()"]) for n in range(5)])
class Stack:
    """A stack with `push` and `size`."""
    def __init__(self): self.items = []
    def push(self, item): self.items.append(item)
    def size(self): return len(self.items)

@exercise(cases=[([n, 1],) for n in range(5)])
def count(items):
    """Count the items."""
    return len(items)
'''


@pytest.fixture(scope="module")
def own_set(tmp_path_factory):
    settings = 'format = 1\ntitle = "Own"\nexercises = ["own.py"]\n'
    settings += "[points]\ntotal = 1\nStack = 1\ncount = 1\n"
    return write(tmp_path_factory.mktemp("own"), {"set.toml": settings, "own.py": EXERCISES})


def finding_and_last_frame(variables, part, set="bulgarian"):
    """What `check` says, and how the line that it offers then ends."""
    finding = eval(f"check({part}, set={str(set)!r})", variables).all_findings[0]
    shown = []
    variables["watch"] = lambda *given, **named: shown.append(explain.run(*given, **named))
    exec(finding.watch.removeprefix("from cogito_edu import watch; "), variables)
    return finding, shown[0].summary


def holding(source):
    return notebook_holding(solved_but(step=source))


@pytest.mark.parametrize("source", ["new = []\n" + STEP.format(""), STEP.format(", new=[]")])
def test_a_list_that_outlives_the_call_is_shown_on_one_case_made_afresh(source):
    variables = holding(source)
    eval("check(step)", variables)
    assert variables.get("new", []) == [] == (variables["step"].__defaults__ or [[]])[0]
    finding, last = finding_and_last_frame(variables, "step")
    assert finding.message.startswith(
        "`step([44, 1])` returned `[43, 2, 43, 2]`; it should be `[43, 2]`, in any order. That "
        "was the second time that it ran. The first time, it was right. Line"
    )
    assert "changes `new`, which is made only once" in finding.message
    assert (finding.code, finding.line.text) == ("keeps-state", "new.append(size - 1)")
    assert last == "step returns [43, 2, 43, 2]."


def test_a_list_that_the_student_has_filled_already_is_left_as_it_is():
    variables = holding(f"new = []\n{STEP.format('')}\nstep([2])")
    finding = eval("check(step)", variables).all_findings[0]
    assert (finding.code, finding.got) == ("keeps-state", "[1, 1, 44, 1]")
    assert variables["new"] == [1, 1]


def test_a_harmless_record_of_the_calls_is_not_blamed():
    variables = holding("log = []\ndef step(piles):\n    log.append(piles)\n    return [1]")
    finding, _ = finding_and_last_frame(variables, "step")
    assert finding.line.text == "return [1]"


def test_a_random_answer_that_keeps_its_list_is_shown_with_both_seeds():
    source = "piles = []\ndef random_piles():\n    n = random.randint(1, 44)\n"
    source += "    piles.extend([n, 45 - n])\n    return piles"
    variables = notebook_holding(solved_but(random_piles=source))
    finding, last = finding_and_last_frame(variables, "random_piles")
    assert len(eval(finding.got)) == 4
    assert last == f"random_piles returns {finding.got}."


@pytest.mark.parametrize(
    ("part", "source", "kept"),
    [
        (
            "Stack",
            "class Stack:\n  items = []\n  def push(self, item):\n    self.items.append(item)\n"
            "  def size(self):\n    return len(self.items)",
            "Stack.items",
        ),
        (
            "count",
            "n = 0\ndef count(items):\n  global n\n  for _ in items:\n    n += 1\n  return n",
            "n",
        ),
    ],
)
def test_other_ways_to_keep_something_between_calls(own_set, part, source, kept):
    finding, last = finding_and_last_frame(holding(source), part, own_set)
    assert f"changes `{kept}`, which is made only once" in finding.message
    assert last.endswith(f"returns {finding.got}.")


def test_a_methods_wrong_value_is_placed_at_its_return(own_set):
    source = "class Stack:\n  def push(self, item):\n    return\n  def size(self):\n    return 0"
    finding, _ = finding_and_last_frame(holding(source), "Stack", own_set)
    assert finding.line.text == "return 0"


def test_the_offered_watch_ends_the_input_where_the_case_does(own_set):
    source = "def total():\n  return int(input()) + int(input())"
    finding, last = finding_and_last_frame(holding(source), "total", own_set)
    assert "EOFError" in finding.message
    assert last == "Line 2 fails with an EOFError."


def test_a_long_call_that_ends_is_not_said_to_stand_still():
    source = "def step(piles):\n  n, top = 0, 3000\n  while n < top:\n    n += 1\n  return piles"
    assert "stayed" not in eval("check(step)", holding(source)).all_findings[0].message
