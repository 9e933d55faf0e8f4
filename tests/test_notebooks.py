"""What nbval cannot see: that the saved notebooks are whole, linked, and fair to a beginner."""

import ast
import builtins
import json
import re
import sys

import nbformat
import pytest

import cogito_edu
from cogito_edu import bulgarian, quiz
from cogito_edu.explain.playthrough import Playthrough
from cogito_edu.materials import NOTEBOOKS, ROOT, SOLUTIONS, WIDGET_VIEW

ALL = sorted(NOTEBOOKS.glob("*.ipynb"))
LESSONS = sorted(NOTEBOOKS.glob("0[1-9]*.ipynb"))
START = NOTEBOOKS / "00-start.ipynb"
MAX_BYTES = 400_000

TAUGHT_IN = {ast.FunctionDef: 4, ast.If: 4, ast.Subscript: 4, ast.Compare: 4, ast.BoolOp: 4}
TAUGHT_IN |= {ast.Assert: 4, ast.For: 5, ast.While: 5, ast.Import: 6, ast.Slice: 9}
NEVER_TAUGHT = (
    *(ast.comprehension, ast.Lambda, ast.JoinedStr, ast.AugAssign, ast.IfExp),
    *(ast.Dict, ast.Set, ast.Starred, ast.Try, ast.With, ast.ClassDef, ast.Break),
)


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=[path.stem for path in paths])


def cells(path, kind):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


def prose(path):
    return "\n".join(cell.source for cell in cells(path, "markdown"))


def links(path):
    return re.findall(r"\]\((?!https?:)([^)#]+)", prose(path))


def shown(path):
    """The text of every saved output."""
    outputs = [output for cell in cells(path, "code") for output in cell.outputs]
    return "\n".join(output.get("text") or output.data["text/plain"] for output in outputs)


def is_folded(cell):
    return cell.metadata.get("jupyter", {}).get("source_hidden", False)


def nodes(sources):
    return [node for source in sources for node in ast.walk(ast.parse(source))]


@each(ALL)
def test_every_cell_was_run_in_order(path):
    """nbval passes a cell that has no execution count, whatever it prints."""
    counts = [cell.execution_count for cell in cells(path, "code")]
    assert counts == list(range(1, len(counts) + 1))


@each(ALL)
def test_a_notebook_is_small_and_keeps_nothing_of_its_run(path):
    text = path.read_text(encoding="utf-8")
    assert len(text.encode()) < MAX_BYTES
    nbformat.validate(json.loads(text))
    leftovers = [WIDGET_VIEW, '"execution"', '"stderr"', '"traceback"', 'image/svg+xml":', "<svg"]
    leftovers += [json.dumps(str(place))[1:-1] + "/" for place in (ROOT, sys.prefix)]
    assert [leftover for leftover in leftovers if leftover in text] == []


@each(ALL)
def test_links_lead_to_files_that_a_student_has(path):
    targets = [(path.parent / link).resolve() for link in links(path)]
    assert [target for target in targets if not target.is_file()] == []
    assert {target.parent.name for target in targets} <= {"notebooks", "exercises"}


def test_the_start_page_links_everything_in_order():
    assert len(LESSONS) == 10
    remaining = iter(links(START))
    assert all(path.name in remaining for path in ALL[1:])
    assert {"../exercises/bulgarian.ipynb", "../exercises/further.ipynb"} <= set(links(START))


@each(LESSONS)
def test_a_lesson_opens_with_a_task_asks_for_predictions_and_leads_on(path):
    opening, first, *_ = nbformat.read(path, 4).cells
    assert len(opening.source.split()) < 80
    assert first.cell_type == "code"
    predictions = [cell for cell in cells(path, "code") if "quiz." in cell.source]
    assert len(predictions) >= 3
    assert "## What you can do now" in prose(path)
    assert {following.name for following in LESSONS[LESSONS.index(path) + 1 :][:1]} <= set(
        links(path)
    )


@each([START, *LESSONS])
def test_the_numbers_in_the_prose_are_in_the_cells(path):
    text = re.sub(r"### Task.*\n\n.*", "", prose(path))  # each statement is its exercise's
    text = re.sub(r"(\d+ to )?\d+ minutes|\]\(.*?\)|`.+?`|\d+[♠♥♦♣]", "", text)
    said = {number.replace(",", "") for number in re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", text)}
    code = "\n".join(cell.source for cell in cells(path, "code"))
    computed = re.findall(r"\d+(?:\.\d+)?", code + shown(path))
    assert {number for number in said if float(number) > 10} <= set(computed)


@each(LESSONS[2:])
def test_no_syntax_is_shown_before_it_is_taught(path):
    lesson = int(path.name[:2])
    for node in nodes(cell.source for cell in cells(path, "code") if not is_folded(cell)):
        assert not isinstance(node, NEVER_TAUGHT), ast.unparse(node)
        assert TAUGHT_IN.get(type(node), 0) <= lesson, ast.unparse(node)
        is_list_of_lists = isinstance(node, ast.List) and "[[" in ast.unparse(node)
        assert not is_list_of_lists or path == LESSONS[-1], ast.unparse(node)


def test_a_cell_only_names_its_question_and_each_is_asked_once():
    asking = [cell for path in ALL for cell in cells(path, "code") if "quiz." in cell.source]
    names = [re.search(r'^quiz\.ask\("(.*)"\)\Z', cell.source, re.M)[1] for cell in asking]
    assert sorted(names) == sorted(quiz.QUESTIONS)


@each(LESSONS[2:])
def test_no_secret_rests_on_folding(path):
    """Other front ends show what is folded. A telling output is not saved at all."""
    for cell in cells(path, "code"):
        assert "jupyter" not in cell.metadata
        assert not (cell.outputs and "spoiler" in cell.metadata.get("tags", ()))


def test_no_board_names_the_final_position_before_the_surprise():
    before = LESSONS[2].read_text(encoding="utf-8").partition("## The surprise")[0]
    starts = re.findall(r"BulgarianBoard\((\[.*?\])", before)
    assert len(starts) == 2
    for game in map(Playthrough, map(ast.literal_eval, starts)):
        assert not any(map(game.notice, range(6)))
        assert "final" not in game.notice(game.rounds)


def test_the_answers_that_are_too_slow_to_compute_in_a_lesson_are_true():
    dealing = quiz.QUESTIONS["ways to deal"]
    assert f" {round(bulgarian.mean_rounds('handfuls'))} rounds" in dealing.question
    assert dealing.answer == round(bulgarian.mean_rounds("hat"))
    assert [quiz.QUESTIONS["35 cards"].answer] == list(map(len, bulgarian.cycles(35)))


@each(LESSONS[2:7])
def test_the_short_route_needs_no_cogito(path):
    text = "\n".join([prose(path), *(cell.source for cell in cells(path, "code"))])
    assert "cogito" not in text.lower().replace("cogito_edu", "")


def fewest_moves(layout, is_solved):
    layouts = {layout}
    for moves in range(15):
        if any(map(is_solved, layouts)):
            return moves
        layouts = {each.after(move) for each in layouts for move in each.moves()}
    return None


@pytest.mark.parametrize(
    ("path", "promised"), [(LESSONS[0], [3, 6, 2, 11]), (LESSONS[1], [2, 3, 5, 4, 6])]
)
def test_each_puzzle_can_be_solved_in_the_moves_it_promises(path, promised, monkeypatch):
    needed = []

    def board(goal=None, save=None, real=cogito_edu.CogitoBoard, **start):
        made = real(goal=goal, **start)
        if goal:
            needed.append(fewest_moves(made.game.layout, is_solved=goal[1]))
        return made

    monkeypatch.setattr(cogito_edu, "CogitoBoard", board)
    first, *others = cells(path, "code")
    exec(first.source, names := {})
    for cell in others:  # A reader who only plays may skip any cell but the first.
        exec(cell.source, dict(names))
    assert needed == promised


@each([START, *LESSONS])
def test_a_cell_needs_only_the_setup_cells_above_it(path):
    """So a lesson goes on from the middle. A check also needs the cell that it checks."""

    def made(source):
        found = nodes([source])
        names = {
            n.id
            for n in found
            if isinstance(getattr(n, "ctx", None), ast.Store) and hasattr(n, "id")
        }
        names |= {n.name for n in found if isinstance(n, ast.FunctionDef | ast.alias)}
        return names | {n.arg for n in found if isinstance(n, ast.arg)}

    known, previous = {"____", *dir(builtins)}, ""
    for cell in cells(path, "code"):
        source = re.sub(r"(?m)^# (?=assert |for |print\(|\w+\(\)$|    )", "", cell.source)
        used = {node.id for node in nodes([source]) if isinstance(node, ast.Name)}
        checked = made(previous) if source.startswith("check(") else set()
        assert used - known - made(source) - checked == set(), source
        if "setup" in cell.metadata.get("tags", ()):
            known |= made(source)
        previous = source


@pytest.mark.parametrize(
    ("path", "answer"), [(LESSONS[2], "one card from every pile"), (LESSONS[8], "never ends")]
)
def test_an_opening_question_is_not_answered_below_it(path, answer):
    assert answer in prose(path)
    assert answer not in re.sub(r"(?s)<details>.*?</details>", "", prose(path))


def functions(sources):
    return [node for node in nodes(sources) if isinstance(node, ast.FunctionDef)]


def workings(function):
    """Its loops and longer statements, with the names of its variables rubbed out."""
    variables = {node.arg for node in function.args.args} | {
        node.id
        for node in ast.walk(function)
        if isinstance(getattr(node, "ctx", None), ast.Store) and isinstance(node, ast.Name)
    }
    return {
        re.sub(
            r"\w+", lambda word: "_" if word[0] in variables else word[0], ast.unparse(statement)
        )
        for statement in function.body
        if len(list(ast.walk(statement))) > 12
    }


def test_renaming_variables_does_not_disguise_a_solution():
    one, other = functions(
        f"def f({piles}):\n return sorted({piles}) == list(range(1, 10))" for piles in "ab"
    )
    assert workings(one) == workings(other) != set()


@each([START, *LESSONS])
def test_no_exercise_is_given_away(path):
    solved = [cell.source for file in SOLUTIONS.glob("*.ipynb") for cell in cells(file, "code")]
    answers = functions([*solved, (SOLUTIONS / "program.py").read_text(encoding="utf-8")])
    assert {"step", "is_final", "random_piles"} <= {answer.name for answer in answers}
    for function in functions(cell.source for cell in cells(path, "code")):
        for answer in answers:
            assert function.name != answer.name
            assert workings(function) & workings(answer) == set()
    by_hand = sorted(bulgarian.history([20, 5, 1, 9, 10])[2])
    for run in re.findall(r"\d+(?:,? \d+)+", prose(path) + shown(path)):
        assert sorted(map(int, re.findall(r"\d+", run))) != by_hand
