"""Bulgarian Solitaire: deal 45 cards at random, and play until the piles are 1 to 9."""

import random

CARDS = 45


def random_piles():
    piles = []
    in_hand = CARDS
    while in_hand > 0:
        size = random.randint(1, in_hand)
        piles.append(size)
        in_hand -= size
    return piles


def step(piles):
    return [size - 1 for size in piles if size > 1] + [len(piles)]


def is_final(piles):
    return sorted(piles) == [1, 2, 3, 4, 5, 6, 7, 8, 9]


def main():
    piles = random_piles()
    print("Start:", piles)
    rounds = 0
    while not is_final(piles):
        piles = step(piles)
        rounds += 1
        print(f"Round {rounds}:", piles)


if __name__ == "__main__":
    main()
