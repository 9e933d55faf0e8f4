"""The screen as HTML. The templates escape all that a student or a marker wrote."""

import hashlib
import re
from collections import Counter
from datetime import datetime
from typing import Any

from markupsafe import escape

from cogito_edu.grading.records.folder import ResultsFolder
from cogito_edu.grading.records.results import UNMARKED, Result, Results
from cogito_edu.grading.records.store import StoreKey
from cogito_edu.grading.reports import pages
from cogito_edu.screen.navigation import Place
from cogito_edu.screen.tasks import Tasks

ITEM_KEYS = "123456789bdgijlortvxyz"  # the other letters are commands
_SHORTEST_ID = 3  # that is hidden: a shorter one would hide the numbers in their code


def render(
    folder: ResultsFolder,
    tasks: Tasks,
    place: Place,
    written: Results | None,
    answer_id: str | None,
) -> dict[str, Any]:
    """The `screen` as HTML, and the `answer` inside it unless the browser has that already."""
    result, part, marks = tasks.results[place.student], place.part, tasks.marks
    key = StoreKey("mark", *place.task)
    current = marks.marks(result, part)
    everyone = tasks.results.values()
    names = {each.student: each.name or each.student for each in everyone}
    context = {
        "folder": folder,
        "kept": folder.kept,
        "tasks": tasks,
        "place": place,
        "result": result,
        "part": part,
        "names": tasks.aliases if place.hides_names else names,
        "listed": place.listed(tasks),
        "left": Counter(part for each in everyone for part in each.waiting),
        "mark": result.override.marks.get(part),
        "applied": current[0][0].value.items if current else (),
        "conflicting": current if len(current) > 1 else (),
        "history": marks.history.get(key, ()),
        "uses": marks.uses(part),
        "counts_up": marks.value(StoreKey("counts-up", part)),
        "adjust": marks.value(StoreKey("adjust", place.student)) or "",
        "is_written": folder.is_up_to_date(everyone),
        "written": written,
        "local_time": _local_time,
        "ITEM_KEYS": ITEM_KEYS,
        "UNMARKED": UNMARKED,
    }
    templates = pages.templates(__package__)
    answer = templates.get_template("answer.html").render(context)
    answer = _without_names(answer, result) if place.hides_names else answer
    id = hashlib.sha256(ascii((place.task, answer)).encode()).hexdigest()
    screen = templates.get_template("screen.html").render(context)
    return {"screen": screen, "answerId": id} | ({} if id == answer_id else {"answer": answer})


def _without_names(html: str, result: Result) -> str:
    """Hide the student's name, id and file names in the text of a page, but not in its markup."""
    own = [cell.name.partition(", ")[0] for cell in result.cells]  # as the student named them
    own = [name for name in dict.fromkeys(own) if name.endswith((".py", ".ipynb"))]
    files = filter(None, [result.file, *result.other_files, *result.earlier_attempts, *own])
    hidden = {
        str(escape(name)): f"file {number}"
        for number, file in enumerate(files, 1)
        for name in (file, file.rpartition("/")[2])
    }
    # In small letters, a name such as Max would hide code.
    words = re.findall(r"\w\w+", result.name)
    if len(result.student) >= _SHORTEST_ID:
        words.append(result.student)
    forms = {form for word in words for form in (word, word.title(), word.upper())}
    hidden = dict.fromkeys(map(escape, forms), "…") | hidden
    names = "|".join(map(re.escape, sorted(hidden, key=len, reverse=True))) or "(?!)"
    pattern = rf"<[^>]*>|(?<![\w&#])({names})(?!\w)"
    return re.sub(pattern, lambda found: hidden[found[1]] if found[1] else found[0], html)


def _local_time(when: str) -> str:
    return f"{datetime.fromisoformat(when).astimezone():%d %b, %H:%M}".lstrip("0") if when else ""
