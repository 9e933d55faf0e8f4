"""When a file is marked, its widgets and `check` calls do nothing, quickly."""

import builtins
import sys
from types import ModuleType, SimpleNamespace

import cogito_edu
from cogito_edu.running.environment import display, do_nothing
from cogito_edu.running.patching import Patches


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


def patch_notebook(patches: Patches) -> None:
    markup = dict.fromkeys(("HTML", "Latex", "Markdown", "Pretty"), _marked_up)
    displaying = _module("IPython.display", display=display, clear_output=do_nothing, **markup)
    shell = _module("IPython", display=displaying, get_ipython=do_nothing, version_info=(9, 0))
    modules = {module.__name__: module for module in (shell, displaying, _module("ipywidgets"))}
    tools = set(cogito_edu.__all__) - set(cogito_edu.GAMES)
    patches.update(vars(cogito_edu), dict.fromkeys(tools, Inert()))
    patches.update(vars(builtins), {"display": display, "get_ipython": Inert()})
    patches.update(sys.modules, modules)


def _marked_up(data: object = "", **_: object) -> SimpleNamespace:
    return SimpleNamespace(data=data)


def _module(name: str, **contents: object) -> ModuleType:
    module = ModuleType(name)
    vars(module).update(contents, __getattr__=Inert().__getattr__)
    return module
