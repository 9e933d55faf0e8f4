"""`cogito-edu handout`: all that students need for one set, as a folder or a zip."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pathvalidate import sanitize_filename

from cogito_edu import materials
from cogito_edu.authoring import links, notebooks, worksheet
from cogito_edu.authoring.wheel import kit_wheel
from cogito_edu.files import write_atomically, zipped
from cogito_edu.marking.handout_format import SUFFIX
from cogito_edu.marking.validated_sets import recording, whole_set

README = "README.txt"


@dataclass(frozen=True)
class Assignment:
    """The parts of a handout that depend on its set."""

    title: str
    lessons: Sequence[str]  # such as "05-iteration"
    hand_in: str  # the path of the file that students fill in
    files: Mapping[str, bytes]  # that file, and any that it needs, by their paths in the handout


def assignment(set: str) -> Assignment:
    """Load and validate a set, and make the files that its students work with."""
    found = whole_set(set)
    stem = sanitize_filename(found.name, "_", "universal").lstrip(".") or "exercises"
    data = {f"exercises/{stem}{SUFFIX}": f"{json.dumps(recording(found))}\n".encode()}
    data |= {f"exercises/{name}": content for name, content in found.files.items()}
    lessons = materials.lessons() if found.lessons is None else found.lessons
    included_sets = [name for name in found.settings.points if name not in found.parts]
    if found.is_bundled:
        path, content = _published(found.name)
    elif included_sets and not found.exercises:
        path, content = _published(included_sets[0])
        content = worksheet.script(content.decode(), found, stem + SUFFIX).encode()
    else:
        path = f"exercises/{stem}.ipynb"
        content = notebooks.to_bytes(worksheet.notebook(found, stem + SUFFIX))
    if path in data:
        raise ValueError(
            f"{path} is the file that students fill in. Rename that of the set's files."
        )
    return Assignment(found.title, lessons, path, {path: content} | data)


def handout_files(assignment: Assignment) -> dict[str, bytes]:
    """Return every file of the handout by its path. The same kit and set give the same bytes."""
    pages = _pages(assignment)
    wheel_name, wheel = kit_wheel(pages)
    template = Path(__file__).with_name("handout_readme.txt").read_text(encoding="utf-8")
    readme = template.format(title=assignment.title, wheel=wheel_name, hand_in=assignment.hand_in)
    return {README: readme.encode(), wheel_name: wheel, **pages}


def write_handout(dest: Path, set: str) -> None:
    """Write a zip if `dest` ends in `.zip`, and otherwise a folder. Nothing is ever replaced."""
    files = handout_files(assignment(set))
    if dest.suffix.lower() == ".zip":
        folder, files = dest.parent, {dest.name: zipped(files)}
        is_taken = dest.exists() and not (dest.is_file() and dest.read_bytes() == files[dest.name])
    else:
        # Whatever else lay in the folder would be handed out with it.
        folder = dest
        is_taken = dest.is_file() or not materials.files_in(dest).items() <= files.items()
    if is_taken:
        raise ValueError(
            f"{dest} exists and is not this handout. Move it away, or choose another name."
        )
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, content)


def _pages(assignment: Assignment) -> dict[str, bytes]:
    """Return the start page, the lessons and the set's files, with no dead link among them."""
    paths = [materials.START_PAGE, *(f"notebooks/{name}.ipynb" for name in assignment.lessons)]
    pages = {path: (materials.ROOT / path).read_bytes() for path in paths} | {**assignment.files}
    start, hand_in, title = pages[materials.START_PAGE], assignment.hand_in, assignment.title
    pages[materials.START_PAGE] = (
        links.start_page(start, pages, hand_in, title)
        if assignment.lessons
        else links.bare_start_page(start, hand_in, title)
    )
    return {
        path: links.without_dead_links(path, content, pages) if path.endswith(".ipynb") else content
        for path, content in pages.items()
    }


def _published(name: str) -> tuple[str, bytes]:
    """Return the path and content of the file that students fill in for a bundled set."""
    for path in (materials.EXERCISES / f"{name}{suffix}" for suffix in (".ipynb", ".py")):
        if path.is_file():
            return f"exercises/{path.name}", path.read_bytes()
    raise ValueError(f"The {name} set has nothing to hand in. It comes with the lessons.")
