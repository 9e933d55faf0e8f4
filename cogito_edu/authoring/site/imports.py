"""Importing in the browser, where each package is a download and each module must be compiled."""

import importlib
import io
import sys
import sysconfig
import zipfile
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

# Pyodide's own loader looks only at the imports that are written in a cell.
IMPORTED_LATE = ("matplotlib", "micropip", "numpy", "prompt_toolkit", "tqdm")
# What IPython imports as it starts, with the functions that it takes from each by name.
_SELDOM_USED = {
    "IPython.terminal.embed": ("embed",),
    "cProfile": (),
    "pstats": (),
    "pydoc": (),
    "stack_data": (),
    "urllib.request": ("Request", "urlopen"),
}


class LateImports:
    """Fetches a package when it is first imported, be that from a cell, the kit or a button."""

    def __init__(self, browser: Any) -> None:
        self._browser = browser

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in IMPORTED_LATE:
            return None
        for package in self._browser.missing(name):
            wheel = self._browser.download(package.file_name)
            if not wheel:
                raise ImportError(
                    f"This needs {name}, which could not be downloaded. Either the connection "
                    "failed, or this site does not have it."
                )
            with zipfile.ZipFile(io.BytesIO(wheel.to_bytes())) as archive:
                archive.extractall(sysconfig.get_path("purelib"))
            self._browser.markLoaded(package.name)
        importlib.invalidate_caches()
        return PathFinder.find_spec(name)


class _Placeholder(ModuleType):
    """A module that is really imported on first use. Importing one of `functions` is no use."""

    def __init__(self, name: str, functions: tuple[str, ...]) -> None:
        super().__init__(name)
        vars(self).update({each: partial(self._call, each) for each in functions})

    def _call(self, function: str, /, *arguments: object, **options: object) -> object:
        return self.__getattr__(function)(*arguments, **options)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(importlib.import_module(self.__name__), name)


def import_kernel() -> Any:
    """Import JupyterLite's kernel. Deferring its seldom used imports halves the time."""
    # `check_file` asks chardet for a file's encoding, and here every file is saved as UTF-8.
    chardet = sys.modules["chardet"] = ModuleType("chardet")
    vars(chardet)["detect"] = lambda *_, **__: {"encoding": "utf-8"}

    _defer_installer()
    placeholders = {name: _Placeholder(name, each) for name, each in _SELDOM_USED.items()}
    sys.modules.update(placeholders)
    kernel = importlib.import_module("pyodide_kernel")
    for name, placeholder in placeholders.items():  # so that a student's import gets the real one
        if sys.modules[name] is placeholder:
            del sys.modules[name]
    return kernel


def _defer_installer() -> None:
    """Defer importing `piplite` until `%pip` runs, and keep the settings that it is given."""
    installer, settings = ModuleType("piplite"), ModuleType("piplite.piplite")

    def load_installer(name: str) -> object:
        if name not in {"__path__", "install"}:
            raise AttributeError(name)
        sys.modules.pop(installer.__name__), sys.modules.pop(settings.__name__)
        real = importlib.import_module(installer.__name__)
        vars(real.piplite).update({k: v for k, v in vars(settings).items() if k.isupper()})
        vars(installer).update(vars(real))
        return getattr(real, name)

    vars(installer).update(piplite=settings, __getattr__=load_installer)
    sys.modules.update({each.__name__: each for each in (installer, settings)})
