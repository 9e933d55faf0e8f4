"""A student's Markdown and formulas as HTML in which nothing of theirs runs, loads or links."""

import html
import re
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup

# A macro can double itself at each use, so a formula that defines one is shown as it was typed.
_DEFINITION = re.compile(r"\\(def|let|(re)?new|Declare|provide)")
# The lengths are far above any real formula's, and keep a stray `$` from costing quadratic time.
_FORMULA = re.compile(
    r"\$\$(?P<block>[^$]{1,2000})\$\$"
    r"|(?P<environment>\\begin\{(?P<name>[a-zA-Z]+\*?)\}.{1,2000}?\\end\{(?P=name)\})"
    r"|\$(?P<inline>[^$]{1,500})\$(?!\d)",
    re.DOTALL,
)
_LAYOUT = {"display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent"}
_LAYOUT |= {"columnalign", "linethickness", "movablelimits", "notation"}
_PICTURE = re.compile(
    r"!\[[^]\n]{0,200}\]\(attachment:[^)\n]{0,200}\)|<img [^>]{0,200}attachment:[^>]{0,200}>"
)


@lru_cache  # a screen shows the same statement with every answer
def as_html(markdown: str) -> Markup:
    """Render Markdown. HTML and links stay as text, and the page itself shows pasted pictures."""
    return Markup(_MARKDOWN.render(_PICTURE.sub("", markdown)))


def _find_formula(state: Any, is_silent: bool) -> bool:
    if not (found := _FORMULA.match(state.src, state.pos, state.posMax)):
        return False
    if not is_silent:
        state.push("formula", "math", 0).meta["found"] = found
    state.pos = found.end()
    return True


def _render_formula(renderer: Any, tokens: Any, index: int, *_: Any) -> str:
    found = tokens[index].meta["found"]
    latex = found["inline"] or found["block"] or found["environment"]
    as_typed = f"<code>{html.escape(found[0])}</code>"
    if _DEFINITION.search(latex):
        return as_typed
    try:
        formula = convert_to_element(latex, display="inline" if found["inline"] else "block")
        for node in formula.iter():
            node.attrib = {name: value for name, value in node.attrib.items() if name in _LAYOUT}
            node.text = html.unescape(node.text or "")
        return tostring(formula, encoding="unicode", short_empty_elements=False)
    except Exception:  # the converter's errors share no base class
        return as_typed


def _render_heading(renderer: Any, tokens: Any, index: int, *_: Any) -> str:
    """Write a heading as a bold paragraph, to keep it out of the page's own outline."""
    return "<p><b>" if tokens[index].nesting > 0 else "</b></p>"


_MARKDOWN = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])
_MARKDOWN.inline.ruler.before("escape", "formula", _find_formula)
_MARKDOWN.add_render_rule("formula", _render_formula)
_MARKDOWN.add_render_rule("heading_open", _render_heading)
_MARKDOWN.add_render_rule("heading_close", _render_heading)
