"""An exercise is its solution. Students never get this file. Give each one points in set.toml."""

from cogito_edu import exercise


def some_words(chance):
    """Each case is a tuple of arguments. `chance` is a seeded `random.Random`."""
    made_up = ["".join(chance.choices("aeiouAEbcdlmnrst", k=size)) for size in range(1, 15)]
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
