"""Driving a board's Python half by the requests that the browser sends."""

import json

from cogito_edu.cogito.rules.layouts import PLACES


def send(board, control, *values, revision=None):
    """One request. Returns what the board then says."""
    revision = board._view["revision"] if revision is None else revision
    request = {"id": f"{control}{values}", "revision": revision, "control": control}
    board._handle_custom_msg(request | {"values": list(values)}, [])
    assert board._view["answered"] == request["id"]
    assert "null" not in json.dumps(board._view)  # Pyodide would deliver it as undefined
    return board._view["remark"]["text"]


def ask(board, control, *values, **options):
    """A request, and then as many more as the coach needs to finish."""
    said = send(board, control, *values, **options)
    while board._view["thinking"]:
        said = send(board, "think")
    return said


def play(board, move, **options):
    if move is None:
        return ask(board, "new round")
    start = next(n for n, spot in enumerate(board._view["spots"]) if spot["card"] == str(move.card))
    return ask(board, "move", start, PLACES.index(move.to), **options)


def offers(board):
    return [offer["label"] for offer in board._view["offers"]]


def press(board, label, by=ask):
    [offer] = [offer for offer in board._view["offers"] if offer["label"] == label]
    return by(board, offer["control"], *offer["values"])


def cards_shown(board):
    return [spot["card"] for spot in board._view["spots"]]


def cards_of(layout):
    return [str(layout[place] or "") for place in PLACES]
