"""Spreadsheets saved as text: reading them, changing single cells, and writing new ones.

The `csv` module cannot say where a cell lies, and a gradebook has to go back to its LMS
with every other byte as it came.
"""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cogito_edu.decoding import BOM, OF_SHEETS, encoding_of

MAX_SHEET_BYTES = 10_000_000

_SAMPLE_CHARACTERS = 100_000  # hundreds of rows, which is plenty to tell the separator
_FORMULA_START = re.compile(r"(^|;)(?=[\s\"]*[-=+@\uff0b\uff0d\uff1d\uff20])")
_NUMBER = re.compile(r"[-+]?(\d{1,15}([.,]\d*)?|[.,]\d+)([eE][-+]?\d\d?)?")


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]  # without quotes or outer spaces
    spans: tuple[tuple[int, int], ...]  # where they lie in the text

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    name: str
    data: bytes
    text: str
    encoding: str
    separator: str
    rows: tuple[Row, ...]  # those with something in them

    @classmethod
    def read(cls, path: Path) -> "Sheet":
        if path.stat().st_size > MAX_SHEET_BYTES:
            raise ValueError(f"{path.name} is over {MAX_SHEET_BYTES // 10**6} MB, the limit.")
        data = path.read_bytes()
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise ValueError(f"{path.name} is a workbook or a zip. Download or save it as CSV.")
        encoding = encoding_of(data, OF_SHEETS)
        try:
            text = data.decode(encoding, "surrogateescape")
        except UnicodeError:
            raise ValueError(f"{path.name} is damaged: it is not whole {encoding} text.") from None
        separator = max(
            ",;\t|", key=lambda mark: _regularity(_rows(text[:_SAMPLE_CHARACTERS], mark))
        )
        return cls(path.name, data, text, encoding, separator, _rows(text, separator))

    def with_cells(self, changes: Mapping[Row, Mapping[int, str]]) -> bytes:
        """The file with these cells changed, each quoted as it was, and all else untouched."""
        edits = []
        for row, cells in changes.items():
            end = row.spans[-1][1]
            for column in range(max(cells, default=-1) + 1):
                if column >= len(row.spans):  # the row was saved without its empty last cells
                    edits.append((end, end, self.separator + self._quoted(cells.get(column, ""))))
                elif column in cells:
                    start, stop = row.spans[column]
                    was_quoted = self.text[start:stop].lstrip().startswith('"')
                    edits.append((start, stop, self._quoted(cells[column], was_quoted)))
        # The rest is copied as bytes, since some code pages can write one letter in two ways.
        pieces, done, data = [], 0, io.BytesIO(self.data)
        for start, stop, text in sorted(edits, key=lambda edit: edit[0]):
            pieces += [data.read(len(self._encoded(self.text[done:start]))), self._encoded(text)]
            data.read(len(self._encoded(self.text[start:stop])))
            done = stop
        return b"".join([*pieces, data.read()])

    def _encoded(self, text: str) -> bytes:
        return text.encode(self.encoding, "surrogateescape")

    def _quoted(self, text: str, always: bool = False) -> str:
        needed = always or self.separator in text or '"' in text
        return '"' + text.replace('"', '""') + '"' if needed else text


def parse_number(text: str) -> float | None:
    """The number in a cell, with either decimal mark, or None if it holds something else."""
    text = unicodedata.normalize("NFKC", text).strip().lstrip("'")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def bare_id(text: str) -> str:
    """An id without what a spreadsheet or an LMS adds or strips: `#007` is `7.0`."""
    bare = unicodedata.normalize("NFC", text).strip().lstrip("'#").casefold()
    digits = re.fullmatch(r'(?:=")?0*(\d+)(?:[.,]0+|")?', bare)
    return digits[1] if digits else bare


def for_excel(rows: Iterable[Sequence[str | float]]) -> bytes:
    """CSV that Excel opens in the right encoding, and in which no text is taken for a formula."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [_never_a_formula(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return (BOM + text.getvalue()).encode(errors="replace")


def _never_a_formula(text: str) -> str:
    """The text with a `'` before whatever Excel could read as a formula."""
    # Where Excel expects semicolons, it starts a cell after each, whatever the quotes say.
    return _FORMULA_START.sub(r"\1'", re.sub(r"[\t\r\n]+", " ", text))


def _rows(text: str, separator: str) -> tuple[Row, ...]:
    mark = re.escape(separator)
    field = re.compile(
        rf'(?: *"((?:[^"]|"")*)" *|([^{mark}\r\n]*))(?P<end>{mark}|\r{{0,2}}\n|\r|\x1a?\Z)'
    )
    rows, line = [], 1
    position = start = len(text) - len(text.lstrip(BOM))
    cells, spans = [], []
    while match := field.match(text, position):
        cells.append((match[2] if match[1] is None else match[1].replace('""', '"')).strip())
        spans.append((position, match.start("end")))
        position = match.end()
        if match["end"] == separator:
            continue
        if any(cell.strip("\x1a") for cell in cells):
            rows.append(Row(line, tuple(cells), tuple(spans)))
        if position == len(text):
            break
        line += len(text[start:position].splitlines())
        start, cells, spans = position, [], []
    return tuple(rows)


def _regularity(rows: Sequence[Row]) -> tuple[int, int]:
    """How many rows have the commonest width, and that width. The right separator scores best."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))
