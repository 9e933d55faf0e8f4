"""The site, under a sub-path of a plain web host, as one student uses it from day to day.

A kernel takes seconds to start, so the tests share one browser profile and few tabs.
"""

import json
import re
import shutil
import time
from dataclasses import replace

import nbformat
import pytest
from playwright.sync_api import expect

from cogito_edu import cogito, grade, materials
from cogito_edu.authoring.site import building
from tests.browser.board import Board
from tests.browser.hosting import NO_PYODIDE, PYODIDE, Tab, hosting
from tests.browser.jupyter import PATIENCE

pytestmark = pytest.mark.slow

EXERCISE = "exercises/bulgarian.ipynb"
SOLVED = {
    cell.id: cell.source for cell in nbformat.read(materials.SOLUTIONS / "bulgarian.ipynb", 4).cells
}
WRONG_STEP = "def step(piles):\n    return [size - 1 for size in piles] + [len(piles)]"
DATA = '{"2": 2.0, "1": 15511210043330985984000001, "é": NaN}'
WAIT = {"timeout": PATIENCE * 1000}


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    if not PYODIDE.is_dir():
        pytest.skip(NO_PYODIDE)
    folder = tmp_path_factory.mktemp("host")
    given = building.assignment("bulgarian")
    with pytest.MonkeyPatch.context() as patch:
        with_data = replace(given, files={**given.files, "exercises/data.json": DATA.encode()})
        patch.setattr(building, "assignment", lambda _: with_data)
        building.write_site(folder / "course/week 1", "bulgarian", PYODIDE)
    with hosting(folder) as host:
        host.site = f"{host.url}course/week%201/"
        yield host


@pytest.fixture(scope="module")
def profile(browser, host):
    with browser.new_context(viewport={"width": 1280, "height": 1000}, has_touch=True) as profile:
        asked = []
        profile.on("request", lambda request: asked.append(request.url))
        yield profile
        assert [url for url in asked if url.startswith("http") and host.url not in url] == []


@pytest.fixture
def visit(profile, host):
    """Opens a tab at one of the site's files. It is closed after the test."""
    tabs = []

    def visit(path, site=host.site):
        tabs.append(Tab(profile, f"{site}?path={path}"))
        tabs[-1].wait_for(path)
        return tabs[-1]

    yield visit
    for tab in tabs:
        tab.page.close()


@pytest.fixture(scope="class")
def tab(profile, host):
    tab = Tab(profile, host.site)
    yield tab
    tab.page.close()


@pytest.fixture
def without_python(host, monkeypatch):
    """For a test that runs no cell, and need not wait for a kernel."""
    monkeypatch.setattr(host, "withholds_python", True)


class TestPlaying:
    def test_the_link_leads_to_a_board_and_numpy_waits_for_the_first_hint(self, tab, host):
        board = Board(tab.output(1))
        sizes = dict(host.sent)
        assert sum(sizes.values()) < 25e6
        assert not re.search("numpy|matplotlib-|jedi|psutil", " ".join(sizes))
        board.button("Hint").click()
        expect(board.remark).to_contain_text("Put the", **WAIT)
        assert "numpy" in " ".join(dict(host.sent))

    def test_a_game_played_on_a_phone_survives_a_reload(self, tab):
        tab.page.set_viewport_size({"width": 390, "height": 800})
        board, layout = Board(tab.output(1)), cogito.Game(7).layout
        move = layout.moves()[0]
        board.card(move.card).tap()
        board.place(move.to).tap()
        board.expect_layout(layout.after(move))
        assert all(0 < x < 390 for x, _ in board.centres().values())
        tab.python("pass")  # which waits until the move has been dealt with
        tab.page.set_viewport_size({"width": 1280, "height": 1000})
        tab.page.reload()
        Board(tab.output(1)).expect_layout(layout.after(move))

    def test_a_sets_data_reaches_python_unchanged(self, tab):
        assert tab.python("print(open('../exercises/data.json').read())") == DATA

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
        tab.python("from cogito_edu.authoring.site import guard; guard.PATIENCE = 1")
        shown = tab.shown_by(tab.add(source))
        assert f"Stopped: the loop on line {line} " in shown
        assert len(shown) < 20_000

    def test_honest_loops_outlast_the_guards_patience(self, tab):
        tab.python("from cogito_edu.authoring.site import guard; guard.PATIENCE = 1")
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

    def test_a_link_leads_to_a_lesson_that_runs(self, tab):
        tab.page.get_by_role("link", name="5. Iteration").click()
        tab.wait_for("notebooks/05-iteration.ipynb")
        tab.wait_for_kernel()
        tab.run_all()
        cells = [cell for cell in tab.contents().cells if cell.cell_type == "code"]
        assert all(cell.execution_count for cell in cells)
        failed = [c for c in cells if any(out.output_type == "error" for out in c.outputs)]
        assert [
            c.source for c in failed if "raises-exception" not in c.metadata.get("tags", [])
        ] == []
        expect(tab.page.locator(".jp-NotebookPanel:visible .cogito-widget").first).to_be_visible()


def test_answers_are_checked_kept_and_downloaded_for_the_same_marks(
    visit, host, tmp_path, monkeypatch
):
    tab = visit(EXERCISE)
    tab.wait_for_kernel()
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
    tab.page.close()

    monkeypatch.setattr(host, "withholds_python", True)
    assert visit(EXERCISE).download(tmp_path / "class/ada.ipynb") == "bulgarian.ipynb"
    nbformat.validate(nbformat.read(tmp_path / "class/ada.ipynb", 4))
    grade(tmp_path / "class", tmp_path / "marks")
    [marks] = json.loads((tmp_path / "marks/results.json").read_bytes())["submissions"]
    assert 5 < marks["score"] < 30
    assert f"Total: {marks['score']} of 100" in last_cell


@pytest.mark.usefixtures("without_python")
def test_a_correction_arrives_and_no_answer_is_lost(visit, host, monkeypatch):
    tab = visit(EXERCISE)
    tab.edit(tab.index("answer-play"), "# my play")
    tab.edit(tab.index("answer-is_valid"), "# my is_valid")
    tab.add("# my own cell")
    tab.wait_until_saved()
    tab.page.close()

    given = building.assignment("bulgarian")
    notebook = nbformat.reads(given.files[EXERCISE].decode(), 4)
    for cell in notebook.cells:
        if cell.id in {"statement-play", "answer-is_valid", "answer-random_piles"}:
            cell.source += "\n# corrected"
    notebook.cells.insert(1, nbformat.v4.new_markdown_cell("Due on Friday", id="due"))
    corrected = replace(given, files={**given.files, EXERCISE: nbformat.writes(notebook).encode()})
    monkeypatch.setattr(building, "assignment", lambda _: corrected)
    building.write_site(host.folder / "course/week 1", "bulgarian", PYODIDE)

    tab = visit(EXERCISE)
    expect(tab.page.get_by_text("Your teacher has corrected this file")).to_be_visible()
    sources = [cell.source for cell in tab.contents().cells]
    assert sources[1] == "Due on Friday"
    assert sources[-1] == "# my own cell"
    assert sources[tab.index("answer-play")] == "# my play"
    assert sources[tab.index("statement-play")].endswith("# corrected")
    assert sources[tab.index("answer-random_piles")].endswith("# corrected")
    note, mine = sources[tab.index("answer-is_valid") - 1 :][:2]
    assert ("# corrected" in note, mine) == (True, "# my is_valid")
    tab.page.close()
    assert [cell.source for cell in visit(EXERCISE).contents().cells] == sources


@pytest.mark.usefixtures("without_python")
def test_another_site_has_its_own_files_until_a_copy_is_uploaded(visit, host, tmp_path):
    tab = visit(EXERCISE)
    tab.edit(tab.index("answer-main"), "# from week 1")
    tab.wait_until_saved()
    tab.download(tmp_path / "bulgarian (2).ipynb")
    tab.page.close()

    other = shutil.copytree(host.folder / "course/week 1", host.folder / "course/week-2")
    published = other / "files" / EXERCISE
    published.write_bytes(published.read_bytes().replace(b"Part 1.", b"Part one."))
    tab = visit(EXERCISE, f"{host.url}course/week-2/")
    assert "# from week 1" not in str(tab.contents())
    expect(tab.page.get_by_text("Python could not start")).to_be_visible()

    (tmp_path / "not.ipynb").write_text("{}", encoding="utf-8")
    # The last edit's save falls due while the student reads the question.
    tab.page.on("dialog", lambda dialog: (time.sleep(0.4), dialog.accept()))
    for name, told in [("not.ipynb", "nothing was changed"), ("bulgarian (2).ipynb", "corrected")]:
        with tab.page.expect_file_chooser() as chooser:
            tab.page.get_by_role("button", name="Upload", exact=True).click()
        tab.wait_until_saved()
        tab.edit(tab.index("answer-main"), f"# before {name}")
        chooser.value.set_files(tmp_path / name)
        expect(tab.page.locator(".cogito-site-bar")).to_contain_text(told)
    assert "# from week 1" in str(tab.contents())
    assert "Part one." in str(tab.contents())
