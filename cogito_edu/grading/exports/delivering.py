"""Putting an export where the instructor asked, without destroying anything."""

from pathlib import Path

from cogito_edu.files import write_atomically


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
