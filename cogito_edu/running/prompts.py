"""What a sensible player would type at a program's prompt."""

import random
import re
from collections.abc import Sequence
from typing import NamedTuple

REPLY_STYLES = 3  # the likeliest reading of a prompt, and two others

_A_FEW = (3, 6)  # the least and the most; some programs take very long over many
_SEEDS = (10**6, 10**9)  # long, so that none is a seed that the student wrote
_SAME_TRIES = 2  # a prompt that comes back more often is refusing the reply
_DRAWS_PER_SEED = 100  # which keeps the replies of one seed apart from those of the next
_YES_OR_NO = r"\by\w*\W{1,5}(or\W+)?no?\b|\bno?\W+(or\W+)?y(es)?\b|\byes\b|\(y\)|'y'"
_NO = (
    r"again|another (game|deal)|(another|one more)\W*(\?|$)|new game|replay|restart|quit|exit"
    r"|stop|own\b|manual|yourself|custom|choose|to enter|skip|save|rules|instruction"
)
_OPTION = re.compile(  # 1) play, 2 exit, [q] quit, r for random, 'own' to type them
    r"(?<![^\s,;(\[])[(\[]?(\w|['\"]\w+['\"])"
    r"(?:\s?[).:=\]-]+\s?| (?:for|to) |(?<=\d) (?=start|play|new|exit|quit|stop))"
    r"([a-z ]+?)(?= or |[^a-z ]|$)"
)
_WISHES = ("auto", "next|step|continue", "random", "play|start|new|run|deal|begin")
# For a prompt that wants a number, the first of these that it mentions decides.
_NUMBERS = (
    (r"delay|second|pause|speed", "0"),
    (r"games|times|simulations|trials", "1"),
    (r"rounds|steps|turns|iterations", "1000"),
)


class Topic(NamedTuple):
    """What a program's prompts are likely to be about."""

    few: str = "items"  # a pattern for the things that it may ask for a few of
    numbers: Sequence[tuple[str, str]] = ()  # a pattern for each number that has one right value
    sample: Sequence[int] = (5, 1, 4)  # for a prompt that wants a list


def reply(
    prompt: str,
    times_asked: int,
    topic: Topic,
    screen: str = "",
    line: str = "",
    seed: int = 0,
    style: int = 0,
) -> str:
    """Return a reply to `prompt`, the last line printed, which has now come `times_asked` times.

    `screen` is what came just before, and `line` is the code that asks. Where the words leave a
    doubt, each `style` settles it another way.
    """
    prompt = prompt.lower()
    wants_number = bool(re.search(r"\b(int|float|eval)\(\s*input", line))
    if not wants_number and re.search(r"(press|hit|tap) \W?(enter|return|any)|blank|empty", prompt):
        return "q" if re.search(r"again|another game|new game", prompt) else ""
    if not wants_number and (re.search(_YES_OR_NO, prompt) or _is_question(prompt)):
        is_yes = not re.search(_NO, prompt)
        if style == 1 and not re.search("again|quit|exit", prompt):
            is_yes = not is_yes
        word = "yes" if is_yes else "no"
        return word if re.search(r"\byes\b", prompt) or style == 2 else word[0]
    if choice := _from_menu(screen.lower() + "\n" + prompt, times_asked, style):
        return choice
    if pair := re.search(r"\b([^\W\d]+)/([^\W\d]+)\b", prompt):  # such as (s/n), (random/own)
        return pair[2] if style == 1 or (style == 2 and times_asked > 1) else pair[1]
    rng = random.Random(seed * _DRAWS_PER_SEED + times_asked)
    if "seed" in prompt:
        return str(rng.randrange(*_SEEDS))
    for words, number in (*topic.numbers, *_NUMBERS):
        if re.search(words, prompt) and not re.search(rf"(many|of) (\w+ )?({topic.few})", prompt):
            return number
    if ".split(" in line or (re.search(r"separated|spaces|commas", prompt) and not wants_number):
        has_commas = "comma" in prompt or re.search(r"split\(.,", line)
        return (", " if has_commas else " ").join(map(str, topic.sample))
    if wants_number or style or re.search(f"how many|number|count|{topic.few}", prompt):
        is_refused = times_asked > _SAME_TRIES
        return str(rng.randint(1, sum(topic.sample)) if is_refused else _a_few(prompt, rng))
    return "Ada" if "name" in prompt else ""


def _is_question(prompt: str) -> bool:
    opening = r"\W*(do|would|shall|should|are|play|continue|again|another|keep|ready|quit)\b"
    return bool(re.match(opening + r".*\?", prompt)) and not re.search(r"\d|\bor\b", prompt)


def _from_menu(screen: str, times_asked: int, style: int) -> str:
    """Start a game the first time, play on while that is offered, and then leave."""
    options = {key.strip("'\""): words for key, words in _OPTION.findall(screen)}
    if len(options) < 2:
        return ""
    wishes: tuple[str, ...] = _WISHES if style else (*_WISHES[2:], *_WISHES[:2])
    if times_asked > 1:
        wishes = (*_WISHES[:2], "quit|exit|leave|stop", *wishes) if style != 2 else ("quit|exit",)
    keys = (key for wish in wishes for key, words in options.items() if re.search(wish, words))
    return str(next(keys, ""))


def _a_few(prompt: str, rng: random.Random) -> int:
    """Choose a small number, within any range that the prompt gives."""
    count, bounds = rng.randint(*_A_FEW), sorted(map(int, re.findall(r"\d{1,3}", prompt)))
    return max(bounds[0], min(count, bounds[1])) if len(bounds) > 1 else count
