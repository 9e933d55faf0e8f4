"""Turning IPython's additions into plain Python, with every line left at its number.

Only lines that begin a statement are touched, and only in forms that Python never allows.
"""

import re

from cogito_edu.running.messages import Cell

# A `%run` line, as IPython spells it in Python. That does nothing when work is marked, but
# `project.py` finds it and puts the file's code before it.
RUN = re.compile(r"""^[ \t]*get_ipython\(\)\.run_line_magic\(.run., .(.*).\)""", re.MULTILINE)

_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*(%%.*)")
_PYTHON_BODY = re.compile(r"%%(time|timeit|capture|prun|debug|python3?|(write)?file .*\.py)\b")
_WRITE_FILE = re.compile(
    r"""\s*%%(?:write)?file[ \t]+(?P<append>-[-\w]+[ \t]+)?["']?(?P<name>.*?)["']?[ \t]*\n"""
)
_RUN_MAGIC = re.compile(r"([ \t]*)%run[ \t]+(.*)")
_TIMED = re.compile(r"([ \t]*(?:\w[\w, ]*=[ \t]*)?)%time[ \t]+(?=[^\s#])")
_MAGIC = re.compile(
    r"""(?P<indent>[ \t]*)
        (?= [%!?]                               # %matplotlib inline, !pip install, ?step
          | \w[\w, ]* = [ \t]* [%!][^=]         # files = !ls
          | [\w.*]+ \?\?? [ \t]*$               # step?
          | (?:pip3?|conda|mamba) [ ]+ (?:un)?install \b
        )
        (?P<line>(?:.*\\\n)*.*\n?)""",
    re.VERBOSE | re.MULTILINE,
)
_PROMPT = re.compile(r"^(?:>>>|\.\.\.)(?: |$)", re.MULTILINE)
_FIRST_INDENT = re.compile(r"^([ \t]*)[^\s#]", re.MULTILINE)
_LEXEME = re.compile(
    r"""  \#[^\n]*
        | (?P<quotes>'''|\"\"\") (?:\\.|[^\\])*? (?:(?P=quotes)|\\?\Z)
        | (?P<quote>['"]) (?:\\.|[^\\\n])*? (?:(?P=quote)|(?=\n)|\\?\Z)
        | \\\n
        | [][(){}\n]""",
    re.VERBOSE | re.DOTALL,
)


def written_files(cells: list[Cell]) -> list[Cell]:
    """What the `%%writefile` cells write: each file's text, with the number of its last cell."""
    files: dict[str, Cell] = {}
    for cell in cells:
        if cell.kind == "code" and (magic := _WRITE_FILE.match(cell.source)):
            name, text = magic["name"], cell.source[magic.end() :].removesuffix("\n") + "\n"
            earlier = files[name].source if magic["append"] and name in files else ""
            files[name] = Cell(cell.number, earlier + text, "module", name)
    return list(files.values())


def cell_as_python(source: str) -> str:
    """A notebook cell as Python. As in IPython, it may be indented or have pasted prompts."""
    magic = _CELL_MAGIC.match(source)
    if magic and not _PYTHON_BODY.match(magic[1]):
        return _commented(source)
    first = _FIRST_INDENT.search(source)
    if first and first[1]:
        source = "\n".join(line.removeprefix(first[1]) for line in source.split("\n"))
    if source.lstrip().startswith(">>>"):
        source = _PROMPT.sub("", source)
    return lines_as_python(source)


def lines_as_python(source: str) -> str:
    """`source` with each magic, shell or help line but `%run` made a comment, and no `%time`."""
    if not re.search("[%!?]|install", source):
        return source
    pieces, start = [], 0
    while start < len(source):
        if timed := _TIMED.match(source, start):
            pieces.append(timed[1])
            start = timed.end()
        elif run := _RUN_MAGIC.match(source, start):
            pieces.append(f"{run[1]}get_ipython().run_line_magic('run', {run[2].strip()!r})")
            start = run.end()
        elif magic := _MAGIC.match(source, start):
            indent = magic["indent"]  # an indented line may be all there is of its block
            pieces.append((f"{indent}pass  " if indent else "") + _commented(magic["line"]))
            start = magic.end()
        else:
            end = _end_of_statement(source, start)
            pieces.append(source[start:end])
            start = end
    return "".join(pieces)


def _commented(text: str) -> str:
    return re.sub(r"(?m)^(?=.)", "# ", text)


def _end_of_statement(source: str, start: int) -> int:
    depth = 0
    for lexeme in _LEXEME.finditer(source, start):
        if lexeme[0] in "([{":
            depth += 1
        elif lexeme[0] in ")]}":
            depth -= 1
        elif lexeme[0] == "\n" and depth <= 0:
            return lexeme.end()
    return len(source)
