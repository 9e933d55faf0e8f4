"""Away from a notebook, widgets and `check` calls do nothing, quickly."""

import builtins
import sys
from types import ModuleType, SimpleNamespace

import cogito_edu
from cogito_edu.course.bench.limits import display, skip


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


def replace_notebook_tools() -> None:
    """For a process that exists only to run one submission: this is not undone."""
    for name in set(cogito_edu.__all__) - {"bulgarian", "cogito"}:
        setattr(cogito_edu, name, Inert())
    vars(builtins).update(display=display, get_ipython=Inert(), exit=sys.exit, quit=sys.exit)
    markup = dict.fromkeys(("HTML", "Latex", "Markdown", "Pretty"), _marked_up)
    displaying = _module("IPython.display", display=display, clear_output=skip, **markup)
    _module("IPython", display=displaying, get_ipython=skip, version_info=(9, 0))
    _module("ipywidgets")


def _marked_up(data: object = "", **_: object) -> SimpleNamespace:
    return SimpleNamespace(data=data)


def _module(name: str, **contents: object) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(contents, __getattr__=Inert().__getattr__)
    return module
