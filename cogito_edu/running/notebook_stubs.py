"""When a file is marked, its widgets and `check` calls do nothing, quickly."""

import builtins
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType, SimpleNamespace

import cogito_edu
from cogito_edu.running.surroundings import display, skip
from cogito_edu.running.swapping import overlaid


class Inert:
    """Accepts any call or attribute."""

    def __call__(self, *_: object, **__: object) -> "Inert":
        return self

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __repr__(self) -> str:
        return ""


@contextmanager
def without_a_notebook() -> Iterator[None]:
    markup = dict.fromkeys(("HTML", "Latex", "Markdown", "Pretty"), _marked_up)
    displaying = _module("IPython.display", display=display, clear_output=skip, **markup)
    shell = _module("IPython", display=displaying, get_ipython=skip, version_info=(9, 0))
    modules = {module.__name__: module for module in (shell, displaying, _module("ipywidgets"))}
    names = {"display": display, "get_ipython": Inert()}
    tools = set(cogito_edu.__all__) - set(cogito_edu.GAMES)
    with (
        overlaid(vars(cogito_edu), dict.fromkeys(tools, Inert())),
        overlaid(vars(builtins), names),
        overlaid(sys.modules, modules),
    ):
        yield


def _marked_up(data: object = "", **_: object) -> SimpleNamespace:
    return SimpleNamespace(data=data)


def _module(name: str, **contents: object) -> ModuleType:
    module = ModuleType(name)
    vars(module).update(contents, __getattr__=Inert().__getattr__)
    return module
