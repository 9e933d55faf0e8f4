"""Every lesson in a real JupyterLab: as a reader first sees it, and after it is run."""

from functools import partial

import nbformat
import pytest
from playwright.sync_api import expect

from cogito_edu.materials import NOTEBOOKS, START_PAGE, WIDGET_VIEW, copy_missing

pytestmark = pytest.mark.slow

LIVE = ".jp-OutputArea-output .cogito-widget"
# What these lessons open by asking, which is folded away until the reader has guessed.
ANSWERS = {"03-bulgarian-solitaire": "one card from every pile", "09-why-it-ends": "never ends"}
FAULTS = ", ".join(
    [
        ".jp-OutputArea-output[data-mime-type='application/vnd.jupyter.stderr']",
        ".jp-OutputArea-output[data-mime-type='application/vnd.jupyter.error']",
        ".jupyter-widgets-error-widget",
        ".jp-OutputArea-output:has-text('Error displaying widget')",
        ".jp-OutputArea-output:has-text('Loading widget')",
    ]
)


@pytest.fixture(scope="module")
def open_lesson(lab):
    copy_missing(lab.folder)
    return partial(lab.open_file, viewport={"width": 1366, "height": 768})


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("0*.ipynb")), ids=lambda path: path.stem)
def test_a_lesson_reads_untrusted_and_runs_without_an_error(open_lesson, path):
    cells = nbformat.read(path, 4).cells
    shown = [cell for cell in cells if not cell.metadata.get("jupyter", {}).get("outputs_hidden")]
    saved = [output.get("data", {}) for cell in shown for output in cell.get("outputs", [])]
    stills = [data["text/html"] for data in saved if "text/html" in data]
    notebook = open_lesson(f"notebooks/{path.name}")
    page = notebook.page

    pictures = page.locator(".jp-OutputArea-output img")
    expect(pictures).to_have_count(
        sum(still.count("<img") for still in stills) + sum("image/png" in data for data in saved)
    )
    for picture in pictures.all():
        expect(picture).not_to_have_js_property("naturalWidth", 0)
    if answer := ANSWERS.get(path.stem):
        prose = page.locator(".jp-MarkdownOutput", has_text=answer).first
        expect(prose).to_be_visible()
        assert answer not in prose.inner_text()

    notebook.run_all()
    run = [cell for cell in notebook.contents().cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in run] == list(range(1, len(run) + 1))
    outputs = [output.get("data", {}) for cell in run for output in cell.outputs]
    expect(page.locator(LIVE)).to_have_count(sum(WIDGET_VIEW in data for data in outputs))
    expect(page.locator(".jp-OutputPlaceholder")).to_have_count(0)
    expect(page.locator(FAULTS)).to_have_count(0)
    assert notebook.errors == []


def test_the_start_page_shows_the_board_at_once_and_answers_a_prediction(open_lesson):
    notebook = open_lesson(START_PAGE)
    page = notebook.page
    expect(page.locator(".jp-OutputArea-output img").first).to_be_in_viewport(ratio=0.9)

    page.locator("summary", has_text="The number I typed").click()
    expect(page.get_by_text("Not quite.")).to_be_visible()
    expect(page.get_by_text("✓ Right.")).to_be_hidden()

    notebook.run_all()
    page.get_by_role("radio", name="What it was before").check()
    expect(page.locator(".cogito-question").get_by_role("status")).to_contain_text("✓ Right.")
    assert notebook.errors == []


def test_a_task_is_typed_checked_and_mended(open_lesson):
    notebook = open_lesson("notebooks/05-iteration.ipynb")
    sources = [cell.source for cell in notebook.contents().cells]
    index = sources.index('check(count_even, set="practice")')
    card, keyboard = notebook.output(index), notebook.page.keyboard
    notebook.run(1)

    notebook.cell(index - 1).get_by_text("pass").click()
    for key in ["End", "Shift+Home"]:
        keyboard.press(key)
    keyboard.type("count = 0\nfor size in piles:\nif size % 2 == 0:\ncount = count + 1\n")
    keyboard.press("Backspace")
    keyboard.type("return count")
    for _ in range(2):
        keyboard.press("Shift+Enter")
    expect(card).to_contain_text("depends on the first pile alone")

    notebook.cell(index - 1).get_by_text("return").click()
    for key in ["Home", "Backspace", "Shift+Enter", "Shift+Enter"]:
        keyboard.press(key)
    expect(card).to_contain_text("✓ count_even: right.")
