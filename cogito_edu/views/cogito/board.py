"""The Cogito board: a widget that shows a session and passes on the player's requests."""

import threading
from collections.abc import Callable
from html import escape
from os import PathLike
from pathlib import Path
from time import monotonic
from typing import Any

import traitlets

from cogito_edu.cogito import Game, Layout
from cogito_edu.cogito.coach.slices import Slices
from cogito_edu.cogito.own_rule import Fits
from cogito_edu.cogito.rules.cards import DECK
from cogito_edu.cogito.rules.layouts import COLUMNS, PLACES
from cogito_edu.explain.table import Table
from cogito_edu.views import cards
from cogito_edu.views.cogito.autosave import Autosave
from cogito_edu.views.cogito.coaching import Coaching
from cogito_edu.views.cogito.games import PlayerGames, title
from cogito_edu.views.cogito.places import spot
from cogito_edu.views.cogito.remarks import Offer, Remark, comparison
from cogito_edu.views.cogito.session import BoardSession, Goal
from cogito_edu.views.layout_picture import draw
from cogito_edu.views.widget import RUN_TO_PLAY, Widget, module, stylesheet
from cogito_edu.words import marked_up

STALE = "The cards had just changed, so that was not played."
RESUMES = '<p class="cogito-run"><i>A game that you have begun goes on where you left it.</i></p>'
THINKING_SECONDS = 0.25  # for each "think" that the browser sends; between two, it can be stopped
_NAMES = {card.face: card.name for card in DECK}


class CogitoBoard(Widget):
    """Cogito Solitaire, to play by mouse, touch or keyboard.

    deal      a deal number; without it or a layout, a random deal
    layout    a `Layout`, or its text, to start from
    scatter   whether a new round shuffles the gaps in with the cards
    save      a file that keeps the game after each move; if it exists, its game is resumed
    goal      makes the board a puzzle: a sentence, and a function that tests a layout
    fits      your own rule, `fits(card, left)`: the board offers the moves that it allows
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
        fits: Fits | None = None,
    ) -> None:
        start = Layout.parse(layout) if isinstance(layout, str) else layout
        game = Game(deal, layout=start, scatter=scatter)
        if not (fits is None or callable(fits)):
            raise ValueError(
                f"Give your function with no brackets, as in fits=my_fits, not {fits!r}."
            )
        puzzle = _as_goal(goal)
        games = PlayerGames(game, None if save is None else Autosave(save))
        self._session = BoardSession(games, puzzle, fits, self._on_change)
        self._coaching = Coaching(self._session)
        other = "" if deal in (None, games.game.deal) else f" For deal {deal}, enter it above."
        if games.autosave and games.resumed and (games.is_begun or other):
            self._session.say(f"Resumed the game in {games.autosave.path.name}.{other}")
        self._work: Slices[None] | None = None  # what the coach has yet to finish
        self._progress = 0.0
        self._answering, self._answered, self._stale = False, "", False
        self._publishing = threading.RLock()
        super().__init__(_view=self._describe())
        self.on_msg(lambda _widget, request, _buffers: self._answer(request))

    @property
    def game(self) -> Game:
        """The game on the board. Play it from Python and the board follows."""
        return self._session.games.game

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
        return "\n".join([self._title(), str(self.game.layout), *self._comparison()])

    def _title(self) -> str:
        session = self._session
        if session.goal:
            return f"Puzzle: {session.goal.sentence}"
        deal = "" if session.games.deal is None else f"deal {session.games.deal}, "
        sorted_cards = sum(self.game.layout.sorted_counts)
        return f"Cogito Solitaire: {deal}round {self.game.round}, {sorted_cards} of 48 sorted"

    def _comparison(self) -> tuple[str, ...]:
        return comparison(self._session.own_rule) if self._session.own_rule else ()

    def _still(self) -> str:
        picture = draw(Table(self.game.layout)).img(str(self.game.layout))
        notes = "".join(f"<p>{marked_up(line)}</p>" for line in self._comparison())
        run = RUN_TO_PLAY + (RESUMES if self._session.games.autosave else "")
        return f"<p><b>{escape(self._title())}</b></p>{picture}{notes}{run}"

    def _answer(self, request: dict[str, Any]) -> None:
        """Do what the browser asks. It always gets one answer, and any error is shown in it."""
        session, self._answering = self._session, True
        control, stale = request["control"], False
        try:
            if control == "think":
                self._think(THINKING_SECONDS)
            elif control != "ping":
                self._work, self._progress = None, 0.0
                if stale := request["revision"] != session.revision:
                    raise ValueError(STALE)
                self._work = self._controls()[control](*request["values"])
                self._think(0)
        except ValueError as refusal:
            self._work, session.remark = None, Remark(str(refusal), "refusal")
        except (Exception, KeyboardInterrupt) as error:  # Jupyter would hide it in its log
            self._work, session.remark = None, Remark(f"Python stopped with {error!r}.", "refusal")
        self._answering, self._answered, self._stale = False, request["id"], stale
        self._publish()

    def _controls(self) -> dict[str, Callable[..., Slices[None] | None]]:
        session, coaching = self._session, self._coaching
        return {
            "move": coaching.move,
            "undo": session.undo,
            "redo": session.on_table.redo,
            "go to": session.on_table.go_to,
            "restart": session.restart,
            "new round": session.new_round,
            "new deal": session.new_deal,
            "go back": session.go_back,
            "scatter": session.choose_scatter,
            "why": session.why,
            "dismiss": session.dismiss,
            "hint": coaching.hint,
            "follow hint": coaching.follow_hint,
            "coach": coaching.take_turn,
            "par": coaching.par,
            "winnable deal": coaching.winnable_deal,
            "review": coaching.review,
            "leave review": session.leave_review,
            "keep retry": session.keep_retry,
            "stop": lambda: session.say("The coach has stopped."),
        }

    def _think(self, seconds: float) -> None:
        """Do one slice of the coach's work, and more while there is time."""
        deadline = monotonic() + seconds
        while work := self._work:
            if (progress := next(work, None)) is None:
                self._work = None
            else:
                self._progress = progress
            if monotonic() >= deadline:
                break

    def _on_change(self) -> None:
        """Publish a change of position, unless a request made it: then its answer will."""
        if not self._answering:
            self._work = None
            self._publish()

    def _publish(self) -> None:
        # Jupyter may deliver a request on one thread while a cell plays the game on another.
        with self._publishing:
            self._view = self._describe()

    def _describe(self) -> dict[str, Any]:
        session, games, remark = self._session, self._session.games, self._session.remark
        game, own_rule, retry = session.on_table, session.own_rule, session.retry
        offers = [Offer("Stop", "stop")] if self._work else [*remark.offers, *session.offers]
        moves = own_rule.allowed if own_rule else game.layout.moves()
        is_over = games.game.layout.is_stuck or games.game.round == 1
        return {
            "revision": session.revision,
            "answered": self._answered,
            "stale": self._stale,
            "thinking": self._work is not None,
            "progress": self._progress,
            "picture": draw(Table(game.layout, remark.lit, remark.arrows)),
            "spots": [spot(game.layout, place, moves) for place in PLACES],
            "columns": COLUMNS,
            "cardSize": [cards.WIDTH, cards.HEIGHT],
            "names": _NAMES,
            "shuffles": session.shuffles,
            "deal": "" if games.deal is None else str(games.deal),
            "round": retry.review.round if retry else game.round,
            "moveNumber": session.move_number,
            "turn": len(game.history) - 1,
            "turns": len(game.to_save().turns),
            "reviewing": retry is not None,
            "roundToReview": games.game.round if is_over else games.game.round - 1,
            "goal": session.goal.sentence if session.goal else "",
            "victory": session.victory,
            "canUndo": session.can_undo,
            "scatter": session.scatter,
            "tally": games.tally,
            "earlier": [title(save) for save in games.earlier],
            "saveFault": games.save_fault,
            "comparison": self._comparison(),
            "disagrees": bool(own_rule and (own_rule.fault or own_rule.disputed)),
            "offers": [offer._asdict() for offer in offers],
            "remark": {
                "text": remark.text,
                "tone": remark.tone,
                "isDrawn": bool(remark.lit),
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
