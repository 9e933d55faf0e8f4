"""An autograder to upload to Gradescope: the marking code, and the two scripts that it asks for."""

import json
import shlex
from collections.abc import Iterator
from pathlib import Path

from cogito_edu import materials
from cogito_edu.files import deliver, zipped
from cogito_edu.marking.handout_format import SUFFIX
from cogito_edu.marking.sets import ExerciseSet, files_of
from cogito_edu.marking.validated_sets import recording, whole_set

# What the grader needs, and what answers may import.
REQUIREMENTS = (
    "chardet>=7.8",
    "filelock>=3.15",
    "matplotlib>=3.8",
    "numpy>=1.26",
    "pathvalidate>=3.2",
    "psutil>=5.9",
    "py-landlock>=0.1.1,<0.2",
    "pyseccomp>=0.1.2",
    "tomli>=2; python_version < '3.11'",
)

_NOT_MARKED = {
    "score": 0,
    "output": "The autograder failed, so this work is not yet marked. Please tell your instructor.",
    "output_format": "text",
    "extra_data": {"format": 1, "status": "review"},
}

# Gradescope copies the scripts up from `source`, and a trial run may be in any folder.
_PRELUDE = """#!/usr/bin/env bash
set -euo pipefail
umask 022
here=$(cd "$(dirname "$0")" && pwd)
for source in "$here" "$here/source" /autograder/source; do
  [ -d "$source/cogito_edu" ] && break
done
cd "$source"
"""
_SETUP = """
# Gradescope relies on the image's own python3, so the libraries get an environment of their own.
if ! python3 -m venv venv; then
  apt-get update
  apt-get install -y python3 python3-venv libseccomp2
  python3 -m venv --clear venv
fi
venv/bin/python -m pip install --requirement requirements.txt

# Bytecode and matplotlib's list of fonts go into the image, so no submission waits for them.
venv/bin/python -m compileall -q cogito_edu
venv/bin/python -c 'import matplotlib.pyplot, cogito_edu.grading.exports.autograder'
"""
_RUN = """
python=venv/bin/python
[ -x "$python" ] || python=python3
results=../results/results.json
mkdir -p ../results

# Before, in case this script is killed; and after a failure, whatever that left behind.
cp not-marked.json "$results"
# Eight minutes, so that a result is written within Gradescope's default limit of ten.
timeout 480 "$python" -m cogito_edu.grading.exports.autograder {set} ../submission "$results" ||
  cp --remove-destination not-marked.json "$results"
"""


def export(dest: Path, set: str) -> Path:
    """Write the zip to `dest`, or into it if it is a folder. It holds no solved notebook."""
    assignment = whole_set(set)
    return deliver(dest, f"autograder-{assignment.name}.zip", zipped(dict(_files(assignment))))


def _files(assignment: ExerciseSet) -> Iterator[tuple[str, bytes]]:
    yield "setup.sh", (_PRELUDE + _SETUP).encode()
    place = assignment.name if assignment.is_bundled else f"./set/{assignment.name}"
    yield "run_autograder", (_PRELUDE + _RUN.format(set=shlex.quote(place))).encode()
    if assignment.folder and not assignment.is_bundled:
        for name, content in files_of(assignment.folder).items():
            yield f"set/{assignment.name}/{name}", content
        yield f"set/{assignment.name}{SUFFIX}", json.dumps(recording(assignment)).encode()
    yield "requirements.txt", "".join(f"{line}\n" for line in REQUIREMENTS).encode()
    yield "not-marked.json", json.dumps(_NOT_MARKED).encode()
    for name in materials.own_files():
        if name.endswith((".py", ".toml")) and not name.startswith(("authoring/", "views/")):
            yield f"cogito_edu/{name}", (materials.PACKAGE / name).read_bytes()
    # By these the grader tells the answer from the rest, when a whole folder is handed in.
    for name in materials.pages():
        yield f"cogito_edu/bundled/{name}", (materials.ROOT / name).read_bytes()
