"""Escaping an instructor's text for a notebook, so that it becomes no HTML and no mathematics."""

import re
import string

_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")
_CODE_OR_MARKUP = re.compile(
    r"^ *(?P<fence>`{3,}|~{3,})[^`\n]*\n[\s\S]*?^ *(?P=fence)"
    r"|(?P<examples>^>>> .*(\n.+)*)"
    r"|(?<=\n\n)(    .*\n?)+"
    r"|(?<![`\\])(?P<ticks>`+)(?!`)(.|\n(?!\n))+?(?<!`)(?P=ticks)(?!`)"
    r"|\\?(?P<sign>[<$])",
    re.MULTILINE,
)


def escape_title(title: str) -> str:
    """Escape a title so that none of it is markup, and put it on one line."""
    return _PUNCTUATION.sub(lambda mark: _entity(mark[0]), " ".join(title.split()))


def escape_statement(statement: str) -> str:
    """Escape `<` and `$` outside code, and fence `>>>` examples. Other Markdown stays."""

    def escaped(match: re.Match[str]) -> str:
        if match["examples"]:
            return f"```pycon\n{match[0]}\n```"
        return _entity(match["sign"]) if match["sign"] else match[0]

    return _CODE_OR_MARKUP.sub(escaped, statement.strip())


def _entity(sign: str) -> str:
    """Write a character as an entity. `$` gets a span too, or MathJax would still find it."""
    return "<span>&#36;</span>" if sign == "$" else f"&#{ord(sign)};"
