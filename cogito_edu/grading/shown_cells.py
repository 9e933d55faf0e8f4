"""What a notebook holds besides its code: written answers, the parts they belong to, pictures."""

import base64
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from cogito_edu.grading.records.work import KeptFiles, ShownCell
from cogito_edu.running.messages import Cell
from cogito_edu.submission.reading import (
    MAX_CODE_CHARACTERS,
    Unreadable,
    clean_text,
    notebook_cells,
    text_of,
    without_outputs,
)

MAX_PICTURE_BYTES = 10_000_000  # of one student

_PARSED_BYTES = 30_000_000  # a larger notebook is read without its outputs
_PRINTED_CHARACTERS = 3_000  # about a screenful
_PICTURE_TYPES = "png", "jpeg", "gif", "webp", "svg+xml"
_PASTED = re.compile(r"data:image/(png|jpeg|gif|webp);base64,([\w+/=]+)")
_STATEMENT = re.compile(r"### Part (\d{1,4})\. ")
_INVITATION = re.compile(r"(?:\*\*|# )For `([^`]+)`:")


def shown_cells(
    marked: Sequence[Cell],
    file: bytes,
    parts: Sequence[str],
    by_person: Collection[str],
    kept: KeptFiles,
) -> tuple[ShownCell, ...]:
    """The cells that were `marked`, with the written answers and pictures of the saved `file`."""
    cells = {cell.number: ShownCell(*cell) for cell in marked}
    bytes_left, characters_left = MAX_PICTURE_BYTES, MAX_CODE_CHARACTERS

    def keep(kind: str, content: bytes) -> str:
        nonlocal bytes_left
        if len(content) > bytes_left:
            return ""
        bytes_left -= len(content)
        return kept.keep(kind, content)

    saved = _saved_cells(file) if by_person or b'"image/' in file else []
    for number, (cell, part) in enumerate(zip(saved, _parts_of(saved, parts), strict=True), 1):
        part = part if part in by_person else ""
        if cell["cell_type"] != "code":
            if not by_person:
                continue
            cells.pop(number, None)
            if _is_handed_out(cell):
                continue
            words = _PASTED.sub("attachment:pasted", cell["source"])[: max(characters_left, 0)]
            characters_left -= len(words)
            cells[number] = ShownCell(number, words, cell["cell_type"])
        if number in cells:
            with suppress(AttributeError, KeyError, TypeError, ValueError):  # damaged outputs
                cells[number] = replace(cells[number], part=part)
                pictures = tuple(keep(*picture) for picture in _pictures(cell))
                printed = _printed(cell) if part else ""
                cells[number] = replace(cells[number], pictures=pictures, printed=printed)
    own = sorted(number for number in cells if 0 < number <= len(saved))
    return (*(cells.pop(number) for number in own), *cells.values())


def _saved_cells(file: bytes) -> list[dict[str, Any]]:
    """A notebook's cells. A script has none."""
    with suppress(Unreadable):
        data = without_outputs(file) if len(file) > _PARSED_BYTES else file
        return notebook_cells(text_of(data), "")
    return []


def _is_handed_out(cell: dict[str, Any]) -> bool:
    metadata = cell.get("metadata")
    return isinstance(metadata, dict) and metadata.get("editable") is False


def _parts_of(cells: Sequence[dict[str, Any]], parts: Sequence[str]) -> Iterator[str]:
    """The part that each cell belongs to, told by the handout's cell ids, prompts or headings."""
    numbered = {f"part-{number}": part for number, part in enumerate(parts, 1)}
    ids = {f"answer-{id}": part for id, part in (numbered | {p: p for p in parts}).items()}
    part = ""
    for cell in cells:
        if own := ids.get(str(cell.get("id"))):
            part = own
        elif invitation := _INVITATION.match(cell["source"]):
            part = invitation[1]
        elif statement := _STATEMENT.match(cell["source"]):
            part = numbered.get(f"part-{statement[1]}", "")
        elif _is_handed_out(cell):
            part = ""
        yield part


def _pictures(cell: dict[str, Any]) -> Iterator[tuple[str, bytes]]:
    """The type and content of each picture that was pasted into a cell, attached or drawn."""
    for kind, encoded in _PASTED.findall(cell["source"]):
        yield kind, base64.b64decode(encoded + "==")
    attached = (cell.get("attachments") or {}).values()
    for bundle in (*attached, *(output.get("data", {}) for output in cell.get("outputs", ()))):
        if kind := next((each for each in _PICTURE_TYPES if f"image/{each}" in bundle), ""):
            text = clean_text(bundle[f"image/{kind}"])
            yield kind, text.encode() if "<" in text else base64.b64decode(text)


def _printed(cell: dict[str, Any]) -> str:
    def text(output: dict[str, Any]) -> str:
        if "ename" in output:
            return f"{output['ename']}: {output.get('evalue', '')}\n"
        is_result = output.get("output_type") == "execute_result"
        return clean_text(output["data"].get("text/plain") if is_result else output.get("text"))

    return "".join(map(text, cell.get("outputs", ())))[:_PRINTED_CHARACTERS]
