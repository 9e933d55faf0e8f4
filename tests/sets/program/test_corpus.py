import pytest

from cogito_edu.confinement.child import Child
from cogito_edu.marking.engine import mark
from cogito_edu.running.session import StudentSession
from cogito_edu.sets.program import reruns
from tests.sets.program.corpus import PROGRAM, RIGHT, WRONG
from tests.sets.program.crossed import CROSSED

# The faults that show on only a few deals in a hundred, which need every run.
RARE = ("rare", "consecutive", "canned-text")
QUICK = {
    "guard-banner-and-summary", "main-never-called", "lists-of-zeros", "play-again",
    "notebook-start-shown-as-a-value", "order-with-new-pile-last", "start-not-printed",
    "half-done-rounds", "deal-rarely-crashes", "start-written-in", "pops-past-the-end",
    "canned-game", "the-kit-steps", "words-that-cannot-be-read", "sum-alone",
}  # fmt: skip


def cases(samples):
    slow = [pytest.mark.slow]
    return [pytest.param(s, id=s.name, marks=[] if s.name in QUICK else slow) for s in samples]


@pytest.fixture
def fewer_runs(monkeypatch):
    monkeypatch.setattr(reruns, "GAMES", 20)
    monkeypatch.setattr(reruns, "DEALS", 60)


def verdict(marks):
    lost = (part for part in marks.parts if part.score < part.max_score)
    return {part.id: (part.findings[0].code, part.score) for part in lost}, marks.status


@pytest.mark.parametrize("sample", cases(RIGHT + WRONG))
def test_a_program_gets_its_verdict(sample, request):
    if not any(word in sample.name for word in RARE):
        request.getfixturevalue("fewer_runs")
    with Child() as child:
        marks = mark(PROGRAM, sample.cells, child, 0)
    assert verdict(marks) == (sample.expected, sample.status)
    assert all(
        finding.transcript for finding in marks.all_findings if finding.code == "output-unclear"
    )


@pytest.mark.parametrize("sample", cases(CROSSED[::17]))
def test_a_fault_has_the_same_name_in_any_format(sample):
    assert verdict(mark(PROGRAM, sample.cells, StudentSession(), 0)) == (
        sample.expected,
        sample.status,
    )


def test_the_corpus_is_large_and_its_names_are_distinct():
    assert len(RIGHT) >= 35
    assert len(WRONG) >= 45
    assert len({sample.name for sample in RIGHT + WRONG}) == len(RIGHT + WRONG)
    assert QUICK.issubset(sample.name for sample in RIGHT + WRONG)


def test_no_right_program_goes_to_review_and_at_most_one_wrong_one_in_five():
    assert all((sample.expected, sample.status) == ({}, "graded") for sample in RIGHT)
    assert sum(sample.status == "review" for sample in WRONG) <= len(WRONG) / 5
