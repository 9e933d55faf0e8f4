"""A session at the Cogito board: the game in play, the tally, and what each control does."""

from collections.abc import Callable
from typing import NamedTuple

from cogito_edu import cogito
from cogito_edu.cogito import Game, IllegalMove, Layout, Move
from cogito_edu.cogito.dealing import first_layout
from cogito_edu.cogito.rules import PLACES
from cogito_edu.views.cogito import remarks
from cogito_edu.views.cogito.autosave import Autosave
from cogito_edu.views.cogito.remarks import Advice, Remark
from cogito_edu.words import counted

MAX_DEAL_DIGITS = 18


class Goal(NamedTuple):
    """What a puzzle asks for, in words and as a test."""

    sentence: str
    is_met: Callable[[Layout], object]


class BoardSession:
    """Calls `show` whenever there is something new to see, whoever caused it."""

    def __init__(
        self, game: Game, goal: Goal | None, autosave: Autosave | None, show: Callable[[], None]
    ) -> None:
        self.goal, self._autosave, self._show = goal, autosave, show
        self.revision = 0  # counts changes of position
        self.shuffles = 0  # counts the deals and redeals among them
        self.save_fault = ""
        self.is_thinking = False
        # One for each game, None until it is won. The game in play is the last.
        self._rounds_won_in = [game.round if game.layout.is_won else None]
        self._take_up(game)
        self.is_solved = self._meets_goal()
        self.dismiss()

    @property
    def deal(self) -> int | None:
        """The deal's number, unless the game began from a layout of its own."""
        game = self.game
        return game.deal if game.history[0].layout == first_layout(game.deal) else None

    @property
    def tally(self) -> str:
        won = [rounds for rounds in self._rounds_won_in if rounds]
        games = f"Won {len(won)} of {counted(len(self._rounds_won_in), 'game')}"
        mean = f" ({sum(won) / len(won):.1f} a game)" if len(won) > 1 else ""
        return f"{games}, in {counted(sum(won), 'round')}{mean}" if won else games

    def start(self, game: Game, note: str) -> None:
        """Put another game on the table. One that was never begun leaves no trace in the tally."""
        if self.game.can_undo or self.game.can_redo or self._rounds_won_in[-1]:
            self._rounds_won_in.append(None)
        self.shuffles += 1
        self._replace(game, note)

    def say(self, note: str) -> None:
        """Remark on something, and then on whether play has come to an end."""
        if self.is_solved:
            end = "Solved!" if self.goal else f"You won in {counted(self.game.round, 'round')}!"
            self.remark = Remark(f"{note} {end}".strip(), "success")
        elif self.game.layout.moves():
            self.remark = Remark(note)
        else:
            way_on = "Undo, or restart." if self.goal else "Time for a new round."
            self.remark = Remark(f"{note} All four gaps are useless. {way_on}".strip())

    # The controls. Each either changes the game or makes a remark.

    def move(self, start: int, end: int) -> None:
        card = self.game.layout[PLACES[start]]
        if card is None:
            raise IllegalMove("There is no card there to move.")
        self.game.play(Move(card, PLACES[end]))

    def why(self, place: int) -> None:
        self.remark = remarks.why(self.game.layout, PLACES[place])

    def dismiss(self) -> None:
        self.say(remarks.WELCOME if self.game.layout.moves() and not self.is_solved else "")

    def hint(self) -> None:
        layout = self.game.layout
        if layout.moves():
            self._plan()
            self.remark = self._advice.hint(layout)
        else:
            self.dismiss()

    def follow_hint(self) -> None:
        """Play the move that is hinted at, and show the next."""
        if self.game.layout.moves():
            self.game.play(self._plan()[0])
        self.hint()

    def coach(self) -> None:
        """Let the coach take one turn."""
        layout = self.game.layout
        if not layout.moves():
            self.game.new_round()
            return
        moves = self._plan()
        self.game.play(moves[0])
        self.say(cogito.reason(layout, moves))

    def par(self) -> None:
        self._think("The coach is playing this deal from the start…")
        rounds = counted(cogito.par(self.game), "round")
        self.say(f"Par is {rounds}: that is what the coach needs.")

    def restart(self) -> None:
        if self.scatter == self.game.scatter:
            self.game.restart()
        else:
            self._replace(self._from_the_start(), "Back at the start.")

    def new_deal(self, number: str | None = None) -> None:
        digits = None if number is None else "".join(number.replace(",", "").split())
        if digits is not None and not (digits.isdecimal() and len(digits) <= MAX_DEAL_DIGITS):
            raise ValueError(f"A deal number is a whole number of up to {MAX_DEAL_DIGITS} digits.")
        game = Game(int(digits) if digits else None, scatter=self.scatter)
        self.start(game, f"Deal {game.deal}.")

    def winnable_deal(self) -> None:
        self._think("The coach is looking for a deal it can win…")
        game = Game(cogito.winnable_deal(), scatter=self.scatter)
        self.start(game, f"Deal {game.deal} can be won in one round.")

    def choose_scatter(self, scatter: bool) -> None:
        """The option matters only at a redeal, so in round 1 it can still apply to this game."""
        self.scatter = scatter
        gaps = "scatters the gaps" if scatter else "puts each gap right after its row's sorted run"
        if self.game.round == 1:
            game = self._from_the_start()
            for move in filter(None, (moment.move for moment in self.game.history)):
                game.play(move)
            self._replace(game, f"A new round now {gaps}.")
        elif scatter == self.game.scatter:
            self.say(f"A new round {gaps}.")
        else:
            self.say(f"After Restart or a new deal, a new round {gaps}.")

    def _take_up(self, game: Game) -> None:
        self.game, self.scatter = game, game.scatter
        self._advice = Advice(game.scatter)
        self._turns, self._round = len(game.history), game.round
        self._stop_observing = game.observe(self._follow_game)

    def _replace(self, game: Game, note: str) -> None:
        self._stop_observing()
        self._take_up(game)
        self._changed(note)

    def _from_the_start(self) -> Game:
        return Game(self.game.deal, layout=self.game.history[0].layout, scatter=self.scatter)

    def _follow_game(self) -> None:
        game = self.game
        went_back = len(game.history) < self._turns
        self.shuffles += game.round > self._round
        self._turns, self._round = len(game.history), game.round
        self._changed(remarks.last_turn(game, went_back))

    def _changed(self, note: str) -> None:
        self.revision += 1
        if self.game.layout.is_won:
            self._rounds_won_in[-1] = self.game.round
        self._save()
        self.is_solved, self.remark = False, Remark(note)
        try:
            self.is_solved = self._meets_goal()
            self.say(note)
        finally:  # A puzzle's test is the teacher's code, and the move stands even if it fails.
            self._show()

    def _meets_goal(self) -> bool:
        layout = self.game.layout
        return bool(self.goal.is_met(layout)) if self.goal else layout.is_won

    def _save(self) -> None:
        """A file that cannot be written is reported, and does not stop the game."""
        try:
            if self._autosave:
                self._autosave.write(self.game)
            self.save_fault = ""
        except (ValueError, OSError) as error:
            self.save_fault = f"The game is not being saved. {error}"

    def _plan(self) -> tuple[Move, ...]:
        if not self._advice.is_ready(self.game.layout):
            self._think("The coach is thinking…")
        return self._advice.moves(self.game.layout)

    def _think(self, text: str) -> None:
        self.is_thinking, self.remark = True, Remark(text)
        self._show()
        self.is_thinking = False
