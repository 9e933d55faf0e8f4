"""Widgets that outlive their kernel: questions still answer, and nothing says "model not found"."""

import pytest
from playwright.sync_api import expect

from tests.browser.jupyter import PANEL

pytestmark = pytest.mark.slow

CELLS = [
    "from cogito_edu import *\nquiz.ask('the new pile')",
    "quiz.number('How many?', 39, 'Surprise.', up_to=100, within=3)",
    "show(explain.one_round([3, 1]))",
    "BulgarianBoard([3, 1])",
]


def test_questions_need_no_kernel_and_a_reopened_notebook_shows_stills(lab):
    notebook = lab.open(*CELLS)
    page, choice, guess = notebook.page, notebook.output(0), notebook.output(1)
    live, stills = page.locator(".cogito-widget:visible"), page.locator(".cogito-spare:visible")
    notebook.reload()
    expect(live).to_have_count(4)
    expect(stills).to_have_count(0)

    notebook.restart_kernel()
    choice.get_by_role("radio", name="12").check()
    expect(choice.get_by_role("status")).to_have_text("✗ Not quite. Each pile gives only one card.")
    for typed, reply in [("", "Type a number"), ("35", "higher than 35"), ("36", "It is 39.")]:
        guess.get_by_label("My guess").fill(typed)
        guess.get_by_role("button").click()
        expect(guess.get_by_role("status")).to_contain_text(reply)
    guess.get_by_role("slider").fill("43")
    guess.get_by_role("slider").press("Enter")
    expect(guess.get_by_role("status")).to_contain_text("lower than 43")

    notebook.reload()
    expect(page.get_by_text("model not found")).to_have_count(4)
    expect(page.locator(".jp-OutputArea-output:visible")).to_have_count(4)
    expect(stills).to_have_count(4)
    expect(stills.locator("img")).to_have_count(2)
    stills.get_by_text("12", exact=True).click()
    expect(stills.get_by_text("Each pile gives only one card.")).to_be_visible()

    notebook.run(0)
    expect(live).to_have_count(1)
    expect(stills).to_have_count(3)

    # A copy that is passed on is untrusted, and shows each still once.
    copy = lab.folder / "passed-on.ipynb"
    saved = lab.folder / page.evaluate(f"{PANEL}.context.path")
    copy.write_bytes(saved.read_bytes().replace(b"Surprise.", b"Really."))
    notebook.turn_to(copy.name)
    expect(page.locator(".jp-OutputArea-output img:visible")).to_have_count(2)
