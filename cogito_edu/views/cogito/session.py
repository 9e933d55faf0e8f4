"""A session at the Cogito board: what lies on the table, what is said of it, and moving on it."""

from collections.abc import Callable
from typing import NamedTuple

from cogito_edu.cogito import Game, IllegalMove, Layout, Move, Review
from cogito_edu.cogito.own_rule import Fits, RuleAnswers, ask_rule
from cogito_edu.cogito.rules.layouts import PLACES
from cogito_edu.views.cogito import remarks
from cogito_edu.views.cogito.games import PlayerGames, deal_number, title
from cogito_edu.views.cogito.remarks import Offer, Remark
from cogito_edu.words import counted

MAX_DEAL_DIGITS = 18  # so that a pasted text cannot make a number that is slow to deal


class Goal(NamedTuple):
    """What a puzzle asks for, in words and as a test."""

    sentence: str
    is_met: Callable[[Layout], object]


class Retry(NamedTuple):
    """A second try at a position that a review found. It is a game of its own until it is kept."""

    review: Review
    effort: int
    game: Game


class BoardSession:
    """The state of a board. It calls `show` whenever the position changes, for any reason."""

    def __init__(
        self, games: PlayerGames, goal: Goal | None, fits: Fits | None, show: Callable[[], None]
    ) -> None:
        self.games, self.goal, self._fits, self._show = games, goal, fits, show
        games.on_change = self._on_game_change
        self.retry: Retry | None = None
        self.revision = 0  # counts changes of position
        self.shuffles = 0  # counts the deals and redeals among them
        self._before_restart = 0  # the turn that Undo goes back to, right after a restart
        self.scatter = games.game.scatter  # as it is ticked, which may wait for a restart
        self._read_position()
        self.is_solved = self._meets_goal()
        self.dismiss()

    @property
    def on_table(self) -> Game:
        return self.retry.game if self.retry else self.games.game

    @property
    def move_number(self) -> int:
        """The number of the next move in this round, as a review counts it."""
        game, skipped = self.on_table, self.retry.review.turn if self.retry else 0
        return (skipped or 0) + sum(moment.round == game.round for moment in game.history)

    @property
    def victory(self) -> str:
        """The words on the banner, if it is up."""
        if self.retry:
            return "That wins the round!" if self.on_table.layout.is_won else ""
        if not self.is_solved:
            return ""
        if self.goal:
            return "Solved!"
        game, watched = self.games.game, self.games.watched
        rounds = counted(game.round, "round")
        if len(game.history) - 2 in watched:
            return f"The coach won in {rounds}."
        return f"Won in {rounds}, with the coach." if watched else f"You won in {rounds}!"

    @property
    def offers(self) -> list[Offer]:
        """The buttons that this position calls for, whatever the remark is."""
        if self.retry:
            is_open = not (self.retry.game.can_undo or self.remark.moves)
            tell = [Offer("Show the better move", "hint")] if is_open else []
            keep = Offer("Go on from here in my game", "keep retry", primary=bool(self.victory))
            return [*tell, keep, Offer("Back to my game", "leave review")]
        game, offers = self.games.game, []
        if self.games.offers_way_back and not self.goal:
            offers.append(Offer(f"Back to {title(self.games.earlier[0])}", "go back", (0,)))
        if game.layout.is_stuck and not self.goal:
            if game.history[-1].move:
                offers.append(Offer("Where did I lose the win?", "review", (game.round,)))
            offers.append(Offer("New round", "new round", primary=True))
        return offers

    def say(self, note: str, offers: tuple[Offer, ...] = ()) -> None:
        """Set the remark to `note`, adding that the round is stuck or won if it is."""
        if self.on_table.layout.is_stuck and not self.victory:
            way_on = "Undo, or restart." if self.goal or self.retry else "Time for a new round."
            note = f"{note} All four gaps are useless. {way_on}"
        text = f"{note} {self.victory}".strip()
        self.remark = Remark(text, "success" if self.victory else "plain", offers=offers)

    def start(self, game: Game, note: str) -> None:
        self.games.take_up(game)
        self._dealt(note)

    def play(self, move: Move) -> None:
        if self.own_rule and (objection := remarks.objection(self.own_rule, move)):
            raise IllegalMove(objection)
        self.on_table.play(move)

    def try_again(self, review: Review, effort: int) -> None:
        self.retry = Retry(
            review, effort, Game(layout=review.layout, scatter=self.games.game.scatter)
        )
        self.retry.game.observe(self._on_table_change)
        self._changed("")

    # The controls. Each either changes the position or makes a remark.

    def move(self, start: int, end: int) -> None:
        card = self.on_table.layout[PLACES[start]]
        if card is None:
            raise IllegalMove("There is no card there to move.")
        self.play(Move(card, PLACES[end]))

    def why(self, place: int) -> None:
        self.remark = remarks.why(self.on_table.layout, PLACES[place])

    def dismiss(self) -> None:
        self.say(remarks.WELCOME if self.on_table.layout.moves() and not self.victory else "")

    @property
    def undo_goes_back(self) -> bool:
        """Whether Undo returns to the game before, as it does right after a new deal."""
        is_plain_game = not (self.retry or self.goal)
        return is_plain_game and self.games.offers_way_back and not self.on_table.can_undo

    @property
    def can_undo(self) -> bool:
        return self.on_table.can_undo or self.undo_goes_back or self._before_restart > 0

    def undo(self) -> None:
        if self.undo_goes_back:
            self.go_back(0)
        elif self._before_restart:
            self.on_table.go_to(self._before_restart)
            self.say("Back where you were before the restart.")
        else:
            self.on_table.undo()

    def restart(self) -> None:
        turn = len(self.on_table.history) - 1
        if self.retry or self.scatter == self.games.game.scatter:
            self.on_table.restart()
        else:
            self.games.change_scatter(self.scatter, played=0)
            self._changed("Back at the start.")
        self._before_restart = turn

    def new_round(self) -> None:
        if self.retry:
            raise IllegalMove("A review is of one round. Go back to your game for the next.")
        self.games.game.new_round()

    def new_deal(self, number: str | None = None) -> None:
        digits = None if number is None else "".join(number.replace(",", "").split())
        if digits is not None and not (digits.isdecimal() and len(digits) <= MAX_DEAL_DIGITS):
            raise ValueError(f"A deal number is a whole number of up to {MAX_DEAL_DIGITS} digits.")
        game = Game(int(digits) if digits else None, scatter=self.scatter)
        begun = [deal_number(save) for save in self.games.earlier]
        if game.deal == self.games.deal:
            self.say(f"This is deal {game.deal} already. Restart goes back to its start.")
        elif game.deal in begun:
            self.go_back(begun.index(game.deal))
        else:
            self.start(game, f"Deal {game.deal}.")

    def go_back(self, index: int) -> None:
        name = title(self.games.earlier[index])
        self.games.go_back(index)
        self._dealt(f"Back at {name}.")

    def leave_review(self) -> None:
        self.retry = None
        self._changed("Back in your game, as you left it.")

    def keep_retry(self) -> None:
        """Undo the real game to the reviewed position, and play the second try's moves in it."""
        if not self.retry:
            raise IllegalMove("No review is open.")
        (review, _, retried), game, self.retry = self.retry, self.games.game, None
        rounds = [moment.round for moment in game.history]
        game.go_to(rounds.index(review.round) + (review.turn or 0))
        game.play_all([moment.move for moment in retried.history if moment.move])
        self.say("This is your game now.")

    def choose_scatter(self, scatter: bool) -> None:
        """Set the option. It matters only at a redeal, so in round 1 it applies to this game."""
        self.scatter, game = scatter, self.games.game
        gaps = "scatters the gaps" if scatter else "puts each gap right after its row's sorted run"
        if scatter == game.scatter:
            self.say(f"A new round {gaps}.")
        elif game.round == 1:
            self.games.change_scatter(scatter, played=len(game.history) - 1)
            self._changed(f"A new round now {gaps}.")
        else:
            self.say(f"After Restart or a new deal, a new round {gaps}.")

    def _dealt(self, note: str) -> None:
        self.retry, self.scatter = None, self.games.game.scatter
        self.shuffles += 1
        self._changed(note)

    def _on_game_change(self) -> None:
        if self.retry:  # Python has played the game behind the review.
            self.retry = None
            self._changed("Your game has changed, so the review is closed.")
        else:
            self._on_table_change()

    def _on_table_change(self) -> None:
        game = self.on_table
        if game.round > self._round:
            self.shuffles += 1
        self._changed(remarks.last_turn(game, went_back=len(game.history) < self._turns))

    def _changed(self, note: str) -> None:
        self.revision, self._before_restart = self.revision + 1, 0
        self._read_position()
        self.is_solved, self.remark = False, Remark(note)
        try:
            self.is_solved = self._meets_goal()
            self.say(note)
        finally:  # A puzzle's test is the teacher's code, and the move stands even if it fails.
            self._show()

    def _read_position(self) -> None:
        game = self.on_table
        self._turns, self._round = len(game.history), game.round
        self.own_rule: RuleAnswers | None = (
            ask_rule(self._fits, game.layout) if self._fits else None
        )

    def _meets_goal(self) -> bool:
        layout = self.games.game.layout
        return bool(self.goal.is_met(layout)) if self.goal else layout.is_won
