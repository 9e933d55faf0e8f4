"""Replacing several files at once, so that they are all old or all new.

The old ones are moved aside before the first new one is moved in. Even a kill leaves no mixture,
and `roll_back` then brings back the old.
"""

import hashlib
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_PIECE_BYTES = 2**16
_DIGITS = 16  # of a digest, as run.json stores it


class Drafts:
    """New files for `folder`. They wait on disk, so that a large class takes no more memory."""

    def __init__(self, folder: Path, state: Path) -> None:
        self._folder, self._waiting, self._backup = folder, state / "drafts", state / "replaced"
        self.names: list[str] = []

    @contextmanager
    def open(self, name: str) -> Iterator[BinaryIO]:
        self.names.append(name)
        with naming_in_errors(self._folder / name):
            self.path(name).parent.mkdir(parents=True, exist_ok=True)
            with self.path(name).open("wb") as file:
                yield file

    def write(self, name: str, content: bytes) -> None:
        with self.open(name) as file:
            file.write(content)

    def path(self, name: str) -> Path:
        return self._waiting / name

    def put_in_place(self, names: Sequence[str]) -> None:
        """Replace each named file with its draft, or delete it if it has none."""
        folder, placed = self._folder, []
        try:
            self._backup.mkdir()
            for name in names:
                with naming_in_errors(folder / name):
                    if (folder / name).is_dir():
                        raise IsADirectoryError(0, "It is a folder")
                    if (folder / name).exists():
                        _move(folder / name, self._backup / name)
            for name in names:
                if self.path(name).exists():
                    with naming_in_errors(folder / name):
                        _move(self.path(name), folder / name)
                    placed.append(folder / name)
        except BaseException:
            for path in placed:
                path.unlink()
                with suppress(OSError):
                    os.removedirs(path.parent)
            self.roll_back()
            raise
        self._backup.replace(self.path(self._backup.name))  # one step, after which none is put back

    def roll_back(self) -> None:
        """Undo a replacement that was cut short, if there was one."""
        for path in [path for path in self._backup.rglob("*") if path.is_file()]:
            _move(path, self._folder / path.relative_to(self._backup))
        shutil.rmtree(self._backup, ignore_errors=True)

    def discard(self) -> None:
        self.names.clear()
        shutil.rmtree(self._waiting, ignore_errors=True)


def digest(path: Path) -> str:
    hashed = hashlib.sha256()
    with path.open("rb") as file:
        while piece := file.read(_PIECE_BYTES):
            hashed.update(piece)
    return hashed.hexdigest()[:_DIGITS]


@contextmanager
def naming_in_errors(path: Path) -> Iterator[None]:
    """Make an `OSError` name `path` and say what to do, which a failed write does not."""
    try:
        yield
    except OSError as error:
        is_open = isinstance(error, PermissionError)
        advice = " If it is open in Excel or another program, close it." if is_open else ""
        raise type(error)(
            f"{path} cannot be written: {(error.strerror or str(error)).rstrip('.')}.{advice} "
            "No report has changed and the marks are saved, so run it again after that is fixed."
        ) from None


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)
