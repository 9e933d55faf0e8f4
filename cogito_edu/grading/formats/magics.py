"""Turning IPython's additions into plain Python, with every line left at its number.

Only lines that begin a statement are touched, and only in forms that Python never allows.
"""

import re

_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*(%%.*)")
_PYTHON_BODY = re.compile(r"%%(time|timeit|capture|prun|debug|python3?|(write)?file .*\.py)\b")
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


def plain_cell(source: str) -> str:
    """A notebook cell as Python. IPython also forgives pasted prompts and an indented cell."""
    magic = _CELL_MAGIC.match(source)
    if magic and not _PYTHON_BODY.match(magic[1]):
        return _commented(source)
    first = _FIRST_INDENT.search(source)
    if first and first[1]:
        source = "\n".join(line.removeprefix(first[1]) for line in source.split("\n"))
    if source.lstrip().startswith(">>>"):
        source = _PROMPT.sub("", source)
    return plain_lines(source)


def plain_lines(source: str) -> str:
    """`source` with each magic, shell or help line made a comment, and `%time` taken off."""
    if not re.search("[%!?]|install", source):
        return source
    pieces, start = [], 0
    while start < len(source):
        if timed := _TIMED.match(source, start):
            pieces.append(timed[1])
            start = timed.end()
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
        depth += (lexeme[0] in "([{") - (lexeme[0] in ")]}")
        if lexeme[0] == "\n" and depth <= 0:
            return lexeme.end()
    return len(source)
