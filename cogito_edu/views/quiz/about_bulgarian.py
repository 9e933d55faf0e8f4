"""The questions about Bulgarian Solitaire."""

from cogito_edu import bulgarian
from cogito_edu.views.quiz.kinds import Choice, Guess

QUESTIONS: dict[str, Choice | Guess] = {
    # Lesson 3
    "the new pile": Choice(
        "The piles are 6, 1, 1, 4. How many cards will the new pile have?",
        {
            2: "Two piles are left over, but the piles that vanish give a card too.",
            4: "Four piles give one card each. The new pile's size is the number of piles before.",
            12: "Each pile gives only one card.",
        },
        answer=bulgarian.step([6, 1, 1, 4])[-1],
    ),
    "one round": Choice(
        "The piles are 2, 1, 5. What are they after one round?",
        {
            "1, 4": "Where did the three cards that you took go?",
            "1, 4, 3": "There were 8 cards before, and there are 8 now.",
            "1, 0, 4, 3": "Nearly. A pile with no cards is not a pile, so leave out the 0.",
            "1, 4, 2": "Count the cards: one is lost. How many piles gave a card?",
        },
        answer="1, 4, 3",
    ),
    "the long run": Choice(
        "What happens after many rounds?",
        {
            "The piles keep changing for ever": "It looks that way at first. Play the board below.",
            "All the cards end up in one pile": "One big pile would split in the very next round.",
            "It always ends with the same piles": "Play the board below to see which.",
            "It ends, but each start gives other piles": "Try a few starts on the board below.",
        },
        answer="It always ends with the same piles",
    ),
    "spot the final position": Choice(
        "Each of these has 45 cards. Which one is final?",
        {
            "9, 1, 8, 2, 7, 3, 6, 4, 5": "Every size from 1 to 9 is there, in some order.",
            "14, 15, 16": "Each is one more than the last, but a staircase starts from 1.",
            "1, 2, 3, 4, 5, 6, 8, 8, 8": "Nine piles are not enough. Where are the 7 and the 9?",
        },
        answer="9, 1, 8, 2, 7, 3, 6, 4, 5",
    ),
    "one big pile": Guess(
        "Put all 45 cards in one pile. How many rounds does that game take?",
        answer=len(bulgarian.history([45])) - 1,
        why="One pile looks far from a staircase, yet it is quicker than the game above.",
        up_to=100,
        within=3,
    ),
    "near the staircase": Choice(
        "Now start very near the staircase, with 8, 8, 7, 6, 5, 4, 3, 2, 1, 1. How many rounds?",
        {
            1: "Only one card is out of place, but the rule does not know that.",
            9: "More. Put these piles in `start` above, and run that cell again.",
            40: "Even more. Put these piles in `start` above, and run that cell again.",
            72: "No start is slower. Put it in `start` above to see that game.",
        },
        answer=len(bulgarian.history([8, 8, 7, 6, 5, 4, 3, 2, 1, 1])) - 1,
    ),
    # Lesson 8
    "a thousand games": Choice(
        "Suppose a thousand random games all agree with the guess. What do you know?",
        {
            "Exceptions are rare, if there are any": "A sample finds what is common. "
            "It can easily miss what is rare.",
            "The guess is true": "You have tried only about one position in ninety.",
            "Nothing": "You do know something. Could half of all games be that short?",
        },
        answer="Exceptions are rare, if there are any",
    ),
    "the tallest pile": Choice(
        'Another guess: "a round never makes the tallest pile taller". Is it true?',
        {
            "Yes": "Every old pile shrinks. But how tall is the new one?",
            "No": "With many small piles, the new pile is the tallest by far.",
        },
        answer="No",
    ),
    # Lesson 9
    "new positions": Choice(
        "Could a game, with any number of cards, go on reaching new positions for ever?",
        {
            "Yes, with enough cards": "However many cards you take, "
            "can you list all their positions?",
            "No": "The number of positions is limited, so one must come again. "
            "From then on it repeats.",
        },
        answer="No",
    ),
    "a card's diagonal": Choice(
        "A card lies third from the bottom in the fourth pile. Which diagonal is it on?",
        {
            4: "That is the bottom card of the fourth pile. Each place higher adds 1.",
            6: "The fourth pile starts on diagonal 4, and each place higher adds 1.",
            7: "Nearly. The bottom card of the fourth pile is on diagonal 4, not 5.",
        },
        answer=6,
    ),
    "the sum of the diagonals": Choice(
        "In the game above, did the sum fall in every round?",
        {
            "No": "It can stay the same for many rounds. Step 3 shows that a pause is not the end.",
            "Yes": "Step through it again, and read the sum in each round.",
        },
        answer="No",
    ),
    "35 cards": Guess(
        "Now take 35 cards. How many positions are in their cycle?",
        answer=8,
        why="35 is one short of 36, so a single hole goes round diagonal 8.",
        up_to=20,
    ),
    "52 cards": Choice(
        "With a full deck of 52 cards, how does the game end?",
        {
            "In a cycle": "45 cards fill nine diagonals. "
            "The other 7 move along diagonal 10 for ever.",
            "In a staircase": "Is 52 in the list of triangular numbers above?",
            "It depends on the start": "The start may decide which cycle, "
            "but the total decides this.",
        },
        answer="In a cycle",
    ),
}
