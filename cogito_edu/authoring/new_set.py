"""`cogito-edu new`: a small set to edit, which works as it is."""

import os
from pathlib import Path

from cogito_edu.authoring.wheel import files_in
from cogito_edu.files import write_atomically

EXAMPLE = Path(__file__).with_name("example")


def write_new_set(folder: Path) -> list[Path]:
    """Returns the files. If one of them is there already, nothing is written."""
    files = {folder / name: content for name, content in files_in(EXAMPLE).items()}
    if not files:
        raise ValueError("This copy of the kit came in a handout. Install the whole kit.")
    if taken := [path for path in files if os.path.lexists(path)]:
        raise ValueError(f"{taken[0]} exists already. Choose another folder for the new set.")
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        write_atomically(path, content)
    return list(files)
