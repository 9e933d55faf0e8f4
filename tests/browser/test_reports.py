import pytest
from playwright.sync_api import expect

from cogito_edu import grade
from tests.browser.jupyter import axe
from tests.grading.handing_in import BY_HAND, PDF, write

pytestmark = pytest.mark.usefixtures("without_workers")

WRONG = f"{BY_HAND}def step(piles):\n    return oops  # {'a long comment ' * 20}\n"


@pytest.mark.slow
def test_the_reports_are_accessible_and_fit_in_both_themes(browser, tmp_path):
    write(tmp_path, {"ada.py": WRONG, "bo.py": WRONG, "cy.pdf": PDF})
    results = grade(tmp_path, tmp_path / "marks")
    for scheme, width in ("light", 1280), ("dark", 380):
        with browser.new_context(
            color_scheme=scheme, viewport={"width": width, "height": 800}
        ) as tab:
            page = tab.new_page()
            for name in results["ada"].page, results["cy"].page, "class.html", "":
                if name:
                    page.goto((results.out / name).as_uri())
                else:
                    page.get_by_role("link", name="ada", exact=True).first.click()
                assert axe(page) == []
                assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.slow
def test_every_report_can_be_reached_from_the_class_page_in_jupyterlab(lab, tmp_path):
    write(tmp_path, {"ada.py": WRONG, "Zoë #2.pdf": PDF})
    grade(tmp_path, lab.folder / "my marks", jobs=1)
    notebook = lab.open("", run=False)
    notebook.command("docmanager:open", path="my marks/class.html")
    page = notebook.page.frame_locator(".jp-HTMLViewer iframe")
    heading = page.get_by_role("heading", level=1)
    for student in "Zoë #2", "ada":
        expect(heading).to_have_text("The class")
        page.get_by_role("link", name=student, exact=True).first.click()
        expect(heading).to_have_text(student)
        if student == "ada":
            page.get_by_role("link", name="Line 3").click()
            expect(page.locator(".line:target")).to_contain_text("return oops")
            expect(heading).to_have_text(student)
        page.get_by_role("link", name="The class").click()
    expect(heading).to_have_text("The class")
