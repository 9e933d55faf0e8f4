import json
from dataclasses import dataclass

import pytest

from cogito_edu.marking.findings import Finding, PartMark
from cogito_edu.marking.marks import Marks
from cogito_edu.running import wire
from cogito_edu.running.messages import Line


@dataclass(frozen=True)
class Grown:
    old: str
    new: tuple[int, ...] = (7,)


def test_what_is_written_is_read_back():
    fault = Finding("a", "b", hints=("c", "d"), line=Line(1, 2, "e"))
    parts = PartMark("f", 1, 2.5, (fault, Finding("g", "h", "doubt"))), PartMark("i", 0, 0)
    marks = Marks("set", parts)
    assert wire.read(Marks, json.loads(wire.as_json(marks))) == marks


def test_a_missing_field_has_its_default_and_an_unknown_one_is_left_out():
    stored = [{"old": "a", "gone": 1}, {"new": [], "old": "b"}, {"old": "c", "new": [1, 2]}]
    assert wire.read(list[Grown], stored) == [Grown("a"), Grown("b", ()), Grown("c", (1, 2))]


@pytest.mark.parametrize(
    "change", [{"code": 1}, {"kind": "odd"}, {"hints": "ab"}, {"hints": [1]}, {"line": [1, 2]}]
)
def test_any_other_shape_is_refused(change):
    with pytest.raises(wire.WRONG_SHAPE):
        wire.read(Finding, {"code": "a", "text": "b"} | change)
