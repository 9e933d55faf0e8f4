"""Marks as the student sees them: plain text, or a card in the notebook."""

import re
from collections.abc import Sequence
from dataclasses import replace
from html import escape
from textwrap import fill, indent

from cogito_edu.marking.findings import NOT_STARTED, Finding, PartMark, tidy
from cogito_edu.words import marked_up

_CODE = (
    '<code style="font-family:var(--jp-code-font-family,monospace);font-size:.95em;padding:0 .25em;'
    'border-radius:3px;background:rgba(128,128,128,.16);color:inherit;overflow-wrap:anywhere">'
)
_WIDTH = 92  # of prose in a terminal
_MAX_PRINTED = 12  # lines of what the code printed, in a terminal
_SIGNS = {
    "full": ("✓", "var(--jp-success-color1,#2e7d32)"),
    "short": ("✗", "var(--jp-warn-color0,#b45309)"),
    "waiting": ("○", "var(--jp-border-color1,#9e9e9e)"),
}


def total(parts: Sequence[PartMark], status: str, file: str) -> str:
    score, most = (
        tidy(sum(each)) for each in zip(*((p.score, p.max_score) for p in parts), strict=True)
    )
    tally = (
        f"{score} of {most}" if most else f"{sum(p.is_right for p in parts)} of {len(parts)} right"
    )
    if later := tidy(sum(part.max_score for part in parts if part.awaits_person)):
        tally += f", with {later} left for a person to mark"
    notes = {"review": " A person should look at this.", "unreadable": " The file is unreadable."}
    return f"{f'Marked `{file}`. ' if file else ''}Total: {tally}.{notes.get(status, '')}"


def as_text(findings: Sequence[Finding], parts: Sequence[PartMark] = (), total: str = "") -> str:
    return "\n".join(filter(None, [*map(_finding_text, findings), *map(_part_text, parts), total]))


def as_html(findings: Sequence[Finding], parts: Sequence[PartMark], total: str) -> str:
    """Write the card. It has only inline styles, which an untrusted notebook keeps."""
    blocks = [*map(_finding_html, findings), *(_part_html(p, len(parts) > 1) for p in parts)]
    if total:
        score, most = sum(p.score for p in parts), sum(p.max_score for p in parts)
        bar = f'<progress value="{score}" max="{most}" aria-label="Marks so far"></progress>'
        blocks.insert(0, f"<div><b>{_marked_up(total)}</b> &nbsp; {bar if most else ''}</div>")
    return f'<div style="max-width:48em;line-height:1.5">{"".join(blocks)}</div>'


def _state(part: PartMark) -> str:
    if part.is_blank or part.awaits_person or part.is_left_to_the_grader:
        return "waiting"
    return "full" if part.is_right else "short"


def _heading(part: PartMark) -> str:
    if part.awaits_person:
        return f"{part.id}: up to {part.max_score}."
    if part.is_left_to_the_grader:
        return f"{part.id}: left to the grader."
    if not part.max_score:
        return f"{part.id}: {'right' if part.is_right else 'not yet'}."
    return f"{part.id}: {part.score} of {part.max_score}."


def _findings_of(part: PartMark) -> Sequence[Finding]:
    """A part without points is checked inside its lesson, so its findings name no lesson."""
    return part.findings if part.max_score else [replace(f, lesson="") for f in part.findings]


def _part_text(part: PartMark) -> str:
    findings = (indent(_finding_text(finding), "    ") for finding in _findings_of(part))
    return "\n".join([_heading(part), *findings])


def _finding_text(finding: Finding) -> str:
    """Write a finding as text. Of the blocks that a card folds, it shows only the first hint."""
    lines = []
    for kind, label, text, _ in (each for each in finding.blocks if not each.is_folded):
        if kind == "output" and label:
            lines += [f"{label}:", *(f"  {line}" for line in text.splitlines()[:_MAX_PRINTED])]
        elif kind == "output":
            lines += text.splitlines()
        else:
            told = f"{label}: {text}" if label else text
            lines.append(
                fill(told, _WIDTH, break_long_words=False, break_on_hyphens=False)
                if kind == "prose"
                else told
            )
    if finding.hints and finding.code != NOT_STARTED:
        lines.append(fill(f"Hint: {finding.hints[0]}", _WIDTH))
    # A student's text must not steer the instructor's terminal.
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]", " ", "\n".join(lines))


def _part_html(part: PartMark, is_folded: bool) -> str:
    sign, colour = _SIGNS[state := _state(part)]
    head = f"<b>{sign} {escape(_heading(part))}</b>"
    body = "".join(map(_finding_html, _findings_of(part)))
    if is_folded and part.is_blank:
        body = " Not written yet."
    elif is_folded and body and state == "full":
        body = _folded("A remark", body)
    style = f"border-left:4px solid {colour};padding:.2em .8em;margin:.3em 0"
    return f'<div style="{style}">{head}{body}</div>'


def _finding_html(finding: Finding) -> str:
    html = ""  # of the blocks after this one, since a hint holds the later ones
    for kind, label, text, is_folded in reversed(finding.blocks):
        if kind == "hint":
            html = _folded(label, _marked_up(text) + html)
        elif kind == "output":
            screen = f'<pre style="max-height:14em;overflow:auto;margin:0">{escape(text)}</pre>'
            html = (_folded(label, screen, is_open=not is_folded) if label else screen) + html
        else:
            opening = f"{_marked_up(label)}: " if label else ""
            body = _marked_up(text) if kind == "prose" else _code(text)
            html = f'<div style="margin:.2em 0">{opening}{body}</div>{html}'
    return html


def _folded(summary: str, body: str, is_open: bool = False) -> str:
    tag = "<details open>" if is_open else "<details>"
    return f'{tag}<summary style="cursor:pointer">{summary}</summary>{body}</details>'


def _marked_up(text: str) -> str:
    return marked_up(text, _CODE)


def _code(text: str) -> str:
    return f"{_CODE}{escape(text)}</code>"
