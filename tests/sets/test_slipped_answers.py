"""What `check` says of a slip is true. The benchmark `answer_slips` tries every one."""

import random
import re

import pytest

from tests.sets.slipped_answers import (
    PRACTICE,
    SHUFFLED,
    WRONG_ORDER,
    SlippedAnswer,
    falsehoods,
    marked,
    orders,
    solved_answers,
)
from tests.sets.slips import slips


def one_slip_in_each_answer():
    rng = random.Random(0)
    for part, right in solved_answers():
        slip = rng.choice(slips(right))
        yield SlippedAnswer(part, slip.kind, slip.source, right)
    for part in SHUFFLED:
        yield SlippedAnswer(part, WRONG_ORDER, rng.choice(orders(PRACTICE[part])), PRACTICE[part])


@pytest.mark.parametrize("slip", list(one_slip_in_each_answer()), ids=str)
def test_nothing_false_is_said_of_a_slip(slip):
    assert list(falsehoods(slip)) == []


def test_the_referee_sees_a_wrong_line(monkeypatch):
    right = PRACTICE["mean_size"]
    slip = SlippedAnswer("mean_size", "", right.replace("/ count", "/ cont"), right)
    monkeypatch.setattr("cogito_edu.running.source._line_of_unbound_name", lambda *_: 2)
    assert "which is not named" in next(falsehoods(slip))


@pytest.mark.parametrize("part", SHUFFLED)
def test_a_wrong_order_gets_a_hint_about_order_or_indents(part):
    for source in random.Random(0).sample(orders(PRACTICE[part]), 5):
        for finding in marked(part, source).findings:
            told = finding.message if finding.kind == "doubt" else finding.hints[0]
            assert re.search(r"above|first|last|after|before|inside|[Ii]ndent|every turn", told)


@pytest.mark.parametrize(
    ("part", "old", "new"),
    [
        ("mean_size", "/", "//"),
        ("both_ends", "len(piles) - 1", "1"),
        ("same_piles", "sorted", "set"),
        ("same_piles", "sorted", "len"),
        ("same_piles", "sorted(other)", "other"),
        ("split_first", "append(cards)", "insert(1, cards)"),
        ("only_tall", "> 5", "> 6"),
        ("all_tall", "<= 5", "< 5"),
        ("all_tall", "in piles", "in piles[:2]"),
        ("halved", "size // 2", "round(size / 2)"),
        ("halvings", "size // 2", "size / 2"),
        ("doublings", "size * 2", "size + 2"),
        ("roll", "randint(1, 6)", "randrange(1, 6)"),
        ("roll", "(1, 6)", "(2, 6)"),
        ("are_dice", "number < 1 or ", ""),
        ("pick_pile", "randint", "randrange"),
        ("pick_pile", "piles[index]", "random.choice([20, 15, 10])"),
        ("share", "left - 1)", "left - 2)"),
        ("bites", "(1, left)", "(0, left)"),
        ("rob", "piles.index(min(piles))", "-1"),
        ("after_rounds", "range(rounds)", "range(1, rounds)"),
        ("is_fair", "max(piles) - min(piles)", "abs(piles[0] - piles[-1])"),
        ("robin_hood", "not is_fair(piles)", "max(piles) - min(piles) > 2"),
        ("rank_number", "card[:-1]", "card[0]"),
        ("same_suit", "[-1]", "[1:]"),
        ("is_useless", 'left == "--" or ', ""),
        ("my_fits", "== rank_number(left) - 1", "< rank_number(left)"),
        ("left_of_gaps", "append(left)", "append(row[row.index(place) - 1] if left else None)"),
    ],
)
def test_a_likely_wrong_answer_is_rejected(part, old, new):
    assert old in PRACTICE[part]
    assert not marked(part, PRACTICE[part].replace(old, new)).is_right


@pytest.mark.parametrize(
    ("part", "old", "new", "unfit"),
    [
        ("count_even", "    return", "            return", "condition"),
        ("pile_kind", "size > 9", "size > 3", "blank|____"),
        ("share", "left - ben", "left - ann", "blank|____"),
        ("halved", "> 1", "> 0", "Use an `if`"),
        ("bites", "left > 0", "left > 1", "kind of loop"),
    ],
)
def test_no_hint_asks_for_what_is_there_already(part, old, new, unfit):
    [finding] = marked(part, PRACTICE[part].replace(old, new)).findings
    assert finding.hints
    assert not re.search(unfit, " ".join(finding.hints))


def test_the_watch_of_a_rare_error_shows_it():
    right = PRACTICE["pick_pile"]
    unmended = SlippedAnswer("pick_pile", "", right.replace(" - 1", ""), right)
    assert "random.seed(" in marked("pick_pile", unmended.source).findings[0].watch
    assert list(falsehoods(unmended)) == []
