"""Replacing several files at once, so that they are all old or all new.

The old ones are moved aside before the first new one is moved in. Even a kill leaves no mixture,
and `put_back` then brings back the old.
"""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path


def replace_all(folder: Path, names: Sequence[str], drafts: Path, aside: Path) -> None:
    """Each name in `folder` gets its draft, or is deleted if it has none."""
    placed = []
    try:
        aside.mkdir()
        for name in names:
            with about_report(folder / name):
                if (folder / name).is_dir():
                    raise IsADirectoryError(0, "It is a folder")
                if (folder / name).exists():
                    _move(folder / name, aside / name)
        for name in names:
            if (drafts / name).exists():
                with about_report(folder / name):
                    _move(drafts / name, folder / name)
                placed.append(folder / name)
    except BaseException:
        for path in placed:
            path.unlink()
            with suppress(OSError):
                os.removedirs(path.parent)
        put_back(folder, aside)
        raise
    aside.replace(drafts / aside.name)  # one step, after which nothing is put back


def put_back(folder: Path, aside: Path) -> None:
    """Undo a replacement that was cut short, if there was one."""
    for path in [path for path in aside.rglob("*") if path.is_file()]:
        _move(path, folder / path.relative_to(aside))
    shutil.rmtree(aside, ignore_errors=True)


@contextmanager
def about_report(path: Path) -> Iterator[None]:
    """An `OSError` inside names `path`, which a failed write does not do by itself."""
    try:
        yield
    except OSError as error:
        is_open = isinstance(error, PermissionError)
        advice = " If it is open in Excel or another program, close it." if is_open else ""
        raise type(error)(
            f"{path} cannot be written: {(error.strerror or str(error)).rstrip('.')}.{advice} "
            "No report has changed and the marks are saved, so run it again after that is mended."
        ) from None


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)
