"""A reason's sentence, read as a player would read it and held to the rules."""

import re

from cogito_edu.cogito import Card, Move
from cogito_edu.cogito.rules.layouts import layouts_along

CARD = r"(?:10|[2-9JQK])[♠♥♦♣]"


def sorted_cards(layout):
    rows = zip(layout.rows, layout.sorted_counts, strict=True)
    return {card for row, count in rows for card in row[:count]}


def checked_claims(sentence, layout, moves):
    """Each claim in the sentence, and whether it is true. Words that are not known are false."""
    before, after, *_ = layouts = layouts_along(layout, moves)
    card, (row, column) = moves[0]
    origin, was, now = before.place_of(card), sorted_cards(before), sorted_cards(after)
    later = moves[1:]
    next_there = next((move.card for move in later if move.to == origin), None)

    def can(other, place):
        return Move(other, place) in after.moves()

    def many(words):
        return 1 if words == "card" else int(words.split()[0])

    def rests_on_the_move(other):
        """A line of moves, each into the gap of the one before, ends by sorting this card."""
        gap = origin
        for turn, move in enumerate(later, 1):
            if move.to == gap and move.card == other and other in sorted_cards(layouts[turn + 1]):
                return True
            gap = layouts[turn].place_of(move.card) if move.to == gap else gap
        return False

    followers = len(now & set(after.rows[row])) - column - 1
    tests = {
        r"Put the (C) after the (C)": lambda a, b: (a, b) == (card, after[row, column - 1]),
        r"Put the (C) at the start of row (\d)": lambda a, n: after[int(n) - 1, 0] == a == card,
        "that wins the game": lambda: after.is_won,
        r"that finishes row (\d)": lambda n: (
            before.sorted_counts[int(n) - 1] < after.sorted_counts[int(n) - 1] == 12
        ),
        "that sorts it": lambda: card in now - was and not followers,
        r"that sorts it and the (card|\d+ cards) after it": lambda n: (
            card in now - was and followers == many(n)
        ),
        r"that sorts the (card|\d+ cards) after its new place": lambda n: len(now - was) == many(n),
        "it is sorted already, but has to move": lambda: card in was and was <= now,
        r"it is sorted already, but has to move, which unsorts the (card|\d+ cards) after it": (
            lambda n: card in was and len(was - now) == many(n)
        ),
        "that frees the place where the (C) gets sorted": lambda a: (
            a not in was | now
            and can(a, origin)
            and a in sorted_cards(after.after(Move(a, origin)))
        ),
        "that makes room for the (C)": lambda a: a != card and a not in now and can(a, origin),
        "that makes room for the (C), which is sorted but has to move later": lambda a: (
            a in now and can(a, origin) and next_there == a
        ),
        "that opens a gap right of the (C), where the (C) can go": lambda a, b: (
            after[origin[0], origin[1] - 1] == a and can(b, origin)
        ),
        "that opens a leftmost gap, where the (C) can go": lambda a: (
            origin[1] == 0 and can(a, origin)
        ),
        "then the (C) can follow it": lambda a: can(a, (row, column + 1)),
        "it only steps aside, and later comes back": lambda: next_there == card,
        "later the (C) takes the place that it leaves": lambda a: next_there == a != card,
        "later the (C) follows it there": lambda a: Move(a, (row, column + 1)) in later,
        "that helps to sort the (C) later": lambda a: a not in was | now and rests_on_the_move(a),
        "later the (C), which is sorted now, has to move": lambda a: (
            a in was and any(move.card == a for move in later)
        ),
        "the round cannot end while a gap still takes a card": lambda: bool(before.moves()),
    }

    def is_true(claim):
        for words, test in tests.items():
            if match := re.fullmatch(words.replace("(C)", f"({CARD})"), claim):
                return test(*(Card.parse(g) if re.match(CARD, g) else g for g in match.groups()))
        return False

    claims = [(claim, is_true(claim)) for claim in re.split("[:;] ", sentence.removesuffix("."))]
    if card in was and "it is sorted already" not in sentence:
        claims.append(("(it does not say that a sorted card moves)", False))
    return claims
