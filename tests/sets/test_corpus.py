import hashlib
import json

import pytest

from cogito_edu.bulgarian.rules import partitions
from cogito_edu.running.batches import unpacked
from cogito_edu.submission.confined import mark_cells
from tests.sets.corpus import ANSWERS, SET_OF, checked

PINNED_CASES = {
    "is_valid": "0a88700d",
    "step": "ab9fe61d",
    "is_final": "bb3367f6",
    "play": "a06a92f0",
    "rounds_to_finish": "2fc10583",
    "cycle_length": "c04f5182",
    "positions_before": "4087a59a",
    "sorted_count": "2ae42378",
    "is_stuck": "da0bc622",
    "is_garden_of_eden": "3eaf0e79",
}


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


def test_a_seed_keeps_its_cases():
    """Each digest is of the cases that seed 0 tries in detail, in no particular order."""
    drawn = {part: SET_OF[part].exercises[part].cases.drawn(0).cases for part in PINNED_CASES}
    assert {part: digest(cases) for part, cases in drawn.items()} == PINNED_CASES


@pytest.mark.parametrize("part", ["step", "is_final"])
def test_every_position_is_tried(part):
    batches = SET_OF[part].exercises[part].cases.drawn(0).batches
    tried = {tuple(sorted(piles)[::-1]) for batch in batches for (piles,) in unpacked(batch)}
    assert tried == set(partitions(45))


def digest(cases):
    return hashlib.sha256(json.dumps(sorted(case.key for case in cases)).encode()).hexdigest()[:8]
