"""The questions about programming."""

from cogito_edu.views.quiz.kinds import Choice, Guess, what_it_prints

QUESTIONS: dict[str, Choice | Guess] = {
    # Lesson 4
    "an index": what_it_prints(
        """
        piles = [6, 2, 9]
        print(piles[1])
        """,
        {
            6: "That is `piles[0]`. Counting starts at 0.",
            2: "Index 0 is the 6, so index 1 is the 2.",
            9: "That is `piles[2]`.",
        },
    ),
    "comparing lists": what_it_prints(
        "print([7, 2] == [2, 7])",
        {
            True: "On the table these are the same piles. But Python compares place by place.",
            False: "Two lists are equal only if they hold the same items in the same order. "
            "In our game the order does not matter, but to Python it does.",
        },
    ),
    "double": what_it_prints(
        """
        def double(size):
            print(size * 2)

        answer = double(4)
        print(answer)
        """,
        {
            8: "There are two calls to `print`, so there are two lines.",
            "8, then None": "The 8 went to the screen, and nothing came back to `answer`. "
            "When you see `None` where you wanted a value, look for a missing `return`.",
            "8, then 8": "The function shows 8. But does it hand anything back?",
        },
    ),
    "sort": what_it_prints(
        """
        piles = [3, 1, 2]
        piles = piles.sort()
        print(piles)
        """,
        {
            None: "`sort` hands nothing back, so the piles are lost! "
            "Write `piles = sorted(piles)`, or just `piles.sort()`.",
            "[1, 2, 3]": "The list was sorted. But then `piles` was given what `sort` returns.",
            "[3, 1, 2]": "Look at what the second line stores in `piles`.",
        },
    ),
    "pass a card": Choice(
        "What does this print?",
        {
            "[4, 1, 7]": "No variable kept the answer. "
            "To keep it, write `piles = pass_a_card(piles)`.",
            "[3, 1, 8]": "The function returned that, but no variable kept it.",
        },
        answer="[4, 1, 7]",
        code="""
        piles = [4, 1, 7]
        pass_a_card(piles)
        print(piles)
        """,
    ),
    # Lesson 5
    "doubling in a loop": what_it_prints(
        """
        piles = [3, 5]
        for size in piles:
            size = size * 2
        print(piles)
        """,
        {
            "[3, 5]": "Giving `size` a new value does not change the list it came from.",
            "[6, 10]": "Only the variable `size` was changed. Nothing was stored in the list.",
        },
    ),
    "measuring a list": what_it_prints(
        """
        piles = [3, 1, 2]
        piles.remove(1)
        piles_at_the_start = len(piles)
        print(piles_at_the_start)
        """,
        {
            3: "That is what the name says. But did `len` run before `remove`, or after?",
            2: "The list was shorter by then. If you need a fact about the old list, get it first.",
        },
    ),
    "halving one card": what_it_prints(
        """
        size = 1
        while size > 1:
            size = size // 2
            print(size)
        """,
        {
            0: "The question comes before the first turn. Is 1 more than 1?",
            "nothing": "The answer is `False` from the start, so the loop never runs.",
            1: "The `print` is inside the loop. Does the loop run at all?",
        },
    ),
    "take pairs": Choice(
        "This loop takes two cards at a time. When does it stop?",
        {
            "When `size` is 1": "1 is not 0, so the loop goes on.",
            "When `size` is -1": "-1 is not 0 either.",
            "Never": "It jumps from 1 to -1. So `size` is never exactly 0. "
            "With `while size > 0` the loop would stop.",
        },
        answer="Never",
        code="""
        size = 5
        while size != 0:
            size = size - 2
        """,
    ),
    # Lesson 6
    "randint": Choice(
        "Which numbers can `random.randint(1, 3)` give?",
        {
            "1 or 2": "That is what `range(1, 3)` holds. `randint` is different.",
            "1, 2 or 3": "Both ends are included, unlike in `range`.",
            "0, 1, 2 or 3": "It never goes below its first number.",
        },
        answer="1, 2 or 3",
    ),
    "a seeded die": Choice(
        "What is wrong with this die?",
        {
            "It always rolls the same number": "Every call starts from the same seed. "
            "Set a seed once, outside your function, or not at all.",
            "Nothing": "Imagine calling it twice. Which seed does each call start from?",
            "It always rolls a 7": "The seed is not the result. The roll is still from 1 to 6.",
        },
        answer="It always rolls the same number",
        code="""
        def die():
            random.seed(7)
            return random.randint(1, 6)
        """,
    ),
    "nothing left": Choice(
        "Suppose nothing is left, and the program still calls `random.randint(1, 0)`. "
        "What happens?",
        {
            "It gives 0": "It must give a number that is at least 1 and at most 0.",
            "It stops with an error": "There is no such number, so you get a `ValueError`. "
            "Check that something is left before you take from it.",
            "It gives 0 or 1": "Python does not swap the two ends for you.",
        },
        answer="It stops with an error",
    ),
    "ways to deal": Guess(
        "If you deal in handfuls, a game takes 46 rounds on average. "
        "How many rounds does it take on average if you deal from the hat?",
        answer=58,
        why='Each way makes some positions more likely than others. When someone says "at random", '
        "ask how.",
        up_to=72,
        within=2,
    ),
    # Lesson 7
    "Robin Hood": Guess(
        "How many rounds does Robin Hood take from 8, 1, 3?",
        answer=4,
        why="The piles go 7, 2, 3, then 6, 3, 3, then 5, 4, 3, then 4, 4, 4.",
        up_to=10,
    ),
    "equal piles": Choice(
        'Suppose we stop when "all piles are equal". What happens from 3, 2?',
        {
            "It never stops": "Five cards cannot make two equal piles. "
            "One card moves back and forth. So a difference of one must count as fair, "
            "and you found that out before writing any code.",
            "It stops at once": "3 and 2 are not equal, so a round is played.",
            "It stops after one round": "After one round the piles are 2, 3. Are they equal?",
        },
        answer="It never stops",
    ),
    "an invariant": Choice(
        "Which of these is an invariant of Bulgarian Solitaire?",
        {
            "The number of piles": "One pile of 45 becomes two piles: 44 and 1.",
            "The number of cards": "And here is a second: every pile has at least one card. "
            "Together they say what a valid position is.",
            "The size of the tallest pile": "One pile of 45 shrinks to 44.",
        },
        answer="The number of cards",
    ),
    "a friend's test": Choice(
        'A friend\'s test for the end of Bulgarian Solitaire is "there are nine piles". '
        "Which example shows that it is wrong?",
        {
            "1, 2, 3, 4, 5, 6, 7, 8, 9": "The test says yes, and yes is right.",
            "20, 25": "The test says no, and no is right.",
            "5, 5, 5, 5, 5, 5, 5, 5, 5": "The test says yes, but this is no staircase.",
        },
        answer="5, 5, 5, 5, 5, 5, 5, 5, 5",
    ),
    "until nothing changes": Choice(
        'Another plan for stopping Bulgarian Solitaire: "play and print rounds until one changes '
        'nothing". What goes wrong?',
        {
            "It plays too many rounds": "It must play past the staircase to see no change. "
            "Test the position you have, before you play another round.",
            "It stops too early": "Before the staircase, every round changes something.",
            "Nothing": "Think of a start that is already final. How many rounds should be played?",
        },
        answer="It plays too many rounds",
    ),
}
