"""A made-up class that answers `tests.own_set` in its handout, with a written answer."""

import base64
import json
import random
import struct
import zlib

from cogito_edu import grade
from tests.grading.handing_in import rows, write
from tests.own_set import RIGHT

INVITATION = "**For `style`:** double-click here to write."
REWRITTEN = RIGHT | {"to_celsius": "def to_celsius(f):\n    return (f - 32) * 5 / 9"}


def png(width=8, height=8):
    """A picture of noise, in base 64. It takes three bytes a pixel."""

    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    rng = random.Random(0)
    pixels = zlib.compress(b"".join(b"\0" + rng.randbytes(3 * width) for _ in range(height)))
    head = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    chunks = chunk(b"IHDR", head) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")
    return base64.b64encode(b"\x89PNG\r\n\x1a\n" + chunks).decode()


def essay(text, answers=RIGHT, outputs=(), style=INVITATION, **more):
    """The handout's notebook, filled in. `more` goes into the cell of the written answer."""

    def cell(kind, id, source, **fields):
        return {"cell_type": kind, "id": id, "metadata": {}, "source": source} | fields

    locked = {"editable": False}
    cells = [
        *(
            cell("code", f"answer-{part}", code, outputs=list(outputs))
            for part, code in answers.items()
        ),
        cell("markdown", "statement-style", "### Part 3. style", metadata=locked),
        cell("markdown", "answer-style", style),
        cell("markdown", "statement-Essay", "### Part 4. Essay", metadata=locked),
        cell("markdown", "answer-Essay", text, **more),
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5})


class Course:
    """Canvas's files and gradebook for these students, whose ids are 1, 2 and so on."""

    def __init__(self, folder, set, names):
        self.folder, self.set, self.names, self.out = folder, set, names, folder / "marks"
        people = "".join(f"{name},{id},\n" for id, name in enumerate(names, 1))
        write(folder, {"sheet.csv": f"Student,ID,Lab (1)\n{people}"})

    def hand_in(self, name, content, suffix="ipynb", late=False):
        id = self.names.index(name) + 1
        stem = f"{name.replace(' ', '').lower()}{'_LATE' if late else ''}_{id}_{id}00_lab"
        write(self.folder / "class", {f"{stem}.{suffix}": content})

    def grade(self, sheets=None, **options):
        write(self.out, sheets or {})
        options = {"set": self.set, "gradebook": self.folder / "sheet.csv", "quiet": True} | options
        return grade(self.folder / "class", self.out, **options)

    def uploaded(self):
        """The marks in the filled-in gradebook, by name."""
        filled = rows(self.out / "sheet-filled.csv")
        return {row["Student"]: float(row["Lab (1)"]) for row in filled if row["Lab (1)"]}
