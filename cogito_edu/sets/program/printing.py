"""The part `print`: the start and every round, in any format."""

import re
from collections.abc import Iterator
from dataclasses import replace

from cogito_edu.bulgarian.rules import Piles
from cogito_edu.marking.findings import Finding
from cogito_edu.marking.scoring import Criterion, Verdict
from cogito_edu.sets.printed.readers import PLAIN, PrintedRow
from cogito_edu.sets.printed.similarity import FINAL, after, is_valid, position
from cogito_edu.sets.printed.transcript import shown_in
from cogito_edu.sets.program import stop
from cogito_edu.sets.program.blame import crash, errors_of, is_printing, shown
from cogito_edu.sets.program.evidence import Evidence, Play
from cogito_edu.sets.program.facts import ProgramFacts
from cogito_edu.sets.program.runs import Run

CRITERIA = (
    START := Criterion(4, "The start is printed."),
    ROUNDS := Criterion(5, "So are the piles after each round."),
    END := Criterion(3, "So is the final position."),
    CLEAN := Criterion(3, "They are shown without empty piles, and printing never fails."),
)

_ROWS = 1_000  # of each run, searched in every way for a position
_LAST_ROUND = "When the last round has been played, which line prints its result?"
_DRAWS = re.compile(r"\b(matplotlib|turtle|tkinter|pygame|ipywidgets|BulgarianBoard)\b")


def verdicts(facts: ProgramFacts) -> Iterator[Verdict]:
    evidence = facts.evidence
    crashes = [error for _, error, _ in errors_of("print", facts)]
    for error in [*facts.passed_over, *crashes][:1]:
        finding = crash(error, "Your program", evidence.runs[0])
        if facts.passed_over:
            text = f"{finding.text} The rest was marked without that line."
            is_sure = any(map(is_printing, facts.passed_over))
            finding = replace(finding, text=text, kind="fault" if is_sure else "doubt")
        yield Verdict(finding, [CLEAN])
    yield from _against_variables(facts) if evidence.held else _as_printed(facts)


def _as_printed(facts: ProgramFacts) -> Iterator[Verdict]:
    evidence = facts.evidence
    if hidden := facts.sample.hidden_starts:
        missing = [(play, start) for play, start in hidden if not _shows(play, start)]
        if len(missing) > len(hidden) / 2:
            play, start = missing[0]
            yield _no_start(play, facts.fixed_start or start, _is_unreadable_start(evidence))
    if stop.prints_before_the_step(facts):
        yield _no_final(next(play for play in evidence.plays if play.lacks_only_the_end))
    elif run := facts.hides_the_end:
        message = "When we put the game at the final position, it stopped without printing that."
        yield Verdict(_fault("final-not-printed", message, _LAST_ROUND, run), [END])
    dealt_well = [play for play in evidence.plays if play.is_by_the_rules]
    empty = [(piles, play) for play in dealt_well for piles in play.game.piles if 0 in piles]
    empty = [(evidence.padded, evidence.plays[0])] if evidence.padded else empty
    if empty and not evidence.keeps_empty_piles:
        piles, play = min(empty, key=lambda each: len(each[0]))
        message = f"It prints {shown(piles)}, but an empty pile is not a pile."
        hint = "Leave the empty piles out before the piles are printed."
        yield Verdict(_fault("shows-empty-piles", message, hint, play.run), [CLEAN])


def _shows(play: Play, start: Piles) -> bool:
    """In any way, before the game or in a summary after it."""
    rows, first, last = play.run.rows, play.game.rows[0], play.game.rows[-1]
    return position(start) in shown_in(rows[: first + 1][-_ROWS:] + rows[last:][:_ROWS])


def _is_unreadable_start(evidence: Evidence) -> bool:
    """Does what comes before the first round change about as much as the deals do?"""
    openings = {tuple(play.run.rows[: play.game.rows[0]]) for play in evidence.plays}
    return len(openings) > max(len(evidence.starts) / 2, 50)


def _against_variables(facts: ProgramFacts) -> Iterator[Verdict]:
    """The game was read from variables, so look for each of its positions in the output."""
    plays = sorted(facts.sample.plays, key=lambda play: -len(play.game.piles))[:3]
    seen = [shown_in(_likely_rows(play.run, facts.sample.cells)) for play in plays]
    play, printed = plays[0], seen[0]
    between = [pair for pair in play.rounds if after(pair[0]) != FINAL]
    between = between[: 40 if len(play.run.rows) < _ROWS else 3]
    absent = [(a, b) for a, b in between if position(b) not in printed and any(b)]
    has_start = any(position(p.start) in each for p, each in zip(plays, seen, strict=True))
    has_final = not play.game.is_won or FINAL in printed
    halves = [a for a, _ in absent if position(tuple(size - 1 for size in a)) in printed]
    if absent and len(halves) > len(absent) / 2:
        half = tuple(size - 1 for size in halves[0] if size > 1)
        message = (
            f"After {shown(halves[0])} it prints {shown(half)}, which is only half the round: the "
            "new pile is missing. The game itself is played with it."
        )
        hint = "Print when the round is complete: after the new pile has been laid down."
        yield Verdict(
            _fault("half-done-rounds", message, hint, play.run),
            [ROUNDS] + [END] * (not has_final),
        )
    elif len(absent) > len(between) * 0.8 and _says_much(facts, plays):
        message = (
            "The game was followed through the program's variables, because we could not read "
            "the piles in its output. Do they show the start and every round?"
        )
        yield Verdict(Finding("output-unclear", message, "doubt", transcript=play.run.transcript))
        return
    elif absent:
        message = (
            f"The piles should be printed after every round. The game went through "
            f"{shown(absent[0][1])}, which was never shown."
        )
        hint = "Each round needs a `print` of the newest piles."
        if _repeats_one_position(play.run):
            hint = "Every line shows the same piles. Do you keep the list itself, or a copy of it?"
        unmet = [ROUNDS] + [END] * (not has_final) + [CLEAN] * (not has_start and not has_final)
        yield Verdict(_fault("rounds-not-printed", message, hint, play.run), unmet)
    elif not has_final:
        yield _no_final(play)
    if not has_start:
        yield _no_start(play, facts.fixed_start or play.start, False)


def _likely_rows(run: Run, cells: set[str]) -> list[PrintedRow]:
    """The output, or if it is long, the beginning and the end of the game's own."""
    own = [row for row in run.rows if row.site.partition(":")[0] in cells]
    return run.rows if len(run.rows) < _ROWS else own[:_ROWS] + own[_ROWS:][-100:]


def _says_much(facts: ProgramFacts, plays: list[Play]) -> bool:
    """Is there more in the output than a fixed phrase and a few counters for each round?"""
    if _repeats_one_position(plays[0].run):
        return False
    texts = {row.text for play in plays for row in play.run.rows}
    rounds = max(len(play.rounds) for play in plays)
    shapes = {re.sub(r"\d+", "0", text) for text in texts}
    digits = sum(char.isdigit() for row in plays[0].run.rows for char in row.text)
    draws = any(_DRAWS.search(cell.source) for cell in facts.cells)
    return draws or len(shapes) > 8 + rounds / 8 or digits > 8 * rounds + 40


def _repeats_one_position(run: Run) -> bool:
    seen = [position(each.piles) for each in PLAIN[1](run.rows) if is_valid(each.piles)]
    return len(seen) > max(len(run.rows) * 0.8, 3) and len(set(seen)) == 1


def _no_start(play: Play, start: Piles, is_unclear: bool) -> Verdict:
    message = f"The start is never printed. One game began with {shown(start)}, which is not shown."
    if is_unclear:
        message = f"One game began with {shown(start)}. We could not find that in its output."
        return Verdict(Finding("output-unclear", message, "doubt", transcript=play.run.transcript))
    hint = "What is printed before the first round is played?"
    return Verdict(_fault("start-not-printed", message, hint, play.run), [START])


def _no_final(play: Play) -> Verdict:
    message = "The final position is never printed: the output ends one round short of it."
    return Verdict(_fault("final-not-printed", message, _LAST_ROUND, play.run), [END])


def _fault(code: str, message: str, hint: str, run: Run) -> Finding:
    return Finding(code, message, hints=(hint,), transcript=run.transcript, lesson="05-iteration")
