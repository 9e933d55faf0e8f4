"""A made-up class, as Canvas would hand it over, so that anyone can try `grade` at once."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from cogito_edu import materials
from cogito_edu.files import write_atomically, zipped
from cogito_edu.grading.formats.sheets import for_excel

_RIGHT = {
    "by_hand": "by_hand = [18, 3, 7, 8, 4, 5]",
    "is_valid": """def is_valid(piles):
    for size in piles:
        if size < 1 or size != int(size):
            return False
    return sum(piles) == 45""",
    "random_piles": """import random

def random_piles():
    piles = []
    while sum(piles) < 45:
        size = random.randint(1, 45 - sum(piles))
        piles.append(size)
    return piles""",
    "step": """def step(piles):
    after = []
    for size in piles:
        if size > 1:
            after.append(size - 1)
    after.append(len(piles))
    return after""",
    "is_final": """def is_final(piles):
    return sorted(piles) == [1, 2, 3, 4, 5, 6, 7, 8, 9]""",
    "play": """def play(piles):
    print(piles)
    while not is_final(piles):
        piles = step(piles)
        print(piles)""",
    "main": """def main():
    play(random_piles())""",
}
# A mistake is a change to one right answer: the part, the text, and what is written in its place.
_IN_ORDER = "is_final", "sorted(piles)", "piles"
_KEEPS_EMPTY_PILES = "step", "size > 1", "size > 0"
_COUNTS_TOO_LATE = "step", "len(piles)", "len(after)"
_MISSPELT = "step", "return after", "return aftr"
_NO_START = "play", "print(piles)\n    while", "while"
_NEVER_ENDS = "play", "piles = step(piles)", "step(piles)"
_DEALS_EMPTY_PILES = "random_piles", "randint(1,", "randint(0,"
_ONE_ROUND_ONLY = "by_hand", "18, 3, 7, 8, 4, 5", "19, 4, 8, 9, 5"

# Each student's name, word for the size of a pile, and mistakes.
_STUDENTS: list[tuple[str, str, list[tuple[str, str, str]]]] = [
    ("Abara, Ngozi", "size", []),
    ("Berg, Åsa", "pile", [_IN_ORDER]),
    ("Castillo, José", "n", [_NO_START, _IN_ORDER]),
    ("Dang, Linh", "cards", [_KEEPS_EMPTY_PILES]),
    ("Eze, Tobi", "height", []),
    ("Fischer, Jonas", "p", [_NEVER_ENDS]),
    ("Gupta, Mira", "count", [_IN_ORDER, _COUNTS_TOO_LATE]),
    ("Haddad, Omar", "x", [_NO_START, _DEALS_EMPTY_PILES]),
    ("Ivanova, Vera", "x", [_NO_START, _DEALS_EMPTY_PILES]),
    ("Jones, Sam", "heap", [_MISSPELT, _ONE_ROUND_ONLY, _IN_ORDER]),
    ("Шевчук, Юлія", "k", [_KEEPS_EMPTY_PILES, _NO_START]),
]
_LATE = "Dang, Linh"
_FIRST_ID = 1001
_UPLOADS_APART = 50  # Canvas numbers each upload, and no two students may share a number


def write_sample_class(folder: Path) -> tuple[Path, Path]:
    """Write `submissions.zip` and `gradebook.csv`, never over other files of those names."""
    roster = [
        [name, str(id), f"S{id}", f"user{id}", "Made-up class", ""]
        for id, (name, _) in enumerate(_handed_in(), _FIRST_ID)
    ]
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Bulgarian Solitaire (77)"]
    points = ["    Points Possible", "", "", "", "", "20.00"]
    contents = {
        folder / "submissions.zip": _download(),
        folder / "gradebook.csv": for_excel([header, points, *roster]),
    }
    for path, data in contents.items():
        if path.exists() and path.read_bytes() != data:
            raise ValueError(f"{path} exists already. Choose another folder for the made-up class.")
    folder.mkdir(parents=True, exist_ok=True)
    for path, data in contents.items():
        write_atomically(path, data)
    download, gradebook = contents
    return download, gradebook


def is_sample_class(path: Path) -> bool:
    """Whether this is the made-up class's download, byte for byte."""
    download = _download()
    return path.is_file() and path.stat().st_size == len(download) and path.read_bytes() == download


def _download() -> bytes:
    uploads = {}
    for id, (name, files) in enumerate(_handed_in(), _FIRST_ID):
        prefix = re.sub(r"\W", "", name.lower()) + ("_LATE" if name == _LATE else "")
        for upload, (file, content) in enumerate(files.items(), _UPLOADS_APART * id):
            uploads[f"{prefix}_{id}_{upload}_{file}"] = content.encode()
    return zipped(uploads)


def _handed_in() -> Iterator[tuple[str, dict[str, str]]]:
    for name, word, mistakes in _STUDENTS:
        yield name, {"bulgarian.ipynb": _notebook(_answers(word, mistakes))}
    solution = (materials.SOLUTIONS / "bulgarian.ipynb").read_text(encoding="utf-8")
    yield "Kowalski, Ola", {"bulgarian.ipynb": solution}
    first, second = _notebook(_answers("m", [_MISSPELT])), _notebook(_answers("m", []))
    yield "Lindqvist, Nils", {"bulgarian.ipynb": first, "bulgarian-1.ipynb": second}
    first, second = ("\n\n".join(_answers("s", [slip])) for slip in (_IN_ORDER, _NO_START))
    yield "Moreau, Zoé", {"try.py": first, "final.py": second}
    yield "Novak, Petr", {"bulgarian.pdf": "%PDF-1.7\n"}
    yield "Okafor, Ada", {}


def _answers(word: str, mistakes: list[tuple[str, str, str]]) -> list[str]:
    answers = dict(_RIGHT)
    for part, right, wrong in mistakes:
        answers[part] = answers[part].replace(right, wrong)
    return [answer.replace("size", word) for answer in answers.values()]


def _notebook(sources: list[str]) -> str:
    cells: list[dict[str, object]] = [
        {
            "cell_type": "code",
            "execution_count": None,
            "metadata": {},
            "outputs": [],
            "source": code,
        }
        for code in sources
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
