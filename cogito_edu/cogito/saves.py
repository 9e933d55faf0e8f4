"""The file that holds a saved game: its start, and every turn taken since.

A board adds `watched` and `earlier` when it has any. A reader of format 1 may ignore both.
"""

import json
import re
import reprlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from cogito_edu.cogito.rules.cards import Card
from cogito_edu.cogito.rules.layouts import Layout, Move
from cogito_edu.files import write_atomically

FORMAT = 1
MAX_BYTES = 2_000_000  # over 100,000 turns, which all have to be replayed to open the file
NEW_ROUND = "new round"

_FIELDS = {"deal": int, "scatter": bool, "start": list, "turns": list, "played": int}
_OPTIONAL = {"watched": int, "earlier": dict}  # lists of these


class Save(NamedTuple):
    deal: int
    scatter: bool
    start: Layout
    turns: list[Move | None]  # None is a new round
    played: int  # the turns after this many were undone
    watched: tuple[int, ...] = ()  # the turns that the coach took, counted from 0
    earlier: tuple["Save", ...] = ()  # games that were set aside for this one, the latest first


def write(path: Path, save: Save) -> None:
    text = json.dumps({"game": "cogito", "format": FORMAT, **_serialised(save)}, indent=1) + "\n"
    if len(text) > MAX_BYTES:
        raise ValueError(f"This game is too long to save: the limit is {MAX_BYTES:,} bytes.")
    write_atomically(path, text)


def read(path: Path) -> Save:
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"It is over the limit of {MAX_BYTES:,} bytes.")
    try:
        saved = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"It is cut short, or is not JSON ({error}).") from None
    _require_format(saved)
    earlier = tuple(map(_deserialised, _optional(saved, "earlier")))
    return _deserialised(saved)._replace(earlier=earlier)


@contextmanager
def reporting_damage(path: Path) -> Iterator[None]:
    """Add the file's name to any ValueError that reading or replaying it raises."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path} cannot be opened as a saved game. {error}") from None


def _require_format(saved: Any) -> None:
    if not isinstance(saved, dict) or saved.get("game") != "cogito":
        raise ValueError("It holds something other than a game of Cogito.")
    if saved.get("format") != FORMAT:
        raise ValueError(
            f"Its format is {saved.get('format')!r}, and this version reads format {FORMAT}. "
            "A newer cogito-edu may open it."
        )


def _serialised(save: Save) -> dict[str, object]:
    fields = save._asdict() | {
        "start": str(save.start).splitlines(),
        "turns": [f"{t.card} {t.to[0]:d},{t.to[1]:d}" if t else NEW_ROUND for t in save.turns],
        "earlier": [_serialised(each) for each in save.earlier],
    }
    return {name: value for name, value in fields.items() if value or name in _FIELDS}


def _deserialised(saved: dict[str, Any]) -> Save:
    for name, kind in _FIELDS.items():
        if type(saved.get(name)) is not kind:
            raise ValueError(f"Its {name!r} is missing or damaged.")
    start = Layout.parse("\n".join(map(str, saved["start"])))
    turns = [_turn(text) for text in saved["turns"]]
    if not 0 <= saved["played"] <= len(turns):
        raise ValueError(f"It has {len(turns)} turns, but says {saved['played']} were played.")
    watched = tuple(_optional(saved, "watched"))
    return Save(saved["deal"], saved["scatter"], start, turns, saved["played"], watched)


def _optional(saved: dict[str, Any], name: str) -> list[Any]:
    items = saved.get(name, [])
    if type(items) is not list or any(type(item) is not _OPTIONAL[name] for item in items):
        raise ValueError(f"Its {name!r} is damaged.")
    return items


def _turn(text: object) -> Move | None:
    if text == NEW_ROUND:
        return None
    if match := re.fullmatch(r"(\S+) (\d),(\d\d?)", str(text)):
        return Move(Card.parse(match[1]), (int(match[2]), int(match[3])))
    raise ValueError(f"{reprlib.repr(text)} is neither a move nor a new round.")
