"""What the two halves of this set have in common."""

from functools import partial

import cogito_edu
from cogito_edu import Calls, bulgarian

exercise = partial(cogito_edu.exercise, forbid=[bulgarian])
MOSTLY = 0.6  # of the cases of one kind, which is clearly more than a guess gets right


def stub(heading: str, summary: str) -> str:
    """Write starter code: an empty function with a docstring."""
    return f'def {heading}:\n    """{summary}"""\n    pass  # Replace this line with your code.'


def tells_apart(calls: Calls) -> bool:
    """Is it mostly right both where the answer is `True` and where it is `False`?"""
    kinds = calls.where(lambda call: call.expected), calls.where(lambda call: not call.expected)
    return all(kind.share() > MOSTLY for kind in kinds)
