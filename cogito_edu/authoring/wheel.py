"""The students' wheel, made from the installed kit with no build tool and no network."""

import base64
import csv
import hashlib
import io
import re
from collections.abc import Mapping
from importlib import metadata

from cogito_edu import materials
from cogito_edu.files import zipped

# Students do not get the code that marks a class or makes its materials. It holds worked answers:
# the made-up class's, and those of the example set, which an instructor may keep.
_FOR_STUDENTS = re.compile(
    r"(?!authoring/|grading/|screen/).*|authoring/(__init__|site/(?!building)\w+)\.py"
)
# Students run only their own code, so they need not install the sandbox.
_SANDBOX = re.compile(r"^Requires-Dist: pyeryx\b(?!.*\bextra\b).*\n", re.MULTILINE)
_PURE = "Wheel-Version: 1.0\nGenerator: cogito-edu\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def kit_wheel(bundled: Mapping[str, bytes]) -> tuple[str, bytes]:
    """Return the wheel's file name and content. `bundled` are its only notebooks."""
    names = filter(_FOR_STUDENTS.fullmatch, materials.own_files())
    files = {f"cogito_edu/{name}": (materials.PACKAGE / name).read_bytes() for name in names}
    files |= {f"cogito_edu/bundled/{name}": content for name, content in bundled.items()}

    installed = metadata.distribution("cogito-edu")
    stem = f"cogito_edu-{installed.version}"
    info = f"{stem}.dist-info"
    files[f"{info}/WHEEL"] = _PURE.encode()
    licences = (f"licenses/{name}" for name in installed.metadata.get_all("License-File", []))
    for name in ("METADATA", "entry_points.txt", *licences):
        if text := installed.read_text(name):
            files[f"{info}/{name}"] = _SANDBOX.sub("", text).encode()
    record = io.StringIO()
    rows = [(name, _digest(content), len(content)) for name, content in files.items()]
    csv.writer(record, lineterminator="\n").writerows([*rows, (f"{info}/RECORD", "", "")])
    files[f"{info}/RECORD"] = record.getvalue().encode()
    return f"{stem}-py3-none-any.whl", zipped(files)


def _digest(content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest())
    return f"sha256={digest.decode().rstrip('=')}"
