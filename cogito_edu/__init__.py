"""A Jupyter teaching kit built on two card games: Cogito Solitaire and Bulgarian Solitaire."""

from importlib import import_module

# Not from `typing`: under `python -m`, what that imports may be a file in the current folder.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from cogito_edu import bulgarian, cogito, explain
    from cogito_edu.grading.batch import grade
    from cogito_edu.marking.calls import Call, Calls
    from cogito_edu.marking.cases import Case
    from cogito_edu.marking.checking import check
    from cogito_edu.marking.declaring import exercise
    from cogito_edu.screen.widget import MarkingScreen
    from cogito_edu.submission.checking import check_file
    from cogito_edu.views import plots, quiz
    from cogito_edu.views.bulgarian_board import BulgarianBoard
    from cogito_edu.views.cogito.board import CogitoBoard
    from cogito_edu.views.stepper import show, watch

__all__ = [
    "BulgarianBoard",
    "Call",
    "Calls",
    "Case",
    "CogitoBoard",
    "MarkingScreen",
    "bulgarian",
    "check",
    "check_file",
    "cogito",
    "exercise",
    "explain",
    "grade",
    "plots",
    "quiz",
    "show",
    "watch",
]

GAMES = ("bulgarian", "cogito")  # the names that work away from a notebook too
ONLY_FOR_STUDENTS = (
    "This copy of the kit came in a handout, and holds only what students need. "
    "An instructor's commands need the whole kit: install that."
)

# Each name loads on first use, so that marking never pays for Jupyter, NumPy or matplotlib.
_MODULES = {
    "bulgarian": "bulgarian",
    "cogito": "cogito",
    "explain": "explain",
    "plots": "views.plots",
    "quiz": "views.quiz",
}
_HOMES = {
    "BulgarianBoard": "views.bulgarian_board",
    "Call": "marking.calls",
    "Calls": "marking.calls",
    "Case": "marking.cases",
    "CogitoBoard": "views.cogito.board",
    "MarkingScreen": "screen.widget",
    "check": "marking.checking",
    "check_file": "submission.checking",
    "exercise": "marking.declaring",
    "grade": "grading.batch",
    "show": "views.stepper",
    "watch": "views.stepper",
}


def __getattr__(name: str) -> object:
    if name in _MODULES:
        return import_module(f"{__name__}.{_MODULES[name]}")
    if name in _HOMES:
        try:
            return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        except ModuleNotFoundError as error:
            if not is_left_out(error):
                raise
            return _needs_the_whole_kit  # rather than fail, for the sake of `import *`
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def is_left_out(error: ModuleNotFoundError) -> bool:
    """Whether it is a part of the kit that the wheel for students does not have."""
    return str(error.name).startswith(f"{__name__}.")


def _needs_the_whole_kit(*_: object, **__: object) -> None:
    raise ValueError(ONLY_FOR_STUDENTS)


def __dir__() -> list[str]:
    return __all__
