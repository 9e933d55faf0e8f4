"""Where the lessons and exercises are, and copying them to a working folder."""

import hashlib
import os
import re
import shutil
import sys
from functools import cache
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

# By name, since a checkout that has been taught from also holds answers, marks and saved games.
_LESSONS = (
    "01-playing-cogito",
    "02-thinking-ahead",
    "03-bulgarian-solitaire",
    "04-lists-and-functions",
    "05-iteration",
    "06-random-numbers",
    "07-algorithm-design",
    "08-simulation",
    "09-why-it-ends",
    "09b-cogito-in-code",
)
_EXERCISES = ("bulgarian.ipynb", "further.ipynb", "program.py")
SOLVED = tuple(f"exercises/solutions/{name}" for name in _EXERCISES)

_OWN_FILE = re.compile(
    r"(?!bundled/)([^./]+/)*"
    r"([^./]+\.(py|toml|js|css|html|svg|npz|typed)|(package|settings)\.json|handout_readme\.txt)"
)


def own_files() -> list[str]:
    """The package's code and assets, each by its path from `PACKAGE`."""
    return [name for name in _names_in(PACKAGE) if _OWN_FILE.fullmatch(name)]


@cache
def source_digest() -> str:
    """A digest of Python's version and the kit's source. What is cached is kept under it."""
    sources = (path.read_bytes() for path in sorted(PACKAGE.rglob("*.py")))
    return hashlib.sha256(b"".join([sys.version.encode(), *sources])).hexdigest()


def pages() -> list[str]:
    """The lessons and exercises, never a solution, each by its path from `ROOT`."""
    if ROOT.parent == PACKAGE:  # a wheel holds nothing else, and a handout's has other exercises
        return [name for name in _names_in(ROOT) if name not in SOLVED]
    notebooks = [START_PAGE, *(f"notebooks/{name}.ipynb" for name in _LESSONS)]
    return [*notebooks, INSTRUCTORS_NOTEBOOK, *(f"exercises/{name}" for name in _EXERCISES)]


def lessons() -> list[str]:
    """Every lesson that can be handed out."""
    return [name for name in _LESSONS if (NOTEBOOKS / f"{name}.ipynb").is_file()]


def copy_missing(folder: Path) -> list[Path]:
    """Copy the lessons and exercises that `folder` lacks. Returns the copies."""
    missing = [name for name in pages() if not os.path.lexists(folder / name)]
    for name in missing:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ROOT / name, folder / name)
    return [folder / name for name in missing]


def files_in(folder: Path) -> dict[str, bytes]:
    """Read each file, by its path from `folder`, leaving out hidden ones and Python's caches."""
    return {name: (folder / name).read_bytes() for name in _names_in(folder)}


def _names_in(folder: Path) -> list[str]:
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    names = (path.as_posix() for path in paths if "__pycache__" not in path.parts)
    return sorted(name for name in names if "/." not in f"/{name}")
