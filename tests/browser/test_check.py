"""`check()` in a real kernel, where `input`, sleeps and tracebacks are IPython's own."""

import pytest
from playwright.sync_api import expect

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
    expect(notebook.output(3)).to_contain_text("Either a loop never ends")
    expect(notebook.output(4)).to_contain_text("In cell [3], line 2: return piles[9] == 9")
    expect(notebook.output(5)).to_contain_text("Total: 0 of 100")
    assert "still here" in notebook.python("print(kept)")

    expect(notebook.output(4)).not_to_contain_text("Hint")
    first, second = (notebook.output(3).get_by_text(f"Hint {n} of 3") for n in (1, 2))
    expect(second).to_be_hidden()
    first.click()
    expect(second).to_be_visible()
    assert notebook.errors == []
