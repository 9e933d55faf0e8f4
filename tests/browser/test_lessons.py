"""Every notebook in a real JupyterLab: as a reader first sees it, and after it is run."""

import nbformat
import pytest
from playwright.sync_api import expect

from cogito_edu.materials import NOTEBOOKS, START_PAGE, WIDGET_VIEW, copy_missing
from tests.browser.jupyter import PANEL

pytestmark = pytest.mark.slow

LIVE = ".jp-OutputArea-output .cogito-widget"
FAULTS = ", ".join(
    [
        ".jp-OutputArea-output[data-mime-type='application/vnd.jupyter.stderr']",
        ".jp-OutputArea-output[data-mime-type='application/vnd.jupyter.error']",
        ".jupyter-widgets-error-widget",
        ".jp-OutputArea-output:has-text('Error displaying widget')",
        ".jp-OutputArea-output:has-text('Loading widget')",
    ]
)


def opened(lab, name, **options):
    copy_missing(lab.folder)
    return lab.open_file(lab.folder / name, **options)


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_reads_untrusted_and_runs_without_an_error(lab, path):
    cells = nbformat.read(path, 4).cells
    shown = [cell for cell in cells if not cell.metadata.get("jupyter", {}).get("outputs_hidden")]
    saved = [output.get("data", {}) for cell in shown for output in cell.get("outputs", [])]
    stills = [data["text/html"] for data in saved if "text/html" in data]
    notebook = opened(lab, f"notebooks/{path.name}")
    page = notebook.page

    pictures = page.locator(".jp-OutputArea-output img")
    expect(pictures).to_have_count(
        sum(still.count("<img") for still in stills) + sum("image/png" in data for data in saved)
    )
    for picture in pictures.all():
        expect(picture).not_to_have_js_property("naturalWidth", 0)

    for index, cell in enumerate(cells):
        if cell.cell_type == "code":
            notebook.run(index)
            outputs = page.evaluate(f"{PANEL}.model.cells.get({index}).toJSON().outputs")
            assert len(outputs) >= len(cell.outputs), cell.source
            widgets = [output for output in outputs if WIDGET_VIEW in output.get("data", {})]
            expect(notebook.cell(index).locator(LIVE)).to_have_count(len(widgets))
            expect(notebook.cell(index).locator(".jp-OutputPlaceholder")).to_have_count(0)
    expect(page.locator(FAULTS)).to_have_count(0)
    assert notebook.errors == []


def test_the_start_page_shows_the_board_at_once_and_answers_a_prediction(lab):
    notebook = opened(lab, START_PAGE, viewport={"width": 1366, "height": 768})
    page = notebook.page
    expect(page.locator(".jp-OutputArea-output img").first).to_be_in_viewport(ratio=0.9)

    page.locator("summary", has_text="The number I typed").click()
    expect(page.get_by_text("Not quite.")).to_be_visible()
    expect(page.get_by_text("✓ Yes.")).to_be_hidden()

    notebook.run_all()
    page.get_by_role("radio", name="What it was before").check()
    expect(page.locator(".cogito-question").get_by_role("status")).to_contain_text("✓ Yes.")
    assert notebook.errors == []
