import pytest

from cogito_edu.grading.checking import mark_cells
from tests.sets.corpus import ANSWERS, SET_OF, checked


def test_the_corpus_has_every_named_mistake():
    codes = {(answer.part, answer.code) for answer in ANSWERS}
    named = {
        (part, mistake.code)
        for part, exercises in SET_OF.items()
        for mistake in exercises.exercises[part].mistakes
    }
    assert named <= codes


@pytest.mark.parametrize(
    "answer",
    [pytest.param(a, marks=[pytest.mark.slow] * (n % 3 > 0)) for n, a in enumerate(ANSWERS)],
    ids=str,
)
def test_an_answer_gets_its_mark_and_its_finding(answer):
    [part] = checked(answer.cells, f"check({answer.part!r})").parts
    assert part.score == answer.score
    if answer.code:
        assert part.findings[0].code == answer.code
    assert sum(finding.kind != "remark" for finding in part.findings) == (not answer.is_right)


@pytest.mark.slow
@pytest.mark.parametrize("answer", ANSWERS, ids=str)
def test_the_grader_agrees_with_check_and_a_mistake_costs_once(answer):
    def verdict(marks):
        faults = [f.code for f in marks.all_findings if f.kind != "remark"]
        return [part.score for part in marks.parts], faults

    graded = mark_cells(answer.cells, SET_OF[answer.part].name, seed=0)
    assert verdict(graded) == verdict(checked(answer.cells, "check()"))
    assert graded.score == 100 - SET_OF[answer.part].points[answer.part] + answer.score


@pytest.mark.slow
@pytest.mark.parametrize("answer", [each for each in ANSWERS if each.is_right], ids=str)
def test_a_right_answer_keeps_its_points_under_other_seeds(answer):
    assert [answer.score_with(seed) for seed in (1, 2)] == [answer.score] * 2
