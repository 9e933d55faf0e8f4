import random

import pytest

from cogito_edu.sets.program import reruns
from tests.sets.program.referee import BEGINNERS, SLIPS, falsehoods, is_right, plain_run

SHUFFLED = random.Random(0).sample(SLIPS, len(SLIPS))
# Two of each kind. tests/benchmarks/program_slips.py tries them all.
SAMPLE = [
    pytest.param(slip, id=f"{name}, {kind}, line {slip.line}", marks=[pytest.mark.slow] * number)
    for kind in sorted({slip.kind for _, slip in SLIPS})
    for number, (name, slip) in enumerate([each for each in SHUFFLED if each[1].kind == kind][:2])
]


@pytest.mark.parametrize("slip", SAMPLE)
def test_nothing_false_is_said_of_a_slip(slip, monkeypatch):
    monkeypatch.setattr(reruns, "GAMES", 12)
    monkeypatch.setattr(reruns, "DEALS", 30)
    assert falsehoods(slip.source)[0] == []


@pytest.mark.parametrize("source", BEGINNERS.values(), ids=BEGINNERS)
def test_the_referee_tells_right_from_wrong(source):
    assert is_right(plain_run(source, 0))
    assert not is_right(plain_run(source.replace("45", "44"), 0))
    assert not is_right(plain_run(source.replace("print(", "(lambda *_: 0)("), 0))
