"""The player's games at one board: the one in play, those set aside, the tally and the file."""

from collections.abc import Callable

from cogito_edu.cogito import Game, Layout
from cogito_edu.cogito.rules.dealing import first_layout
from cogito_edu.cogito.saves import Save
from cogito_edu.views.cogito.autosave import Autosave
from cogito_edu.words import counted

MOST_SET_ASIDE = 20  # each is a button, and is written again at every move
WORTH_KEEPING = 10  # undone turns; a move that discards fewer is an ordinary correction


class PlayerGames:
    """Keeps the games. One that was begun is never discarded, only set aside."""

    def __init__(self, game: Game, autosave: Autosave | None) -> None:
        self.autosave, self.save_fault = autosave, ""
        saved = autosave.resume() if autosave else None
        self.resumed = saved is not None
        self.earlier = list(saved.earlier) if saved else []  # the latest first
        self.on_change: Callable[[], None] = lambda: None
        # A game is known by its first layout, so it counts once however often it is taken up.
        self._rounds_won_in: dict[Layout, int | None] = {}
        self._left_to_coach: set[Layout] = set()
        self._attach(Game.from_save(saved) if saved else game, saved.watched if saved else ())
        self.offers_way_back = bool(self.earlier) and not self._record.turns
        self._update_tally()
        if not saved:
            self._save()

    @property
    def deal(self) -> int | None:
        return deal_number(self._record)

    @property
    def is_begun(self) -> bool:
        return bool(self._record.turns)

    @property
    def watched(self) -> list[int]:
        """The turns up to now that the coach took."""
        return [turn for turn in self._record.watched if turn < self._record.played]

    @property
    def tally(self) -> str:
        won = [rounds for rounds in self._rounds_won_in.values() if rounds]
        unwon = {start for start, rounds in self._rounds_won_in.items() if not rounds}
        coached = len(unwon & self._left_to_coach)
        text = f"Won {len(won)} of {counted(len(self._rounds_won_in) - coached, 'game')}"
        text += f", in {counted(sum(won), 'round')}" if won else ""
        text += f" ({sum(won) / len(won):.1f} a game)" if len(won) > 1 else ""
        return text + (f"; {coached} watched, not counted" if coached else "")

    def take_up(self, game: Game, watched: tuple[int, ...] = ()) -> None:
        """Play this game, and set the present one aside unless its number can bring it back."""
        if not (self.is_begun or self._rounds_won_in[self._record.start]):
            del self._rounds_won_in[self._record.start]
        if self.is_begun or self.deal is None:
            self._set_aside(self._record)
        self._switch_to(game, watched)
        self.offers_way_back = bool(self.earlier)

    def go_back(self, index: int) -> None:
        save = self.earlier[index]
        game = Game.from_save(save)
        del self.earlier[index]
        self.take_up(game, save.watched)
        self.offers_way_back = False

    def change_scatter(self, scatter: bool, played: int) -> None:
        """Deal later rounds the other way. Moves that fit only the old cards are set aside."""
        old = self._record
        turns = old.turns[: old.turns.index(None) + 1] if None in old.turns else old.turns
        if turns != old.turns:
            self._set_aside(old)
        game = Game.from_save(old._replace(scatter=scatter, turns=turns, played=played))
        self._switch_to(game, tuple(turn for turn in old.watched if turn < len(turns)))
        self.offers_way_back = turns != old.turns

    def let_coach(self, take_turn: Callable[[], None]) -> None:
        """Call `take_turn`, and record the turn that it plays as the coach's."""
        self._is_coachs_turn = True
        try:
            take_turn()
        finally:
            self._is_coachs_turn = False

    def _attach(self, game: Game, watched: tuple[int, ...]) -> None:
        self.game, self._is_coachs_turn = game, False
        self._record = game.to_save()._replace(watched=watched)  # with all that can be redone
        self._stop_observing = game.observe(self._on_game_change)

    def _switch_to(self, game: Game, watched: tuple[int, ...]) -> None:
        self._stop_observing()
        self._attach(game, watched)
        self._update_tally()
        self._save()

    def _on_game_change(self) -> None:
        old, new = self._record, self.game.to_save()
        watched, turn = old.watched, old.played
        if new.turns != old.turns or self._is_coachs_turn:
            watched = tuple(each for each in watched if each < turn)
            if self._is_coachs_turn:
                watched = (*watched, turn)
            if len(old.turns) - turn >= WORTH_KEEPING:
                self._set_aside(old._replace(played=len(old.turns)))
        self._record, self.offers_way_back = new._replace(watched=watched), False
        self._update_tally()
        self._save()
        self.on_change()

    def _set_aside(self, save: Save) -> None:
        self.earlier = [save, *(each for each in self.earlier if each != save)][:MOST_SET_ASIDE]

    def _update_tally(self) -> None:
        start = self._record.start
        self._rounds_won_in.setdefault(start, None)
        if self.watched:
            self._left_to_coach.add(start)
        else:
            self._left_to_coach.discard(start)
            if self.game.layout.is_won:
                self._rounds_won_in[start] = self.game.round

    def _save(self) -> None:
        """Write the file. A failure is noted in `save_fault`, and does not stop the game."""
        try:
            if self.autosave:
                self.autosave.write(self._record._replace(earlier=tuple(self.earlier)))
            self.save_fault = ""
        except (ValueError, OSError) as error:
            self.save_fault = f"The game is not being saved. {error}"


def deal_number(save: Save) -> int | None:
    """Return the game's deal number, or None if it began from a layout of its own."""
    return save.deal if save.start == first_layout(save.deal) else None


def title(save: Save) -> str:
    """Name a game for a button, as in `deal 7, 10 moves`."""
    deal, moves = deal_number(save), sum(turn is not None for turn in save.turns)
    return f"{'your layout' if deal is None else f'deal {deal}'}, {counted(moves, 'move')}"
