"""Turning IPython's additions into plain Python, with every line left at its number.

Only lines that begin a statement are touched, and only in forms that Python never allows.
"""

import re

_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*(%%.*)")
_PYTHON_BODY = re.compile(r"%%(time|timeit|capture|prun|debug|python3?|(write)?file .*\.py)\b")
_TIMED = re.compile(r"([ \t]*(?:[\w, ]+=[ \t]*)?)%time[ \t]+(?=[^\s#])")
_MAGIC = re.compile(
    r"""(?: [%!?]                               # %matplotlib inline, !pip install, ?step
          | [\w, ]+ = [ \t]* [%!][^=]           # files = !ls
          | [\w.*]+ \?\?? \s*$                  # step?
          | (?:pip3?|conda|mamba) [ ]+ (?:un)?install \b
        )""",
    re.VERBOSE,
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
_ESCAPED_LINE = re.compile(r"(?:.*\\\n)*.*\n?")


def plain_cell(source: str) -> str:
    """A notebook cell as Python. IPython also forgives pasted prompts and an indented cell."""
    magic = _CELL_MAGIC.match(source)
    if magic and not _PYTHON_BODY.match(magic[1]):
        return _commented(source)
    first = _FIRST_INDENT.search(source)
    if first and first[1]:
        source = re.sub(f"(?m)^{first[1]}", "", source)
    if source.lstrip().startswith(">>>"):
        source = _PROMPT.sub("", source)
    return plain_lines(source)


def plain_lines(source: str) -> str:
    """`source` with each magic, shell or help line made a comment, and `%time` taken off."""
    pieces, start = [], 0
    while start < len(source):
        escaped = _ESCAPED_LINE.match(source, start)
        assert escaped  # every part of the pattern is optional
        line = escaped[0]
        code = line.lstrip(" \t")
        indent = line[: len(line) - len(code)]
        if timed := _TIMED.match(line):
            pieces.append(timed[1])
            start += timed.end()
        elif _MAGIC.match(code):
            # An indented line may be all there is of its block.
            pieces.append((f"{indent}pass  " if indent else "") + _commented(code))
            start += len(line)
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
