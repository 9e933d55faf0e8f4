import pytest

from cogito_edu.confinement.starting import keeping_templates


@pytest.fixture(autouse=True, scope="module")
def one_template():
    """As in a worker, which spares starting a Python for each of these hundreds of children."""
    with keeping_templates():
        yield
