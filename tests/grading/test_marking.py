import json
import sys

import pytest

from cogito_edu import materials
from cogito_edu.grading.main_file import choose, origin
from cogito_edu.grading.one_student import Job, mark_files
from cogito_edu.grading.submissions import Unpacked
from cogito_edu.marking.sets import exercise_set
from cogito_edu.running.messages import Cell
from cogito_edu.submission import confined
from cogito_edu.submission.code_file import CodeFile
from cogito_edu.submission.project import Project
from tests.grading.handing_in import BY_HAND, IS_VALID, write

pytestmark = pytest.mark.usefixtures("one_template")

BULGARIAN = exercise_set("bulgarian")
STEP = "def step(piles):\n    return piles\n"


def code(file, source):
    return CodeFile(file, file, [Cell(0, source)])


def published(path):
    return CodeFile.read(path.name, path.read_bytes())


def fingerprint(source):
    return Project(code("a.py", source), [], BULGARIAN).fingerprint


@pytest.fixture
def job(tmp_path):
    def job(files, seed=0):
        write(tmp_path, files)
        handed_in = Unpacked(tuple((name, tmp_path / name) for name in files))
        return Job(handed_in, "bulgarian", seed, tmp_path)

    return job


def test_the_fingerprint_ignores_only_what_does_not_matter():
    # Marks that version 0.1 stored are bound to it. It follows each Python's form of a syntax tree.
    pinned = {10: "8c484cb00572e9ad", 11: "8c484cb00572e9ad", 12: "1d2c44579496a43c"}
    assert fingerprint(STEP) == pinned.get(sys.version_info.minor, "a3536da665711f53")
    dressed = 'import math\ndef step( piles ):\n  """Mine."""\n  return piles  # yes\nstep([1])'
    assert fingerprint(STEP) == fingerprint(dressed)
    assert fingerprint(STEP) != fingerprint(STEP.replace("n piles", "n []"))
    assert fingerprint("print(1)") != fingerprint("print(2)")
    assert fingerprint("def (1") != fingerprint("def (2")


def test_the_solution_is_known_in_a_script_too_and_the_handout_is_not_it():
    solution = published(materials.SOLUTIONS / "bulgarian.ipynb")
    script = "\n".join(cell.source for cell in solution.cells) + "\nextra = 1"
    assert origin([code("a.py", script)], BULGARIAN) == "solution"
    assert origin([published(materials.EXERCISES / "bulgarian.ipynb")], BULGARIAN) == "handout"
    assert origin([code("a.py", STEP)], BULGARIAN) == ""


def test_the_answer_is_picked_out_of_a_whole_working_folder():
    kit = [*materials.NOTEBOOKS.glob("*.ipynb"), *materials.EXERCISES.glob("*.ipynb")]
    answer = code("Untitled.ipynb", STEP)
    project, rivals = choose([*map(published, kit), code("scratch.py", "x = 1"), answer], BULGARIAN)
    assert (project.used, rivals) == ([answer], [])


@pytest.mark.parametrize(
    ("other", "rivals"),
    [
        (code("copy.py", f"# exported\n{STEP}"), []),
        (code("old.py", STEP.replace("n piles", "n []")), ["old.py"]),
        (code("cards.py", "TOTAL = 45"), []),  # which is imported, and marked with it
    ],
)
def test_a_file_that_might_matter_is_a_rival(other, rivals):
    first = code("new.py", f"import cards\n{STEP}")
    chosen, others = choose([first, other], BULGARIAN)
    assert (chosen.main, [each.main.file for each in others]) == (first, rivals)


def test_a_rival_asks_for_review(job):
    marked = mark_files(job({"new.py": BY_HAND + IS_VALID, "broken.ipynb": '{"cells": ['}))
    assert (marked.file, marked.marks.score, marked.marks.status) == ("new.py", 15, "review")
    assert "broken.ipynb" in marked.marks.findings[-1].message


def test_marks_are_cached_for_the_same_code_and_seed_only(job, tmp_path):
    source = "by_hand = [1]\nprint(oops)"
    first, again = mark_files(job({"a.py": source})), mark_files(job({"b.py": source}))
    assert (first.cached, again.cached, again.marks) == (False, True, first.marks)
    assert any(finding.line for finding in again.marks.all_findings)
    (record,) = tmp_path.glob("*.json")
    record.write_bytes(json.dumps({"parts": [3]}).encode())
    assert mark_files(job({"a.py": source})) == first
    assert not mark_files(job({"a.py": source}, seed=1)).cached


def test_a_fault_of_the_grader_is_called_that_and_is_not_cached(job, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(confined, "mark_cells", lambda *_: 1 / 0)
        marks = mark_files(job({"a.py": BY_HAND})).marks
    assert marks.status == "review"
    assert [finding.code for finding in marks.all_findings] == ["grader-fault"]
    assert mark_files(job({"a.py": BY_HAND})).marks.score == 5
