"""`check()` in a real kernel, where `input`, sleeps and tracebacks are IPython's own."""

import pytest
from playwright.sync_api import expect

from tests.browser.jupyter import PANEL

pytestmark = pytest.mark.slow

SETUP = "from time import sleep\nfrom cogito_edu import check\nkept = 'still here'"
ENDLESS = """
def step(piles):
    input("Enter? ")
    while True:
        sleep(1)
"""
CRASHES = "def is_final(piles):\n    return piles[9] == 9"


def test_feedback_on_an_endless_loop_and_an_exception(lab):
    notebook = lab.open(SETUP, ENDLESS, CRASHES, "check(step)", "check(is_final)", "check()")
    expect(notebook.output(3)).to_contain_text("Either it never ends")
    expect(notebook.output(4)).to_contain_text("In cell [3], line 2: return piles[9] == 9")
    expect(notebook.output(5)).to_contain_text("Total: 0 of 100")
    assert "still here" in notebook.python("print(kept)")

    expect(notebook.output(4)).not_to_contain_text("Hint")
    notebook.edit(1, "def step(piles):\n    return [7]")
    notebook.run(1)
    notebook.run(3)
    first, second = (notebook.output(3).get_by_text(f"Hint {n} of 2") for n in (1, 2))
    expect(second).to_be_hidden()
    first.click()
    expect(second).to_be_visible()
    assert notebook.errors == []


def test_the_last_cell_marks_the_notebook_that_it_is_in(lab):
    right, wrong = "by_hand = [18, 3, 7, 8, 4, 5]", "by_hand = [45]"
    imports = "from cogito_edu import check_file"
    original = lab.write(imports, right, "check_file()")
    calls = "check_file()", f"check_file({original!r})"
    notebook = lab.open(imports, wrong, *calls)
    expect(notebook.output(2)).to_contain_text("Marked test-")
    expect(notebook.output(2)).to_contain_text("Total: 0 of 100")
    expect(notebook.output(3)).to_contain_text(f"Marked {original}. Total: 5 of 100")
    expect(notebook.output(3)).to_contain_text("To mark it, leave the file's name out")

    notebook.page.evaluate(f"{PANEL}.context.rename('Ada.ipynb')")
    notebook.edit(1, right)
    notebook.run_all()
    expect(notebook.output(2)).to_contain_text("Marked Ada.ipynb. Total: 0 of 100")
    expect(notebook.output(2)).to_contain_text("differs from what you last ran, in by_hand")
    notebook.command("docmanager:save")
    notebook.run(2)
    expect(notebook.output(2)).to_contain_text("Marked Ada.ipynb. Total: 5 of 100")
    expect(notebook.output(2)).not_to_contain_text("differs")
