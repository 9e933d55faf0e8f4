"""Bulgarian Solitaire to play with: any start, round by round, predicting if you like."""

import re
import reprlib
from collections.abc import Iterable
from typing import Any

import traitlets

from cogito_edu.bulgarian import rules
from cogito_edu.explain.frames import Frame
from cogito_edu.explain.playthrough import Playthrough
from cogito_edu.explain.prediction import fault_in
from cogito_edu.views.frames import panels, still_html
from cogito_edu.views.widget import RUN_TO_PLAY, Widget, module, stylesheet


class BulgarianBoard(Widget):
    """A board for a game from `piles`, or from a random start of `total` cards."""

    _esm = module("bulgarian_board.js")
    _css = stylesheet("stepper.css")
    _view = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        piles: Iterable[int] | None = None,
        *,
        total: int = rules.CARDS,
        seed: int | None = None,
        tallest_first: bool = False,
        predict: bool = False,
    ) -> None:
        self._game = Playthrough(rules.random_piles(total, seed) if piles is None else piles)
        self._round = 0
        self._tallest_first, self._predict = bool(tallest_first), bool(predict)
        self._right = self._guesses = 0
        super().__init__()
        self.on_msg(self._on_request)
        self._redraw()

    def __repr__(self) -> str:
        return f"Bulgarian Solitaire. {self._frame().caption}"

    @property
    def start(self) -> rules.Piles:
        """The piles of round 0. Setting it begins a new game."""
        return self._game.positions[0]

    @start.setter
    def start(self, piles: Iterable[int]) -> None:
        self._game, self._round = Playthrough(piles), 0
        self._redraw()

    @property
    def round(self) -> int:
        """How many rounds have been played. Setting it goes to that round."""
        return self._round

    @round.setter
    def round(self, round: int) -> None:
        rounds = range(self._game.rounds + 1)
        if round not in rounds:
            raise ValueError(
                f"There is no round {round!r}: this game has rounds 0 to {rounds[-1]:,}."
            )
        self._round = int(round)
        self._redraw()

    @property
    def piles(self) -> rules.Piles:
        """The piles now, with the new pile last."""
        return self._game.positions[self._round]

    def step(self) -> None:
        """Play a round, unless the game has ended or come round its cycle."""
        self.round = min(self.round + 1, self._game.rounds)

    def back(self) -> None:
        """Take a round back, unless this is the start."""
        self.round = max(self.round - 1, 0)

    def _on_request(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        """Carry out a request from the browser. It is always answered, if only by a refusal."""
        with self.hold_sync():
            try:
                self._redraw(self._carry_out(request["control"], *request["values"]), request["id"])
            except ValueError as refusal:
                self._redraw(str(refusal), request["id"], refused=True)

    def _carry_out(self, control: str, value: Any = None) -> str:
        match control:
            case "go":
                self.round = min(value, self._game.rounds)
            case "start":
                self.start = rules.parse_piles(value)
            case "random":
                self.start = rules.random_piles(_parse_total(value))
            case "tallest first":
                self._tallest_first = value
            case "predict":
                self._predict = value
            case "guess":
                return self._check_guess(value)
        return ""

    def _check_guess(self, text: str) -> str:
        if self.round == self._game.rounds:
            raise ValueError("There is no round left to predict. Try another start.")
        if not text.strip():
            raise ValueError("Type the sizes that the piles will have after the next round.")
        if "0" in re.findall(r"\d+", text):
            raise ValueError("Empty piles vanish, so leave out each 0.")
        guess = rules.parse_piles(text)
        self._guesses += 1
        if fault := fault_in(guess, self.piles):
            raise ValueError(f"Not yet. {fault}")
        self._right += 1
        self.step()
        return f"Right! Your score: {self._right} of {self._guesses}."

    def _frame(self) -> Frame:
        return self._game.frame(self._round, self._tallest_first)

    def _redraw(self, remark: str = "", answered: str = "", refused: bool = False) -> None:
        frame = self._frame()
        self._view = {
            "picture": panels(frame.scene)[0],
            "caption": frame.caption,
            "noted": bool(self._game.notice(self._round)),
            "round": self._round,
            "rounds": self._game.rounds,
            "start": ", ".join(map(str, self.start)),
            "total": self._game.total,
            "tallestFirst": self._tallest_first,
            "predict": self._predict,
            "remark": remark,
            "refused": refused,
            "answered": answered,
        }

    def _still(self) -> str:
        return still_html("Bulgarian Solitaire", self._frame()) + RUN_TO_PLAY


def _parse_total(text: str) -> int:
    digits = text.strip().replace(",", "")
    if not digits.isdecimal():
        shown = reprlib.repr(text)
        raise ValueError(f"The total is a whole number of cards, 1 or more, not {shown}.")
    return int(digits[: rules.MAX_DIGITS])
