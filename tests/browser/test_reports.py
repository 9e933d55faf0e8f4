import pytest

from cogito_edu import grade
from tests.browser.jupyter import axe
from tests.grading.handing_in import BY_HAND, PDF, write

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
            for name in "class.html", results["ada"].page, results["cy"].page:
                page.goto((results.out / name).as_uri())
                assert axe(page) == []
                assert page.evaluate("document.documentElement.scrollWidth") <= width
