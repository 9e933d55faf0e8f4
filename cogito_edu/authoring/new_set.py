"""`cogito-edu new`: writes a small working set for an instructor to edit."""

import os
from pathlib import Path

from cogito_edu.files import write_atomically
from cogito_edu.marking.sets import BUNDLED, files_of, public_parts
from cogito_edu.marking.settings import suggestion
from cogito_edu.materials import files_in

EXAMPLE = Path(__file__).with_name("example")


def write_new_set(folder: Path, original: str | None = None) -> list[Path]:
    """Write the example, or a copy of a bundled set. If a file is there already, write nothing."""
    if original and original not in public_parts():
        raise ValueError(
            f"`--from` cannot copy {original!r}. {suggestion(original, public_parts())}"
        )
    contents = files_of(BUNDLED / original) if original else files_in(EXAMPLE)
    files = {folder / name: content for name, content in contents.items()}
    if taken := [path for path in files if os.path.lexists(path)]:
        raise ValueError(f"{taken[0]} exists already. Choose another folder for the new set.")
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        write_atomically(path, content)
    return list(files)
