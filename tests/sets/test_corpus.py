import hashlib
import json

import pytest

from cogito_edu.grading.checking import mark_cells
from cogito_edu.sets.positions import typical_positions
from tests.sets.corpus import ANSWERS, SET_OF, checked

RELEASED = {
    "is_valid": "38ddf696",
    "step": "72e0a2cf",
    "is_final": "7f508dc8",
    "play": "21746ab6",
    "rounds_to_finish": "90f27bc7",
    "cycle_length": "272e7ad7",
    "positions_before": "33ddd63b",
    "sorted_count": "22781924",
    "is_stuck": "40de99b9",
    "is_garden_of_eden": "33ddd63b",
}
ADDED = {"is_valid": [[20, 2.5, 2.5, 20]], "is_final": typical_positions()}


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


ONE_OF_EACH_KIND = list({(each.part, each.code): each for each in ANSWERS}.values())


@pytest.mark.slow
@pytest.mark.parametrize("answer", ONE_OF_EACH_KIND, ids=str)
def test_the_grader_agrees_with_check_and_a_mistake_costs_once(answer):
    def verdict(marks):
        faults = [f.code for f in marks.all_findings if f.kind != "remark"]
        return [part.score for part in marks.parts], faults

    graded = mark_cells(answer.cells, SET_OF[answer.part].name, seed=0)
    assert verdict(graded) == verdict(checked(answer.cells, "check()"))
    assert graded.score == 100 - SET_OF[answer.part].points[answer.part] + answer.score


@pytest.mark.slow
@pytest.mark.parametrize("answer", [each for each in ANSWERS if each.is_right], ids=str)
def test_a_right_answer_keeps_its_points_under_another_seed(answer):
    assert answer.score_with(seed=1) == answer.score


def test_the_released_cases_are_kept():
    """Each digest is of a part's cases under seed 0, in no particular order."""
    drawn = {part: SET_OF[part].exercises[part].cases(0) for part in RELEASED}
    for part, added in ADDED.items():
        drawn[part] = [[piles] for [piles] in drawn[part] if piles not in added]
    digests = {part: digest(cases) for part, cases in drawn.items()}
    assert digests == RELEASED


def digest(cases):
    return hashlib.sha256(json.dumps(sorted(map(json.dumps, cases))).encode()).hexdigest()[:8]
