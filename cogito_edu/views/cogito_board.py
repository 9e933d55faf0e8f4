"""The Cogito board: a widget that shows a sitting and passes on the player's requests."""

import threading
from collections.abc import Callable
from html import escape
from os import PathLike
from typing import Any

import traitlets

from cogito_edu.cogito import Game, Layout
from cogito_edu.cogito.cards import DECK
from cogito_edu.cogito.rules import COLUMNS, PLACES
from cogito_edu.explain.table import Table
from cogito_edu.views import cards
from cogito_edu.views.autosave import Autosave
from cogito_edu.views.cogito_picture import draw
from cogito_edu.views.cogito_places import spots
from cogito_edu.views.cogito_remarks import Remark
from cogito_edu.views.cogito_sitting import Goal, Sitting
from cogito_edu.views.widget import RUN_TO_PLAY, Widget, module, stylesheet
from cogito_edu.words import counted

STALE = "The cards had just changed, so that was not played."
_NAMES = {card.face: card.name for card in DECK}


class CogitoBoard(Widget):
    """Cogito Solitaire, to play by mouse, touch or keyboard.

    deal      a deal number; without it or a layout, a random deal
    layout    a `Layout`, or its text, to start from
    scatter   whether a new round shuffles the gaps in with the cards
    save      a file that keeps the game after each move; if it exists, its game is resumed
    goal      makes the board a puzzle: a sentence, and a function that tests a layout
    """

    _esm = module("cogito_board.js")
    _css = stylesheet("cogito_board.css")
    _view = traitlets.Dict().tag(sync=True)  # `View` in cogito_board.js

    def __init__(
        self,
        deal: int | None = None,
        *,
        layout: Layout | str | None = None,
        scatter: bool = False,
        save: str | PathLike[str] | None = None,
        goal: tuple[str, Callable[[Layout], object]] | None = None,
    ) -> None:
        start = Layout.parse(layout) if isinstance(layout, str) else layout
        game = Game(deal, layout=start, scatter=scatter)
        autosave = None if save is None else Autosave(save)
        resumed = autosave.resume() if autosave else None
        self._sitting = Sitting(resumed or game, _as_goal(goal), autosave, self._show)
        if autosave and resumed:
            other = "" if deal in (None, resumed.deal) else f" For deal {deal}, enter it above."
            self._sitting.say(f"Resumed the game in {autosave.path.name}.{other}")
        elif autosave:
            autosave.write(game)
        self._answering, self._answered, self._stale = False, "", False
        self._showing = threading.RLock()
        super().__init__(_view=self._describe())
        self.on_msg(lambda _widget, request, _buffers: self._answer(request))

    @property
    def game(self) -> Game:
        """The game on the board. Play it from Python and the board follows."""
        return self._sitting.game

    @game.setter
    def game(self, game: Game) -> None:
        if not isinstance(game, Game):
            raise ValueError(f"A board holds a Game, such as cogito.Game(deal=7), not {game!r}.")
        self._sitting.start(game, "A new game.")

    @property
    def solved(self) -> bool:
        """Whether the puzzle's goal is met or, without a goal, the game is won."""
        return self._sitting.is_solved

    def __repr__(self) -> str:
        return f"{self._title()}\n{self.game.layout}"

    def _title(self) -> str:
        sitting = self._sitting
        if sitting.goal:
            return f"Puzzle: {sitting.goal.sentence}"
        deal = "" if sitting.deal is None else f"deal {sitting.deal}, "
        sorted_cards = sum(self.game.layout.sorted_counts)
        return f"Cogito Solitaire: {deal}round {self.game.round}, {sorted_cards} of 48 sorted"

    def _still(self) -> str:
        picture = draw(Table(self.game.layout)).img(str(self.game.layout))
        return f"<p><b>{escape(self._title())}</b></p>{picture}{RUN_TO_PLAY}"

    def _answer(self, request: dict[str, Any]) -> None:
        """Do what the browser asks. It always gets one answer, and any error is shown in it."""
        sitting, self._answering = self._sitting, True
        stale = request["revision"] != sitting.revision and request["control"] != "ping"
        try:
            if stale:
                sitting.remark = Remark(STALE, "refusal")
            else:
                self._controls()[request["control"]](*request["values"])
        except ValueError as refusal:
            sitting.remark = Remark(str(refusal), "refusal")
        except (Exception, KeyboardInterrupt) as error:  # Jupyter would hide it in its log
            sitting.remark = Remark(f"Python stopped with {error!r}.", "refusal")
        self._answering = False
        self._answered, self._stale = request["id"], stale
        self._show()

    def _controls(self) -> dict[str, Callable[..., None]]:
        sitting = self._sitting
        return {
            "move": sitting.move,
            "undo": self.game.undo,
            "redo": self.game.redo,
            "restart": sitting.restart,
            "new round": self.game.new_round,
            "new deal": sitting.new_deal,
            "winnable deal": sitting.winnable_deal,
            "scatter": sitting.choose_scatter,
            "hint": sitting.hint,
            "follow hint": sitting.follow_hint,
            "why": sitting.why,
            "dismiss": sitting.dismiss,
            "coach": sitting.coach,
            "par": sitting.par,
            "ping": lambda: None,
        }

    def _show(self) -> None:
        if self._answering and not self._sitting.is_thinking:
            return  # The answer will show it.
        # Jupyter may deliver a request on one thread while a cell plays the game on another.
        with self._showing:
            self._view = self._describe()

    def _describe(self) -> dict[str, Any]:
        sitting, game, remark = self._sitting, self.game, self._sitting.remark
        won = "Solved!" if sitting.goal else f"Won in {counted(game.round, 'round')}!"
        return {
            "revision": sitting.revision,
            "answered": self._answered,
            "stale": self._stale,
            "thinking": sitting.is_thinking,
            "picture": draw(Table(game.layout, remark.lit, remark.arrows)),
            "spots": spots(game.layout),
            "columns": COLUMNS,
            "cardSize": [cards.WIDTH, cards.HEIGHT],
            "names": _NAMES,
            "shuffles": sitting.shuffles,
            "deal": "" if sitting.deal is None else str(sitting.deal),
            "round": game.round,
            "goal": sitting.goal.sentence if sitting.goal else None,
            "victory": won if sitting.is_solved else "",
            "stuck": game.layout.is_stuck,
            "canUndo": game.can_undo,
            "canRedo": game.can_redo,
            "scatter": sitting.scatter,
            "tally": sitting.tally,
            "saveFault": sitting.save_fault,
            "remark": {
                "text": remark.text,
                "tone": remark.tone,
                "thoughts": remark.thoughts,
                "moves": [[PLACES.index(place) for place in move] for move in remark.moves],
            },
        }


def _as_goal(goal: object) -> Goal | None:
    match goal:
        case None:
            return None
        case [str(sentence), test] if callable(test):
            return Goal(sentence, test)
    raise ValueError(
        "A goal is a sentence and a function that tests a layout, as in "
        '("Sort a king.", lambda layout: sum(layout.sorted_counts) > 0).'
    )
