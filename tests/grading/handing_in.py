"""Making the files, zips and folders that students and course sites hand over."""

import csv
import io
import json
import os
import zipfile
from html.parser import HTMLParser

from cogito_edu.grading.downloads import read_download
from cogito_edu.grading.formats.archives import MAX_DOWNLOAD_BYTES, MAX_STUDENT_BYTES, Unpacker
from cogito_edu.grading.submissions import unpack
from cogito_edu.marking.sets import exercise_set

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


def rows(path):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def worksheet(*names):
    """Moodle's, with participants 1, 2 and so on."""
    lines = (f"Participant {n},{name},,10.00\n" for n, name in enumerate(names, 1))
    return "Identifier,Full name,Grade,Maximum Grade\n" + "".join(lines)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.ids, self.text = set(), [], set(), ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in {"href", "src"}]
        self.ids |= {value for name, value in attrs if name == "id"}

    def handle_data(self, data):
        self.text += data


def submissions(path):
    with Unpacker(MAX_DOWNLOAD_BYTES) as unpacker:
        return {
            s.label.student: s
            for s in read_download(path, unpacker, exercise_set("bulgarian"), lambda _: False, ())[
                0
            ]
        }


def unpacked(path):
    """For each student, each possible answer's content, or the code of its refusal."""
    found = {}
    with Unpacker(MAX_DOWNLOAD_BYTES) as download:
        for submission in read_download(
            path, download, exercise_set("bulgarian"), lambda _: False, ()
        )[0]:
            with Unpacker(MAX_STUDENT_BYTES) as own:
                found[submission.label.student] = [
                    getattr(place, "code", None) or place.read_text(encoding="utf-8")
                    for _, place in unpack(submission, own, "bulgarian").files
                ]
    return found
