"""The Cogito board: a widget that shows a session and passes on the player's requests."""

import threading
from collections.abc import Callable
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

import traitlets

from cogito_edu.cogito import Game, Layout
from cogito_edu.cogito.cards import DECK
from cogito_edu.cogito.rules import COLUMNS, PLACES
from cogito_edu.explain.table import Table
from cogito_edu.views import cards
from cogito_edu.views.cogito.autosave import Autosave
from cogito_edu.views.cogito.picture import draw
from cogito_edu.views.cogito.places import spots
from cogito_edu.views.cogito.remarks import Remark
from cogito_edu.views.cogito.session import BoardSession, Goal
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

    _esm = module(Path(__file__).with_name("board.js"))
    _css = stylesheet(Path(__file__).with_name("board.css"))
    _view = traitlets.Dict().tag(sync=True)  # `View` in board.js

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
        self._session = BoardSession(resumed or game, _as_goal(goal), autosave, self._show)
        if autosave and resumed:
            other = "" if deal in (None, resumed.deal) else f" For deal {deal}, enter it above."
            self._session.say(f"Resumed the game in {autosave.path.name}.{other}")
        elif autosave:
            autosave.write(game)
        self._answering, self._answered, self._stale = False, "", False
        self._showing = threading.RLock()
        super().__init__(_view=self._describe())
        self.on_msg(lambda _widget, request, _buffers: self._answer(request))

    @property
    def game(self) -> Game:
        """The game on the board. Play it from Python and the board follows."""
        return self._session.game

    @game.setter
    def game(self, game: Game) -> None:
        if not isinstance(game, Game):
            raise ValueError(f"A board holds a Game, such as cogito.Game(deal=7), not {game!r}.")
        self._session.start(game, "A new game.")

    @property
    def solved(self) -> bool:
        """Whether the puzzle's goal is met or, without a goal, the game is won."""
        return self._session.is_solved

    def __repr__(self) -> str:
        return f"{self._title()}\n{self.game.layout}"

    def _title(self) -> str:
        session = self._session
        if session.goal:
            return f"Puzzle: {session.goal.sentence}"
        deal = "" if session.deal is None else f"deal {session.deal}, "
        sorted_cards = sum(self.game.layout.sorted_counts)
        return f"Cogito Solitaire: {deal}round {self.game.round}, {sorted_cards} of 48 sorted"

    def _still(self) -> str:
        picture = draw(Table(self.game.layout)).img(str(self.game.layout))
        return f"<p><b>{escape(self._title())}</b></p>{picture}{RUN_TO_PLAY}"

    def _answer(self, request: dict[str, Any]) -> None:
        """Do what the browser asks. It always gets one answer, and any error is shown in it."""
        session, self._answering = self._session, True
        stale = request["revision"] != session.revision and request["control"] != "ping"
        try:
            if stale:
                session.remark = Remark(STALE, "refusal")
            else:
                self._controls()[request["control"]](*request["values"])
        except ValueError as refusal:
            session.remark = Remark(str(refusal), "refusal")
        except (Exception, KeyboardInterrupt) as error:  # Jupyter would hide it in its log
            session.remark = Remark(f"Python stopped with {error!r}.", "refusal")
        self._answering = False
        self._answered, self._stale = request["id"], stale
        self._show()

    def _controls(self) -> dict[str, Callable[..., None]]:
        session = self._session
        return {
            "move": session.move,
            "undo": self.game.undo,
            "redo": self.game.redo,
            "restart": session.restart,
            "new round": self.game.new_round,
            "new deal": session.new_deal,
            "winnable deal": session.winnable_deal,
            "scatter": session.choose_scatter,
            "hint": session.hint,
            "follow hint": session.follow_hint,
            "why": session.why,
            "dismiss": session.dismiss,
            "coach": session.coach,
            "par": session.par,
            "ping": lambda: None,
        }

    def _show(self) -> None:
        if self._answering and not self._session.is_thinking:
            return  # The answer will show it.
        # Jupyter may deliver a request on one thread while a cell plays the game on another.
        with self._showing:
            self._view = self._describe()

    def _describe(self) -> dict[str, Any]:
        session, game, remark = self._session, self.game, self._session.remark
        won = "Solved!" if session.goal else f"Won in {counted(game.round, 'round')}!"
        return {
            "revision": session.revision,
            "answered": self._answered,
            "stale": self._stale,
            "thinking": session.is_thinking,
            "picture": draw(Table(game.layout, remark.lit, remark.arrows)),
            "spots": spots(game.layout),
            "columns": COLUMNS,
            "cardSize": [cards.WIDTH, cards.HEIGHT],
            "names": _NAMES,
            "shuffles": session.shuffles,
            "deal": "" if session.deal is None else str(session.deal),
            "round": game.round,
            "goal": session.goal.sentence if session.goal else "",
            "victory": won if session.is_solved else "",
            "stuck": game.layout.is_stuck,
            "canUndo": game.can_undo,
            "canRedo": game.can_redo,
            "scatter": session.scatter,
            "tally": session.tally,
            "saveFault": session.save_fault,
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
