"""An instructor's words in a notebook, where they must become neither HTML nor mathematics."""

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


def as_words(title: str) -> str:
    """One line, in which nothing is markup."""
    return _PUNCTUATION.sub(lambda mark: _as_itself(mark[0]), " ".join(title.split()))


def as_prose(statement: str) -> str:
    """Markdown, in which `<b>` and `$5` read as they were written, and `>>>` starts an example."""

    def mended(match: re.Match[str]) -> str:
        if match["examples"]:
            return f"```pycon\n{match[0]}\n```"
        return _as_itself(match["sign"]) if match["sign"] else match[0]

    return _CODE_OR_MARKUP.sub(mended, statement.strip())


def _as_itself(sign: str) -> str:
    """MathJax finds a dollar sign however it was spelt, unless it stands in an element alone."""
    return "<span>&#36;</span>" if sign == "$" else f"&#{ord(sign)};"
