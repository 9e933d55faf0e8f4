"""The errors that end games. Whose fault each is follows from when it happened."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from cogito_edu.marking.errors import explained
from cogito_edu.marking.findings import Finding
from cogito_edu.running.messages import Failure, is_stop
from cogito_edu.sets.program.evidence import Evidence, Play
from cogito_edu.sets.program.rules import shown
from cogito_edu.sets.program.runs import CUT_SHORT, Run

_MAX_ERRORS = 3  # different ones that are reported, since more would bury the first


class Crash(NamedTuple):
    error: Failure
    run: Run
    play: Play | None = None  # the game that it came in, or after

    @property
    def place(self) -> str:
        return f"{self.error.kind} {self.error.line}"

    @property
    def part(self) -> str:
        """The part that loses by it, or "" if the game had gone wrong already."""
        if not self.play:
            return "start"
        if not self.play.is_by_the_rules:
            return ""
        if not self.play.error:
            return "print"
        return "stop" if self.play.is_won else "step"


def crashes_in(evidence: Evidence, part: str | None = None) -> list[Crash]:
    """List the error that ended each run. One that also comes beside a game did not end a deal."""
    last_plays = {play.run: play for play in evidence.plays}
    usual = {Crash(error, run).place for run in last_plays for error in run.failures}
    found = []
    for run in evidence.runs:
        if run not in last_plays:
            own = (Crash(error, run) for error in run.failures)
            found += [crash for crash in own if crash.place not in usual][:1]
        elif error := evidence.error_in(run):
            found.append(Crash(error, run, last_plays[run]))
    found = [crash for crash in found if not is_stop(crash.error, *CUT_SHORT)]
    return [crash for crash in found if part in (None, crash.part)]


def error_findings(crashes: Sequence[Crash], runs: Sequence[Run]) -> Iterator[Finding]:
    """Describe the errors, commonest first. `runs` are those that were not cut short early."""
    firsts = {crash.place: crash for crash in reversed(crashes)}
    for place, _ in Counter(crash.place for crash in crashes).most_common(_MAX_ERRORS):
        error, run, _ = firsts[place]
        is_always = {each.run for each in crashes if each.place == place}.issuperset(runs)
        finding = explained(error, "Your program" if is_always else "On some deals, your program")
        if "NoneType" in error.text and (line := run.seen.stored_none):
            finding = replace(finding, text=f"{finding.text} Earlier, {line.quoted} gave `None`.")
        yield replace(finding, transcript=run.transcript)


def in_a_game(crashes: Sequence[Crash]) -> Finding:
    """Ask a person about an error in mid-game, where the step, check and printing take turns."""
    error, run, play = min(crashes, key=lambda each: len(each.play.last) if each.play else 0)
    assert play
    finding = explained(error)
    what = "It was stopped" if error.is_costly else f"The `{error.kind}` ended a game"
    text = f"{what} after {shown(play.last)}. The fault may lie in another part than this."
    return replace(finding, text=text, kind="doubt", transcript=run.transcript)
