"""The site, under a sub-path of a plain web host, as one student uses it from day to day.

A kernel takes seconds to start, so the tests share one browser profile and few tabs.
"""

import json
import re

import nbformat
import pytest
from playwright.sync_api import expect

from cogito_edu import cogito, grade, materials
from cogito_edu.authoring.site import building, building_python
from cogito_edu.marking.validated_sets import recording, validated_set
from tests.browser import other_browsers
from tests.browser.board import Board, expect_first_screen
from tests.browser.hosting import DATA, EXERCISE, OWN_EXERCISE, Tab
from tests.browser.jupyter import PATIENCE
from tests.marking import kinds

pytestmark = pytest.mark.slow

SOLVED = {
    cell.id: cell.source for cell in nbformat.read(materials.SOLUTIONS / "bulgarian.ipynb", 4).cells
}
WRONG_STEP = "def step(piles):\n    return [size - 1 for size in piles] + [len(piles)]"
WAIT = {"timeout": PATIENCE * 1000}


@pytest.fixture(scope="class")
def starting(profile, host):
    """A first visit, whose Python the host holds back."""
    host.python_may_come.clear()
    tab = Tab(profile, host.site)
    yield tab
    host.python_may_come.set()
    tab.page.close()


@pytest.fixture(scope="class")
def tab(starting, host):
    host.python_may_come.set()
    Board(starting.output(1))  # which waits for Python
    return starting


@pytest.fixture
def connection_down(tab, profile, host, monkeypatch):
    tab.page.locator("body[data-works-offline]").wait_for(state="attached")
    profile.new_cdp_session(tab.page).send("Network.clearBrowserCache")
    monkeypatch.setattr(host, "is_down", True)


def after_one_move():
    layout = cogito.Game(7).layout
    return layout.after(layout.moves()[0])


class TestOneTab:
    def test_while_python_starts_the_page_says_so_and_gives_no_order(self, starting):
        page = starting.page
        expect(page.get_by_text("Python is starting. You can play")).to_be_in_viewport(**WAIT)
        expect(page.locator(".jp-OutputArea img").first).to_be_in_viewport()
        expect(page.get_by_text("Run the cell to play").first).to_be_hidden()

    def test_the_first_screen_is_the_aim_the_board_and_hint(self, tab):
        for size in [{"width": 390, "height": 664}, {"width": 1280, "height": 800}]:
            tab.page.set_viewport_size(size)
            expect_first_screen(Board(tab.output(1)))
            expect(tab.page.get_by_role("button", name="Download")).to_be_hidden()
        assert [error for error in tab.errors if "404" not in error] == []

    def test_the_start_found_its_byte_code_ready(self, tab):
        counting = """import bytecode, marshal, pathlib
published = marshal.loads(pathlib.Path(bytecode.__file__).with_suffix(".bin").read_bytes())
print(len(published), len(marshal.loads(bytecode.gathered())) - len(published))"""
        published, compiled_here = map(int, tab.python(counting).split())
        assert compiled_here < published / 20

    def test_the_link_leads_to_a_board_and_numpy_waits_for_the_first_hint(self, tab, host):
        board = Board(tab.output(1))
        sizes = {path: size for path, size in host.sent if path.startswith("/course/week%201/")}
        assert sum(sizes.values()) < 25e6
        assert not re.search("numpy|matplotlib-|jedi|psutil", " ".join(sizes))
        board.button("Hint").click()
        expect(board.remark).to_contain_text("Put the", **WAIT)
        assert "numpy" in " ".join(dict(host.sent))

    @pytest.mark.usefixtures("connection_down")
    def test_a_game_played_on_a_phone_is_there_next_time_with_the_connection_down(self, tab, host):
        tab.page.set_viewport_size({"width": 390, "height": 800})
        board, layout = Board(tab.output(1)), cogito.Game(7).layout
        move = layout.moves()[0]
        board.card(move.card).tap()
        board.place(move.to).tap()
        board.expect_layout(layout.after(move))
        assert all(0 < x < 390 for x, _ in board.centres().values())
        tab.python("pass")  # which waits until the move has been dealt with
        tab.page.set_viewport_size({"width": 1280, "height": 1000})
        tab.page.goto(host.site)
        Board(tab.output(1)).expect_layout(layout.after(move))

    def test_a_download_carries_the_game_and_its_upload_can_be_undone(self, tab, tmp_path):
        [first, second] = [cogito.Game(7).layout, after_one_move()]
        tab.cell(-1).scroll_into_view_if_needed()
        assert tab.download(tmp_path / "copy.ipynb") == "00-start.ipynb"
        Board(tab.output(1)).button("Undo").click()
        Board(tab.output(1)).expect_layout(first)
        tab.upload(tmp_path / "copy.ipynb")
        expect(Board(tab.output(1)).card(first.moves()[0].card)).to_be_visible()
        expect(Board(tab.output(1)).remark).to_contain_text("Resumed")
        Board(tab.output(1)).expect_layout(second)
        tab.bar.get_by_role("button", name="Undo that").click()
        expect(Board(tab.output(1)).button("Redo")).to_be_enabled()
        Board(tab.output(1)).expect_layout(first)

    def test_a_sets_data_reaches_python_unchanged_until_python_changes_it(self, tab):
        for name, content in DATA.items():
            assert tab.python(f"print(open('../{name}', 'rb').read())") == repr(content)
            tab.python(f"with open('../{name}', 'wb') as file: file.write(b'mine')")
            assert tab.python(f"print(open('../{name}').read())") == "mine"

    def test_what_the_start_put_off_works_when_it_is_needed(self, tab):
        failing = "def mean(sizes):\n    return sum(sizes) / len(sizes)\nmean([])"
        assert re.search(r"--> 2 +return sum.*ZeroDivision", tab.shown_by(tab.add(failing)), re.S)
        assert "mean(sizes)" in tab.shown_by(tab.add("help(mean)"))
        assert tab.python("import urllib.request as u; print(type(u.Request))") == "<class 'type'>"

    def test_a_cell_writes_a_program_that_then_runs(self, tab):
        for number in "12":
            tab.shown_by(tab.add(f"%%writefile greet.py\nprint('hello', {number})"))
            assert tab.shown_by(tab.add("%run greet.py")).strip() == f"hello {number}"

    def test_an_endless_loop_is_stopped_and_the_variables_are_kept(self, tab):
        shown = tab.shown_by(tab.add("turns = 0\nwhile turns != -1:\n    turns += 1"))
        assert re.search(r"Stopped: the loop on line 2 of cell \[\d+].*while turns", shown, re.S)
        assert tab.python("print(turns > 1000)") == "True"

    @pytest.mark.parametrize(
        ("source", "line"),
        [
            ("def f():\n  while True:\n    try: print('more')\n    except: pass\nf()", 2),
            ("import time\nfor n in range(9):\n  while n < 5:\n    time.sleep(5)", 3),
            ("while True:\n  n = 0\n  while n < 9999:\n    n += 1", 1),
            ("piles = [1]\nfor pile in piles:\n  piles.append(sum(range(99)))", 2),
        ],
    )
    def test_the_loop_that_is_named_is_the_endless_one(self, tab, source, line):
        tab.python("from cogito_edu.authoring.site import guard; guard.TIME_LIMIT = 1")
        shown = tab.shown_by(tab.add(source))
        assert f"Stopped: the loop on line {line} " in shown
        assert len(shown) < 20_000

    def test_honest_loops_outlast_the_guards_patience(self, tab):
        tab.python("from cogito_edu.authoring.site import guard; guard.TIME_LIMIT = 1")
        source = """from time import time
end = time() + 2
while time() < end: pass
for game in range(10**12):
    turns = []
    while sorted(turns) != [1] * 9: turns.append(1)
    if time() > end + 2: break
print("finished")"""
        assert tab.shown_by(tab.add(source)).strip() == "finished"

    def test_the_stop_button_stops_any_cell(self, tab):
        index = tab.add("print('begun')\nfor n in range(10**15): pass")
        tab.start(index)
        expect(tab.output(index)).to_contain_text("begun")
        tab.page.get_by_role("button", name="Interrupt the kernel").click()
        expect(tab.output(index).last).to_contain_text("Stopped at line 2")

    def test_the_stop_button_stops_a_cell_that_waits_for_input(self, tab):
        index = tab.add("said = []\nwhile True:\n    said.append(input('Next? '))")
        tab.start(index)
        field = tab.page.locator(
            ".jp-OutputArea-child:not(.jp-OutputArea-stdin-hiding) .jp-Stdin-input"
        )
        field.fill("one")
        field.press("Enter")
        expect(tab.output(index).first).to_contain_text("Next? one")
        expect(field).to_have_value("")
        tab.page.get_by_role("button", name="Interrupt the kernel").click()
        expect(tab.cell(index)).to_contain_text("Stopped at line 3")
        assert tab.shown_by(tab.add("print(said)")).strip() == "['one']"

    def test_links_lead_to_files_and_a_lesson_runs_from_the_middle_and_the_top(self, tab, host):
        lesson = tab.page.get_by_role("link", name="5. Iteration")
        published = f"{host.site}files/"
        expect(lesson).to_have_attribute("href", f"{published}notebooks/05-iteration.ipynb")
        links = tab.page.locator(".jp-MarkdownOutput a:not(.jp-InternalAnchorLink)").all()
        paths = {link.get_attribute("href").removeprefix(published) for link in links}
        assert EXERCISE in paths
        assert [p for p in paths if not (host.folder / "course/week 1/files" / p).is_file()] == []
        lesson.click()
        tab.wait_for("notebooks/05-iteration.ipynb")
        tab.wait_for_kernel()
        middle = next(n for n, c in enumerate(tab.contents().cells) if "def doubled" in c.source)
        tab.shown_by(middle)
        expect(tab.cell(middle).locator(".cogito-widget")).to_be_visible()
        tab.run_all()
        cells = [cell for cell in tab.contents().cells if cell.cell_type == "code"]
        assert all(cell.execution_count for cell in cells)
        failed = [c for c in cells if any(out.output_type == "error" for out in c.outputs)]
        assert [
            c.source for c in failed if "raises-exception" not in c.metadata.get("tags", [])
        ] == []
        expect(tab.page.locator(".jp-NotebookPanel:visible .cogito-widget").first).to_be_visible()

    def test_every_kind_of_exercise_is_checked(self, tab, tmp_path):
        handout = recording(validated_set(kinds.write_set(tmp_path / "hw")))
        files = kinds.FILES | kinds.as_files(kinds.RIGHT)
        setup = f"for name, text in {files}.items():\n    with open(name, 'w') as file:\n"
        tab.shown_by(tab.add(setup + "        file.write(text)"))
        tab.shown_by(tab.add(f"import json\nfrom cogito_edu import check\n{files['work.py']}"))
        marks = f"marks = check(set=json.loads({json.dumps(handout)!r}))"
        shown = tab.shown_by(tab.add(f"{marks}\nprint(marks.score, marks.max_score)"))
        assert shown.split() == [str(30 * len(kinds.PARTS) - 10)] * 2

    @pytest.mark.usefixtures("connection_down")
    def test_with_the_connection_down_an_own_sets_script_file_and_class_are_checked(self, tab):
        tab.turn_to(OWN_EXERCISE)
        tab.run(tab.index("imports"))
        assert re.search(r"Total: 0 of [1-9]", tab.shown_by(tab.index("progress")))
        answers = {
            "add_two": "%%writefile add_two.py\nprint(int(input('a? ')) - int(input('b? ')))",
            "shout": "def shout(path):\n    open('out.txt', 'w').write(open(path).read().upper())",
            "Account": "class Account:\n    def __init__(self, n):\n        self.balance = n\n"
            "    def deposit(self, n):\n        self.balance += n",
        }
        told = {}
        for part, answer in answers.items():
            tab.edit(tab.index(f"answer-{part}"), answer)
            tab.run(tab.index(f"answer-{part}"))
            told[part] = tab.shown_by(tab.index(f"check-{part}"))
        assert re.search(r"add_two: 0 of 5.*Your screen:\s+a\? \d+", told["add_two"], re.DOTALL)
        assert ("5 of 5" in told["shout"], "5 of 5" in told["Account"]) == (True, True)
        tab.wait_until_saved()
        assert "Total: 10 of" in tab.shown_by(tab.index("hand-in"))
        tab.open("notebooks/03-bulgarian-solitaire.ipynb", kernelPreference={"shouldStart": False})

    def test_answers_are_checked_kept_and_downloaded_for_the_same_marks(self, tab, tmp_path):
        tab.turn_to(EXERCISE)
        tab.run(tab.index("imports"))
        answer, check = tab.index("answer-step"), tab.index("check-step")
        for source, verdict in [
            (WRONG_STEP, "empty pile"),
            ("def step(piles):\n    while True:\n        pass", "never ends"),
            (SOLVED["answer-step"], "25 of 25"),
        ]:
            tab.edit(answer, source)
            tab.run(answer)
            assert verdict in tab.shown_by(check)
        assert tab.python("print('still heard')") == "still heard"
        program = (materials.SOLUTIONS / "program.py").read_text(encoding="utf-8")
        tab.python(f"import pathlib; pathlib.Path('program.py').write_text({program!r})")
        assert tab.python("print(check_file('program.py', set='program').score)") == "100"

        tab.edit(tab.index("answer-by_hand"), SOLVED["answer-by_hand"])
        tab.edit(answer, WRONG_STEP)
        tab.wait_until_saved()
        last_cell = tab.shown_by(tab.index("hand-in"))

        tab.close_files()
        tab.open(EXERCISE, kernelPreference={"shouldStart": False})
        assert tab.download(tmp_path / "class/ada.ipynb") == "bulgarian.ipynb"
        nbformat.validate(nbformat.read(tmp_path / "class/ada.ipynb", 4))
        grade(tmp_path / "class", tmp_path / "marks")
        [marks] = json.loads((tmp_path / "marks/results.json").read_bytes())["submissions"]
        assert 5 < marks["score"] < 30
        assert f"Total: {marks['score']} of 100" in last_cell


def test_the_whole_programs_site_opens_on_it_and_on_what_runs_and_checks_it(
    profile, host, tmp_path, monkeypatch
):
    """Built with the default options, but for a CDN that is on the tests' own host."""
    monkeypatch.setattr(building_python, "cdn", lambda: f"{host.site}pyodide/")
    assert building.write_site(host.folder / "program", "program") == []
    tab = Tab(profile, f"{host.url}program/")
    tab.wait_for("exercises/run-program.ipynb")
    editor = tab.page.locator(".jp-FileEditor .cm-content")
    expect(editor).to_be_in_viewport()
    solution = (materials.SOLUTIONS / "program.py").read_text(encoding="utf-8")
    editor.press("ControlOrMeta+a")
    tab.page.keyboard.insert_text(solution)
    tab.wait_until_saved()
    assert tab.download(tmp_path / "mine.py") == "program.py"
    assert (tmp_path / "mine.py").read_text(encoding="utf-8") == solution

    tab.open("exercises/run-program.ipynb")
    last_line = tab.shown_by(tab.index("run")).strip().splitlines()[-1]
    assert sorted(re.findall(r"\d+", last_line)[-9:]) == list("123456789")
    assert "100 of 100" in tab.shown_by(tab.index("check"))
    tab.page.close()


def test_in_firefox_a_move_is_played_and_saved(host):
    if not other_browsers.command_for("firefox", ""):
        pytest.skip("This test needs Firefox on PATH.")
    _, seen = other_browsers.first_visit("firefox", host.folder / "course/week 1")
    [move] = [move for move in cogito.Game(7).layout.moves() if move.to == (1, 4)]
    assert seen == f"{move}; Your work is kept in this browser only.DownloadUpload"
