"""Right code to take the place of a student's wrong part, so that one mistake costs once."""

import json
from collections import defaultdict
from collections.abc import Sequence
from contextlib import redirect_stdout
from functools import cache, wraps
from io import StringIO
from typing import Any

from cogito_edu.marking.cases import Case
from cogito_edu.marking.choosing_cases import MAX_DETAILED
from cogito_edu.marking.exercise import Exercise
from cogito_edu.marking.sets import ExerciseSet
from cogito_edu.marking.sources import Source
from cogito_edu.running.patching import patched
from cogito_edu.running.serialising import canonical, serialise
from cogito_edu.running.stand_ins import Reply, as_data, replaying

_MAX_REPLIES = 2 * MAX_DETAILED  # enough for the part's own cases and as many calls of its user


@cache
def source_for(part: Exercise, user: Exercise, seed: int) -> str:
    """Write a stand-in for `part`: a public solution's source, or a secret one's answers."""
    if part.is_public:
        assert part.solution.function
        return str(Source(part.solution.function))
    if (replies := user.replies.get(part.name)) is None:
        replies = replies_of(part, user, *(each.cases.drawn(seed).cases for each in (part, user)))
    imports = f"from json import loads\nfrom {replaying.__module__} import replaying"
    return f"{imports}\nfunction = replaying(loads({json.dumps(replies)!r}))"


def replies_of(
    part: Exercise, user: Exercise, own_cases: Sequence[Case], users_cases: Sequence[Case]
) -> dict[str, list[Reply]]:
    """Record what the solution of `part` does on its own cases, and when `user`'s calls it.

    Replies are looked up by their arguments, so a part that depends on more than those has none.
    """
    if part.uses_files or any(c.typed or c.today or c.seed is not None for c in own_cases):
        return {}
    replies: dict[str, list[Reply]] = defaultdict(list)
    function = part.solution.function
    assert function

    @wraps(function)
    def recording(*arguments: Any, **keywords: Any) -> Any:
        key = canonical(as_data(arguments, keywords))
        if (part.repeat == 1 and key in replies) or len(replies) > _MAX_REPLIES:
            return function(*arguments, **keywords)
        before, reply, printed = serialise(list(arguments)), Reply(), StringIO()
        replies[key].append(reply)
        try:
            with redirect_stdout(printed):
                reply["value"] = serialise(value := function(*arguments, **keywords))
            return value
        except Exception as error:
            reply["raises"] = [type(error).__name__, str(error), type(error).__mro__[1].__name__]
            raise
        finally:
            print(text := printed.getvalue(), end="")
            reply |= {"printed": text} if text else {}
            reply |= {"after": after} if (after := serialise(list(arguments))) != before else {}

    with patched(part.solution, function=recording):
        if user.solution.function:
            user.solution.run(user.solution_target, [*users_cases] * user.repeat)
        # A random answer that the user's solution never met would lead to calls that it never made.
        if part.repeat == 1 or not replies:
            part.solution.run(part.solution_target, [*own_cases] * part.repeat)
    return dict(replies)


def given_code(exercises: ExerciseSet) -> str:
    """Write out the kit's parts that the set's own may call, and that students are given."""
    functions = (each.solution.function for each in exercises.given.values())
    sources = (Source(each, exercises.parts) for each in functions if each)
    pieces = dict.fromkeys(piece for source in sources for piece in source.pieces)
    imports = sorted(each for each in pieces if each.startswith(("import ", "from ")))
    others = (each for each in pieces if each not in imports)
    return "\n\n\n".join(["\n".join(imports), *others]).strip()
