"""The controls that ask the coach. Each works in slices, so the board can show and stop it."""

from functools import partial
from typing import NamedTuple

from cogito_edu.cogito import DEFAULT_EFFORT, Game, IllegalMove, Layout, Move, Plan, reason
from cogito_edu.cogito.coach.slices import Slices
from cogito_edu.cogito.plans import (
    EFFORTS,
    Verdict,
    par_in_slices,
    plan_in_slices,
    winnable_deal_in_slices,
)
from cogito_edu.cogito.reviews import review_in_slices, win_after
from cogito_edu.cogito.rules.layouts import layouts_along
from cogito_edu.explain.table import Arrow
from cogito_edu.views.cogito.remarks import Offer, Remark
from cogito_edu.views.cogito.session import BoardSession, Retry
from cogito_edu.words import counted

MOST_ADVICE = 5000  # positions, or some fifty plans; more are forgotten, to bound the memory


class Advice(NamedTuple):
    """The rest of a plan, from one of the positions along it."""

    moves: tuple[Move, ...]
    verdict: Verdict
    effort: int


class Coaching:
    """Asks the coach, and caches its plans so that a player who follows one never waits."""

    def __init__(self, session: BoardSession) -> None:
        self._session = session
        self._advice: dict[tuple[Layout, bool], Advice] = {}  # by layout and scatter
        self._wins: dict[Layout, tuple[Move, ...]] = {}  # the shortest known, for reviews

    def hint(self, effort: int = DEFAULT_EFFORT) -> Slices[None]:
        session = self._session
        layout = session.on_table.layout
        if not layout.moves():
            return session.dismiss()
        moves, verdict, effort = yield from self._advise(effort)
        outlook = {
            "win": f"The coach sees a win in {counted(len(moves), 'move')}.",
            "no win found": "The coach found no win this round, and is preparing the next.",
            "impossible": "This round cannot be won, so the coach is preparing the next.",
        }[verdict]
        start, end = layout.place_of(moves[0].card), moves[0].to
        session.remark = Remark(
            f"{reason(layout, moves)} {outlook}",
            lit=(start, end),
            arrows=(Arrow(start, end),),
            moves=((start, end),),
            offers=_think_harder(effort, "hint") if verdict == "no win found" else (),
        )
        return None

    def follow_hint(self) -> Slices[None]:
        """Play the move that is hinted at, and show the next."""
        if self._session.on_table.layout.moves():
            advice = yield from self._advise()
            self._session.play(advice.moves[0])
        yield from self.hint()

    def take_turn(self) -> Slices[None]:
        """Let the coach play one move or redeal, for Watch."""
        session = self._session
        if session.retry:
            raise IllegalMove("Go back to your game to watch the coach.")
        layout = session.on_table.layout
        if layout.moves():
            advice = yield from self._advise()
            session.games.let_coach(partial(session.play, advice.moves[0]))
            session.say(reason(layout, advice.moves))
        else:
            session.games.let_coach(session.new_round)

    def par(self) -> Slices[None]:
        self._announce("The coach is playing this deal from the start…")
        rounds = yield from par_in_slices(self._session.games.game, DEFAULT_EFFORT, False)
        self._session.say(f"Par is {counted(rounds, 'round')}: that is what the coach needs.")

    def winnable_deal(self) -> Slices[None]:
        self._announce("The coach is looking for a deal it can win…")
        deal = yield from winnable_deal_in_slices()
        game = Game(deal, scatter=self._session.scatter)
        self._session.start(game, f"Deal {deal} can be won in one round.")

    def review(self, round: int, effort: int = DEFAULT_EFFORT) -> Slices[None]:
        """Go back to where the win was lost, for the player to try another move."""
        session = self._session
        self._announce(f"The coach is looking through round {round} for your last chance to win…")
        review = yield from review_in_slices(session.games.game, round, effort, self._wins)
        if review.played:
            session.try_again(review, effort)
            self._remember(Plan(review.layout, review.better, "win"), effort)
            self._ask_for_another(f"{review.summary} Can you find a better one?", review.played)
        else:
            in_doubt = review.turn is None and not review.lost
            session.say(review.summary, _think_harder(effort, "review", round) if in_doubt else ())

    def move(self, start: int, end: int) -> Slices[None]:
        """Play the player's move. If it is the first of a retry, the coach judges it."""
        self._session.move(start, end)
        if (retry := self._session.retry) and len(retry.game.history) == 2:
            yield from self._judge_retry(retry)

    def _judge_retry(self, retry: Retry) -> Slices[None]:
        session, review, tried = self._session, retry.review, retry.game.history[-1].move
        assert tried
        layout = retry.game.layout
        if layout.is_won:
            return
        if rest := win_after(review.layout, review.better, tried):
            self._remember(Plan(layout, rest, "win"), retry.effort)
        moves, verdict, _ = yield from self._advise(retry.effort)
        if verdict == "win":
            session.remark = Remark(
                f"Yes! After {tried}, the coach sees a win in {counted(len(moves), 'move')}. "
                "Play on, or press Hint to follow it.",
                "success",
            )
            return
        outcome = (
            "That move loses the round" if verdict == "impossible" else "No win found after it"
        )
        again = ", as in the game" if tried == review.played else ""
        session.try_again(review, retry.effort)
        self._ask_for_another(f"{tried}{again}. {outcome}. Try another.", tried)

    def _ask_for_another(self, text: str, failed: Move) -> None:
        assert self._session.retry
        review, effort, _ = self._session.retry
        harder = () if review.lost else _think_harder(effort, "review", review.round)
        arrow = Arrow(review.layout.place_of(failed.card), failed.to, blocked=True)
        self._session.remark = Remark(text, arrows=(arrow,), offers=harder)

    def _advise(self, effort: int = DEFAULT_EFFORT) -> Slices[Advice]:
        """Return the coach's moves from the position on the table, from the cache if possible."""
        game = self._session.on_table
        known = self._advice.get(key := (game.layout, game.scatter))
        if known and (known.verdict != "no win found" or known.effort >= effort):
            return known
        harder = f" harder, at effort {effort} of {EFFORTS[-1]}" if effort > DEFAULT_EFFORT else ""
        self._announce(f"The coach is thinking{harder}…")
        plan = yield from plan_in_slices(game.layout, effort, game.scatter)
        self._remember(plan, effort)
        return self._advice[key]

    def _remember(self, plan: Plan, effort: int) -> None:
        if len(self._advice) > MOST_ADVICE:
            self._advice.clear()
            self._wins.clear()
        if plan.wins:
            self._remember_win(plan)
        for played, layout in enumerate(layouts_along(plan.layout, plan.moves)):
            key = layout, self._session.on_table.scatter
            if plan.wins or key not in self._advice or self._advice[key].verdict != "win":
                self._advice[key] = Advice(plan.moves[played:], plan.verdict, effort)

    def _remember_win(self, plan: Plan) -> None:
        """Note this win for every earlier position of the round too, in case the player undoes."""
        game = self._session.on_table
        moments = [each for each in game.history if each.round == game.round]
        moves = (*(each.move for each in moments if each.move), *plan.moves)
        for played, layout in enumerate(layouts_along(moments[0].layout, moves)):
            if layout not in self._wins or len(moves) - played < len(self._wins[layout]):
                self._wins[layout] = moves[played:]

    def _announce(self, text: str) -> None:
        self._session.remark = Remark(text)


def _think_harder(effort: int, control: str, *values: int) -> tuple[Offer, ...]:
    return (Offer("Think harder", control, (*values, effort + 1)),) if effort + 1 in EFFORTS else ()
