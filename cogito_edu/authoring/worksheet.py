"""The file that students fill in, made from a set."""

import json
import re
import textwrap
from collections.abc import Iterator

from nbformat import NotebookNode, v4

from cogito_edu import materials
from cogito_edu.authoring.markdown import escape_statement, escape_title
from cogito_edu.authoring.notebooks import ANY_PYTHON
from cogito_edu.marking.comparing import PRINTED
from cogito_edu.marking.exercise import Exercise
from cogito_edu.marking.exercise_files import is_own
from cogito_edu.marking.findings import tidy
from cogito_edu.marking.sets import ExerciseSet
from cogito_edu.marking.stand_ins import given_code
from cogito_edu.marking.style import in_words
from cogito_edu.words import counted, first_few, listed

_HOW = """\
1. Write each answer in its cell, and run that cell with **Shift+Enter**. In a function, replace \
`pass`, and keep its indent.
2. Run the cell below it. If something is wrong, it shows the simplest example, and any hints.
3. Change your answer, and run **both** cells again. Check as often as you like.

Where a part asks you to **return** something, printing it instead earns four fifths of the points.

Run the code above the first part now, and again whenever you reopen the notebook."""
_BY_A_PERSON = "A person marks this part. If it asks for words, write them in the next cell."
_WRITE_HERE = "**For `{}`:** double-click here to write."
_IN_CODE = "A person marks this part. Run your code in the next cell, and save what it shows."
_CODE_HERE = "# For `{}`: write your code here."
_HAND_IN = """\
## Before you hand in

A notebook remembers every cell you have run, even one that you have since changed or deleted. The \
grader sees only the saved file. So **save** (Ctrl+S, or ⌘S on a Mac) and then run the last cell: \
it marks this notebook's saved file.

Then hand in that file. To get a copy, choose **File → Download**."""
_CRITERIA = re.compile(r"# (?P<part>\w+), [\d.]+ points\n(?P<criteria>(#  .*\n)+)")
_FITS_IN_AN_ID = re.compile(r"[\w-]{1,50}", re.ASCII)  # an id has at most 64, with its prefix
_TRIES_MORE = "# The grader tries more cases than these checks do, so be right for any input.\n"


def notebook(exercises: ExerciseSet, data_file: str) -> NotebookNode:
    """Make the students' notebook. Its checks read the cases from `data_file`, beside it."""
    set_argument = f"set={json.dumps(data_file, ensure_ascii=False)}"
    total = tidy(sum(exercises.points.values()))
    size = f"{counted(len(exercises.parts), 'part')}{f', {total} points in all' if total else ''}."
    imports = "from cogito_edu import check, check_file, watch"
    if any("`random." in part.statement for part in exercises.parts.values()):
        imports = f"import random\n\n{imports}"
    cells = [
        _locked_text("title", f"# {escape_title(exercises.title)}\n\n{size}\n\n{_HOW}"),
        v4.new_code_cell(imports, id="imports"),
    ]
    if given := given_code(exercises):
        comment = "# Given to you: your answers may call these."
        cells.append(v4.new_code_cell(f"{comment}\n{given}", id="given"))
    for name, part in exercises.parts.items():
        id = id_of(exercises, name)
        cells.append(_locked_text(f"statement-{id}", statement(exercises, name)))
        if isinstance(part, Exercise):
            cells.append(v4.new_code_cell(answer_cell(part), id=f"answer-{id}"))
            answer = name if part.is_function else json.dumps(name, ensure_ascii=False)
            cells.append(v4.new_code_cell(f"check({answer}, {set_argument})", id=f"check-{id}"))
        elif name in exercises.settings.in_code:
            cells.append(v4.new_code_cell(_CODE_HERE.format(name), id=f"answer-{id}"))
        else:
            cells.append(v4.new_markdown_cell(_WRITE_HERE.format(name), id=f"answer-{id}"))
    if exercises.exercises:
        cells.append(_locked_text("progress-text", "## Your marks so far"))
        cells.append(v4.new_code_cell(f"check({set_argument})", id="progress"))
        own = filter(is_own, exercises.exercises.values())
        hides = any(case.hidden for each in own for case in each.cases.drawn(0).cases)
        more = _TRIES_MORE if hides else ""
        cells.append(_locked_text("hand-in-text", _HAND_IN))
        cells.append(v4.new_code_cell(f"{more}check_file({set_argument})", id="hand-in"))
    made: NotebookNode = v4.new_notebook(cells=cells, metadata=ANY_PYTHON)
    return made


def answer_cell(exercise: Exercise) -> str:
    return (
        f"%%writefile {exercise.name}.py\n{exercise.stub}" if exercise.is_script else exercise.stub
    )


def script(published: str, exercises: ExerciseSet, data_file: str) -> str:
    """Put this set's title and points into the opening comment of a bundled set's script."""

    def rescaled(block: re.Match[str]) -> str:
        points = exercises.points[block["part"]]
        shares = iter(exercises.parts[block["part"]].scaled(points))
        lines = re.sub(r"(?m)^# +\d+", lambda _: f"# {next(shares).points:>4}", block["criteria"])
        return f"# {block['part']}, {points} points\n{lines}"

    text = _CRITERIA.sub(rescaled, published)
    end = max(block.end() for block in _CRITERIA.finditer(text))
    for name, description in reversed(exercises.settings.by_person.items()):
        words = textwrap.indent(
            textwrap.fill(f"A person marks this. {description}", 90), "#       "
        )
        text = f"{text[:end]}# {name}, {exercises.points[name]} points\n{words}\n{text[end:]}"
    text = re.sub(r'set="\w+"', lambda _: f"set={json.dumps(data_file, ensure_ascii=False)}", text)
    return f"# {exercises.title}\n" + text.partition("\n")[2]


def statement(exercises: ExerciseSet, name: str) -> str:
    """Return the Markdown that introduces a part: its heading, its task and its points."""
    part, points = exercises.parts[name], exercises.points[name]
    heading = f"### Part {list(exercises.parts).index(name) + 1}."
    if not isinstance(part, Exercise):
        how = _IN_CODE if name in exercises.settings.in_code else _BY_A_PERSON
        worth = f"**{points} points.** {how}"
        return f"{heading} {escape_title(name)}\n\n{escape_statement(part.statement)}\n\n{worth}"
    if is_own(part):
        blocks = [f"{heading} {escape_title(part.title) or f'`{name}`'}"]
        blocks += [escape_statement(part.statement) or f"Write `{name}`."]
        blocks += _notes_on_options(part)
    else:
        blocks = [f"{heading} {part.title}", part.statement.strip()]
    if points:
        blocks.append(f"**How the {points} points are given**{_lesson_link(exercises, part)}")
        blocks.append("\n".join(f"- **{c.points}** · {c.text}" for c in part.scaled(points)))
    return "\n\n".join(blocks)


def _notes_on_options(exercise: Exercise) -> Iterator[str]:
    """Yield a sentence for each option of the exercise that a student needs to know about."""
    file = f"{exercise.name}.py"
    if exercise.is_tests:
        yield f"Running the cell saves it as `{file}`. Begin each test function's name with `test`."
    elif exercise.is_script:
        yield f"Running the cell saves it as `{file}`. To try it, run `%run {file}` in a new cell."
    if PRINTED in exercise.options.aspects and any(case.typed for case in exercise.cases.first):
        yield "Put any prompt inside `input(…)`, as all that you print is part of your answer."
    if exercise.uses:
        verb = "copy or import" if exercise.is_script else "call"
        yield f"You may {verb} {listed([f'`{each}`' for each in exercise.uses])}."
    names = exercise.run_settings.forbidden.names if exercise.run_settings.forbidden else ()
    if names := [f"`{n.partition(':')[2]}`" for n in names if not n.startswith("cogito_edu")]:
        yield f"Do not call {first_few(names)}."
    if exercise.style.required:
        yield f"Use {listed([*map(in_words, exercise.style.required)])}."
    yield from (f"Do not use {in_words(each)}." for each in exercise.style.forbidden)


def id_of(exercises: ExerciseSet, name: str) -> str:
    """Return the name that a part has in its cells' ids. An id allows few characters."""
    return (
        name if _FITS_IN_AN_ID.fullmatch(name) else f"part-{list(exercises.parts).index(name) + 1}"
    )


def _lesson_link(exercises: ExerciseSet, part: Exercise) -> str:
    if part.lesson not in (materials.lessons() if exercises.lessons is None else exercises.lessons):
        return ""
    number = part.lesson.partition("-")[0].lstrip("0")
    return f" (stuck? see [lesson {number}](../notebooks/{part.lesson}.ipynb))"


def _locked_text(id: str, text: str) -> NotebookNode:
    """Make a Markdown cell that cannot be edited, which tells it from a student's own."""
    cell: NotebookNode = v4.new_markdown_cell(text, id=id, metadata={"editable": False})
    return cell
