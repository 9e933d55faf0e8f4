from dataclasses import replace

import pytest

from cogito_edu.authoring.new_set import write_new_set
from cogito_edu.authoring.site import building
from tests.browser.hosting import DATA, NO_PYODIDE, PYODIDE, Tab, hosting
from tests.browser.jupyter import chromium, jupyter_lab


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def lab(browser):
    with jupyter_lab(browser) as lab:
        yield lab


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    """The guided set's site on a sub-path, with data files and an instructor's own set too."""
    if not PYODIDE.is_dir():
        pytest.skip(NO_PYODIDE)
    folder, own = tmp_path_factory.mktemp("host"), tmp_path_factory.mktemp("set") / "own"
    write_new_set(own)
    given = building.assignment("bulgarian")
    files = {**given.files, **building.assignment(str(own)).files, **DATA}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(building, "assignment", lambda _: replace(given, files=files))
        building.write_site(folder / "course/week 1", "bulgarian", PYODIDE)
    with hosting(folder) as host:
        host.site = f"{host.url}course/week%201/"
        yield host


@pytest.fixture(scope="module")
def profile(browser, host):
    with browser.new_context(viewport={"width": 1280, "height": 1000}, has_touch=True) as profile:
        asked = []
        profile.on("request", lambda request: asked.append(request.url))
        yield profile
        assert [url for url in asked if url.startswith("http") and host.url not in url] == []


@pytest.fixture
def visit(profile, host):
    """Opens a tab at one of the site's files. It is closed after the test."""
    tabs = []

    def visit(path, site=host.site):
        tabs.append(Tab(profile, f"{site}?path={path}"))
        tabs[-1].wait_for(path)
        return tabs[-1]

    yield visit
    for tab in tabs:
        tab.page.close()


@pytest.fixture
def without_python(host, monkeypatch):
    """For a test that runs no cell, and need not wait for a kernel."""
    monkeypatch.setattr(host, "withholds_python", True)
