import builtins
import os
import random
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from cogito_edu import bulgarian, check
from cogito_edu.marking.sets import exercise_set
from tests.sets.corpus import ANSWERS, checked, notebook_holding, solved_but

SOURCE = {(answer.part, answer.title): answer.source for answer in ANSWERS}


def test_the_simplest_failing_call_is_shown_with_a_way_to_see_it():
    cells = solved_but(step=SOURCE["step", "remove in a for loop"])
    [finding] = checked(cells, "check(step)").all_findings
    assert finding.message.startswith(
        "`step([43, 1, 1])` returned `[42, 0, 3]`; it should be `[42, 3]`, in any order."
    )
    assert finding.watch == "watch(step, [43, 1, 1])"


@pytest.mark.parametrize("result", ["{}", "np.array({})", "tuple({})"])
def test_a_crash_on_one_position_of_them_all_is_shown_on_that_position(result):
    source = f"""
import numpy as np
def step(piles):
    assert sorted(piles) != [4, 9, 10, 22]
    return {result.format("[size - 1 for size in piles if size > 1] + [len(piles)]")}
"""
    [finding] = checked(solved_but(step=source), "check(step)").all_findings
    assert finding.message.startswith("`step([4, 9, 10, 22])` stopped with `AssertionError`")


def test_an_error_is_told_before_a_wrong_value():
    source = """
def step(piles):
    assert sorted(piles) != [4, 9, 10, 22]
    if sorted(piles) == [4, 8, 11, 22]:
        return [200]
    return [size - 1 for size in piles if size > 1] + [len(piles)]
"""
    [finding] = checked(solved_but(step=source), "check(step)").all_findings
    assert finding.message.startswith("`step([4, 9, 10, 22])` stopped with `AssertionError`")


def test_the_watch_line_of_a_rare_crash_repeats_it():
    variables = notebook_holding(
        solved_but(random_piles=SOURCE["random_piles", "randint(1, 0) on a few deals"])
    )
    [finding] = eval("check(random_piles)", variables).all_findings
    with pytest.raises(ValueError, match="empty range"):
        exec(finding.watch, variables | {"watch": lambda function: function()})


def test_an_exception_shows_the_students_line_and_not_the_librarys():
    source = "def step(piles):\n    size = 0\n    return random.randint(1, size)"
    [finding] = checked(solved_but(step=source), "check(step)").all_findings
    assert finding.line[:3] == (5, 3, "return random.randint(1, size)")


def test_hints_open_one_inside_another_and_text_stays_text():
    marks = checked(solved_but(step="def step(p): return ['<b>', '`<i>`']"), "check(step)")
    html = marks._repr_html_()
    assert "&lt;b&gt;" in html
    assert "<i>" not in html
    assert html.index("Hint 2 of 2") < html.index("</details>")


def test_the_card_and_the_text_show_the_same_blocks():
    marks = checked(solved_but(step="def step(piles):\n  return piles"), "check(step)")
    shown = [block for block in marks.all_findings[0].blocks if block.label and not block.is_folded]
    assert [block.kind for block in shown] == ["line", "code", "prose"]
    for block in shown:
        assert f"{block.label}: {block.text}" in repr(marks)
        assert block.text in marks._repr_html_()


def test_the_notebook_is_left_as_it_was():
    source = """
from time import sleep
import numpy as np
own = random.Random(5)
calls = 0
def random_piles():
    global calls, extra
    calls, extra = calls + 1, own.random() + np.random.random() + random.random()
    sleep(60), input(), print("noise")
    while True:
        pass
"""
    variables = notebook_holding(solved_but(random_piles=source))
    variables["sleep"] = time.sleep

    def state():
        generators = random.getstate(), variables["own"].getstate(), np.random.get_state()[1][0]
        hooks = sys.stdout, sys.stdin, builtins.input, print, time.sleep, sys.gettrace()
        return dict(variables), generators, np.random.get_state()[2], hooks

    before = state()
    assert eval("check()", variables).score == 80
    assert state() == before
    assert bulgarian.step([2]) == (1, 1)


def test_a_function_is_checked_wherever_it_was_defined():
    def step(piles):
        return [size - 1 for size in piles if size > 1] + [len(piles)]

    assert repr(check(step)) == "step: 25 of 25."
    assert check().score == 25
    assert "step" not in globals()


def test_the_kits_own_function_is_not_an_answer():
    marks = check(bulgarian.step)
    assert (marks.score, marks.all_findings[0].code) == (0, "uses-the-kit")


def test_nor_is_it_in_another_thread():
    def step(piles):
        with ThreadPoolExecutor() as threads:
            return threads.submit(bulgarian.step, piles).result()

    marks = check(step)
    assert (marks.score, marks.all_findings[0].code) == (0, "uses-the-kit")


def test_by_hand_is_known_by_its_value():
    assert check([18, 3, 7, 8, 4, 5]).score == 5


def test_the_progress_card_picks_the_set_in_the_notebook():
    marks = checked(solved_but(fits="def fits(card, left): pass"), "check()")
    assert (marks.set, marks.score) == ("further", 90)
    assert repr(marks).endswith("Total: 90 of 100.")


@pytest.mark.parametrize(
    ("call", "why"),
    [
        ("check(len)", "No exercise is called 'len'"),
        ("check(is_final([45]))", "without brackets"),
        ("check(set='program')", "check_file"),
    ],
)
def test_a_call_that_names_no_exercise_says_what_to_write(call, why):
    with pytest.raises(ValueError, match=why):
        checked(solved_but(by_hand=""), call)


def test_a_play_written_for_an_in_place_step_is_marked_with_one():
    cells = solved_but(
        step="def step(piles):\n    piles.append(1)",
        play=SOURCE["play", "the result is dropped"],
    )
    [part] = checked(cells, "check(play)").parts
    assert (part.score, part.findings[0].code) == (15, "stand-in")


def test_a_play_that_leaves_the_printing_to_a_wrong_step_keeps_its_points():
    cells = solved_but(
        step="def step(piles):\n    piles = [size - 1 for size in piles]\n    print(piles)",
        play="def play(p):\n    print(p)\n    while not is_final(p):\n        p = step(p)",
    )
    assert checked(cells, "check(play)").score == 15


def test_a_loop_that_swallows_its_stop_leaves_no_exception_behind():
    source = """
def spin():
    while True:
        try:
            while True: n = 1
        except: pass
def step(piles):
    while True:
        try: spin()
        except: pass
        finally: n = 2
"""
    [finding] = checked(solved_but(step=source), "check(step)").all_findings
    assert (finding.code, sys.exc_info()) == ("never-ends", (None, None, None))


def test_a_cell_that_failed_to_run_does_not_pass_on_its_older_version():
    variables = notebook_holding(solved_but(by_hand="by_hand = []"))
    variables["_ih"] = ["", "def step(piles):\n    return sum(piles) = 45"]
    [part] = eval("check(step)", variables).parts
    assert (part.score, str(part.findings[0].line)) == (0, "cell [1], line 2")
    assert "run it again" in part.findings[0].message
    variables["_ih"].append("def step(piles): pass")
    assert eval("check(step)", variables).score == 25
    assert "run its cell" in repr(eval("check(by_hand)", variables))


def test_what_a_function_returned_is_not_taken_for_by_hand():
    def step(piles):
        return piles

    with pytest.raises(ValueError, match="without brackets"):
        check(step([1, 2]))


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("return true", "begin with a capital"),
        ("return randint(1, 2)", "write `random.` in front"),
        ("sum = sum(piles)", "Give the variable another name"),
        ("piles.append[1]", "round brackets"),
        ("print('Round ' + piles)", "Give `print` them apart"),
        ("print(1 + 'a')", "Give `print` them apart"),
        ("return int('Q')", "`int` cannot make it one"),
    ],
)
def test_a_common_error_names_its_cure(line, advice):
    marks = checked(solved_but(step=f"def step(piles):\n    {line}"), "check(step)")
    assert advice in marks.all_findings[0].message


def test_a_check_cell_says_that_the_first_attempt_above_could_not_be_read(tmp_path):
    cells = ["from cogito_edu import check", "def step(piles)\n    return piles", "check(step)"]
    cells += ["check(is_final)", "print(step)"]
    script = (
        "from IPython import InteractiveShell\n"
        f"for cell in {cells}: InteractiveShell.instance().run_cell(cell, store_history=True)"
    )
    environment = os.environ | {"IPYTHONDIR": str(tmp_path), "PYTHONIOENCODING": "utf-8"}
    shown = subprocess.check_output([sys.executable, "-c", script], env=environment).decode()
    assert "The code that defines `step` could not be read" in shown
    assert "In cell [2], line 1: def step(piles)" in shown
    assert "`is_final` is not defined." in shown
    assert shown.count("name 'step' is not defined") == 1


def test_a_bare_check_marks_the_handout_that_the_notebook_came_in(tmp_path, monkeypatch):
    released = Path(__file__).parents[1] / "authoring" / "format-1.cases.json"
    monkeypatch.chdir(tmp_path)
    shutil.copy(released, "homework.cases.json")
    handout = exercise_set("homework.cases.json")
    part = list(handout.exercises)[-1]
    variables = {"check": check}
    assert eval("check()", variables).set == handout.name
    exec(f"def {part}(*_):\n    return 'wrong'", variables)
    assert [each.id for each in eval(f"check({part})", variables).parts] == [part]
    assert checked(solved_but(fits="def fits(card, left): pass"), "check()").set == "further"
