"""Wheels made from what is installed, with no build tool and no network."""

import base64
import csv
import hashlib
import io
import re
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from cogito_edu import materials
from cogito_edu.files import zipped

KIT = "cogito-edu"
# The rest marks a class or makes its materials, and holds worked answers: the made-up class's, and
# that of the example, which an instructor may keep.
_FOR_STUDENTS = re.compile(
    r"(?!authoring/|grading/|screen/).*|authoring/(__init__|site/(?!building)\w+)\.py"
)
_SANDBOX = re.compile(r"^Requires-Dist: pyeryx\b(?!.*\bextra\b).*\n", re.MULTILINE)
_PURE = "Wheel-Version: 1.0\nGenerator: cogito-edu\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def kit_wheel(bundled: Mapping[str, bytes]) -> tuple[str, bytes]:
    """The file name and content of the students' wheel, with `bundled` as its only notebooks."""
    names = filter(_FOR_STUDENTS.fullmatch, materials.own_files())
    files = {f"cogito_edu/{name}": (materials.PACKAGE / name).read_bytes() for name in names}
    files |= {f"cogito_edu/bundled/{name}": content for name, content in bundled.items()}
    return _wheel(metadata.distribution(KIT), files)


def files_in(folder: Path) -> dict[str, bytes]:
    """Each file by its path from `folder`, but for hidden ones and Python's caches."""
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        path.as_posix(): (folder / path).read_bytes()
        for path in paths
        if not any(part.startswith(".") or part == "__pycache__" for part in path.parts)
    }


def _wheel(installed: metadata.Distribution, code: Mapping[str, bytes]) -> tuple[str, bytes]:
    stem = f"{re.sub(r'[-_.]+', '_', installed.name).lower()}-{installed.version}"
    info = f"{stem}.dist-info"
    files = {**code, f"{info}/WHEEL": _PURE.encode()}
    licences = (f"licenses/{name}" for name in installed.metadata.get_all("License-File", []))
    for name in ("METADATA", "entry_points.txt", *licences):
        if text := installed.read_text(name):
            files[f"{info}/{name}"] = _SANDBOX.sub(
                "", text
            ).encode()  # they run only their own code
    record = io.StringIO()
    rows = [(name, _digest(content), len(content)) for name, content in files.items()]
    csv.writer(record, lineterminator="\n").writerows([*rows, (f"{info}/RECORD", "", "")])
    files[f"{info}/RECORD"] = record.getvalue().encode()
    return f"{stem}-py3-none-any.whl", zipped(files)


def _digest(content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest())
    return f"sha256={digest.decode().rstrip('=')}"
