"""Making the files, zips and folders that students and course sites hand over."""

import io
import json
import os
import zipfile
from contextlib import closing

from cogito_edu.grading.downloads import read_download
from cogito_edu.grading.formats.archives import MAX_DOWNLOAD_BYTES, MAX_STUDENT_BYTES, Unpacker
from cogito_edu.grading.submissions import unpack

BY_HAND = "by_hand = [18, 3, 7, 8, 4, 5]\n"  # worth 5 points, and marked in an instant
IS_VALID = """def is_valid(piles):
    return sum(piles) == 45 and all(size > 0 and size == int(size) for size in piles)
"""  # worth 10
PDF = b"%PDF-1.7\n"


def notebook(*sources, outputs=()):
    code = {"cell_type": "code", "execution_count": 1, "metadata": {}, "outputs": list(outputs)}
    cells = [code | {"source": source.splitlines(keepends=True)} for source in sources]
    document = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(document, indent=1, ensure_ascii=False)


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def write(folder, files):
    for name, content in files.items():
        path = folder / os.fsdecode(name.encode())  # also where the locale is ASCII
        path.parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            path.mkdir()
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def as_zip(folder, files):
    return write(folder, {"download.zip": zipped(files)}) / "download.zip"


def submissions(path):
    with closing(Unpacker(MAX_DOWNLOAD_BYTES)) as unpacker:
        return {s.label.student: s for s in read_download(path, unpacker, "bulgarian", ())[0]}


def unpacked(path):
    """For each student, each possible answer's content, or the code of its refusal."""
    found = {}
    with closing(Unpacker(MAX_DOWNLOAD_BYTES)) as download:
        for submission in read_download(path, download, "bulgarian", ())[0]:
            with closing(Unpacker(MAX_STUDENT_BYTES)) as own:
                found[submission.label.student] = [
                    getattr(place, "code", None) or place.read_text(encoding="utf-8")
                    for _, place in unpack(submission, own, "bulgarian")
                ]
    return found
