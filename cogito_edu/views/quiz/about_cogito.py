"""The questions of the start page, and those about Cogito."""

from cogito_edu.views.quiz.kinds import Choice, Guess, what_it_prints

QUESTIONS: dict[str, Choice | Guess] = {
    # The start page
    "a changed cell": Choice(
        "You change the number in `suits = 4`, but do not run that cell. What is `suits` now?",
        {
            "The number I typed": "The kernel has not seen your change yet. Try the other answer.",
            "What it was before": "A change counts only once you run the cell.",
        },
        answer="What it was before",
    ),
    # Lesson 1
    "the card for a gap": Choice(
        "A gap lies right of the 7♥. Which card does it take?",
        {
            "6♥": "It takes the 6♥ from wherever that lies, and no other card.",
            "8♥": "The rows go down from left to right, so the next card is lower.",
            "6♦": "The same colour is not enough. It must be the same suit.",
        },
        answer="6♥",
    ),
    "right of a 2": Choice(
        "After that move there is a gap right of the 2♦. Will it be useless for ever?",
        {
            "No": "Move the 2♦, fill the place that it left, and the gap has a new neighbour.",
            "Yes": "What if the 2♦ itself moves away?",
        },
        answer="No",
    ),
    "counting sorted cards": Choice(
        "A row starts K♠ Q♠ J♠ 4♦ 9♠ 8♠. How many of these cards are sorted?",
        {
            2: "The king counts too.",
            3: "The 4♦ breaks the run. The 9♠ and 8♠ are in their places, "
            "but not joined to the king.",
            5: "The 9♠ and 8♠ are in their places. But are all the cards before them in order?",
        },
        answer=3,
    ),
    "a new round": Choice(
        "You can still make one move, but it is a bad one. May you start a new round instead?",
        {
            "Yes": "A new round is not a choice. When does it start?",
            "No": "A new round starts only when all four gaps are useless.",
        },
        answer="No",
    ),
    # Lesson 2
    "the first card to play": Choice(
        "In another game the 9♦ is blocked by the 4♠, the 4♠ is blocked by the J♣, and the J♣ can "
        "move. Which card do you play first?",
        {
            "9♦": "Its place is still taken by the 4♠.",
            "4♠": "Its place is still taken by the J♣.",
            "J♣": "The last card you thought of moves first. That is why it is called backward.",
        },
        answer="J♣",
    ),
    "the last column": Choice(
        "You want to move the 5♣, but the 6♣ stands in the last column. What has to happen first?",
        {
            "The 6♣ must move": "Then there is a place on its right. Start a chain from the 6♣.",
            "The 4♣ must move": "The 4♣ follows the 5♣. It does not decide where the 5♣ can go.",
            "A new round": "That may help, but the 6♣ may be able to move in this round.",
        },
        answer="The 6♣ must move",
    ),
    "follow the gap": Choice(
        "Go back to the first picture of that chain. "
        "Now follow the gap right of the 4♠ in your head. "
        "How does it end?",
        {
            "It ends right of a 2": "After 3♠, 4♥, 5♦ and 10♥, the gap is right of the 2♣. "
            "Try `(0, 6)` above to see it.",
            "It frees a leftmost place": "Follow it again: 3♠, 4♥, 5♦, 10♥. "
            "Where does the 10♥ lie?",
        },
        answer="It ends right of a 2",
    ),
    # Lesson 8
    "a small lead": Choice(
        "In a race of eight deals, one bot's mean is 0.1 rounds lower than another's. "
        "Is it better?",
        {
            "We cannot tell yet": "A small lead in a small sample may be luck. "
            "Race on other deals, and on more of them.",
            "Yes": "One lucky deal is enough to make that difference.",
        },
        answer="We cannot tell yet",
    ),
    "three stuck players": Choice(
        "Who will finish soonest, on average?",
        {
            "12, 12, 12, 4": "Three finished rows look best. Run the experiment below.",
            "12, 12, 8, 8": "Two finished rows look good. Run the experiment below.",
            "10, 10, 10, 10": "No row is finished, and yet it wins. Run the experiment below.",
            "No difference": "Each has eight cards left to sort. But run the experiment below.",
        },
        answer="10, 10, 10, 10",
    ),
    "why the rows matter": Choice(
        "Why does the experiment give that result?",
        {
            "A finished row's gap is useless for ever": "That gap lies right of a 2 for ever. "
            "With three rows finished, you play with one gap instead of four.",
            "A finished row is shuffled again": "Sorted cards always stay where they are.",
            "Some have more cards left to sort": "All three players had eight cards left.",
        },
        answer="A finished row's gap is useless for ever",
    ),
    # Lesson 9b
    "the first character": what_it_prints(
        """
        card = "10S"
        print(card[0])
        """,
        {
            10: "That is the rank. But how many characters does one index give?",
            1: "A 10 takes two characters. That is why the rank is `card[:-1]`, not `card[0]`.",
            "S": "That is `card[-1]`.",
        },
    ),
    "the first return": what_it_prints(
        """
        def suit(left):
            if left is None:
                return "no suit"
            return left[-1]

        print(suit(None))
        """,
        {
            "no suit": "The first `return` ends the call, so the last line never sees a `None`.",
            "e": '`None` is not the text `"None"`.',
            "an error": "`None[-1]` would be one. But does the call get that far?",
        },
    ),
    "a list of lists": what_it_prints(
        """
        rows = [["KS", "--", "4D"], ["9C", "2H", "--"]]
        print(rows[1][0])
        """,
        {
            "KS": "That is `rows[0][0]`. Counting starts at 0.",
            "--": "That is `rows[0][1]`. The row comes first.",
            "9C": "`rows[1]` is the second row, and `[0]` is its first place.",
        },
    ),
}
