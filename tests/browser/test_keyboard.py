"""The keys that every widget keeps from the notebook, and those that it passes on."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.jupyter import PANEL

pytestmark = pytest.mark.slow

WIDGETS = [
    "from cogito_edu import *\nshow(explain.one_round([3, 1]))",
    "BulgarianBoard([3, 1])",
    "quiz.ask('one big pile')",
]


def wait_for_cell(notebook, index):
    notebook.page.wait_for_function(f"{PANEL}.content.activeCellIndex === {index}")


@pytest.mark.parametrize(("app", "save"), [("lab", "Control+s"), ("notebook", "Meta+s")])
def test_a_widget_keeps_its_keys_but_saves_and_moves_on(lab, app, save):
    notebook = lab.open(*WIDGETS, "edited = 0", app=app, mac=save == "Meta+s")
    page = notebook.page
    path = lab.folder / page.evaluate(f"{PANEL}.context.path")
    for index in range(len(WIDGETS)):
        widget = notebook.cell(index).locator(".cogito-widget")
        for part, position in [(widget, {"x": 2, "y": 2}), (widget.locator("p").first, None)]:
            notebook.cell(len(WIDGETS)).get_by_role("textbox").click()
            part.click(position=position)
            page.keyboard.type("rdd")
        widget.get_by_role("button").first.click(force=True)
        page.keyboard.type("mdd")

        notebook.edit(len(WIDGETS), f"edited = {index + 1}")
        page.keyboard.press(save)
        page.wait_for_function(f"!{PANEL}.model.dirty")
        assert nbformat.read(path, 4).cells[-1].source == f"edited = {index + 1}"

        page.keyboard.press("Shift+Enter")
        wait_for_cell(notebook, index + 1)
    cells = notebook.contents().cells
    assert [cell.get("execution_count") for cell in cells] == list(range(1, len(WIDGETS) + 2))

    notebook.edit(1, "BulgarianBoard([5, 1])")
    notebook.cell(1).locator(".cogito-caption").click()
    page.keyboard.press("Shift+Enter")
    expect(notebook.cell(1).locator(".cogito-caption")).to_contain_text("5, 1")

    notebook.cell(0).locator(".cogito-title").click()
    page.keyboard.press("Escape")
    expect(notebook.cell(0)).to_be_focused()
