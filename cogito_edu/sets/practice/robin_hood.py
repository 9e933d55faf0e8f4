"""Lesson 7: the game of Robin Hood, from one round to a whole program."""

import random
import re
from functools import partial

import cogito_edu
from cogito_edu import Call, Calls

from .tasks import FROM_THE_TOP, RETURN_LAST, is_always_right, is_random, some_piles, used_too_early

exercise = partial(cogito_edu.exercise, lesson="07-algorithm-design")
MOST_QUOTED = 6  # positions in one message
MOST_CARDS = 1_000  # in a pile of a student's own start, so that the game from it is quick to play


def unfair_piles(rng: random.Random) -> list[tuple[list[int]]]:
    drawn = [case for case in some_piles(rng) if not is_fair(*case)]
    return [([5, 1],), ([1, 3],), ([8, 1, 3],), ([4, 4, 1, 1],), ([3, 2, 1],), *drawn]


@exercise(
    cases=unfair_piles,
    same="any order",
    hints=[
        "Set up first: three lines give `after`, `rich` and `poor` their values.",
        "Then update the two piles, and hand back the new list.",
    ],
)
def rob(piles: list[int]) -> list[int]:
    """Write `rob(piles)`, which returns the piles after the tallest has given one card to the
    shortest.
    """
    after = list(piles)
    after[piles.index(max(piles))] -= 1
    after[piles.index(min(piles))] += 1
    return after


rob.mistake_test(FROM_THE_TOP)(used_too_early)


@rob.mistake("A line must give the card to the shortest pile, and must run.", RETURN_LAST)
def loses_the_card(piles: list[int]) -> list[int]:
    """One card is lost."""
    return [size - (place == piles.index(max(piles))) for place, size in enumerate(piles)]


@rob.mistake("Copy the list first, then change the copy, and hand that back last.", RETURN_LAST)
def changes_nothing(piles: list[int]) -> list[int]:
    """The piles are as they were."""
    return piles


def near_the_edge(rng: random.Random) -> list[tuple[list[int]]]:
    edges = [[3, 2], [3, 3], [2, 4], [4, 4, 4], [5, 4, 3], [4, 5, 4], [4, 2, 4]]
    return [(piles,) for piles in edges] + [case for case in some_piles(rng) if len(case[0]) > 1]


@exercise(
    cases=near_the_edge,
    hints=["`max` and `min` find the two piles. `<=` asks if a number is at most another."],
)
def is_fair(piles: list[int]) -> bool:
    """Write `is_fair(piles)`. It returns `True` if the tallest and the shortest pile differ by at
    most one card, and `False` if not.
    """
    return max(piles) - min(piles) <= 1


@is_fair.mistake("A difference of one card is fair too.")
def only_equal_piles(piles: list[int]) -> bool:
    """It says `True` only when all the piles are equal."""
    return max(piles) == min(piles)


@is_fair.mistake("No difference at all is fair too.")
def only_one_apart(piles: list[int]) -> bool:
    """It says `True` only for a difference of exactly one."""
    return max(piles) - min(piles) == 1


def game_from(piles: list[int]) -> list[list[int]]:
    game = [list(piles)]
    while not is_fair(game[-1]):
        game.append(rob(game[-1]))
    return game


def parts_of_games(rng: random.Random) -> list[tuple[list[int], int]]:
    starts = (piles for (piles,) in unfair_piles(rng))
    return [(piles, rounds) for piles in starts for rounds in range(len(game_from(piles)))[::-1]]


@exercise(
    cases=parts_of_games,
    uses=["rob"],
    same="any order",
    hints=["Each round must start from what the round before it returned."],
)
def after_rounds(piles: list[int], rounds: int) -> list[int]:
    """Write `after_rounds(piles, rounds)`, which returns the piles after that many rounds of
    `rob`.
    """
    return game_from(piles)[rounds]


@after_rounds.mistake_test(
    "`rob` needs to be told which piles to rob.",
    "Put them between its brackets, as in `rob([8, 1, 3])`, but use the variable.",
)
def calls_without_piles(calls: Calls) -> bool:
    """Python names the value that is missing."""
    return "rob() missing 1 required" in str(calls.simplest.error)


@after_rounds.mistake("Keep what `rob` returns: store it in `piles`.")
def plays_no_round(piles: list[int], rounds: int) -> list[int]:
    """The piles are as they were."""
    return piles


def printed_positions(call: Call) -> list[list[int]]:
    """Read the lists between brackets, or else each line that holds only numbers."""
    rows = re.findall(r"[\[(]\s*(-?\d+(?:,\s*-?\d+)+)\s*[\])]", call.printed)
    rows = rows or re.findall(r"^ *(\d+(?:[ ,]+\d+)+) *$", call.printed, re.MULTILINE)
    return [[int(number) for number in re.findall(r"-?\d{1,9}", row)] for row in rows]


def is_printed(call: Call, game: list[list[int]]) -> bool:
    return list(map(sorted, printed_positions(call))) == list(map(sorted, game))


def quoted(positions: list[list[int]]) -> str:
    shown = ", then ".join(f"`{piles}`" for piles in positions[:MOST_QUOTED])
    return f"{shown} and more" if len(positions) > MOST_QUOTED else shown or "no list of piles"


def fault_in_game(call: Call, start: list[int]) -> str:
    if is_printed(call, game := game_from(start)):
        return ""
    return f"It printed {quoted(printed_positions(call))}. It should print {quoted(game)}."


@exercise(
    cases=lambda rng: [*unfair_piles(rng), ([4, 4, 4],), ([3, 2, 3],)],
    compare=None,
    uses=["rob", "is_fair"],
    hints=[
        "Repeat as long as the piles are `not` fair. Your `is_fair` and `rob` do the work.",
        "In each turn, keep what `rob` returns. One `print` is inside the loop, and one outside.",
    ],
)
def robin_hood(piles: list[int]) -> None:
    """Write `robin_hood(piles)`, which plays a whole game. It **prints** the list of piles at the
    start and after each round, and stops as soon as they are fair.
    """
    print(*game_from(piles), sep="\n")


@robin_hood.rule
def prints_the_game(call: Call) -> str:
    """It prints the start and each round."""
    return fault_in_game(call, call.arguments[0])


@robin_hood.mistake_test("Print the piles once before the loop.")
def misses_the_start(calls: Calls) -> bool:
    """Only the start is missing."""
    return all(is_printed(call, game_from(call.arguments[0])[1:]) for call in calls)


@robin_hood.mistake_test("The loop ends before the fair piles are printed. Add a `print` after it.")
def misses_the_end(calls: Calls) -> bool:
    """Only the last position is missing."""
    return all(is_printed(call, game_from(call.arguments[0])[:-1]) for call in calls)


@robin_hood.mistake_test("`if` asks once, and `while` asks again after every turn.")
def one_round_only(calls: Calls) -> bool:
    """It stops after one round."""
    return calls.wrong.share(lambda call: is_printed(call, game_from(call.arguments[0])[:2])) == 1


@exercise(
    cases=[()],
    compare=None,
    repeat=30,
    uses=["rob", "is_fair", "robin_hood"],
    hints=[
        "One of your functions makes a start, and another plays from a start.",
        "Call the first, keep what it returns, and hand that to the second.",
    ],
)
def random_game() -> None:
    """Write `random_game()`, which deals four random piles and prints the whole game from there."""
    robin_hood([random.randint(1, 12) for _ in range(4)])


@random_game.rule
def fault_in_random_game(call: Call) -> str:
    start = next(iter(printed_positions(call)), [])
    if len(start) != 4 or not all(1 <= size <= MOST_CARDS for size in start):
        return f"It printed {quoted(printed_positions(call))}. It should begin with four piles."
    return fault_in_game(call, start)


random_game.criterion(1)(is_always_right)
random_game.criterion(1)(is_random)


@random_game.mistake_test("A function runs only when its name is followed by round brackets.")
def prints_nothing(calls: Calls) -> bool:
    """It never prints anything."""
    return not any(call.printed or call.error for call in calls)
