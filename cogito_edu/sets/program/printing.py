"""The part `print`: the start and every round, in any format."""

import re
from collections.abc import Iterator

from cogito_edu.marking.errors import explained
from cogito_edu.marking.scoring import Criterion, Verdict
from cogito_edu.sets.printed.following import FIRST_POSITIONS
from cogito_edu.sets.printed.readers import position
from cogito_edu.sets.program.evidence import Play
from cogito_edu.sets.program.facts import ProgramFacts
from cogito_edu.sets.program.failures import crashes_in
from cogito_edu.sets.program.rules import FINAL, shown

CRITERIA = (
    START := Criterion(4, "The start is printed."),
    ROUNDS := Criterion(5, "So are the piles after each round."),
    END := Criterion(3, "So is the final position."),
    CLEAN := Criterion(3, "They are shown without empty piles, and printing never fails."),
)

_DRAWING = {"matplotlib", "turtle", "tkinter", "pygame", "ipywidgets", "cogito_edu"}
_PHRASES = 8  # lines that a banner and a summary can take
_NEW_PHRASES = 1 / 8  # for each round, such as a remark on how the game is going
_COUNTERS = 8  # digits that a round's number, its count of piles and its total can take
_LAST_ROUND = ("When the last round has been played, which line prints its result?",)


def verdicts(facts: ProgramFacts) -> Iterator[Verdict]:
    evidence, sample = facts.evidence, facts.sample
    if crashes := crashes_in(evidence, "print"):
        error, run, _ = crashes[0]
        # On only some deals, it may have come from a second game.
        is_sure = len(crashes_in(sample, "print")) == len(sample.runs) and not error.is_costly
        what = "It was stopped" if error.is_costly else f"The `{error.kind}` came"
        text, code = f"{what} after the game.", explained(error).code
        finding = run.finding(code, text, "fault" if is_sure else "doubt")
        yield Verdict(finding, [] if error.is_costly else [CLEAN])
    if evidence.location:
        yield from _against_variables(facts)
    untidy = [(piles, play) for piles, play in evidence.shown_with_zeros if play.steps_rightly]
    if untidy and not evidence.keeps_empty_piles:
        piles, play = min(untidy, key=lambda each: len(each[0]))
        text = f"It prints {shown(piles)}, but an empty pile is not a pile."
        hints = ("Leave the empty piles out before the piles are printed.",)
        yield Verdict(play.run.finding("shows-empty-piles", text, hints=hints), [CLEAN])


def _against_variables(facts: ProgramFacts) -> Iterator[Verdict]:
    """Look in the output for each position of a game that was read from variables."""
    plays = facts.evidence.longest
    play, run = plays[0], plays[0].run
    game, missing = play.followed.game, play.followed.missing
    absent = [round for round in missing if round and position(game[round]) != FINAL]
    unstarted = [each for each in plays if 0 in each.followed.missing]
    lacks_start = len(unstarted) > len(plays) / 2  # a start of `[45]` is in many a banner
    lacks_end = any(p.is_won and p.followed.last in p.followed.missing for p in plays)
    unmet, is_mostly = [ROUNDS, END] if lacks_end else [ROUNDS], len(absent) >= len(game) / 2
    halves = {game[n - 1]: tuple(size - 1 for size in game[n - 1] if size > 1) for n in absent}
    if is_mostly and all(position(h) in run.shown for h in [*halves.values()][:FIRST_POSITIONS]):
        before, half = next(iter(halves.items()))
        text = f"After {shown(before)} it prints {shown(half)}, which is only half the round."
        hints = ("Print when the round is complete: after the new pile has been laid down.",)
        yield Verdict(run.finding("half-done-rounds", text, hints=hints), unmet)
    elif is_mostly and _may_show_piles(play, facts):
        text = (
            "The game was followed through the program's variables, because we could not read "
            "the piles in its output. Do they show the start and every round?"
        )
        yield Verdict(run.finding("output-unclear", text, "doubt"))
        return
    elif absent:
        text = f"A game went through {shown(game[absent[0]])}, which was not printed in its turn."
        hints = ("Each round needs a `print` of the newest piles.",)
        unmet += [CLEAN] if lacks_start and lacks_end else []
        yield Verdict(run.finding("rounds-not-printed", text, hints=hints), unmet)
    elif lacks_end:
        text = "The final position is not printed: the output ends one round short of it."
        yield Verdict(run.finding("final-not-printed", text, hints=_LAST_ROUND), [END])
    elif facts.hides_the_end:
        text = "When we put the game at the final position, it stopped without printing that."
        finding = facts.hides_the_end.finding("final-not-printed", text, hints=_LAST_ROUND)
        yield Verdict(finding, [END])
    if lacks_start:
        play = facts.fixed_start if facts.fixed_start and facts.options.replace else unstarted[0]
        text = f"The start is not printed. One game began with {shown(play.start)}."
        hints = ("What is printed before the first round is played?",)
        yield Verdict(play.run.finding("start-not-printed", text, hints=hints), [START])


def _may_show_piles(play: Play, facts: ProgramFacts) -> bool:
    """Is there more in the output than fixed phrases and a few counters for each round?"""
    lines, rounds = {row.text for row in play.run.rows}, len(play.rounds)
    shapes = {re.sub(r"\d+", "0", text) for text in lines}
    digits = sum(map(str.isdigit, "".join(lines)))
    has_more_words = len(shapes) > _PHRASES + _NEW_PHRASES * rounds
    has_more_digits = digits > _COUNTERS * (rounds + _PHRASES)
    return has_more_words or has_more_digits or not _DRAWING.isdisjoint(facts.outline.imports)
