import itertools

import pytest

from cogito_edu.authoring.site.loops import loops_in


def will_end(source, *moments):
    """The verdict on the outermost loop, whose variables had these values in turn."""
    loop = loops_in(source)[0]
    return loop.will_end([loop.measure(names) for names in moments], moments[-1])


def counting(name, values, **others):
    return [{name: value, **others} for value in values]


@pytest.mark.parametrize(
    ("source", "moments"),
    [
        ("while i < 10**9: i += 1", counting("i", [1, 5, 5, 9])),
        ("while left: left -= 1", counting("left", [9, 5, 2])),
        ("while ok and len(games) != n: ...", counting("games", [[], [1], [1, 2]], n=99, ok=True)),
        ("while not 0 >= n: n -= 1", counting("n", [9, 8])),
        ("while True:\n  if n == 99:\n    break", counting("n", [1, 2, 3])),
        ("while True:  # Slow, as it tries them all\n  pass", [{}, {}]),
        ("for pile in piles: ...", counting("piles", [[1, 2], [1, 2]])),
        ("for i in range(len(piles)): piles.append(i)", counting("piles", [[1], [1, 2]])),
        ("for game in play_many(): ...", [{}, {}]),
    ],
)
def test_a_loop_that_nears_its_end_is_left_alone(source, moments):
    assert will_end(source, *moments)


@pytest.mark.parametrize(
    ("source", "moments"),
    [
        ("while True: n += 1", counting("n", [1, 2, 3])),
        ("while n < 45: pass", counting("n", [3, 3, 3])),
        ("while n != 0: n -= 2", counting("n", [-1, -301, -901])),
        ("while n != 45: n = deal()", counting("n", [1, 30, 7, 40])),
        ("while piles != [1, 2]: ...", counting("piles", [[3], [3]])),
        ("while n > 0: n *= 10", counting("n", [10**200, 10**400, 10**4000])),
        ("while undefined < 3: ...", [{}, {}]),
        ("for pile in piles: piles.append(1)", counting("piles", [[1], [1, 1]])),
        ("for i, p in enumerate(piles): piles.append(1)", counting("piles", [[1], [1, 1]])),
        ("for n in itertools.count(): ...", 2 * [{"itertools": itertools}]),
        ("for n in turns: ...", 2 * [{"turns": itertools.cycle("ab")}]),
    ],
)
def test_a_loop_that_does_not_is_in_doubt(source, moments):
    assert not will_end(source, *moments)


def test_measuring_a_loop_changes_nothing():
    names = {"cards": [1, 2, 3], "deck": iter([1, 2, 3])}
    for test in ["cards.pop() > 0", "next(deck) > 0", "len([*deck]) > 0", "(9 in deck) == 1"]:
        loops_in(f"while {test}: pass")[0].measure(names)
    assert names["cards"] == list(names["deck"]) == [1, 2, 3]


def test_a_loop_has_its_own_lines_but_not_those_of_its_else():
    outer, inner = loops_in("x = 1\nwhile x:\n  for y in x:\n    pass\n  x = 0\nelse:\n  pass")
    assert (outer.header, list(outer.lines), list(inner.lines)) == (
        "while x:",
        [2, 3, 4, 5],
        [3, 4],
    )
