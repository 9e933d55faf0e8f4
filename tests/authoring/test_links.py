"""No page of a handout points to a file that the handout lacks."""

import re

import nbformat
import pytest

from cogito_edu.authoring.handout import assignment, handout_files
from cogito_edu.authoring.links import without_dead_links


def mended(text, id="one"):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(text, id=id)])
    content = without_dead_links("notebooks/n.ipynb", nbformat.writes(notebook).encode(), {"b.py"})
    return [cell.source for cell in nbformat.reads(content.decode(), 4).cells]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("One. See [a](a.ipynb#top) too. Three.", ["One. Three."]),
        ("[A](a.ipynb) is first. [B](../b.py) is next.", ["[B](../b.py) is next."]),
        ("*An hour. It follows [1. A](a.ipynb).*\n\nGo.", ["*An hour.*\n\nGo."]),
        ("Finished early? [More](a.ipynb) is harder.", []),
        ("**Try next:** [a](a.ipynb). Or rest.", ["**Try next:** Or rest."]),
        ("**Try next:** [a](a.ipynb). Or [c](c.ipynb).", []),
    ],
)
def test_a_sentence_goes_with_its_dead_link(text, left):
    assert mended(text) == left


def test_a_statement_loses_only_the_link_and_what_is_no_dead_link_stays():
    text = "[a](a.ipynb#top) [b](../b.py) [c](https://example.org) `rules[0](piles)` ![d](d.png)"
    assert mended(text, id="statement-f") == [text.replace("[a](a.ipynb#top)", "a")]


@pytest.mark.parametrize(
    ("set", "absent"),
    [
        ("bulgarian", "Going further|Further exercises|The whole program]"),
        ("program", "the exercises"),
    ],
)
def test_no_page_names_another_sets_file(set, absent):
    pages = {p: c for p, c in handout_files(assignment(set)).items() if p.endswith(".ipynb")}
    assert len(pages) > 5
    assert [path for path, page in pages.items() if re.search(absent, page.decode())] == []
