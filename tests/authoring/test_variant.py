"""The guided set as an instructor's own, with another total or another rule."""

import nbformat
import pytest

from cogito_edu import check_file, grade
from tests.authoring.test_own_assignment import command
from tests.grading.handing_in import write
from tests.sets.corpus import solved

RIGHT = "\n\n".join(solved("bulgarian").values())
WITH_36 = (
    RIGHT.replace("45", "36")
    .replace(", 8, 9]", ", 8]")
    .replace("[18, 3, 7, 8, 4, 5]", "[14, 2, 5, 6, 4, 5]")
)


def variant(folder, file, old, new):
    command("new", folder / "hw", "--from", "bulgarian")
    text = (folder / "hw" / file).read_text(encoding="utf-8")
    assert text.count(old) == 1
    write(folder / "hw", {file: text.replace(old, new)})
    command("handout", folder / "handout", "--set", folder / "hw")
    cells = nbformat.read(folder / "handout/exercises/hw.ipynb", 4).cells
    return "\n".join(cell.source for cell in cells)


def marks_of(folder, **students):
    write(folder / "class", {f"{name}.py": source for name, source in students.items()})
    return grade(folder / "class", folder / "marks", set=folder / "hw", jobs=1, quiet=True)


@pytest.mark.slow
def test_with_36_cards_every_part_is_marked_and_stated_for_36(tmp_path):
    sheet = variant(tmp_path, "piles.py", "CARDS = 45", "CARDS = 36")
    assert "17,977 ways to split 36 cards" in sheet
    assert not [word for word in ("45", "1 to 9", "{{") if word in sheet]
    results = marks_of(
        tmp_path,
        right=WITH_36,
        usual=RIGHT,
        one_slip=WITH_36.replace("if size > 1:", "if size > 0:"),
        borrows=f"{WITH_36}\nfrom cogito_edu.bulgarian import is_final",
    )
    outcomes = [(results[n].score, results[n].status) for n in ("right", "one_slip", "borrows")]
    assert outcomes == [(100, "graded"), (85, "graded"), (85, "graded")]
    # For 45 cards: `step`, `play` and `main` are right, and the deal has only the wrong total.
    assert results["usual"].score == 25 + 15 + 10 + 10
    own_check = check_file(tmp_path / "class/right.py", set=tmp_path / "handout")
    assert (own_check.score, own_check.max_score) == (90, 90)
    assert "main: left to the grader." in repr(own_check)
    data = (tmp_path / "handout/exercises/hw.cases.json").read_text(encoding="utf-8")
    assert "size - 1" not in data


@pytest.mark.slow
def test_with_another_rule_every_part_follows_it(tmp_path):
    """Each pile gives two cards."""
    old = "    left = [size - 1 for size in piles if size > 1]\n    left.append(len(piles))"
    new = "    left = [size - 2 for size in piles if size > 2]\n    left.append(CARDS - sum(left))"
    sheet = variant(tmp_path, "step.py", old, new)
    assert "| `step([20, 5, 1, 9, 10])` | `[18, 3, 7, 8, 9]` |" in sheet
    step = (
        "def step(p):\n    left = [n - 2 for n in p if n > 2]\n    return [45 - sum(left)] + left"
    )
    assert "when the piles are ones that come again if you play on" in sheet
    is_final = """def is_final(piles):
    seen = [sorted(piles)]
    while sorted(step(seen[-1])) not in seen:
        seen.append(sorted(step(seen[-1])))
    return sorted(step(seen[-1])) == seen[0]"""
    results = marks_of(tmp_path, ada=f"{RIGHT}\n{step}\n{is_final}\nby_hand = [16, 1, 5, 6, 7, 10]")
    assert (results["ada"].score, results["ada"].status) == (100, "graded")


def test_only_a_guided_set_can_be_copied(tmp_path):
    told = command("new", tmp_path / "hw", "--from", "bulgrian", exit_code=1)
    assert "Did you mean `bulgarian`?" in told
    assert not (tmp_path / "hw").exists()
