import pytest

from tests.browser.jupyter import chromium, jupyter_lab


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser):
    with jupyter_lab(browser) as lab:
        yield lab


@pytest.fixture
def lab(server):
    """The session's JupyterLab. What a test opens is closed after it, kernels included."""
    yield server
    server.close_notebooks()
