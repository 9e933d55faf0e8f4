"""The widget that asks a question. The page holds every reply, and never speaks to the kernel."""

from html import escape
from inspect import cleandoc

import traitlets

from cogito_edu.views.quiz.kinds import Choice, Guess
from cogito_edu.views.widget import Widget, module, stylesheet
from cogito_edu.words import marked_up

RIGHT, WRONG = "<strong>✓ Right.</strong>", "<strong>✗ Not quite.</strong>"


class Question(Widget):
    """A live question. Its still copy keeps each reply folded away until it is clicked."""

    _esm = module("question.js")
    _css = stylesheet("question.css")
    _asked = traitlets.Dict().tag(sync=True)

    def __init__(self, kind: Choice | Guess) -> None:
        code = cleandoc(kind.code) if isinstance(kind, Choice) else ""
        self._text = "\n".join(filter(None, [f"Predict: {kind.question}", code]))
        self._heading = f"<p><strong>Predict.</strong> {marked_up(kind.question)}</p>"
        if code:
            self._heading += f'<pre style="margin:8px 16px;line-height:1.4">{escape(code)}</pre>'
        asked: dict[str, object] = {"heading": self._heading}
        if isinstance(kind, Choice):
            self._replies = {
                str(option): f"{RIGHT if kind.is_right(option) else WRONG} {marked_up(feedback)}"
                for option, feedback in kind.options.items()
            }
            asked["options"] = [(marked_up(each), reply) for each, reply in self._replies.items()]
        else:
            reveal = marked_up(f"It is {kind.answer}. {kind.why}")
            self._replies = {f"Guess from 0 to {kind.up_to}, then look.": reveal}
            asked["guess"] = {
                "upTo": float(kind.up_to),
                "least": float(kind.answer - kind.within),
                "most": float(kind.answer + kind.within),
                "right": f"{RIGHT} {reveal}",
                "wrong": WRONG,
            }
        super().__init__(_asked=asked)

    def __repr__(self) -> str:
        return "\n".join([self._text, *(f"- {option}" for option in self._replies)])

    def _still(self) -> str:
        folded = "".join(
            f"<details><summary>{marked_up(option)}</summary>"
            f'<p style="margin:4px 16px">{reply}</p></details>'
            for option, reply in self._replies.items()
        )
        frame = "border-left:4px solid #0072b2;padding:4px 12px"
        return f'<div style="{frame}">{self._heading}{folded}</div>'
