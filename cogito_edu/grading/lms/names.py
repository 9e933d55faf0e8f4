"""Whether two spellings name one person. Order, case, accents and middle names do not count."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher
from enum import IntEnum
from functools import lru_cache

GROUP_WORD = "group|grup|groep|team|[eé]quip|группа|グループ"

_WITH_A_STROKE = str.maketrans("øłđðħ\u0131", "olddhi")  # accents that Unicode does not take off
_CLOSE_RATIO = 0.8  # one letter in five may differ, as in a typo or another transliteration
_SHORTEST_WORD = 3  # letters: a shorter word, such as `an`, begins many a stranger's name


class Similarity(IntEnum):
    NONE = 0  # clearly someone else
    UNSURE = 1  # one word is shared, the spelling is close, or the two cannot be compared
    WITHIN = 2  # one has all the words of the other
    SAME = 3


def similarity(name: str, others: Iterable[str]) -> Similarity:
    """The similarity of `name` to the closest of `others`."""
    return max((_similarity(_words(name), _words(o)) for o in others), default=Similarity.UNSURE)


def is_someone_else(name: str, own: Iterable[str], classmates: Iterable[str]) -> bool:
    """Whether `name` is nothing like a student's `own` names, or is more like a classmate's."""
    fit = similarity(name, own)
    if fit in {Similarity.NONE, Similarity.SAME}:
        return fit is Similarity.NONE
    return any(similarity(name, [classmate]) > fit for classmate in classmates)


def letters(name: str) -> str:
    """A name without its case, accents, spaces and punctuation."""
    return "".join(_words(name))


@lru_cache(maxsize=2**14)  # every spelling in a class of thousands
def _words(name: str) -> tuple[str, ...]:
    plain = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", name.casefold()))
    spaced = (each if unicodedata.category(each)[0] in "LMN" else " " for each in plain)
    return tuple("".join(spaced).translate(_WITH_A_STROKE).split())


def _similarity(one: tuple[str, ...], other: tuple[str, ...]) -> Similarity:
    one, other = sorted((one, other), key=len)
    if not one:
        return Similarity.UNSURE
    if len(one) == 1:
        if found := _run_together(one[0], other):
            return found
    elif sorted(one) == sorted(other):
        return Similarity.SAME
    elif set(one) <= set(other):
        return Similarity.WITHIN
    if set(one) & set(other) or _alphabets(one).isdisjoint(_alphabets(other)):
        return Similarity.UNSURE
    orders = ("".join(other[turn:] + other[:turn]) for turn in range(len(other)))
    matchers = (SequenceMatcher(None, "".join(one), order) for order in orders)
    is_close = any(m.quick_ratio() >= _CLOSE_RATIO and m.ratio() >= _CLOSE_RATIO for m in matchers)
    return Similarity.UNSURE if is_close else Similarity.NONE


def _run_together(name: str, words: tuple[str, ...]) -> Similarity:
    """Compare `words` with a name that has no spaces: Canvas writes Ada Example as `exampleada`."""
    rest, found = name, []
    for word in sorted(words, key=len, reverse=True):
        if word in rest:
            rest = rest.replace(word, " ", 1)
            found.append(word)
    gaps, has_all = len(rest.split()), len(found) == len(words)
    if not gaps:
        return Similarity.SAME if has_all else Similarity.WITHIN
    if has_all and gaps == 1 and len(words) > 1:
        return Similarity.WITHIN
    long = tuple(word for word in found if len(word) >= _SHORTEST_WORD or not word.isascii())
    return Similarity.UNSURE if name.startswith(long) or name.endswith(long) else Similarity.NONE


def _alphabets(words: tuple[str, ...]) -> set[str]:
    return {unicodedata.name(word[0], "").partition(" ")[0] for word in words}
