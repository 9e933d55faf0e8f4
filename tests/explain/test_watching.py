import builtins
import contextlib
import functools
import itertools
import random
import sys
import time
from collections import Counter, deque
from dataclasses import dataclass
from time import sleep

import numpy as np
import pytest

from cogito_edu import bulgarian, cogito
from cogito_edu.explain import run
from cogito_edu.explain.watching import narrator
from cogito_edu.marking.sets import exercise_set
from cogito_edu.running import tracer
from cogito_edu.running.limits import Limits

GOAL = [1, 2, 3, 4, 5, 6, 7, 8, 9]


@pytest.fixture(autouse=True)
def _no_deadline(monkeypatch):
    """A busy machine must not change why a run is stopped."""
    monkeypatch.setattr(tracer, "MAX_SECONDS", 3600)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(tracer, "MAX_STEPS", 2000)
    monkeypatch.setattr(tracer, "MAX_HIDDEN_LINES", 5000)


def told(explainer):
    """Each frame's lit code, and its caption without the line number."""
    return [
        (scene.code[scene.lines[0]].strip(), caption.removeprefix(f"Line {scene.lines[0]} "))
        for caption, scene in explainer.frames
    ]


def values(frame):
    return {variable.name: variable.text for variable in frame.scene.variables}


def drop_empty(piles):
    for size in piles:
        if size == 0:
            piles.remove(size)
    return piles


def step(piles):
    smaller = []
    for size in piles:
        if size > 1:
            smaller.append(size - 1)
    return [*smaller, len(piles)]


def play(piles):
    print(piles)
    while sorted(piles) != GOAL:
        piles = step(piles)
        print(piles)


def test_each_line_says_what_it_did():
    explainer = run(drop_empty, [42, 0, 0])
    assert explainer.title == "drop_empty([42, 0, 0])"
    assert told(explainer) == [
        ("def drop_empty(piles):", "drop_empty starts, with piles = [42, 0, 0]."),
        ("for size in piles:", "takes the next item, and sets size to 42."),
        ("if size == 0:", "finds its test False, so its block is skipped."),
        ("for size in piles:", "takes the next item, and sets size to 0."),
        ("if size == 0:", "finds its test True, so its block runs."),
        ("piles.remove(size)", "sets piles to [42, 0]."),
        (
            "for size in piles:",
            "finds no next item, so the loop ends. "
            "The list shrank while the loop walked it, which can skip items.",
        ),
        ("return piles", "drop_empty returns [42, 0]."),
    ]
    cursors = [frame.scene.variables[0].cursor for frame in explainer.frames]
    assert cursors == [None, 0, 0, 1, 1, 1, None, None]


def test_the_callers_list_is_never_changed():
    piles = [0, 3]
    run(drop_empty, piles)
    run(drop_empty, piles=piles)
    assert piles == [0, 3]


class Pile:
    made = 0

    def __init__(self, size):
        self.size = size


TABLE = {"piles": [3, 1]}
SPARE = Pile(1)


def test_an_argument_that_is_also_read_from_outside_is_one_thing_and_is_put_back():
    def grow(piles, pile, counts):
        piles.append(2)
        pile.size += 1
        counts.update("ab")
        return len(TABLE["piles"]), SPARE.size, pile is SPARE

    counts = Counter("aa")
    assert run(grow, TABLE["piles"], SPARE, counts=counts).summary == "grow returns (3, 2, True)."
    assert (TABLE, SPARE.size, counts) == ({"piles": [3, 1]}, 1, {"a": 2})


def test_an_argument_that_cannot_be_put_back_is_copied_and_watch_says_so():
    sizes = np.array([4, 1])
    explainer = run(lambda sizes, game: sizes.fill(0), sizes, cogito.Game(7))
    assert explainer.frames[0].caption.endswith(". It has a copy of the ndarray, not yours.")
    assert list(sizes) == [4, 1]


def test_a_change_is_seen_where_the_picture_does_not_show_it():
    @dataclass(slots=True)
    class Local:
        sizes: deque

    def count_one():
        Pile.made += 1

    def changes(counts, table, pile, local, sizes):
        counts[50] += 1
        table[12] += 1
        pile.size = 4
        local.sizes[90] = 1
        sizes[1000] = 1
        counts[50] = 1
        SPARE.size += 1
        SPARE.size -= 1
        Pile.made += 1
        count_one()
        del table
        items = iter([1])
        next(items)

    given = [0] * 73, dict.fromkeys(range(13), 0), Pile(3), Local(deque([0] * 99)), np.zeros(2000)
    said = dict(told(run(changes, *given)))
    assert said["counts[50] += 1"] == "changes counts."
    assert said["table[12] += 1"] == "changes table."
    assert said["pile.size = 4"] == "sets pile to <Pile size=4>."
    assert said["local.sizes[90] = 1"] == "changes local."
    assert said["sizes[1000] = 1"] == "changes sizes."
    assert said["counts[50] = 1"] == "changes no variable."
    assert said["SPARE.size += 1"] == "sets SPARE to <Pile size=2>."
    assert said["del table"] == "deletes table."
    assert said["count_one()"] == "runs."
    assert [line for line, words in told(run(changes, *given)) if "no variable" in words] == [
        "counts[50] = 1"
    ]


def test_an_if_on_one_line_says_which_way_it_went():
    def first_tall(piles):
        for size in piles:
            if size == 0: continue  # noqa: E701  # fmt: skip
            if size > 5: break  # noqa: E701  # fmt: skip
        if size > 5: return  # noqa: E701  # fmt: skip
        print("none")

    said = [words for line, words in told(run(first_tall, [0, 1, 6])) if line.startswith("if")]
    skipped = "finds its test False, so the rest of it is skipped."
    assert said == [
        "goes on to the loop's next turn.",
        *[skipped] * 3,
        "breaks out of the loop.",
        "first_tall returns None.",
    ]


def test_a_prompt_is_laid_to_the_line_that_asks():
    def half(size):
        result = size // 2
        return result + int(input())

    def main():
        size = half(int(input()))
        return size + 1

    said = [words for _, words in told(run(main, typed=[8, 1]))]
    assert said[1].endswith("(watch types '8' for you), and calls half, with size = 8.")
    assert said[2:6] == [
        "sets result to 4.",
        "asks for input (watch types '1' for you).",
        "half returns 5.",
        "sets size to 5.",
    ]


def test_a_long_for_loop_is_not_called_endless_unless_its_list_grows(impatient):
    def long():
        for _ in range(30000):
            pass

    def growing(piles):
        for size in piles:
            piles.append(size)

    assert run(long).title == "long() is too long to follow"
    assert "endless" not in run(long).summary
    assert "may be endless" in run(growing, [1]).summary


@pytest.mark.parametrize(
    ("value", "piles"),
    [
        ([3, 0, -2], (3, 0, -2)),
        ((4, 1), (4, 1)),
        (np.array([4, 1]), (4, 1)),
        ([np.int64(4)], (4,)),
        ([22.5, 22.5], None),
        ([True], None),
        ([[1], [2]], None),
        ([10**5000], None),
        ("45", None),
    ],
    ids=range(9),
)
def test_lists_of_whole_numbers_are_piles(value, piles):
    assert run(lambda given: None, value).frames[0].scene.variables[0].piles == piles


def test_a_second_name_for_a_list_is_pointed_out():
    def rename(piles):
        new = piles
        new.append(2)

    *_, appended, last = run(rename, [1]).frames
    assert values(appended) == {"piles": "[1, 2]", "new": "the same list as piles"}
    assert last.caption == "rename ends without a return, so it gives None."


def test_a_long_statement_is_one_step_in_every_python():
    def spread_out(piles):
        new = [
            size - 1  # a comprehension is a call before Python 3.12
            for size in piles
        ]
        return sum(size for size in new) + max(map(lambda size: size, new))  # noqa: C417

    explainer = run(spread_out, [3, 2])
    assert [said for _, said in told(explainer)[1:]] == [
        "sets new to [2, 1].",
        "spread_out returns 5.",
    ]
    assert len(explainer.frames[1].scene.lines) == 4


def test_calls_are_followed_and_the_longest_game_is_shown_to_its_end(capsys):
    longest = [8, 8, 7, 6, 5, 4, 3, 2, 1, 1]
    explainer = run(play, longest)
    assert "calls step, with piles" in explainer.frames[3].caption
    assert explainer.frames[3].scene.calls == ("play", "step")
    assert sum("prints" in frame.caption for frame in explainer.frames) == 73
    printed = explainer.frames[-1].scene.printed
    assert printed[0] == "… 65 earlier lines …"
    assert printed[-1] == str(list(bulgarian.history(longest)[-1]))
    assert values(explainer.frames[0])["GOAL"] == str(GOAL)
    assert capsys.readouterr().out == ""


def test_a_run_with_too_many_frames_skips_to_its_true_end():
    def count():
        total = 0
        for number in range(2000):
            total += number
        return total

    frames = run(count).frames
    assert len(frames) == narrator.MAX_FRAMES
    assert "too many steps" in frames[-2].caption
    assert frames[-1].caption == "count returns 1999000."


def test_recursion_goes_in_and_comes_out():
    def triangle(n):
        if n == 0:
            return 0
        return n + triangle(n - 1)

    frames = run(triangle, 2).frames
    assert [len(frame.scene.calls) for frame in frames] == [1, 1, 2, 2, 3, 3, 3, 2, 1]
    assert frames[-1].caption == "triangle returns 3."


def test_library_code_and_generated_methods_are_not_entered():
    @dataclass
    class Deal:
        size: int

    def deal():
        return Deal(random.Random(1).choice(bulgarian.step([1]))).size

    assert [frame.caption for frame in run(deal).frames][1:] == ["deal returns 1."]


def test_wrapped_and_built_in_functions_can_be_watched():
    wrapped = functools.partial(functools.cache(step), (3,))
    assert run(wrapped).summary == "step returns [2, 1]."
    assert run(bulgarian.step, [3]).summary == "step returns (2, 1)."
    assert run(sorted, [2, 1]).summary.startswith("The call returns [1, 2].")
    assert run(list, map(step, [[1], [2]])).summary == "The call returns [[1], [1, 1]]."


def test_an_error_is_shown_where_it_began():
    def shares(piles):
        return [45 // size for size in piles]

    def main():
        try:
            shares([5, 0])
        finally:
            print("tidied")

    explainer = run(main)
    last = explainer.frames[-1]
    assert explainer.title == "main() fails with a ZeroDivisionError"
    assert (last.scene.calls, last.scene.failed) == (("main", "shares"), True)
    assert values(last) == {"piles": "[5, 0]"}
    assert "by zero" in last.caption
    assert "by zero" not in explainer.summary


def test_an_error_that_is_caught_is_only_a_step():
    def careful():
        with contextlib.suppress(ValueError):
            int("five")
        return 1

    explainer = run(careful)
    assert ('int("five")', "raises a ValueError.") in told(explainer)
    assert explainer.summary == "careful returns 1."


def test_a_call_that_does_not_fit_is_the_only_frame():
    (only,) = run(step).frames
    assert "TypeError" in only.caption
    assert "piles" in only.caption


def test_calling_the_function_too_early_is_explained():
    with pytest.raises(ValueError, match=r"was given \[2, 1\].*without calling it"):
        run(step([3]))


def test_exit_ends_only_the_watched_function():
    def leave():
        exit()

    assert run(leave).summary.endswith("ends the program.")


def test_input_is_answered_and_sleeps_are_skipped():
    def main():
        first = input("Piles? ")
        count = int(input("How many piles? "))
        input("Press Enter to go on")
        sleep(3600)
        time.sleep(3600)
        return first, count

    before = builtins.input, time.sleep, sleep, sys.stdout
    explainer = run(main, typed=["20 25"])
    assert explainer.summary == "main returns ('20 25', 4)."
    assert explainer.still.scene.printed == (
        "Piles? 20 25",
        "How many piles? 4",
        "Press Enter to go on",
    )
    assert "watch types '4' for you" in explainer.frames[2].caption
    assert "does not wait" in explainer.frames[4].caption
    assert (builtins.input, time.sleep, sleep, sys.stdout) == before


def test_input_can_end_after_the_typed_lines():
    def total(key):
        return key * sum(map(int, sys.stdin))

    def ask_twice():
        return input(), input()

    assert run(total, key=3, typed=[3, 4, None]).summary == "total returns 21."
    assert run(ask_twice, typed=["3", None]).title == "ask_twice() fails with an EOFError"


SCRIPT = """\
import sys

class Adder:
    def add(self, one, other):
        return one + other

def ask(): return int(input("Number: "))

if __name__ == "__main__":
    total = Adder().add(ask(), ask())
    print(total, sys.argv[1:])
"""


def test_a_script_is_watched_as_python_would_run_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "add_two.py").write_text(SCRIPT)
    before = sys.argv[:], sys.path[:]
    explainer = run("add_two.py", typed=["3", "4"], argv=["x"])
    said = [frame.caption for frame in explainer.frames]
    assert explainer.title == "add_two.py x"
    assert said[:4] == [
        "add_two.py starts.",
        "Line 1 imports a module.",
        "Line 3 defines a class.",
        "Line 7 defines a function.",
    ]
    assert said[-4:] == [
        "add returns 7.",
        "Line 10 sets total to 7.",
        "Line 11 prints.",
        "add_two.py ends.",
    ]
    assert explainer.still.scene.printed == ("Number: 3", "Number: 4", "7 ['x']")
    assert values(explainer.still) == {"total": "7"}
    assert run("add_two.py", typed=["3"]).summary == "Line 7 fails with an EOFError."
    assert (sys.argv, sys.path) == before


def test_a_script_is_read_afresh_and_its_faults_are_named(tmp_path):
    path = tmp_path / "count.py"
    with pytest.raises(ValueError, match=r"There is no .*count\.py"):
        run(path)
    for source, summary in [
        ("n = 1\nprint(n\n", "Line 2 fails with a SyntaxError."),
        ("n = 1\nm = 2\nexit()\n", "Line 3 ends the program."),
        ("raise KeyError\n", "Line 1 fails with a KeyError."),
    ]:
        path.write_text(source)
        caption, scene = run(path).still
        assert (caption, scene.code[scene.lines[0]]) == (summary, source.splitlines()[-1])
    with pytest.raises(ValueError, match="only typed= and argv="):
        run(path, 3)


def test_a_lambda_leads_into_a_method():
    class Account:
        def deposit(self, amount):
            self.balance = amount

    account = Account()
    explainer = run(lambda: account.deposit(5))
    assert ("self.balance = amount", "sets self to <Account balance=5>.") in told(explainer)
    assert account.balance == 5


def test_a_function_without_source_still_shows_its_variables():
    names = {}
    exec("def double(n):\n    n *= 2\n    return n", names)
    assert [frame.caption for frame in run(names["double"], 2).frames] == [
        "double starts, with n = 2.",
        "Line 2 sets n to 4.",
        "double returns 4.",
    ]


def test_values_are_written_the_same_on_every_run():
    class Broken:
        def __repr__(self):
            raise RuntimeError

    title = run(lambda *_: None, object(), {"b", "a"}, {"b": 1, "a": 2}, Broken()).title
    assert title == "lambda(<object object>, {'a', 'b'}, {'b': 1, 'a': 2}, <Broken instance>)"


def under_bare_excepts():
    while True:
        try:
            while True:
                try:  # noqa: SIM105
                    step([1])
                except:  # noqa: E722
                    pass
        except:  # noqa: E722
            continue


def keeping_its_errors():
    errors = []
    while True:
        try:
            with contextlib.suppress(BaseException):
                play([44])
        except BaseException as error:
            errors.append(error)


def on_one_line():
    while True: pass  # noqa: E701  # fmt: skip


def in_a_comprehension():
    return [n for n in itertools.count() if n < 0]


def printing():
    while True:
        print("again", end="")


def asking():
    while input("Password: ") != "open":
        pass


def doubling():
    piles = [1]
    while True:
        piles += piles


def squaring():
    n = 2
    while True:
        n *= n


def recursing():
    recursing()


@pytest.mark.parametrize(
    ("endless", "why"),
    [
        (under_bare_excepts, "steps"),
        (keeping_its_errors, "steps"),
        (on_one_line, "steps"),
        (in_a_comprehension, "steps"),
        (printing, "steps"),
        (asking, "steps"),
        (doubling, "piles grow too large"),
        (squaring, "n grow too large"),
        (recursing, "400 calls deep"),
    ],
)
def test_what_never_ends_is_stopped(impatient, endless, why):
    earlier = sys.gettrace()
    explainer = run(endless)
    assert explainer.title.endswith("did not finish")
    assert why in explainer.frames[-1].caption
    assert len(explainer.frames) <= narrator.FRAMES_IN_FULL + 2
    assert sys.gettrace() is earlier


def test_the_endless_loop_is_the_one_pointed_at():
    explainer = run(play, [44])
    assert told(explainer)[-1][0] == "while sorted(piles) != GOAL:"
    assert "more than 50,000 steps" in explainer.summary


@pytest.mark.parametrize("limit", range(1900, 2000, 20))
def test_a_busy_loop_that_ends_is_not_blamed(monkeypatch, limit):
    def keep_empty_piles(piles):
        while piles != GOAL:
            for index in range(len(piles)):
                piles[index] -= 1
            piles.append(len(piles))

    monkeypatch.setattr(tracer, "MAX_STEPS", limit)
    assert told(run(keep_empty_piles, [1] * 45))[-1][0] == "while piles != GOAL:"


def test_slow_code_is_stopped_by_the_clock(monkeypatch):
    monkeypatch.setattr(tracer, "MAX_SECONDS", -1)
    assert "seconds, so watch stopped it" in run(play, [44]).summary


def test_a_fault_in_watch_is_not_shown_as_the_learners(monkeypatch):
    monkeypatch.setattr(narrator.Narrator, "returned", None)
    with pytest.raises(TypeError):
        run(step, [2])


def test_an_interrupt_reaches_the_user():
    def interrupted():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(interrupted)


@pytest.mark.parametrize("function", [functools.partial(step, [2]), step, under_bare_excepts])
def test_a_debuggers_trace_function_is_put_back(impatient, function):
    def debugger(frame, event, argument):
        return None

    earlier = sys.gettrace()
    sys.settrace(debugger)
    try:
        run(function)
        assert sys.gettrace() is debugger
    finally:
        sys.settrace(earlier)


def test_a_stopped_function_leaves_no_exception_behind():
    run(keeping_its_errors)
    assert sys.exc_info() == (None, None, None)


def test_watch_types_what_marking_types():
    def main():
        goes_on = input("Go on? (y/n)")
        count = int(input("?"))
        return goes_on, count, input("Your name:")

    with Limits({}, exercise_set("bulgarian").run_settings) as limits:
        marked, _ = limits.run(main)
    assert run(main).summary == f"main returns {marked}." == "main returns ('y', 4, 'Ada')."
