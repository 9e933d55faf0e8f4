"""Paths as people type them, and writing a file so that a crash never leaves half of it."""

import io
import os
import shutil
import stat
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import BinaryIO


def typed_path(typed: str | os.PathLike[str]) -> Path:
    """The path, with a leading `~` made the home folder. Raises `ValueError` if it is none."""
    path = Path(typed)
    if not os.path.lexists(path):
        path = Path(os.path.expanduser(path))
        name = "".join(Path(typed).parts[:1])
        # Windows makes up a home for any name.
        if name.startswith("~") and name != "~" and not os.path.exists(os.path.expanduser(name)):
            raise ValueError(f"{name} is nobody's home folder. Did you mean ~/{name[1:]}?")
    try:
        path.resolve()
    except RuntimeError:
        raise ValueError(f"{path} is a link that leads back to itself.") from None
    return path


def write_atomically(path: Path, content: str | bytes) -> None:
    """Give `path` the new content (text as UTF-8), or leave it exactly as it was."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write each file at its path from `folder`, making the folders on the way."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def zipped(files: Mapping[str, bytes]) -> bytes:
    write_zip(packed := io.BytesIO(), files.items())
    return packed.getvalue()


def write_zip(file: BinaryIO, members: Iterable[tuple[str, bytes]]) -> None:
    """The same members always make the same zip. One that begins with `#!` is executable."""
    import zipfile  # slow to load, and the student's side has no use for it

    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members:
            entry = zipfile.ZipInfo(name)  # undated
            entry.create_system = 3  # Unix, or a zip made on Windows would lose the modes
            entry.external_attr = (stat.S_IFREG | (0o755 if content[:2] == b"#!" else 0o644)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def deliver(dest: Path, name: str, content: bytes) -> Path:
    """Write to `dest` if it has the suffix of `name`; otherwise `dest` is the folder for `name`."""
    is_file = dest.suffix.lower() == Path(name).suffix and not dest.is_dir()
    path = dest if is_file else dest / name
    if path.parent.is_file():
        raise ValueError(f"{path.parent} is a file. Name a folder, or a file such as {name}.")
    if path.exists() and path.read_bytes() != content:
        raise ValueError(f"{path} exists and differs from this export. Move it away first.")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content)
    return path
