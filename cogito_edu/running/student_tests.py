"""Running the tests that a student wrote, as pytest would, though it may not be installed."""

from collections.abc import Callable, Iterator
from inspect import signature
from itertools import product
from typing import Any

from cogito_edu.running.stopping import Stopped


def run_tests(variables: dict[str, Any]) -> None:
    """Call each test function and method, up to the first that fails."""
    for name, value in list(variables.items()):
        if not isinstance(value, type):
            if name.startswith("test") and callable(value):
                _call(value)
            continue
        for method in (each for each in dir(value) if each.startswith("test")):
            if hasattr(value, "assertEqual"):  # a `unittest.TestCase`
                value.setUpClass()  # type: ignore[attr-defined]
                value(method).debug()
            elif name.startswith("Test"):
                getattr(suite := value(), "setup_method", lambda: None)()
                _call(getattr(suite, method))


def _call(test: Callable[..., object]) -> None:
    marks = (mark for mark in getattr(test, "pytestmark", ()) if mark.name == "parametrize")
    for choice in product(*(_parameters(*mark.args, **mark.kwargs) for mark in marks)):
        keywords = {name: value for each in choice for name, value in each.items()}
        if signature(test).parameters.keys() - keywords.keys():
            raise Stopped("uses-a-fixture")
        test(**keywords)


def _parameters(argnames: Any, argvalues: Any, **_: object) -> Iterator[dict[str, Any]]:
    """Yield the keyword arguments of each row of `pytest.mark.parametrize`."""
    names = argnames.replace(",", " ").split() if isinstance(argnames, str) else argnames
    for row in argvalues:
        if hasattr(row, "marks"):  # from `pytest.param`
            row = row.values
        elif isinstance(argnames, str) and len(names) == 1:
            row = [row]
        yield dict(zip(names, row, strict=True))
