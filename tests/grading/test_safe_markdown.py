import re

import pytest

from cogito_edu.grading.reports.safe_markdown import as_html


def tags(markdown):
    return re.findall(r"<(\w[^>]*)>", as_html(markdown))


def test_markdown_and_formulas_are_laid_out():
    found = {tag.split()[0] for tag in tags("**a** $b_1 * c_2$\n\n|d|\n|-|\n\n$$\\frac{1}{2}$$")}
    assert found >= {"strong", "msub", "table", "mfrac"}
    assert "\u03b1" in as_html(r"\begin{align}\alpha &= 1\end{align}")


@pytest.mark.parametrize("text", ["It costs $1 or $2.", "`$x$`", r"$\frac{$", r"$\def\a{\a\a}\a$"])
def test_what_is_no_formula_stays_as_it_was_typed(text):
    assert re.sub("<[^>]*>", "", as_html(text)).strip() == text.strip("`")


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script> <img src=x onerror=alert(1)>",
        "[a](javascript:alert(1)) ![b](http://example.org/b.png) <http://example.org>",
        r"$\href{javascript:alert(1)}{a} \style{position:fixed}{b} \class{alert}{c}$",
        r"$\text{<img src=x>} \text{&lt;script&gt;}$",
    ],
)
def test_nothing_runs_loads_or_links(text):
    assert not [
        tag for tag in tags(text) if re.search(r"^(a|img|script)\b|href|style=|class=", tag)
    ]
