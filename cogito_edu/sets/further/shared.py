"""What the two halves of this set have in common."""

from cogito_edu import Calls


def stub(heading: str, summary: str) -> str:
    return f'def {heading}:\n    """{summary}"""\n    pass  # Replace this line with your code.'


def tells_apart(calls: Calls) -> bool:
    """Is it mostly right both where the answer is `True` and where it is `False`?"""
    kinds = calls.where(lambda call: call.expected), calls.where(lambda call: not call.expected)
    return all(kind.share() > 0.6 for kind in kinds)
