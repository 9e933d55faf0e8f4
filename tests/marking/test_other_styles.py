"""Right answers in styles that a solution does not show, and slips that need more words."""

import builtins

import pytest

from cogito_edu import check
from cogito_edu.marking.sets import exercise_set
from tests.grading.handing_in import write

EXERCISES = """import json
import random
import sys

from cogito_edu import Case, exercise


def cents(text):
    return int(text) * 100


@exercise(cases=[Case(typed=["2"]), Case(steps=["print(cents('3'))"])], script=True)
def tip():
    print(cents(input("Dollars: ")))


@exercise(cases=[(1,), (2,)], compare="printed")
def bar(n):
    print("#" * n)


@exercise(cases=[Case("b", files={"s.json": '{"c": 1}'})], compare="files")
def join(name):
    with open("s.json") as file:
        scores = json.load(file)
    with open("s.json", "w") as file:
        json.dump(scores | {name: 0}, file)


@exercise(cases=[([1, [2]],), ([],)])
def flat(items):
    return [n for each in items for n in (each if isinstance(each, list) else [each])]


@exercise(cases=[(2,)], same="any order", forbid=[zip, map])
def pairs(n):
    return [[i, i + 1] for i in range(n)]


@exercise(cases=[([1, 2, 3, 4],)], compare=None, repeat=20)
def mixed(items):
    return random.sample(items, len(items))


@mixed.rule
def only_mixes(call):
    is_right = sorted(call.value) == call.arguments[0] == call.after[0]
    return not is_right and "It should give a mixed copy."


@exercise(cases=[([2, 4],), ([],)], compare=("returned", "printed"), raises=ValueError)
def lowest(items):
    return str(min(items))


@exercise(cases=[(1,), (2,)], compare="printed", tolerance=0.1)
def third(n):
    print(n / 3, "of a cake")


@exercise(cases=[(1,), (2,)], compare=("printed", "returned"))
def dots(n):
    print("." * n)


@exercise(cases=[Case(typed=range(20))])
def count():
    return len(list(sys.stdin))


class Shape:
    def __init__(self, side):
        self.side = side


@exercise(cases=[Case(steps=["s = Square(2)", "s.side, s.side", "s.area", "s"])])
class Square(Shape):
    @property
    def area(self):
        return self.side**2

    def __repr__(self):
        return f"Square({self.side})"
"""
JOIN = """import json
def join(name):
    scores = {name: 0} | json.load(open("s.json"))
    with open("s.json", "w") as file:
        json.dump(scores, file, indent=4)"""
SQUARE = """class Square:
    def __init__(self, side): self.side = side
    @property
    def area(self): return self.side * self.side
    def __repr__(self): return f"Square({self.side})"
"""
CENTS = "def cents(text):\n    return 100 * int(text)\n"
SHUFFLE = "import random\ndef mixed(items):\n    random.shuffle(items)\n    return items"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    parts = ["tip", "bar", "join", "flat", "pairs", "mixed", "lowest", "third", "Square"]
    parts += ["dots", "count"]
    settings = 'exercises = ["e.py"]\n[points]\n' + "".join(f"{part} = 10\n" for part in parts)
    return write(tmp_path_factory.mktemp("styles"), {"set.toml": settings, "e.py": EXERCISES})


@pytest.fixture
def marked(folder, tmp_path, monkeypatch):
    """As in a notebook, where only the cells have an `exit`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr(builtins, "exit", raising=False)

    def mark(part, source):
        variables = {"__name__": "__main__", "check": check}
        write(tmp_path, {f"{part}.py": source})
        if part != "tip":
            exec(compile(source, tmp_path / f"{part}.py", "exec"), variables)
        return eval(f"check({part!r}, set={str(folder)!r})", variables)

    return mark


@pytest.mark.parametrize(
    ("part", "source"),
    [
        ("tip", f"{CENTS}if __name__ == '__main__':\n    print(cents(input()))\n    exit()"),
        ("tip", f"{CENTS}def main():\n    print(cents(input('How much? ')))\nmain()"),
        ("tip", f"{CENTS}print('How much? ', end='')\nprint(cents(input()))"),
        ("bar", "from sys import stdout\ndef bar(n):\n    stdout.write('#' * n + '\\n')"),
        ("join", JOIN),
        ("Square", SQUARE),
    ],
    ids=[
        "exit",
        "no guard",
        "printed prompt",
        "its own name for stdout",
        "another layout of JSON",
        "a class",
    ],
)
def test_a_right_answer_gets_full_marks(part, source, marked):
    marks = marked(part, source)
    assert (marks.score, marks.all_findings) == (10, ())


@pytest.mark.parametrize(
    ("part", "source", "told"),
    [
        ("bar", "def bar(n):\n    return '#' * n", "It returned a value and printed nothing"),
        ("join", JOIN.replace("0", "1"), "the data `{'b': 1, 'c': 1}`; it should be"),
        ("pairs", "def pairs(n):\n    return [[1, 0], [2, 1]]", "only its outer items in any"),
        ("pairs", "def pairs(n):\n    return [*zip([0, 1], [1, 2])]", "without `zip`, `map`."),
        ("lowest", "def lowest(items):\n    return str(items[0])", "should raise `ValueError`."),
        ("dots", "def dots(n):\n    return '.' * n", "It returned a value and printed nothing"),
        ("mixed", SHUFFLE, "It left its argument as `["),
        ("Square", SQUARE.replace("@property", ""), "That is the method itself"),
        ("Square", SQUARE.replace("__repr__", "__str__"), "its class has no `__repr__`"),
        ("Square", SQUARE.replace("= side", "= 1"), "watch(lambda: (s.side, s.side))"),
    ],
    ids=lambda value: value[:12],
)
def test_a_slip_is_put_into_words(part, source, told, marked):
    [finding] = marked(part, source).all_findings
    assert finding.kind == "fault"
    assert told in " ".join([finding.message, finding.watch, *finding.hints])


@pytest.mark.parametrize(("number", "is_marked"), [("n / 3", True), ("round(n / 3, 2)", False)])
def test_no_caret_points_at_a_number_that_is_close_enough(number, is_marked, marked):
    [finding] = marked("third", f"def third(n):\n    print({number}, 'of a pie')").all_findings
    assert finding.transcript.endswith("^") == is_marked


def test_a_printed_answer_keeps_most_points_where_output_is_compared_too(marked):
    marks = marked("lowest", "def lowest(items):\n    print(min(items))")
    assert (marks.score, marks.status) == (8, "graded")


def test_a_crash_at_the_end_of_the_input_shows_that_end_and_its_cure(marked):
    [finding] = marked("count", "def count():\n    while True:\n        input()").all_findings
    assert finding.message.endswith("so catch the error with `except`.")
    assert finding.transcript.split()[-1] == "19"


@pytest.mark.parametrize(
    ("body", "status"),
    [("cents(input())", "review"), ("cents(input('? '))", "graded"), ("input()", "graded")],
)
def test_a_person_decides_whether_a_printed_line_is_a_prompt(body, status, marked):
    marks = marked("tip", f"{CENTS}print('How much?')\nprint({body})")
    assert (marks.score, marks.status) == (0, status)


def test_handing_back_a_find_at_once_is_not_blamed(marked):
    source = "def lowest(items):\n    for n in items:\n        if n == min(items):\n"
    [finding] = marked("lowest", source + "            return n\n    min(items)").all_findings
    assert (finding.code, finding.hints) == ("wrong-answer", ())
    assert "Line 4 returned `2` in the loop's first turn" in finding.message


def test_a_call_that_is_wrong_only_after_others_names_the_line_that_left_something(marked):
    source = "def flat(items, out=[]):\n    for x in items:\n"
    source += "        out += x if type(x) is list else [x]\n    return out"
    [finding] = marked("flat", source).all_findings
    assert "`flat([])` returned `[1, 2]`" in finding.message
    assert "By itself, it is right." in finding.message
    assert (finding.code, finding.line.number, finding.watch) == ("keeps-state", 3, "")


def test_a_person_looks_at_a_random_answer_that_never_varies(marked):
    assert marked("mixed", "def mixed(items):\n    return items[::-1]").status == "review"
    right = marked("mixed", SHUFFLE.replace("    random", "    items = items[:]\n    random"))
    assert (right.score, right.status) == (10, "graded")


def test_a_random_answer_that_sets_its_own_seed_keeps_half(marked):
    seeded = SHUFFLE.replace("    random", "    items = items[:]\n    random.seed(1)\n    random")
    marks = marked("mixed", seeded)
    assert (marks.score, [each.code for each in marks.all_findings]) == (5, ["sets-the-seed"])


def test_a_class_begins_with_the_one_that_it_inherits_from(folder):
    variables = {}
    exec(exercise_set(folder).exercises["Square"].stub, variables)
    assert variables["Square"].__bases__ == (variables["Shape"],)
