"""A beginner's right answer to each practice task, and slips in it: (code, old text, new text)."""

ANSWERS = {
    "mean_size": (
        """
def mean_size(piles):
    cards = sum(piles)
    count = len(piles)
    mean = cards / count
    return mean
""",
        ("divides-the-wrong-way", "cards / count", "count / cards"),
        ("used-too-early", "    cards = sum", "    mean = cards / count\n    cards = sum"),
    ),
    "pile_kind": (
        """
def pile_kind(size):
    if size == 1:
        return "vanishing"
    elif size > 9:
        return "tall"
    else:
        return "ordinary"
""",
        ("nine-is-tall", "> 9", ">= 9"),
        ("not-started", "size > 9", "____"),
    ),
    "both_ends": (
        """
def both_ends(piles):
    first = piles[0]
    last = piles[len(piles) - 1]
    return first + last
""",
        ("past-the-end", " - 1]", "]"),
        ("adds-the-index", "piles[len(piles) - 1]", "len(piles) - 1"),
    ),
    "same_piles": (
        """
def same_piles(one, other):
    return sorted(one) == sorted(other)
""",
        ("order-matters", "sorted", "list"),
        ("always-true", "sorted(one) == sorted(other)", "one.sort() == other.sort()"),
        ("only-the-total", "sorted", "sum"),
        (
            "prints-instead-of-returning",
            "return sorted(one) == sorted(other)",
            "print(sorted(one) == sorted(other))",
        ),
    ),
    "split_first": (
        """
def split_first(piles, cards):
    after = list(piles)
    after[0] = after[0] - cards
    after.append(cards)
    return after
""",
        ("no-new-pile", "after.append(cards)", "pass"),
        ("first-pile-unchanged", "after[0] = ", ""),
        ("changes-the-old-list", "list(piles)", "piles"),
    ),
    "count_even": (
        """
def count_even(piles):
    count = 0
    for size in piles:
        if size % 2 == 0:
            count = count + 1
    return count
""",
        ("used-too-early", "    count = 0\n", ""),
        ("stops-at-an-even-pile", "    return", "            return"),
        ("only-the-first-pile", "    return", "        return"),
        ("only-the-last-pile", "piles:\n", "piles:\n        count = 0\n"),
    ),
    "only_tall": (
        """
def only_tall(piles):
    result = []
    for size in piles:
        if size > 5:
            result.append(size)
    return result
""",
        ("keeps-a-five", "> 5", ">= 5"),
        ("keeps-the-short-ones", "> 5", "<= 5"),
    ),
    "all_tall": (
        """
def all_tall(piles):
    for size in piles:
        if size <= 5:
            return False
    return True
""",
        ("decided-by-the-first", "    return True", "        return True"),
        (
            "one-is-enough",
            "<= 5:\n            return False\n    return True",
            "> 5:\n            return True\n    return False",
        ),
    ),
    "halved": (
        """
def halved(piles):
    result = []
    for size in piles:
        if size > 1:
            result.append(size // 2)
    return result
""",
        ("keeps-empty-piles", "> 1", "> 0"),
        ("cuts-a-card", "//", "/"),
        ("halves-nothing", " // 2", ""),
    ),
    "halvings": (
        """
def halvings(size):
    count = 0
    while size > 1:
        size = size // 2
        count = count + 1
    return count
""",
        ("never-set-up", "    count = 0\n", ""),
        ("starts-at-one", "count = 0", "count = 1"),
    ),
    "doublings": (
        """
def doublings(size, goal):
    count = 0
    while size < goal:
        size = size * 2
        count = count + 1
    return count
""",
        ("goes-past-the-goal", "<", "<="),
        ("doubles-once", "while", "if"),
        ("returns-the-size", "return count", "return size"),
    ),
    "roll": (
        """
def roll(dice):
    rolls = []
    for _ in range(dice):
        number = random.randint(1, 6)
        rolls.append(number)
    return rolls
""",
        ("used-too-early", "rolls = []", "return rolls; rolls = []"),
        ("wrong-answer", "(1, 6)", "(1, 5)"),
        ("one-die-only", "        rolls.append", "    rolls.append"),
        (
            "rolls-once",
            "for _ in range(dice):\n        number = random.randint(1, 6)",
            "number = random.randint(1, 6)\n    for _ in range(dice):",
        ),
        ("wrong-answer", "(1, 6)", "(0, 6)"),
        ("wrong-answer", "rolls = []", "rolls = []; random.seed(1)"),
    ),
    "are_dice": (
        """
def are_dice(rolls):
    for number in rolls:
        if number < 1 or number > 6:
            return False
    return True
""",
        ("decided-by-the-first", "    return True", "        return True"),
        ("accepts-everything", " or ", " and "),
        ("refuses-the-ends", "< 1 or number >", "<= 1 or number >="),
    ),
    "pick_pile": (
        """
def pick_pile(piles):
    index = random.randint(0, len(piles) - 1)
    return piles[index]
""",
        ("sometimes-past-the-end", " - 1", ""),
        ("sometimes-past-the-end", "len(piles) - 1", "2"),
        ("never-the-first", "(0,", "(1,"),
        ("wrong-answer", "piles[index]", "index"),
    ),
    "share": (
        """
def share(sweets):
    left = sweets
    ann = random.randint(1, left - 2)
    left = left - ann
    ben = random.randint(1, left - 1)
    left = left - ben
    return [ann, ben, left]
""",
        ("nothing-for-the-last", "left - 1)", "left)"),
        ("wrong-total", "left - ben", "left"),
    ),
    "bites": (
        """
def bites(left):
    result = []
    while left > 0:
        bite = random.randint(1, left)
        left = left - bite
        result.append(left)
    return result
""",
        ("lists-the-bites", "append(left)", "append(bite)"),
        ("bites-too-much", "(1, left)", "(1, 5)"),
        ("notes-before-the-bite", "append(left)", "append(left + bite)"),
        ("wrong-answer", "random.randint(1, left)", "1"),
    ),
    "rob": (
        """
def rob(piles):
    after = list(piles)
    rich = piles.index(max(piles))
    poor = piles.index(min(piles))
    after[rich] = after[rich] - 1
    after[poor] = after[poor] + 1
    return after
""",
        ("used-too-early", "list(piles)", "list(after)"),
        ("loses-the-card", " + 1", ""),
        ("changes-nothing", "return after", "return piles"),
    ),
    "after_rounds": (
        """
def after_rounds(piles, rounds):
    for _ in range(rounds):
        piles = rob(piles)
    return piles
""",
        ("calls-without-piles", "rob(piles)", "rob()"),
        ("plays-no-round", "piles = rob", "rob"),
    ),
    "is_fair": (
        """
def is_fair(piles):
    difference = max(piles) - min(piles)
    return difference <= 1
""",
        ("only-equal-piles", "<= 1", "< 1"),
        ("only-one-apart", "<= 1", "== 1"),
    ),
    "robin_hood": (
        """
def robin_hood(piles):
    print("Start:", piles)
    while not is_fair(piles):
        piles = rob(piles)
        print(piles)
""",
        ("misses-the-start", 'print("Start:", piles)', "pass"),
        (
            "misses-the-end",
            'print("Start:", piles)\n    while not is_fair(piles):\n'
            "        piles = rob(piles)\n        print(piles)",
            "while not is_fair(piles):\n        print(piles)\n        piles = rob(piles)",
        ),
        ("one-round-only", "while", "if"),
        ("endless-printing", "piles = rob", "rob"),
    ),
    "random_game": (
        """
def random_game():
    robin_hood(four_piles())
""",
        ("prints-nothing", "robin_hood(four_piles())", "return robin_hood"),
        ("wrong-answer", "four_piles()", "[8, 1, 3, 2]"),
    ),
    "rank_number": (
        """
def rank_number(card):
    rank = card[:-1]
    index = RANKS.index(rank)
    return index + 2
""",
        ("used-too-early", "card[:-1]", "card[:index]"),
        ("returns-the-index", " + 2", ""),
    ),
    "same_suit": (
        """
def same_suit(card, other):
    return card[-1] == other[-1]
""",
        ("second-character", "[-1]", "[1]"),
    ),
    "is_useless": (
        """
def is_useless(left):
    if left is None:
        return False
    return left == "--" or left[:-1] == "2"
""",
        ("takes-none-apart", "left is None", 'left == "None"'),
        ("leftmost-is-useless", "False", "True"),
    ),
    "my_fits": (
        """
def my_fits(card, left):
    if left is None:
        return rank_number(card) == 13
    if is_useless(left):
        return False
    return same_suit(card, left) and rank_number(card) == rank_number(left) - 1
""",
        ("counts-upwards", "- 1", "+ 1"),
        ("any-suit", "same_suit(card, left) and ", ""),
        ("left-is-not-a-card", "== 13", "== 12"),
    ),
    "left_of_gaps": (
        """
def left_of_gaps(row):
    result = []
    left = None
    for place in row:
        if place == "--":
            result.append(left)
        left = place
    return result
""",
        ("wraps-round", "left = None", "left = row[-1]"),
        ("gives-the-gaps", "append(left)", "append(place)"),
        ("looks-past-a-gap", "left = place", "else:\n            left = place"),
    ),
}
