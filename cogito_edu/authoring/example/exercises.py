"""An exercise is its solution. Students never get this file. Give each one points in set.toml."""

import random

from cogito_edu import Case, exercise


def some_words(rng):
    """Each case is a tuple of arguments. `rng` is a seeded `random.Random`."""
    made_up = ["".join(rng.choices("aeiouAEbcdlmnrst", k=size)) for size in range(1, 15)]
    return [(word,) for word in ["", "rhythm", "Apple", *made_up]]


# The docstring is what students read, and the signature makes their stub.
@exercise(cases=some_words, title="Vowels", hints=["Look at the letters one at a time."])
def count_vowels(word):
    """Write `count_vowels(word)`, which returns how many of its letters are a, e, i, o or u.

    Capitals count too, so `count_vowels("Apple")` returns `2`.
    """
    return sum(letter in "aeiou" for letter in word.lower())


# A student whose answers all match a mistake's is told its docstring, and offered its hints.
@count_vowels.mistake("To Python, `'A'` and `'a'` are different letters.")
def misses_capitals(word):
    """It counts only the small vowels."""
    return sum(letter in "aeiou" for letter in word)


# A function that raises an error. Students see all the cases of a list but the hidden ones.
@exercise(cases=[(2,), (0,), (-1,), Case(1e6, hidden=True)], raises=ValueError, tolerance=0.01)
def root(x):
    """Write `root(x)`, which returns the square root of `x`, to within 0.01. If `x` is negative,
    it raises `ValueError`.

    >>> root(9)
    3.0
    """
    if x < 0:
        raise ValueError("negative")
    return x**0.5


# A program that reads and prints. Its prompts and words are free, as only its numbers are compared.
@exercise(
    cases=lambda rng: [Case(typed=[rng.randint(1, 99), rng.randint(1, 99)]) for _ in range(5)],
    script=True,
    same="numbers",
)
def add_two():
    """Write a program that asks for two whole numbers and prints their sum."""
    print("The sum is", int(input("First: ")) + int(input("Second: ")))


# A function that reads and writes files. Each case runs in a folder of its own.
@exercise(
    cases=[Case("in.txt", files={"in.txt": text}) for text in ("hi\n", "a\nb\n", "")],
    compare="files",
)
def shout(path):
    """Write `shout(path)`, which writes the text of that file to `out.txt`, in capitals."""
    with open(path) as source, open("out.txt", "w") as out:
        out.write(source.read().upper())


# A class. The value of each step is compared.
@exercise(cases=[Case(steps=[f"a = Account({n})", "a.deposit(5)", "a.balance"]) for n in (0, 10)])
class Account:
    """Write a class `Account(balance)`. Its method `deposit(amount)` adds to its `balance`, and
    returns nothing.
    """

    def __init__(self, balance):
        self.balance = balance

    def deposit(self, amount):
        self.balance += amount


# A random answer. Nothing is compared, and criteria give the points. Students can read these.
@exercise(cases=[(2,), (20,)], compare=None, repeat=50)
def roll(dice):
    """Write `roll(dice)`, which returns a list of that many dice rolls."""
    return [random.randint(1, 6) for _ in range(dice)]


@roll.criterion(1)
def has_each_die(calls):
    """There is a number for each die."""
    return all(len(call.value) == call.arguments[0] for call in calls)


@roll.criterion(1)
def shows_each_face(calls):
    """The numbers 1 to 6 all come up, and no others."""
    return {number for call in calls for number in call.value} == {1, 2, 3, 4, 5, 6}
