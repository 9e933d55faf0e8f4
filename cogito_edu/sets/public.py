"""What makes an exercise one of the kit's own: its solution is public, and its game is at hand."""

from collections.abc import Callable, Sequence

from cogito_edu.bulgarian import prompts, rules
from cogito_edu.marking.exercise import Exercise
from cogito_edu.running.messages import Conditions, Forbidden
from cogito_edu.running.prompts import Topic


def conditions(allowed: Sequence[str] | None = ()) -> Conditions:
    """Each of the game's functions checks its total, so that is where their use is noticed."""
    forbidden = Forbidden(rules.__name__, rules.checked_total.__name__, allowed)
    return Conditions(forbidden=forbidden, topic=Topic(*prompts.TOPIC))


def public(
    draw: str, summary: str = "", allowed: Sequence[str] = ()
) -> Callable[[Exercise], Exercise]:
    """`draw` seeds its cases, and is fixed for ever so that a seed keeps giving the same marks.

    `summary` is the stub's docstring. An answer may call the `allowed` functions of the game.
    """

    def make_public(exercise: Exercise) -> Exercise:
        exercise.public_draw = f"cogito_edu.course.{draw}"
        exercise.stand_ins = (exercise.solution,)
        exercise.conditions = conditions(allowed)
        if summary:
            exercise.stub = exercise.stub.replace("\n", f'\n    """{summary}"""\n')
        return exercise

    return make_public
