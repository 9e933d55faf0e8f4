"""The folder in which a case finds its files, and leaves those that it writes."""

import builtins
import io
import os
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from itertools import islice
from pathlib import Path  # Python 3.10 keeps `io.open` in it, so it loads before that is patched
from typing import Any

from cogito_edu.running.patching import Patches, patched

# No exercise needs more, and a runaway loop must not flood the reply.
MAX_WRITTEN_FILES = 50
MAX_WRITTEN_BYTES = 100_000  # of each file


class CaseFolder:
    """Lays out a case's files and reads back its changes. Their bytes travel as Latin-1 text."""

    def __init__(self, path: Path | None, shared: Mapping[str, str]) -> None:
        self._path, self._shared = path, shared
        self._given: dict[str, bytes] = {}
        self._modules: list[str] = []  # that are to be imported afresh
        self.patches = Patches()

    def prepare(self, case: Mapping[str, Any], is_script: bool) -> None:
        """Empty the folder, and write the files of the set and of this case.

        The case's modules will be imported afresh. For a script, so will the set's.
        """
        if not self._path:
            return
        import shutil  # few cases have files, and the sandbox compiles each library that it loads

        os.chdir(self._path)
        if any(name.endswith(".py") for name in self._given):
            _forget_modules(str(self._path))
        for entry in list(os.scandir(self._path)):
            shutil.rmtree(entry) if entry.is_dir(follow_symlinks=False) else os.unlink(entry)
        files = {**self._shared, **case.get("files", {})}
        self._given = {name: text.encode("latin-1") for name, text in files.items()}
        for name, content in self._given.items():
            (self._path / name).parent.mkdir(parents=True, exist_ok=True)
            (self._path / name).write_bytes(content)
        fresh = files if is_script else case.get("files", ())
        self._modules = [name.removesuffix(".py") for name in fresh if name.endswith(".py")]
        for name in sys.modules.keys() & self._modules:  # a notebook may have imported its own
            self.patches.update(sys.modules, {name: None})
            del sys.modules[name]

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        """Let `import` find the case's module, and not the student's own file of that name."""
        return PathFinder.find_spec(name, [str(self._path)]) if name in self._modules else None

    def changes(self) -> dict[str, str | None] | None:
        """Return each file that was written since `prepare`, and `None` for each deleted one."""
        if not self._path:
            return None
        paths = self._path.rglob("*") if os.listdir(self._path) else ()  # which is far quicker
        files = (
            path for path in islice(paths, len(self._given) + MAX_WRITTEN_FILES) if path.is_file()
        )
        now = {path.relative_to(self._path).as_posix(): path.read_bytes() for path in files}
        deleted = dict.fromkeys(name for name in self._given if name not in now)
        return deleted | {
            name: content[:MAX_WRITTEN_BYTES].decode("latin-1")
            for name, content in sorted(now.items())
            if content != self._given.get(name)
        }


@contextmanager
def case_folder(shared: Mapping[str, str] | None) -> Iterator[CaseFolder]:
    """Work in a temporary folder. If `shared` is `None`, cases stay in the current folder."""
    if shared is None:
        yield CaseFolder(None, {})
        return
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(ignore_cleanup_errors=True) as path, working_in(path):
        folder = CaseFolder(Path(path), shared)
        with folder.patches.set(sys, meta_path=[folder, *sys.meta_path]):
            yield folder


@contextmanager
def working_in(folder: str) -> Iterator[None]:
    """Work as if Python had been started in `folder`, and then forget the modules found there."""
    home, known = os.getcwd(), set(sys.modules)
    os.chdir(folder)
    try:
        with patched(sys, path=[folder, *sys.path], dont_write_bytecode=True) as patches:
            patches.set(builtins, open=_in_utf8(builtins.open))
            patches.set(io, open=_in_utf8(io.open))
            yield
    finally:
        os.chdir(home)
        _forget_modules(folder, known)


def _forget_modules(folder: str, kept: Collection[str] = ()) -> None:
    sys.path_importer_cache.pop(folder, None)
    for name in sys.modules.keys() - kept:
        if str(getattr(sys.modules[name], "__file__", "")).startswith(folder + os.sep):
            del sys.modules[name]


def _in_utf8(real_open: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap `open` to default to UTF-8, so that a file reads the same on every system."""

    def wrapper(
        file: Any, mode: str = "r", buffering: int = -1, encoding: Any = None, *a: Any, **k: Any
    ) -> Any:
        is_default = "b" not in mode and encoding in (None, "locale")
        return real_open(file, mode, buffering, "utf-8" if is_default else encoding, *a, **k)

    return wrapper
