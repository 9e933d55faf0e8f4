"""Where the lessons and exercises are, and copying them to a working folder."""

import os
import shutil
from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries them inside the package; in a checkout they lie beside it.
ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent
NOTEBOOKS = ROOT / "notebooks"
EXERCISES = ROOT / "exercises"
SOLUTIONS = EXERCISES / "solutions"
LAB_EXTENSIONS = PACKAGE / "views" / "labextensions"
START_PAGE = "notebooks/00-start.ipynb"
INSTRUCTORS_NOTEBOOK = "notebooks/10-instructor.ipynb"
# The part of a saved output that needs its kernel.
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def is_whole_kit() -> bool:
    """A handout's wheel has no solved file, and none of the instructor's tools."""
    return SOLUTIONS.is_dir()


def lessons() -> list[str]:
    """Every lesson that can be handed out."""
    others = {ROOT / START_PAGE, ROOT / INSTRUCTORS_NOTEBOOK}
    return sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb") if path not in others)


def copy_missing(folder: Path) -> list[Path]:
    """Copy the lessons and exercises that `folder` lacks, never a solution. Returns the copies."""
    copies = []
    for source in sorted([*NOTEBOOKS.glob("*.ipynb"), *EXERCISES.glob("*.*")]):
        copy = folder / source.relative_to(ROOT)
        if source.suffix in {".ipynb", ".py", ".json"} and not os.path.lexists(copy):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
            copies.append(copy)
    return copies
