import ast
import json
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cogito_edu
from cogito_edu.decoding import OF_CODE, encoding_of
from cogito_edu.running.messages import Cell
from cogito_edu.submission import reading
from cogito_edu.submission.reading import Unreadable, read_cells
from tests.grading.handing_in import PDF, notebook, zipped

SCRIPT = "# Zoë’s answer\ndef step(piles):\n    return piles\n"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


def python(source):
    (cell,) = read_cells(notebook(source).encode(), "a.ipynb")
    return cell.source


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_encodings_and_line_ends_make_no_difference(encoding, newline):
    assert read_cells(SCRIPT.replace("\n", newline).encode(encoding), "a.py") == [Cell(0, SCRIPT)]
    saved = notebook(SCRIPT.replace("\n", newline)).replace("\n", newline).encode(encoding)
    assert read_cells(saved, "a.ipynb") == [Cell(1, SCRIPT)]


@pytest.mark.parametrize("saved_as", ["koi8-r", "utf-8", "utf-16"])
def test_a_declared_encoding_counts_unless_the_file_was_saved_in_unicode_since(saved_as):
    script = "# coding: koi8-r\nЖЮЯ = 45\n"
    assert read_cells(script.encode(saved_as), "a.py") == [Cell(0, script)]


@pytest.mark.parametrize("name", ["a.ipynb.txt", "a.ipynb.json", "A.IPYNB", "a.py", "homework"])
def test_a_file_is_known_by_its_content(name):
    assert read_cells(notebook(SCRIPT).encode(), name) == [Cell(1, SCRIPT)]
    assert read_cells(SCRIPT.encode(), name) == [Cell(0, SCRIPT)]


@pytest.mark.parametrize(
    "script", ["x = 1\n", 'print("\x1b[2J\x07")', "x = '<meta charset=windows-1252> é'", "é = '~{'"]
)
def test_ascii_and_utf_8_are_never_taken_for_anything_else(script):
    assert encoding_of(script.encode(), OF_CODE) == "utf-8"


def test_cells_are_numbered_among_all_and_only_code_is_kept():
    cells = [
        {"cell_type": "markdown", "source": "x = 0"},
        {"cell_type": "code", "source": "x = 1", "metadata": {"colab": {}}},
        {"cell_type": "raw", "source": ["x = 2"]},
        {"cell_type": "code", "source": [], "outputs": [{"output_type": "stream", "text": "x"}]},
    ]
    saved = json.dumps({"nbformat": 4, "cells": cells}).encode()
    assert read_cells(saved, "a.ipynb") == [Cell(2, "x = 1"), Cell(4, "")]


@pytest.mark.parametrize("lines", [["x = 1\n", "y = 2"], ["x = 1", "y = 2"], "x = 1\ny = 2"])
def test_older_notebook_formats(lines):
    cells = [{"cell_type": "heading", "source": "A"}, {"cell_type": "code", "input": lines}]
    saved = json.dumps({"metadata": {}, "nbformat": 3, "worksheets": [{"cells": cells}]})
    assert read_cells(saved.encode(), "a.ipynb") == [Cell(2, "x = 1\ny = 2")]


@pytest.mark.parametrize(
    ("source", "plain"),
    [
        ("%matplotlib inline\nx = 1", "x = 1"),
        ("!pip install \\\n  numpy\nx = 1", "x = 1"),
        ("pip install numpy\nx = 1", "x = 1"),
        ("!echo it's (\nx = 1", "x = 1"),
        ("step?\n?step\nx = 1", "x = 1"),
        ("files = !ls\nx = 1", "x = 1"),
        ("%%time\nx = 1", "x = 1"),
        ("\n%%capture out\nx = 1", "x = 1"),
        ("%%writefile mine.py\nx = 1", "x = 1"),
        ("%%bash\nx=1", ""),
        ("%time x = f(1,\n  2)", "x = f(1, 2)"),
        ("x = %time f()", "x = f()"),
        ("if colab:\n    !pip install kit\nx = 1", "if colab: pass\nx = 1"),
        ("  x = 1\n  if x:\n      y = 2", "x = 1\nif x: y = 2"),
        (">>> def f():\n...     return 1", "def f(): return 1"),
    ],
)
def test_ipython_becomes_python_on_the_same_lines(source, plain):
    assert ast.dump(ast.parse(python(source))) == ast.dump(ast.parse(plain))
    assert python(source).count("\n") == source.count("\n")


@pytest.mark.parametrize(
    "source",
    [
        "x = (7\n% 2\n!= 0)",
        "x = 7 \\\n% 2",
        "s = '''\n%time\n!ls\nwhy?\n'''",
        's = "\\\n!ls"  # (\nt = r"\\""',
        "  # an indented comment\nx = 1",
        "pip = 1\nx = '%d' % pip  # why?",
    ],
)
def test_what_only_looks_like_a_magic_is_left(source):
    ast.parse(source)
    assert python(source) == source


def test_the_kits_own_source_comes_through_unchanged():
    sources = list(Path(cogito_edu.__file__).parent.rglob("*.py"))
    assert sources
    for path in sources:
        if source := path.read_text(encoding="utf-8"):
            assert python(source) == source, path


@given(st.text("%!?=#'\"\\\n ()x>.", max_size=40))
def test_lines_are_never_gained_or_lost(source):
    assert python(source).count("\n") == source.count("\n")


@pytest.mark.parametrize(
    ("data", "name", "code", "cause"),
    [
        (b"", "a.ipynb", "empty-file", "is empty"),
        (b"\xef\xbb\xbf \r\n", "a.py", "empty-file", "is empty"),
        (PDF, "a.ipynb", "not-python", "a PDF"),
        (zipped({"word/document.xml": ""}), "a.docx", "not-python", "Word"),
        (b"{\\rtf1 def step", "a.py", "not-python", "rich-text"),
        (b"<!DOCTYPE html>\nx = 1", "a.ipynb", "not-python", "web page"),
        (bytes(range(256)), "a.py", "not-python", "not a text file"),
        (b"Sorry, I was ill.", "a.txt", "not-python", "neither"),
        (notebook(SCRIPT).encode()[:150], "a.ipynb", "damaged-notebook", "cut off"),
        (notebook(SCRIPT).encode("utf-16")[:301], "a.ipynb", "damaged-notebook", "cut off"),
        (b'{"cells": [\n<<<<<<< HEAD\n]\n}', "a.ipynb", "damaged-notebook", "line 2"),
        (b'{"cells": [],}', "a.ipynb", "damaged-notebook", "is damaged"),
        (b'{"cells": [{"cell_type": "Code"}]}', "a.ipynb", "damaged-notebook", "does not hold"),
        (b'{"cells": [3]}', "a.ipynb", "damaged-notebook", "does not hold"),
        (b"[" * 100_000, "a.ipynb", "damaged-notebook", "a.ipynb"),
        (b"x = 1\n" * 200_000, "a.py", "too-large", "characters of code"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_says_why(data, name, code, cause):
    with pytest.raises(Unreadable, match=cause) as refusal:
        read_cells(data, name)
    assert refusal.value.code == code


def test_outputs_count_towards_the_files_limit_only(monkeypatch):
    output = {"output_type": "stream", "text": ["[45]\n"] * 300_000}
    saved = notebook(SCRIPT, outputs=[output]).encode()
    tracemalloc.start()
    assert read_cells(saved, "a.ipynb") == [Cell(1, SCRIPT)]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < len(saved)
    with pytest.raises(Unreadable, match="cut off"):
        read_cells(saved[:-1000], "a.ipynb")
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", len(saved) - 1)
    with pytest.raises(Unreadable, match="Clear its outputs"):
        read_cells(saved, "a.ipynb")


@given(st.binary(max_size=60), st.sampled_from(["a.py", "a.ipynb"]))
def test_any_bytes_give_cells_or_a_cause(data, name):
    try:
        told = read_cells(data, name)[0].source.encode()
    except Unreadable as refusal:
        told = str(refusal)
    assert told
