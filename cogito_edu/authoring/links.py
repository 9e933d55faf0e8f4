"""Fitting notebooks to a handout that holds only some of the kit's files: no link is left dead."""

import posixpath
import re
from collections.abc import Collection
from urllib.parse import quote, unquote

from nbformat import NotebookNode, v4

from cogito_edu.authoring import notebooks
from cogito_edu.authoring.markdown import escape_title
from cogito_edu.materials import START_PAGE

CONTENTS_HEADING = "## The lessons"

_NOTEBOOK = """## How a notebook works

Each box of code is a **cell**. Behind the page runs a copy of Python, called the **kernel**."""

# Code comes first, so that `rules[0](piles)` is not taken for a link.
_CODE_OR_LINK = re.compile(
    r"(?P<ticks>`+)[\s\S]*?(?P=ticks)"
    r"|(?<![!\\])\[(?P<text>[^\]]*)\]\((?![a-z]+:|#)(?P<target>[^)#]+)[^)]*\)"
)
_SENTENCE_SO_FAR = re.compile(r"(?:(?<=\.) |(?<=:\*\*) |^)(?:(?!\. |:\*\* ).)*\Z", re.MULTILINE)
_REST_OF_SENTENCE = re.compile(r".*?(?:[.?](?=[ *]|$)|$)", re.MULTILINE)
_EMPTY_LABEL = re.compile(r"^\*\*Try next:\*\*$", re.MULTILINE)


def without_dead_links(path: str, content: bytes, present: Collection[str]) -> bytes:
    """Remove from the notebook at `path` each sentence that links to a file not `present`.

    A task's statement keeps all its words, and loses only the link.
    """

    def is_dead(match: re.Match[str]) -> bool:
        return bool(match["target"]) and _resolved(match["target"], path) not in present

    notebook = notebooks.from_bytes(content)
    for cell in _markdown_cells(notebook):
        if cell.id.startswith("statement-"):
            text = _CODE_OR_LINK.sub(lambda m: m["text"] if is_dead(m) else m[0], cell.source)
        else:
            text = cell.source
            while dead := next(filter(is_dead, _CODE_OR_LINK.finditer(text)), None):
                text = _without_sentence(text, *dead.span())
        cell.source = text
    notebook.cells = [c for c in notebook.cells if c.cell_type != "markdown" or c.source.strip()]
    return notebooks.to_bytes(notebook)


def _without_sentence(text: str, start: int, end: int) -> str:
    """Remove the sentence around this span, and a question that directly precedes it."""
    before = _SENTENCE_SO_FAR.search(text[:start])
    after = _REST_OF_SENTENCE.match(text, end)
    assert before
    assert after
    rest = text[after.end() :] if before[0].startswith(" ") else text[after.end() :].lstrip(" ")
    return _EMPTY_LABEL.sub("", text[: before.start()] + rest)


def start_page(content: bytes, present: Collection[str], hand_in: str, title: str) -> bytes:
    """Make the start page list only the lessons that are `present`, and the file to hand in."""

    def is_alive(text: str) -> bool:
        targets = filter(None, (match["target"] for match in _CODE_OR_LINK.finditer(text)))
        return all(_resolved(target, START_PAGE) in present for target in targets)

    notebook = notebooks.from_bytes(content)
    for cell in _markdown_cells(notebook):
        before, heading, contents = cell.source.partition(CONTENTS_HEADING)
        blocks = [before.strip()]
        if heading:
            rows = re.findall(r"^\|.*\]\(\d[^)]*\).*", contents, re.MULTILINE)
            if lessons := list(filter(is_alive, rows)):
                introduction = contents.strip().split("\n\n")[0]
                table = "\n".join(["| Lesson | You will |", "|:--|:--|", *lessons])
                blocks += [heading, introduction, table]
            blocks.append(_hand_in_section(hand_in, title))
        cell.source = "\n\n".join(filter(None, blocks))
    notebook.cells = [cell for cell in notebook.cells if cell.source]
    return notebooks.to_bytes(notebook)


def bare_start_page(content: bytes, hand_in: str, title: str) -> bytes:
    """Make the start page of a handout with no lessons: the task, and how a notebook works."""
    notebook = notebooks.from_bytes(content)
    text = "\n".join(cell.source for cell in _markdown_cells(notebook))
    keys = re.search(r"^\| To \|.*(\n\|.*)+", text, re.MULTILINE)  # the table of shortcuts
    assert keys
    blocks = [f"# {escape_title(title)}", _hand_in_section(hand_in, title), _NOTEBOOK, keys[0]]
    notebook.cells = [v4.new_markdown_cell("\n\n".join(blocks), id="start")]
    return notebooks.to_bytes(notebook)


def _hand_in_section(path: str, title: str) -> str:
    target = quote(posixpath.relpath(path, posixpath.dirname(START_PAGE)))
    return f"## What you hand in\n\n[**{escape_title(title)}**]({target})"


def _resolved(target: str, page: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(target)))


def _markdown_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "markdown"]
