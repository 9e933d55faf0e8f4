"""The keys that every widget keeps from the notebook, and those that it passes on."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.board import Board
from tests.browser.jupyter import PANEL
from tests.views.cogito.deal import DEAL, LAYOUTS, MOVES

pytestmark = pytest.mark.slow

WIDGETS = [
    "from cogito_edu import *\nshow(explain.one_round([3, 1]))",
    "BulgarianBoard([3, 1])",
    "quiz.ask('one big pile')",
]


def wait_for_cell(notebook, index):
    notebook.page.wait_for_function(f"{PANEL}.content.activeCellIndex === {index}")


def test_in_jupyterlab(lab):
    expect_widgets_to_keep_their_keys(lab, lab.open(*WIDGETS, "edited = 0"), save="Control+s")


def test_in_notebook_7_on_a_mac_and_cogito_plays_there_too(lab):
    with lab.notebook_7(*WIDGETS, "edited = 0") as notebook:
        expect_widgets_to_keep_their_keys(lab, notebook, save="Meta+s")
        notebook.edit(0, f"CogitoBoard({DEAL})")
        notebook.run(0)
        board, before = Board(notebook.output(0)), notebook.contents().cells
        board.play(MOVES[0], start=LAYOUTS[0])
        notebook.page.keyboard.type("ddax")
        board.press_through([MOVES[1]], LAYOUTS[1])
        assert notebook.contents().cells == before


def expect_widgets_to_keep_their_keys(lab, notebook, save):
    """All but the key that saves, Shift+Enter and Escape."""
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
