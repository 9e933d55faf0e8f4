import random

import pytest

from tests.sets.slips import commented, renamed, slips

SOURCE = '''\
def halves(piles: list[int]) -> list[int]:
    """Each pile that is larger than 1 — halved."""
    kept = []
    for size in sorted(piles):
        if size > 1:
            kept.append(size // 2)
    return kept
'''


@pytest.mark.parametrize(
    ("kind", "line", "text"),
    [
        ("misspelt name", 7, "    return kep"),
        ("missing return", 7, "    kept"),
        ("missing brackets", 4, "    for size in sorted:"),
        ("sort returns None", 6, "            kept = kept.append(size // 2)"),
        ("off by one", 5, "        if size >= 1:"),
        ("wrong indent", 7, "        return kept"),
    ],
)
def test_each_kind_of_slip_changes_one_line(kind, line, text):
    lines = SOURCE.split("\n")
    lines[line - 1] = text
    assert (kind, line, "\n".join(lines)) in slips(SOURCE)


def test_other_names_and_comments_change_nothing_that_the_code_does():
    rng, names = random.Random(0), {}
    source = commented(renamed(SOURCE, rng), rng)
    exec(source, names)
    assert names["halves"]([9, 1, 4]) == [2, 4]
    assert "kept" not in source
    assert source.count("#") == source.count("\n") == SOURCE.count("\n")
