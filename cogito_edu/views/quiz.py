"""Predictions: a question that answers back at once, with or without a kernel.

In questions and feedback, `backticks` mark code. Everything else is plain text.
"""

from collections.abc import Mapping
from contextlib import redirect_stdout
from html import escape
from inspect import cleandoc
from io import StringIO
from typing import Any

import ipywidgets  # type: ignore[import-untyped]

from cogito_edu.words import marked_up

__all__ = ["choice", "number", "prints"]

_EDGE = "4px solid #0072b2"
_FRAME = {"border_left": _EDGE, "padding": "4px 12px", "max_width": "46em"}


class Question(ipywidgets.VBox):  # type: ignore[misc]
    """A live question. Its saved output keeps each reply folded away until it is clicked."""

    def __init__(
        self, question: str, code: str, controls: ipywidgets.Widget, replies: Mapping[str, str]
    ) -> None:
        self._text = "\n".join(filter(None, [f"Predict: {question}", code]))
        self._replies = replies
        self._heading = f"<p><strong>Predict.</strong> {marked_up(question)}</p>"
        if code:
            self._heading += f'<pre style="margin:8px 16px;line-height:1.4">{escape(code)}</pre>'
        self.feedback = ipywidgets.HTML()
        heading = ipywidgets.HTML(_prose(self._heading))
        super().__init__([heading, controls, self.feedback], layout=_FRAME)

    def __repr__(self) -> str:
        return "\n".join([self._text, *(f"- {option}" for option in self._replies)])

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        folded = "".join(
            f'<details><summary>{escape(option)}</summary><p style="margin:4px 16px">{reply}</p>'
            "</details>"
            for option, reply in self._replies.items()
        )
        still = f'<div style="border-left:{_EDGE};padding:4px 12px">{self._heading}{folded}</div>'
        live = super()._repr_mimebundle_(**options)
        return {**live, "text/html": still, "text/plain": repr(self)}

    def _say(self, reply: str) -> None:
        self.feedback.value = _prose(f'<p role="status">{reply}</p>')


def choice(question: str, options: Mapping[Any, str], answer: object, code: str = "") -> Question:
    """Pick one. `options` gives each option the feedback it earns, and `answer` is one of them."""
    replies = {
        str(option): _verdict(str(option) == str(answer), feedback)
        for option, feedback in options.items()
    }
    if str(answer) not in replies:
        raise ValueError(f"The answer, {str(answer)!r}, is not among the options: {list(replies)}.")
    buttons = ipywidgets.RadioButtons(options=list(replies), value=None, layout={"width": "auto"})
    asked = Question(question, cleandoc(code), buttons, replies)
    buttons.observe(lambda change: asked._say(replies.get(change.new, "")), "value")
    return asked


def prints(code: str, options: Mapping[Any, str]) -> Question:
    """What does this code print? It is run to find out, and its lines are joined by ", then "."""
    with redirect_stdout(StringIO()) as printed:
        exec(cleandoc(code), {})
    answer = ", then ".join(printed.getvalue().splitlines()) or "nothing"
    return choice("What does this print?", options, answer, code)


def number(question: str, answer: int, why: str, *, up_to: int, within: int = 0) -> Question:
    """Guess a number from 0 to `up_to` on a slider. A guess `within` of the answer is right."""
    if not 0 <= answer <= up_to:
        raise ValueError(f"The answer, {answer}, is not on a slider from 0 to {up_to}.")
    slider = ipywidgets.IntSlider(max=up_to, description="My guess")
    button = ipywidgets.Button(description="Check my guess")
    controls = ipywidgets.HBox([slider, button], layout={"flex_flow": "row wrap"})
    reveal = f"It is {answer}. {why}"
    asked = Question(
        question, "", controls, {f"Guess from 0 to {up_to}, then look.": marked_up(reveal)}
    )

    def judge(_: ipywidgets.Button) -> None:
        if abs(slider.value - answer) <= within:
            asked._say(_verdict(True, reveal))
        else:
            direction = "higher" if slider.value < answer else "lower"
            asked._say(_verdict(False, f"It is {direction} than {slider.value}. Guess again."))

    button.on_click(judge)
    return asked


def _verdict(right: bool, feedback: str) -> str:
    return f"<strong>{'✓ Yes.' if right else '✗ Not quite.'}</strong> {marked_up(feedback)}"


def _prose(html: str) -> str:
    """Dress HTML as the notebook's own text, which a widget's is not."""
    return f'<div class="jp-RenderedHTMLCommon" style="line-height:1.5">{html}</div>'
